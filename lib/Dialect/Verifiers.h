//===- Verifiers.h - Checks that several ops share --------------*- C++ -*-===//

#ifndef SPARSELT_LIB_DIALECT_VERIFIERS_H
#define SPARSELT_LIB_DIALECT_VERIFIERS_H

#include "sparselt/Dialect/SparseLt.h"

namespace sparselt {

/// Checks that `region` maps `arguments` to `results` by pure arithmetic.
mlir::LogicalResult verifyElementwiseRegion(
    mlir::Region &region, mlir::TypeRange arguments, mlir::TypeRange results,
    bool (*isArithmetic)(mlir::Operation &) = isScalarArithmetic);

/// Checks the inputs, guards and region of an epilogue.
mlir::LogicalResult verifyEpilogue(mlir::Region &region, mlir::TypeRange sums,
                                   mlir::ValueRange inputs,
                                   llvm::ArrayRef<int32_t> guards,
                                   mlir::ValueRange outputs);

/// Checks that `op` returns one tensor for each tensor that it writes, and that
/// it does not mix tensors and memrefs.
mlir::LogicalResult verifyDestinations(mlir::DestinationStyleOpInterface op);

/// Checks that matrices of this type can be multiplied and packed.
mlir::LogicalResult verifyFactorType(mlir::Operation *op, mlir::Type element);

} // namespace sparselt

#endif // SPARSELT_LIB_DIALECT_VERIFIERS_H
