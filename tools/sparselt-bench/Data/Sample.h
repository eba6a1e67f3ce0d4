//===- Sample.h - A part of a matrix that is cheap to check -----*- C++ -*-===//

#ifndef SPARSELT_BENCH_DATA_SAMPLE_H
#define SPARSELT_BENCH_DATA_SAMPLE_H

#include "Input/Problem.h"

namespace sparselt::bench {

using Indices = std::vector<int64_t>;

/// About `count` ascending indices below `size`, in aligned runs of `run`. The
/// first and the last are always among them, since mistakes gather there.
Indices pickIndices(int64_t size, int64_t count, int64_t run = 1);

/// Every combination of these indices.
struct Sample {
  Indices batches, rows, cols;

  reference::Shape getShape() const {
    return {std::ssize(batches), std::ssize(rows), std::ssize(cols)};
  }

  /// Where the sample's element lies in `matrix`, in elements.
  int64_t getOffset(const sparseltMatrix &matrix, int64_t batch, int64_t row,
                    int64_t col) const {
    return batches[batch] * matrix.batchStride + rows[row] * matrix.rowStride +
           cols[col] * matrix.columnStride;
  }
};

/// Copies from the device once for each contiguous line of the sample.
reference::Matrix download(const sparseltMatrix &matrix, const Sample &sample);

} // namespace sparselt::bench

#endif // SPARSELT_BENCH_DATA_SAMPLE_H
