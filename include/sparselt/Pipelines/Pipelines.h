//===- Pipelines.h - The whole ladder ---------------------------*- C++ -*-===//

#ifndef SPARSELT_PIPELINES_PIPELINES_H
#define SPARSELT_PIPELINES_PIPELINES_H

#include "mlir/Pass/PassManager.h"

namespace sparselt {

/// Lowers ops on whole matrices to kernels in ROCDL or NVVM, and their
/// launches. An empty `target` means the one that the module names.
void buildPipeline(mlir::OpPassManager &passes, llvm::StringRef target);

/// Adds the dialects that input and every rung are written in.
void registerDialects(mlir::DialectRegistry &registry);

/// Makes the passes, and `--sparselt-pipeline`, known by name.
void registerPasses();

} // namespace sparselt

#endif // SPARSELT_PIPELINES_PIPELINES_H
