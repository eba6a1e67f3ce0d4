//===- Rewriting.h - Change some ops and leave the others alone -*- C++ -*-===//

#ifndef SPARSELT_LIB_FRONTEND_REWRITING_H
#define SPARSELT_LIB_FRONTEND_REWRITING_H

#include "mlir/IR/PatternMatch.h"
#include "mlir/IR/RegionKindInterface.h"

namespace sparselt {

/// Whether `op` is one of ours on whole matrices.
bool isMatrixOp(mlir::Operation *op);

/// Applies `patterns` to `ops`, the last first, and to the ops that they
/// create.
void rewriteOnly(llvm::ArrayRef<mlir::Operation *> ops,
                 mlir::RewritePatternSet &&patterns);

/// Erases `ops`, the last first, and the producers that are then without uses.
void eraseWithProducers(mlir::RewriterBase &rewriter,
                        llvm::ArrayRef<mlir::Operation *> ops);

} // namespace sparselt

#endif // SPARSELT_LIB_FRONTEND_REWRITING_H
