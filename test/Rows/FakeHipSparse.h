//===- FakeHipSparse.h - hipSPARSE, as far as bsrmm needs it ----*- C++ -*-===//

#ifndef SPARSELT_TEST_ROWS_FAKEHIPSPARSE_H
#define SPARSELT_TEST_ROWS_FAKEHIPSPARSE_H

#include <hipsparselt/hipsparselt-platform.h>

struct FakeHandle {
  void *stream = nullptr;
  int pointerMode = 0;
  bool isInitialized = true;
};

struct FakeDescriptor {
  int indexBase = 0, matrixType = 0;
};

using Bsrmm = hipsparseStatus_t(
    FakeHandle *handle, int direction, int transA, int transB, int mb, int n,
    int kb, int nnzb, const void *alpha, const FakeDescriptor *descriptor,
    const void *values, const int *offsets, const int *columns, int blockSize,
    const void *b, int ldb, const void *beta, void *c, int ldc);

extern "C" {
Bsrmm hipsparseSbsrmm, hipsparseDbsrmm, hipsparseCbsrmm, hipsparseZbsrmm;
int hipsparseGetStream(FakeHandle *handle, void **stream);
}

#endif // SPARSELT_TEST_ROWS_FAKEHIPSPARSE_H
