//===- TileOrder.h - Which tile of a matmul a workgroup takes ---*- C++ -*-===//

#ifndef SPARSELT_LIB_TRANSFORMS_TILE_TILEORDER_H
#define SPARSELT_LIB_TRANSFORMS_TILE_TILEORDER_H

#include "Transforms/Tile/KernelBuilder.h"

namespace sparselt {

/// What one workgroup does.
struct Work {
  /// In the outputs.
  Origin origin;
  /// Its part of K.
  Int part;
  /// If not null, whether it has no tile at all.
  mlir::Value isIdle;
};

/// Numbers the tiles of outputs by the schedule's bands, clusters and parts.
class TileOrder {
public:
  TileOrder(MatmulOp op, const Target &target, const Schedule &schedule,
            Coord tile)
      : op(op), target(target), schedule(schedule), tile(tile),
        clusterTile{tile.row * schedule.clusterM,
                    tile.col * schedule.clusterN} {}

  int getClusterSize() const {
    return schedule.splitK * schedule.clusterM * schedule.clusterN;
  }
  Int countWorkgroups(KernelBuilder &kernel);

  /// `result` is the kernel's view of the first output, and `inputs` are its
  /// arguments for the op's, which only groups need.
  Work findWork(Emitter &b, mlir::Value result, mlir::ValueRange inputs);

private:
  /// The cluster's row and column among `down` x `across`.
  std::pair<Int, Int> findInBands(Int index, Int down, Int across) const;

  MatmulOp op;
  const Target &target;
  const Schedule &schedule;
  Coord tile, clusterTile;
};

} // namespace sparselt

#endif // SPARSELT_LIB_TRANSFORMS_TILE_TILEORDER_H
