//===- Rotate.h - Moving lane ops across a K loop's back edge ---*- C++ -*-===//
//
// Each function replaces the loop that it is given, and returns the new one.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_LIB_TRANSFORMS_ROTATE_H
#define SPARSELT_LIB_TRANSFORMS_ROTATE_H

#include "sparselt/Dialect/SparseLt.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace sparselt {

inline bool isSharedRead(mlir::Operation *op) {
  return mlir::isa<LaneReadOp, LaneReadMatrixOp, LaneReadTransposedOp>(op);
}

/// Makes the loop carry the very words that it loads, and pack them in the next
/// step. Packing them at once would wait for them.
mlir::scf::ForOp deferPacking(mlir::scf::ForOp loop);

/// Leaves the last matrix instructions of a step to the start of the next one,
/// where they hide the barrier and the first reads. They must not share a read
/// with the first `latency` instructions, which need it refilled by then.
mlir::scf::ForOp deferMultiplies(mlir::scf::ForOp loop, int latency);

} // namespace sparselt

#endif // SPARSELT_LIB_TRANSFORMS_ROTATE_H
