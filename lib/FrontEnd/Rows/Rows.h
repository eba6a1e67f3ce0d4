//===- Rows.h - Between linalg and sparselt.spmm ----------------*- C++ -*-===//

#ifndef SPARSELT_LIB_FRONTEND_ROWS_ROWS_H
#define SPARSELT_LIB_FRONTEND_ROWS_ROWS_H

#include "sparselt/Dialect/SparseLt.h"

#include "mlir/IR/BuiltinOps.h"

namespace sparselt {

/// Whether `op` is a linalg reduction of two tensors, of which one has a
/// compressed level and elements that an spmm takes.
bool isCompressedProduct(mlir::Operation *op);

/// Turns such ops into spmms, or says why not in a remark.
void raiseCompressedProducts(mlir::ModuleOp module);

mlir::LogicalResult convertSpmm(SpmmOp op, mlir::PatternRewriter &rewriter);

} // namespace sparselt

#endif // SPARSELT_LIB_FRONTEND_ROWS_ROWS_H
