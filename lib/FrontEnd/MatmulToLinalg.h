//===- MatmulToLinalg.h - A portable meaning for a matmul -------*- C++ -*-===//

#ifndef SPARSELT_LIB_FRONTEND_MATMULTOLINALG_H
#define SPARSELT_LIB_FRONTEND_MATMULTOLINALG_H

#include "sparselt/Dialect/SparseLt.h"

namespace sparselt {

mlir::LogicalResult convertMatmul(MatmulOp op, mlir::PatternRewriter &rewriter);

} // namespace sparselt

#endif // SPARSELT_LIB_FRONTEND_MATMULTOLINALG_H
