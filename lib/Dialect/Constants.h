//===- Constants.h - Pruning and packing at compile time --------*- C++ -*-===//

#ifndef SPARSELT_LIB_DIALECT_CONSTANTS_H
#define SPARSELT_LIB_DIALECT_CONSTANTS_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"

namespace sparselt {

/// A constant seen as [batch x] rows x k. What it computes has the bits that
/// the ops of the same names give, and is a resource if the source is one.
class ConstantMatrix {
public:
  /// `order` lists the dimensions of `attr` with k last; empty means as they
  /// are. Fails unless the elements are at hand, as `dense` or as a loaded
  /// `dense_resource`. Their type must be one that can be packed.
  static std::optional<ConstantMatrix> get(mlir::Attribute attr,
                                           llvm::ArrayRef<unsigned> order = {});

  /// The indices into the attribute at which some group with too many
  /// non-zeros starts.
  std::optional<llvm::SmallVector<int64_t>> findBrokenGroup() const;

  /// The values and the positions.
  std::pair<mlir::TypedAttr, mlir::TypedAttr> compress() const;

  /// By the `strip` method. Null for a splat, which this would blow up.
  mlir::TypedAttr prune() const;

private:
  template <typename Visitor>
  void forEachGroup(Visitor visit) const;

  /// Calls `fill` with room for the elements of `type`.
  mlir::TypedAttr create(mlir::RankedTensorType type, llvm::StringRef suffix,
                         llvm::function_ref<void(char *)> fill) const;

  mlir::Attribute source;
  const char *data = nullptr;
  bool isSplat = false;
  /// With the dimensions in the order of `order`.
  mlir::RankedTensorType type;
  llvm::SmallVector<unsigned, 3> order;
  /// Of the batch, the rows and k. A splat counts as a single group.
  std::array<int64_t, 3> sizes = {1, 1, 1}, strides = {};
};

} // namespace sparselt

#endif // SPARSELT_LIB_DIALECT_CONSTANTS_H
