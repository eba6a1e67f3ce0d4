//===- Spmm.h - From sparselt.spmm to kernels over patches ------*- C++ -*-===//

#ifndef SPARSELT_LIB_TRANSFORMS_ROWS_SPMM_H
#define SPARSELT_LIB_TRANSFORMS_ROWS_SPMM_H

#include "Transforms/Operands.h"

namespace sparselt {

/// The view in which kernels see an operand. Entries are batches.
HostOperand getRowOperand(SpmmOp op, mlir::OpOperand &operand);

/// Gives `op` a schedule if it has none, and checks it. `tokens` stands for a
/// dynamic n.
mlir::LogicalResult assignSchedule(SpmmOp op, const Target &target,
                                   int64_t tokens);

/// Checks that `op` has a schedule, and that it serves `op` on `target`.
mlir::LogicalResult verifySchedule(SpmmOp op, const Target &target);

/// Builds the kernels of `op` in `kernels`, and launches them before it.
void tileSpmm(SpmmOp op, const Target &target, mlir::SymbolTable &kernels);

} // namespace sparselt

#endif // SPARSELT_LIB_TRANSFORMS_ROWS_SPMM_H
