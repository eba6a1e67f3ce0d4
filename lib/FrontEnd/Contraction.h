//===- Contraction.h - Linalg ops that are sparse matmuls -------*- C++ -*-===//

#ifndef SPARSELT_LIB_FRONTEND_CONTRACTION_H
#define SPARSELT_LIB_FRONTEND_CONTRACTION_H

#include "FrontEnd/Weights.h"

namespace sparselt {

/// Whether `op` sums products of two tensors, in a way that may or may not be
/// raised.
bool isContraction(mlir::Operation *op);

/// A contraction in the terms of `sparselt.matmul`: all maps start from its
/// axes.
struct Contraction {
  static llvm::Expected<Contraction> match(mlir::linalg::LinalgOp op,
                                           Weights &weights);

  Weight weight;
  Access dense;
  /// What the sum is added to, and the layout of the result.
  Access init;
};

} // namespace sparselt

#endif // SPARSELT_LIB_FRONTEND_CONTRACTION_H
