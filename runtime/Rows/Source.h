//===- Source.h - The compiler's input for an spmm --------------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_ROWS_SOURCE_H
#define SPARSELT_RUNTIME_ROWS_SOURCE_H

#include "Core/Signature.h"
#include "sparselt/Model/RowSchedule.h"

namespace sparselt {

/// Everything that the kernels of an spmm are specialised on.
///
/// Their function takes the values, the columns, any offsets, x and y; then
/// alpha, beta and any shift, each as its parts or as a memref; and last,
/// unless beta is on the device, an i32 that is 0 if beta is.
struct SpmmSignature {
  enum class Place : uint8_t { Absent, Host, Device };

  OperandType x, y;
  uint8_t valueAlignment, columnAlignment;
  bool hasOffsets, hasColumnMajorBlocks;
  int32_t blockSize, sliceHeight, indexBase;
  Place alpha, beta, shift;
  RowSchedule schedule;

  uint64_t hash() const {
    return hashNumbers(hashBytes(x), hashBytes(y), hashBytes(schedule),
                       blockSize, sliceHeight);
  }
  bool operator==(const SpmmSignature &) const = default;
};

inline std::string_view getName(const SpmmSignature &) { return "spmm"; }

/// One function around a `sparselt.spmm`, as MLIR text.
std::string writeKernelSource(const SpmmSignature &signature);

} // namespace sparselt

#endif // SPARSELT_RUNTIME_ROWS_SOURCE_H
