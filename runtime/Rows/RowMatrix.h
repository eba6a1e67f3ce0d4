//===- RowMatrix.h - A matrix stored by rows, checked -----------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_ROWS_ROWMATRIX_H
#define SPARSELT_RUNTIME_ROWS_ROWMATRIX_H

#include "Driver/Driver.h"
#include "sparselt/Model/ElementType.h"

namespace sparselt {

/// Has a block size and a slice height in every format.
struct RowMatrix : sparseltRowMatrix {
  /// Checks every rule that needs no look at the arrays.
  explicit RowMatrix(const sparseltRowMatrix &matrix);

  /// Fails if an array that has elements is NULL.
  void requireArrays() const;

  bool hasOffsets() const { return format != SPARSELT_ELL; }
  /// Slices of one row are CSR, as they are to `sparselt.spmm`.
  bool isPadded() const { return !hasOffsets() || sliceHeight > 1; }
  int64_t countBlockRows() const { return rows / blockSize; }
  int64_t countSlices() const {
    return (countBlockRows() + sliceHeight - 1) / sliceHeight;
  }

  ElementType element;
};

/// Fails at the first wrong index. Returns the entries of the longest row.
int64_t checkIndices(const RowMatrix &matrix, Driver::Stream stream);

} // namespace sparselt

#endif // SPARSELT_RUNTIME_ROWS_ROWMATRIX_H
