//===- KLoop.h - Recognising and replaying a matmul's K loop ----*- C++ -*-===//

#ifndef SPARSELT_LIB_TRANSFORMS_KLOOP_H
#define SPARSELT_LIB_TRANSFORMS_KLOOP_H

#include "Transforms/Epilogue.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

namespace sparselt {

/// A loop over K steps as `--sparselt-tile` leaves it: three loads, one
/// multiplication, and pure ops that compute the origins.
struct KLoop {
  mlir::gpu::GPUFuncOp kernel;
  Schedule schedule;
  mlir::scf::ForOp loop;
  /// The values, the positions and the dense matrix.
  std::array<TileLoadOp, 3> loads;
  TileMmaOp mma;

  /// Whether the tile belongs to a group of tokens, and may have no steps.
  bool isGrouped = false;

  /// Those of the scheduled kernels within `root`.
  static std::vector<KLoop> findAll(mlir::Operation *root);
};

/// Computes values of `scope` again, somewhere else and from other inputs.
class Replay {
public:
  Replay(Emitter &b, mlir::Region &scope, mlir::IRMapping mapping = {})
      : b(b), scope(scope), mapping(std::move(mapping)) {}

  /// A replay in which `replacement` stands for `original`.
  Replay with(mlir::Value original, mlir::Value replacement) const;

  Int operator()(mlir::Value value);
  Origin operator()(mlir::ValueRange origin);

private:
  Emitter &b;
  mlir::Region &scope;
  mlir::IRMapping mapping;
};

/// The slot that follows `slot` in a ring.
inline Int getNextSlot(Int slot, int slots) {
  if (slots == 2)
    return slot ^ 1;
  Int next = slot + 1;
  return next.equals(slots).select(0, next);
}

} // namespace sparselt

#endif // SPARSELT_LIB_TRANSFORMS_KLOOP_H
