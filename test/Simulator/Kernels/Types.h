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
