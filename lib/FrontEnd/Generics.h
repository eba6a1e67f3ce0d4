//===- Generics.h - Linalg ops on tensors or memrefs alike ------*- C++ -*-===//
//
// What writes to a tensor returns the new one, and what writes to a memref
// returns the same.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_LIB_FRONTEND_GENERICS_H
#define SPARSELT_LIB_FRONTEND_GENERICS_H

#include "Support/Int.h"

#include "mlir/IR/PatternMatch.h"

namespace sparselt {

inline bool isTensor(mlir::Value value) {
  return llvm::isa<mlir::TensorType>(value.getType());
}

mlir::Value emitZero(Emitter &b, mlir::Type type);
mlir::Value emitClear(Emitter &b, mlir::Value shaped);
mlir::Value emitLoad(Emitter &b, mlir::Value shaped, mlir::ValueRange indices);

/// The loops that no output runs along are reductions. `body` gets an element
/// of each input and output.
Values
emitGeneric(Emitter &b, mlir::ValueRange inputs, mlir::ValueRange outputs,
            llvm::ArrayRef<mlir::AffineMap> maps,
            llvm::function_ref<Values(Emitter &, mlir::ValueRange)> body);

/// Writes the largest magnitudes of `input` along the dimensions that `kept`
/// leaves out.
mlir::Value emitLargest(Emitter &b, mlir::Value input, mlir::Value output,
                        mlir::AffineMap kept);

mlir::LogicalResult replaceByOutputs(mlir::Operation *op,
                                     mlir::ValueRange outputs,
                                     mlir::PatternRewriter &rewriter);

} // namespace sparselt

#endif // SPARSELT_LIB_FRONTEND_GENERICS_H
