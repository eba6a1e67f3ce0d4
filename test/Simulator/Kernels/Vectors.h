//===- Vectors.h - Vector types, which only clang has -----------*- C++ -*-===//

#ifndef SPARSELT_TEST_SIMULATOR_KERNELS_VECTORS_H
#define SPARSELT_TEST_SIMULATOR_KERNELS_VECTORS_H

#include "Types.h"

template <typename T, int N>
using Vector __attribute__((ext_vector_type(N))) = T;
using F16x2 = Vector<F16, 2>;
using F32x2 = Vector<F32, 2>;
using I16x2 = Vector<I16, 2>;
using U16x2 = Vector<U16, 2>;
using U8x4 = Vector<U8, 4>;
using I8x4 = Vector<I8, 4>;

template <typename T>
T smaller(T a, T b) {
  return __builtin_elementwise_min(a, b);
}
template <typename T>
T larger(T a, T b) {
  return __builtin_elementwise_max(a, b);
}

#endif // SPARSELT_TEST_SIMULATOR_KERNELS_VECTORS_H
