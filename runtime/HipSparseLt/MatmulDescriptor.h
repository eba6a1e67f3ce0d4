//===- MatmulDescriptor.h - Matmul descriptors ------------------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_HIPSPARSELT_MATMULDESCRIPTOR_H
#define SPARSELT_RUNTIME_HIPSPARSELT_MATMULDESCRIPTOR_H

#include "HipSparseLt/Product.h"

namespace sparselt::dropin {

/// Checks the handle and the descriptor, and follows the latter's references.
Product loadProduct(const hipsparseLtHandle_t *handle,
                    const hipsparseLtMatmulDescriptor_t *matmulDescr);

} // namespace sparselt::dropin

#endif // SPARSELT_RUNTIME_HIPSPARSELT_MATMULDESCRIPTOR_H
