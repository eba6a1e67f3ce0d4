//===- MatrixDescriptor.h - Dense and structured matrices -------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_HIPSPARSELT_MATRIXDESCRIPTOR_H
#define SPARSELT_RUNTIME_HIPSPARSELT_MATRIXDESCRIPTOR_H

#include "HipSparseLt/Opaque.h"

namespace sparselt::dropin {

struct MatrixDescriptor {
  static constexpr Tag kTag = makeTag('M');
  static constexpr const char *kInvalid =
      "a matrix descriptor is not initialised";

  int64_t rows, columns, leadingDimension, batchStride;
  int32_t batches;
  sparseltType type;
  bool isRowMajor, isStructured;

  /// The elements of one matrix, padding included.
  int64_t getSpan() const {
    return leadingDimension * (isRowMajor ? rows : columns);
  }

  MatrixDescriptor getTransposed(bool transposes = true) const;

  sparseltShape getShape() const { return {batches, rows, columns}; }
  sparseltMatrix getMatrix(const void *data) const;

  /// Where a buffer holds the matrix, compressed along its rows.
  sparseltSparseMatrix getCompressed(const void *buffer,
                                     size_t *bytes = nullptr) const;
};

/// SPARSELT_NONE unless descriptors can have this type on the current device.
sparseltType translateType(hipDataType type);

inline bool isFloat8(sparseltType type) { return type >= SPARSELT_E4M3; }
inline bool isFloat16(sparseltType type) {
  return type == SPARSELT_F16 || type == SPARSELT_BF16;
}

/// Whether `op` transposes. Refuses any but the two real operations.
bool transposes(hipsparseOperation_t op);

} // namespace sparselt::dropin

#endif // SPARSELT_RUNTIME_HIPSPARSELT_MATRIXDESCRIPTOR_H
