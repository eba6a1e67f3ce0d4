//===- Deallocation.h - Freeing what bufferization allocates ----*- C++ -*-===//

#ifndef SPARSELT_LIB_FRONTEND_DEALLOCATION_H
#define SPARSELT_LIB_FRONTEND_DEALLOCATION_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassManager.h"

namespace sparselt {

/// Frees the buffers of `module` but for its `foreign` allocations. If only the
/// run can tell who owns one, it leaves all to passes that it adds to `later`.
void freeBuffers(mlir::ModuleOp module,
                 const llvm::DenseSet<mlir::Operation *> &foreign,
                 mlir::OpPassManager &later);

} // namespace sparselt

#endif // SPARSELT_LIB_FRONTEND_DEALLOCATION_H
