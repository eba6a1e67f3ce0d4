//===- Matrix.h - A batch of matrices without a memory layout ---*- C++ -*-===//

#ifndef SPARSELT_REFERENCE_MATRIX_H
#define SPARSELT_REFERENCE_MATRIX_H

#include "Reference/Format.h"

#include <vector>

namespace sparselt::reference {

struct Shape {
  int64_t batches = 1, rows = 1, cols = 1;

  int64_t getCount() const { return batches * rows * cols; }

  bool operator==(const Shape &) const = default;
};

/// Holds bit patterns, so that -0 and the payload of a NaN survive. An axis of
/// size 1 is broadcast, which makes scalars and vectors matrices too.
struct Matrix {
  Format format;
  Shape shape;
  /// Batch by batch, row by row.
  std::vector<uint32_t> bits;

  Matrix(Format format, Shape shape, double value = 0)
      : format(format), shape(shape),
        bits(shape.getCount(), encode(format, value)) {}

  uint32_t &at(int64_t batch, int64_t row, int64_t col) {
    return bits[getIndex(batch, row, col)];
  }
  uint32_t at(int64_t batch, int64_t row, int64_t col) const {
    return bits[getIndex(batch, row, col)];
  }

  double get(int64_t batch, int64_t row, int64_t col) const {
    return decode(format, at(batch, row, col));
  }
  void set(int64_t batch, int64_t row, int64_t col, double value) {
    at(batch, row, col) = encode(format, value);
  }

  bool operator==(const Matrix &) const = default;

private:
  int64_t getIndex(int64_t batch, int64_t row, int64_t col) const {
    auto wrap = [](int64_t index, int64_t size) {
      return size == 1 ? 0 : index;
    };
    return (wrap(batch, shape.batches) * shape.rows + wrap(row, shape.rows)) *
               shape.cols +
           wrap(col, shape.cols);
  }
};

/// Calls `visit(batch, row, col)` on every row, at every `colStep`th column.
template <typename Visit>
void forEachIndex(const Shape &shape, Visit visit, int64_t colStep = 1) {
  for (int64_t batch = 0; batch < shape.batches; ++batch)
    for (int64_t row = 0; row < shape.rows; ++row)
      for (int64_t col = 0; col < shape.cols; col += colStep)
        visit(batch, row, col);
}

inline Matrix transpose(const Matrix &matrix) {
  auto [batches, rows, cols] = matrix.shape;
  Matrix result(matrix.format, {batches, cols, rows});
  forEachIndex(matrix.shape, [&](int64_t batch, int64_t row, int64_t col) {
    result.at(batch, col, row) = matrix.at(batch, row, col);
  });
  return result;
}

} // namespace sparselt::reference

#endif // SPARSELT_REFERENCE_MATRIX_H
