//===- Passes.h - Between linalg and sparselt -------------------*- C++ -*-===//

#ifndef SPARSELT_FRONTEND_PASSES_H
#define SPARSELT_FRONTEND_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Pass/Pass.h"

namespace sparselt {

#define GEN_PASS_DECL
#include "sparselt/FrontEnd/Passes.h.inc"

#define GEN_PASS_REGISTRATION
#include "sparselt/FrontEnd/Passes.h.inc"

/// The part of `--sparselt-raise` that changes functions and their calls: each
/// encoded argument that is a weight becomes its values and its positions.
void splitEncodedArguments(mlir::ModuleOp module);

/// The rest of `--sparselt-raise` for 2:4 weights, without the remarks.
void populateRaisePatterns(mlir::RewritePatternSet &patterns);

void populateFuseEpiloguePatterns(mlir::RewritePatternSet &patterns);

void populateToLinalgPatterns(mlir::RewritePatternSet &patterns);

/// Lets one-shot bufferization handle the ops on whole matrices.
void registerBufferizationModels(mlir::DialectRegistry &registry);

} // namespace sparselt

#endif // SPARSELT_FRONTEND_PASSES_H
