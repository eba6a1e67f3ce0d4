//===- RowKernel.h - A kernel that sums rows of blocks ----------*- C++ -*-===//

#ifndef SPARSELT_LIB_TRANSFORMS_ROWS_ROWKERNEL_H
#define SPARSELT_LIB_TRANSFORMS_ROWS_ROWKERNEL_H

#include "Transforms/Rows/Entries.h"
#include "Transforms/Rows/Plan.h"

namespace sparselt {

/// A kernel whose threads each sum a patch of some row of blocks. For the
/// kernel of pieces, such a row is one row of a slice within one piece.
class RowKernel {
public:
  RowKernel(Plan &plan, llvm::StringRef name, const RowSchedule &schedule,
            Int rows);

  /// The products of this thread's patch over `positions`, as far as they fall
  /// to it among the depth lanes.
  mlir::Value sumProducts(Positions positions, Int rowInSlice);

  /// Adds this thread's share of the sums of `count` groups of pieces, of which
  /// the first is taken from the piece `firstPiece` on.
  mlir::Value addPieces(mlir::Value sums, Int firstPiece, Int count, int group,
                        Int rowInSlice);

  /// This thread's patch in the workspace, for a row within a piece.
  Patch getPiecePatch(Int piece, Int rowInSlice);

  /// This thread's patch in the block that starts at `first`.
  Patch getPatch(Int batch, Int first, Int column);

  /// Of a store within the block of `patch`; 0 unless `stores`.
  Int getEnd(const Patch &patch, Int stores) {
    return (stores & isLive).select(patch.origin.row - rowInBlock + block, 0);
  }

  void launch() {
    kernel.launch(workgroups)
        ->setAttr(SparseLtDialect::kOccupancyAttrName,
                  b.getI32IntegerAttr(schedule.occupancy));
  }

  KernelBuilder kernel;
  Emitter &b = kernel.b;
  SpmmOp op;
  RowSchedule schedule;
  int block;
  Int zero = Int::i32(b, 0);
  mlir::Value values, dense, workspace;
  Entries entries;

  DepthLanes depth{1, 1, zero};
  /// Threads past the last row stay for the exchanges, and take that row.
  Int row = zero, isLive = zero, isLast = zero, rowInBlock = zero;
  Int panel = zero, columnInPanel = zero, column = zero;

private:
  void place(Plan &plan, Int rows);
  mlir::Value loadDense(Int first, int rows, mlir::Value mask);
  mlir::Value addRunsOfBlocks(mlir::Value sums, Positions positions,
                              Int rowInSlice, int width, int unroll);
  mlir::Value addRunsOfEntries(mlir::Value sums, Positions positions);

  mlir::Value workgroups;
  Int firstPieceRow = zero;
};

} // namespace sparselt

#endif // SPARSELT_LIB_TRANSFORMS_ROWS_ROWKERNEL_H
