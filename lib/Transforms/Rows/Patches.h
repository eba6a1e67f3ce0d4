//===- Patches.h - Building the ops on patches ------------------*- C++ -*-===//

#ifndef SPARSELT_LIB_TRANSFORMS_ROWS_PATCHES_H
#define SPARSELT_LIB_TRANSFORMS_ROWS_PATCHES_H

#include "Transforms/Epilogue.h"

namespace sparselt {

/// The place of a thread's patch in any view. Accesses get the greatest width
/// that it and the view allow.
struct Patch {
  Origin origin;
  Coord shape;
  /// Divisors of the origin's row and column, and of a store's `end`.
  Coord multiples = shape;

  mlir::Type getType(mlir::Type element) const;

  mlir::Value load(Emitter &b, mlir::Value view, Edge rows, Edge columns,
                   mlir::Value mask = {}) const;
  /// Leaves out the rows from `end` on.
  void store(Emitter &b, mlir::Value patch, mlir::Value view, Int end) const;
};

/// The first element of one of a view's batches.
mlir::Value loadNumber(Emitter &b, mlir::Value view, Int batch,
                       mlir::Value mask = {});

/// `count` elements of a view of one row, from a multiple of `count` on.
Values loadNumbers(Emitter &b, mlir::Value list, Int first, int count,
                   mlir::Value mask);

mlir::Value addPatches(Emitter &b, mlir::Value lhs, mlir::Value rhs);

/// The threads of a wave that share a patch.
struct DepthLanes {
  int count;
  /// Between the numbers of neighbouring ones.
  int distance;
  /// Which of them this thread is.
  Int number;
};

/// Adds up the patches of the depth lanes. As long as it can, each exchange
/// halves the patch, so that the lanes end with different parts of the sum.
class Reduction {
public:
  /// The parts stay as long as possible along `fastAxis`.
  Reduction(Emitter &b, const Patch &whole, const DepthLanes &lanes,
            int fastAxis);

  mlir::Value emit(Emitter &b, mlir::Value patch) const;

  /// What this thread ends with, and whether it is the first with that.
  Patch part;
  Int isFirst;

private:
  int distance;
  /// After each exchange.
  llvm::SmallVector<Patch> steps;
};

} // namespace sparselt

#endif // SPARSELT_LIB_TRANSFORMS_ROWS_PATCHES_H
