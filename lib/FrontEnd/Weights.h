//===- Weights.h - Factors that are known to be 2:4 -------------*- C++ -*-===//

#ifndef SPARSELT_LIB_FRONTEND_WEIGHTS_H
#define SPARSELT_LIB_FRONTEND_WEIGHTS_H

#include "FrontEnd/Elementwise.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"

#include <mutex>

namespace sparselt {

/// The dense columns that a byte of positions describes. f32 is never raised.
inline constexpr int kColumnsPerByte = getColumnsPerPositionByte(2);

/// Why a contraction is not raised.
template <typename... Arguments>
llvm::Error refuse(const char *format, Arguments &&...arguments) {
  return llvm::createStringError(
      llvm::formatv(format, std::forward<Arguments>(arguments)...).str());
}

inline void remarkNotRaised(mlir::Operation *op, llvm::Error reason) {
  emitRemark(op->getLoc()) << "'" << op->getName() << "' is not raised: "
                           << toString(std::move(reason));
}

/// If `type` has the `structured[2, 4]` encoding, its dimensions in the order
/// of their levels, which puts the 2:4 one last. Otherwise empty.
llvm::SmallVector<unsigned> getStructuredOrder(mlir::Type type);

/// A factor, traced back to where its elements come from.
struct Weight {
  /// `k` is the loop of the sum.
  static Weight find(Access factor, unsigned k);

  /// Whether the program suggests that it might be sparse.
  bool isCandidate() const;

  Access source;
  /// Whether a type on the way has a sparse encoding, and whether one promises
  /// 2:4 along the sum.
  bool isEncoded = false, isPromised = false;
};

/// Checks and packs weights whose maps start from the axes of a matmul. A
/// constant is packed once, however often it is used.
class Weights {
public:
  llvm::Error check(const Weight &weight);

  struct Packed {
    mlir::Value values, positions;
    /// From the axes to the dimensions of both.
    mlir::AffineMap map;
  };
  /// For a weight that passes `check`. The result has the layout `map`, if that
  /// is given; k must be its last dimension.
  Packed emit(Emitter &b, const Weight &weight, mlir::AffineMap map = {});

private:
  struct Constant {
    mlir::TypedAttr values, positions;
    std::string problem;
  };
  Constant pack(mlir::Attribute attr, llvm::ArrayRef<unsigned> order);

  /// Patterns may run on several threads.
  std::mutex mutex;
  llvm::DenseMap<std::pair<mlir::Attribute, mlir::AffineMap>, Constant> cache;
};

/// Dimension `i` of the result is dimension `order[i]` of `tensor`.
mlir::Value emitTranspose(Emitter &b, mlir::Value tensor,
                          llvm::ArrayRef<unsigned> order);

/// A `tensor.empty` with the sizes of `like`, but for the last, which is
/// either multiplied by `times` or divided by `over`.
mlir::Value emitEmptyLike(Emitter &b, mlir::Value like, mlir::Type element,
                          int times, int over);

} // namespace sparselt

#endif // SPARSELT_LIB_FRONTEND_WEIGHTS_H
