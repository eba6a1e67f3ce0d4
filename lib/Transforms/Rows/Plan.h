//===- Plan.h - What the launches of an spmm share --------------*- C++ -*-===//

#ifndef SPARSELT_LIB_TRANSFORMS_ROWS_PLAN_H
#define SPARSELT_LIB_TRANSFORMS_ROWS_PLAN_H

#include "Transforms/Rows/Spmm.h"
#include "Transforms/Tile/KernelBuilder.h"

namespace sparselt {

/// What the launches of one op share on the host. Sizes are indices.
struct Plan {
  Plan(SpmmOp op, const Target &target, mlir::SymbolTable &kernels);

  /// Makes the workspace an argument of `kernel`.
  mlir::Value passWorkspace(KernelBuilder &kernel) const;

  SpmmOp op;
  const Target &target;
  mlir::SymbolTable &kernels;
  RowSchedule schedule;
  /// That of the kernel of pieces, and how many of them a team takes.
  RowSchedule wide;
  int group = 1;
  Emitter host;
  HostOperand dense;
  int block;
  Int k, blockRows, panels, pieces;
  std::optional<HostOperand> workspace;

private:
  void planPieces();
};

} // namespace sparselt

#endif // SPARSELT_LIB_TRANSFORMS_ROWS_PLAN_H
