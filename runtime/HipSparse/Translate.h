//===- Translate.h - From our statuses to hipSPARSE's -----------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_HIPSPARSE_TRANSLATE_H
#define SPARSELT_RUNTIME_HIPSPARSE_TRANSLATE_H

#include "sparselt.h"

#include <hipsparselt/hipsparselt-platform.h>

namespace sparselt {

inline hipsparseStatus_t translate(sparseltStatus status) {
  switch (status) {
  case SPARSELT_SUCCESS:
    return HIPSPARSE_STATUS_SUCCESS;
  case SPARSELT_INVALID_ARGUMENT:
    return HIPSPARSE_STATUS_INVALID_VALUE;
  case SPARSELT_UNSUPPORTED:
    return HIPSPARSE_STATUS_NOT_SUPPORTED;
  case SPARSELT_NO_DEVICE:
    return HIPSPARSE_STATUS_ARCH_MISMATCH;
  case SPARSELT_OUT_OF_MEMORY:
    return HIPSPARSE_STATUS_ALLOC_FAILED;
  case SPARSELT_DRIVER_ERROR:
    return HIPSPARSE_STATUS_EXECUTION_FAILED;
  default:
    return HIPSPARSE_STATUS_INTERNAL_ERROR;
  }
}

} // namespace sparselt

#endif // SPARSELT_RUNTIME_HIPSPARSE_TRANSLATE_H
