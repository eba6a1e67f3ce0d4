//===- Status.cpp - How the drop-in refuses a call ------------------------===//

#include "HipSparseLt/Status.h"

static hipsparseStatus_t translate(sparseltStatus status) {
  switch (status) {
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

void sparselt::dropin::check(sparseltStatus status) {
  if (status != SPARSELT_SUCCESS)
    throw Refusal{translate(status), sparseltGetLastError()};
}
