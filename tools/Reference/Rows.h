//===- Rows.h - Matrices stored by rows, and their products -----*- C++ -*-===//

#ifndef SPARSELT_REFERENCE_ROWS_H
#define SPARSELT_REFERENCE_ROWS_H

#include "Reference/Random.h"

#include <complex>
#include <functional>

namespace sparselt::reference {

/// Which blocks a matrix has, as CSR that counts from 0.
struct Pattern {
  int64_t columns = 0;
  std::vector<int32_t> offsets = {0}, indices;

  int64_t getRows() const { return offsets.size() - 1; }
  int64_t getLength(int64_t row) const {
    return offsets[row + 1] - offsets[row];
  }
  int64_t getLongestRow() const;
};

/// Each row has `getLength(row)` columns, or all if that is more. They rise,
/// and are spread at random over the `band` that is nearest to the diagonal.
Pattern makePattern(Random &random, int64_t rows, int64_t columns, int64_t band,
                    const std::function<int64_t(int64_t row)> &getLength);

/// The neighbours in a cube of this side: 7 by faces, or all 27.
Pattern makeStencil(int side, int points);

/// A length of a row with about this mean, whose chance falls with the power
/// 2.1, as the degrees of web graphs do.
int64_t drawPowerLaw(Random &random, double mean);

/// A pattern as slices of ELL. With a height of 1 that is CSR, and with one
/// slice plain ELL.
struct Slices {
  Slices(const Pattern &pattern, int64_t height, int base);

  std::vector<int32_t> offsets, indices;
  /// The pattern's entry that each of these holds, or -1 for padding.
  std::vector<int32_t> sources;
};

using Number = std::complex<double>;

/// The four kinds of number that are multiplied.
struct NumberFormat {
  bool isDouble = false, isComplex = false;

  int getBytes() const { return 4 << (isDouble + isComplex); }
  /// As BLAS names it.
  char getLetter() const { return "sdcz"[isDouble + 2 * isComplex]; }

  void encode(Number number, void *bytes) const;
  Number decode(const void *bytes) const;
  /// From -1 to 1, or small integers, whose sums are exact. Never 0.
  Number draw(Random &random, bool isInteger) const;
};

/// alpha * (A - shift * I) x + beta * y
struct RowProduct {
  const Pattern &pattern;
  int64_t blockSize;
  std::function<Number(int64_t entry, int64_t row, int64_t column)> a;
  std::function<Number(int64_t row, int64_t column)> x, y;
  Number alpha = 1, beta = 0, shift = 0;

  struct Element {
    Number value;
    /// How far a result may be from it, if each step was rounded to `format`.
    double tolerance;
  };
  Element compute(int64_t row, int64_t column, NumberFormat format) const;
};

} // namespace sparselt::reference

#endif // SPARSELT_REFERENCE_ROWS_H
