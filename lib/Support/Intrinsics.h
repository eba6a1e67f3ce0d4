//===- Intrinsics.h - Calling what has no op of its own ---------*- C++ -*-===//

#ifndef SPARSELT_LIB_SUPPORT_INTRINSICS_H
#define SPARSELT_LIB_SUPPORT_INTRINSICS_H

#include "Support/Int.h"
#include "sparselt/Model/ElementType.h"

namespace sparselt {

/// Calls an LLVM intrinsic. A null `result` means that it has none.
mlir::Value callIntrinsic(Emitter &b, const llvm::Twine &name,
                          mlir::Type result, mlir::ValueRange arguments);

/// Builds inline PTX. Each method adds operands and returns the text that names
/// them, so the results have to be added first.
class InlinePtx {
public:
  explicit InlinePtx(Emitter &b) : b(b) {}

  /// `{$0, $1}`: new values, or ones that start as `initial`.
  std::string results(mlir::Type type, int count);
  std::string updates(mlir::ValueRange initial);

  /// `$2`, and `{$2, $3}`.
  std::string operand(mlir::Value value);
  std::string operands(mlir::ValueRange values);

  /// `@$2 `, or nothing for a null condition.
  std::string onlyIf(mlir::Value condition);

  /// Unless it is pure, the text keeps its place among accesses to memory.
  Values emit(const llvm::Twine &text, bool isPure = false);

private:
  Emitter &b;
  llvm::SmallVector<mlir::Type> resultTypes;
  Values inputs;
  llvm::SmallVector<std::string> constraints;
};

/// The type of a factor as PTX's matrix instructions spell it.
llvm::StringRef getPtxName(ElementType type);

/// The address that PTX takes for `offset` in the workgroup's shared memory.
Int emitSharedAddress(Emitter &b, mlir::Value offset);

/// The same place in another workgroup of the cluster.
mlir::Value emitClusterAddress(Emitter &b, mlir::Value address,
                               mlir::Value rank);

/// A vector's elements, and the reverse.
Values unpack(Emitter &b, mlir::Value vector);
mlir::Value packVector(Emitter &b, mlir::ValueRange elements);

} // namespace sparselt

#endif // SPARSELT_LIB_SUPPORT_INTRINSICS_H
