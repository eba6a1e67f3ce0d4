//===- Types.h - What the test kernels share with the host ------*- C++ -*-===//

#ifndef SPARSELT_TEST_SIMULATOR_KERNELS_TYPES_H
#define SPARSELT_TEST_SIMULATOR_KERNELS_TYPES_H

using U8 = __UINT8_TYPE__;
using U16 = __UINT16_TYPE__;
using U32 = __UINT32_TYPE__;
using U64 = __UINT64_TYPE__;
using I8 = __INT8_TYPE__;
using I16 = __INT16_TYPE__;
using I32 = __INT32_TYPE__;
using I64 = __INT64_TYPE__;
using F16 = _Float16;
using F32 = float;
using F64 = double;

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

/// Reads the leading bytes of a 64-bit cell.
template <typename T>
T fromCell(U64 cell) {
  T value;
  __builtin_memcpy(&value, &cell, sizeof(T));
  return value;
}
template <typename T>
U64 toCell(T value) {
  U64 cell = 0;
  __builtin_memcpy(&cell, &value, sizeof(T));
  return cell;
}

#endif // SPARSELT_TEST_SIMULATOR_KERNELS_TYPES_H
