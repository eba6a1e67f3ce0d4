//===- FrontEnd.h - From linalg on tensors to the first rung ----*- C++ -*-===//

#ifndef SPARSELT_PIPELINES_FRONTEND_H
#define SPARSELT_PIPELINES_FRONTEND_H

#include "mlir/Pass/PassManager.h"

namespace sparselt {

/// Raises, fuses, canonicalises and bufferizes a module, which leaves sparselt
/// ops on memrefs. A module that has no tensors stays as it is.
///
/// A function that the module does not call returns no tensors afterwards: each
/// has become a trailing argument. Constants are `memref.global`s, and values
/// between ops are `memref.alloc`s, all aligned to 64 bytes.
void buildFrontEndPipeline(mlir::OpPassManager &passes);

/// Adds the dialects that its input is written in, with their interfaces.
void registerFrontEndDialects(mlir::DialectRegistry &registry);

/// Makes its passes, and `--sparselt-front-end`, known by name.
void registerFrontEnd();

} // namespace sparselt

#endif // SPARSELT_PIPELINES_FRONTEND_H
