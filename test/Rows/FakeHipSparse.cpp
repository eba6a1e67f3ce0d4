//===- FakeHipSparse.cpp - hipSPARSE, as far as bsrmm needs it ------------===//

#include "test/Rows/FakeHipSparse.h"

extern "C" {

int hipsparseGetStream(FakeHandle *handle, void **stream) {
  *stream = handle->stream;
  return handle->isInitialized ? HIPSPARSE_STATUS_SUCCESS
                               : HIPSPARSE_STATUS_NOT_INITIALIZED;
}

int hipsparseGetPointerMode(FakeHandle *handle, int *mode) {
  *mode = handle->pointerMode;
  return HIPSPARSE_STATUS_SUCCESS;
}

int hipsparseGetMatIndexBase(const FakeDescriptor *descriptor) {
  return descriptor->indexBase;
}

int hipsparseGetMatType(const FakeDescriptor *descriptor) {
  return descriptor->matrixType;
}

hipsparseStatus_t hipsparseSbsrmm(FakeHandle *, int, int, int, int, int, int,
                                  int, const void *, const FakeDescriptor *,
                                  const void *, const int *, const int *, int,
                                  const void *, int, const void *, void *,
                                  int) {
  return HIPSPARSE_STATUS_INTERNAL_ERROR;
}
}
