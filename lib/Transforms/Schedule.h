//===- Schedule.h - Choose a schedule for a matmul --------------*- C++ -*-===//

#ifndef SPARSELT_LIB_TRANSFORMS_SCHEDULE_H
#define SPARSELT_LIB_TRANSFORMS_SCHEDULE_H

#include "Transforms/Operands.h"

#include "mlir/IR/BuiltinOps.h"

namespace sparselt {

/// The target called `name`, or if that is empty the one that `module` names.
/// Null after an error.
const Target *resolveTarget(mlir::ModuleOp module, llvm::StringRef name);

/// Checks that `target` can run `op`, and gives a matmul that has no schedule
/// the best one for `tokens`, which stands for a dynamic n. `dynamicSize`
/// stands for a dynamic m or k.
mlir::LogicalResult assignSchedule(mlir::DestinationStyleOpInterface op,
                                   const Target &target, int64_t tokens,
                                   int64_t dynamicSize = 1024);

/// Whether the types leave the n of `op` open.
bool hasDynamicTokens(MatmulOp op);

} // namespace sparselt

#endif // SPARSELT_LIB_TRANSFORMS_SCHEDULE_H
