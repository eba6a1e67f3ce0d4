//===- Bsrmm.cpp - hipSPARSE's bsrmm, as a client of sparselt.h -----------===//
//
// The handle and the descriptor stay hipSPARSE's. Their layout is private, so
// they are read through the getters of whichever hipSPARSE the process has.
//
//===----------------------------------------------------------------------===//

#include "HipSparse/Translate.h"

#include <algorithm>
#include <atomic>
#include <complex>
#include <cstring>
#include <dlfcn.h>
#include <link.h>
#include <string>
#include <vector>

using namespace sparselt;

// A program that holds the getters itself, as after a static link, exports them
// only if a library refers to them.
#pragma GCC visibility push(default)
extern "C" {
[[gnu::weak]] int hipsparseGetStream(void *handle, void **stream);
[[gnu::weak]] int hipsparseGetPointerMode(void *handle, int *mode);
[[gnu::weak]] int hipsparseGetMatIndexBase(void *descriptor);
[[gnu::weak]] int hipsparseGetMatType(void *descriptor);
}
#pragma GCC visibility pop

namespace {

// From hipsparse.h, where these types are enums.
constexpr int kDirectionRow = 0, kDirectionColumn = 1;
constexpr int kPointerModeDevice = 1, kMatrixTypeGeneral = 0;

/// A library that was opened privately, as Python does, is not in the global
/// scope.
void *findInProcess(const char *name) {
  if (void *function = dlsym(RTLD_DEFAULT, name))
    return function;
  std::vector<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info *object, size_t, void *found) {
        if (std::strstr(object->dlpi_name, "libhipsparse"))
          static_cast<decltype(paths) *>(found)->push_back(object->dlpi_name);
        return 0;
      },
      &paths);
  for (const std::string &path : paths)
    if (void *library = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD))
      if (void *function = dlsym(library, name))
        return function;
  return nullptr;
}

/// A function of hipSPARSE. If the loader found none, it is sought until it is
/// found.
template <typename... Parameters>
struct Getter {
  bool find() {
    if (!function)
      function = reinterpret_cast<int (*)(Parameters...)>(findInProcess(name));
    return function;
  }
  int operator()(Parameters... arguments) const {
    return function.load()(arguments...);
  }

  const char *name;
  std::atomic<int (*)(Parameters...)> function;
};

Getter<void *, void **> getStream{"hipsparseGetStream", hipsparseGetStream};
Getter<void *, int *> getPointerMode{"hipsparseGetPointerMode",
                                     hipsparseGetPointerMode};
Getter<void *> getIndexBase{"hipsparseGetMatIndexBase",
                            hipsparseGetMatIndexBase};
Getter<void *> getMatrixType{"hipsparseGetMatType", hipsparseGetMatType};

template <typename T>
sparseltScalar getScalar(const T *scalar, int pointerMode) {
  if (pointerMode == kPointerModeDevice)
    return {.onDevice = scalar};
  return {std::real(*scalar), std::imag(*scalar)};
}

bool isOperation(hipsparseOperation_t operation) {
  return operation >= HIPSPARSE_OPERATION_NON_TRANSPOSE &&
         operation <= HIPSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
}

template <typename T>
hipsparseStatus_t
bsrmm(sparseltType type, void *handle, int direction, hipsparseOperation_t opA,
      hipsparseOperation_t opB, int mb, int n, int kb, int nnzb, const T *alpha,
      void *descriptor, const T *values, const int *offsets, const int *columns,
      int blockSize, const T *b, int ldb, const T *beta, T *c, int ldc) try {
  if (!handle || !descriptor || !alpha || !beta || !isOperation(opA) ||
      !isOperation(opB) ||
      (direction != kDirectionRow && direction != kDirectionColumn))
    return HIPSPARSE_STATUS_INVALID_VALUE;
  // Without hipSPARSE, nothing can have initialised the handle.
  void *stream;
  int pointerMode;
  if (!getStream.find() || !getPointerMode.find() || !getIndexBase.find() ||
      !getMatrixType.find() || getStream(handle, &stream) ||
      getPointerMode(handle, &pointerMode))
    return HIPSPARSE_STATUS_NOT_INITIALIZED;
  if (opA != HIPSPARSE_OPERATION_NON_TRANSPOSE ||
      opB == HIPSPARSE_OPERATION_CONJUGATE_TRANSPOSE ||
      getMatrixType(descriptor) != kMatrixTypeGeneral)
    return HIPSPARSE_STATUS_NOT_SUPPORTED;

  int64_t m = int64_t(mb) * blockSize, k = int64_t(kb) * blockSize;
  bool isTransposed = opB == HIPSPARSE_OPERATION_TRANSPOSE;
  if (std::min({mb, n, kb, nnzb}) < 0 || blockSize < 1 ||
      ldb < std::max<int64_t>(isTransposed ? n : k, 1) ||
      ldc < std::max<int64_t>(m, 1))
    return HIPSPARSE_STATUS_INVALID_VALUE;
  // An array without elements may be NULL, as allocators make it.
  if ((nnzb && (!values || !columns)) || (mb && !offsets) || (k && n && !b) ||
      (m && n && !c))
    return HIPSPARSE_STATUS_INVALID_VALUE;

  sparseltSpmmProblem problem;
  sparseltInitSpmm(&problem);
  problem.a = {.format = SPARSELT_BSR,
               .type = type,
               .rows = m,
               .columns = k,
               .entries = nnzb,
               .values = values,
               .columnIndices = columns,
               .offsets = offsets,
               .indexBase = getIndexBase(descriptor),
               .blockSize = blockSize,
               .hasColumnMajorBlocks = direction == kDirectionColumn};
  problem.x = {const_cast<T *>(b),    type, k, n, isTransposed ? ldb : 1,
               isTransposed ? 1 : ldb};
  problem.y = {c, type, m, n, 1, ldc};
  problem.alpha = getScalar(alpha, pointerMode);
  problem.beta = getScalar(beta, pointerMode);
  return translate(sparseltSpmm(&problem, nullptr, 0, stream));
} catch (const std::bad_alloc &) {
  return HIPSPARSE_STATUS_ALLOC_FAILED;
}

} // namespace

#define DEFINE_BSRMM(name, type, ...)                                          \
  extern "C" SPARSELT_API hipsparseStatus_t name(                              \
      void *handle, int direction, hipsparseOperation_t opA,                   \
      hipsparseOperation_t opB, int mb, int n, int kb, int nnzb,               \
      const __VA_ARGS__ *alpha, void *descriptor, const __VA_ARGS__ *values,   \
      const int *offsets, const int *columns, int blockSize,                   \
      const __VA_ARGS__ *b, int ldb, const __VA_ARGS__ *beta, __VA_ARGS__ *c,  \
      int ldc) {                                                               \
    return bsrmm(type, handle, direction, opA, opB, mb, n, kb, nnzb, alpha,    \
                 descriptor, values, offsets, columns, blockSize, b, ldb,      \
                 beta, c, ldc);                                                \
  }

// NOLINTBEGIN(readability-identifier-naming): the names are hipSPARSE's.
DEFINE_BSRMM(hipsparseSbsrmm, SPARSELT_F32, float)
DEFINE_BSRMM(hipsparseDbsrmm, SPARSELT_F64, double)
DEFINE_BSRMM(hipsparseCbsrmm, SPARSELT_COMPLEX_F32, std::complex<float>)
DEFINE_BSRMM(hipsparseZbsrmm, SPARSELT_COMPLEX_F64, std::complex<double>)
// NOLINTEND(readability-identifier-naming)
