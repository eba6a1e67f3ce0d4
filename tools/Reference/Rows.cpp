//===- Rows.cpp - Matrices stored by rows, and their products -------------===//

#include "Reference/Rows.h"

#include <algorithm>
#include <cstring>

namespace sparselt::reference {

/// From 0 up to 1.
static double drawFraction(Random &random) {
  return double(random.next() >> 11) * 0x1p-53;
}

int64_t Pattern::getLongestRow() const {
  int64_t longest = 0;
  for (int64_t row = 0; row < getRows(); ++row)
    longest = std::max(longest, getLength(row));
  return longest;
}

Pattern makePattern(Random &random, int64_t rows, int64_t columns, int64_t band,
                    const std::function<int64_t(int64_t)> &getLength) {
  Pattern pattern{columns};
  std::vector<int32_t> &indices = pattern.indices;
  for (int64_t row = 0; row < rows; ++row) {
    int64_t length = std::min(getLength(row), columns);
    int64_t width = std::clamp(band, length, columns);
    int64_t first = std::clamp<int64_t>(row * columns / rows - width / 2, 0,
                                        columns - width);
    // Sorted draws with repeats, each moved up by its rank, have no repeats.
    for (int64_t i = 0; i < length; ++i)
      indices.push_back(first + random.between(0, width - length));
    auto drawn = indices.end() - length;
    std::sort(drawn, indices.end());
    for (int64_t i = 0; i < length; ++i)
      drawn[i] += i;
    pattern.offsets.push_back(indices.size());
  }
  return pattern;
}

Pattern makeStencil(int side, int points) {
  Pattern pattern{int64_t(side) * side * side};
  auto isInside = [&](int place) { return place >= 0 && place < side; };
  for (int row = 0; row < pattern.columns; ++row) {
    int x = row % side, y = row / side % side, z = row / side / side;
    for (int point = 0; point < 27; ++point) {
      int dx = point % 3 - 1, dy = point / 3 % 3 - 1, dz = point / 9 - 1;
      if ((points == 27 || dx * dx + dy * dy + dz * dz <= 1) &&
          isInside(x + dx) && isInside(y + dy) && isInside(z + dz))
        pattern.indices.push_back(row + dx + side * (dy + side * dz));
    }
    pattern.offsets.push_back(pattern.indices.size());
  }
  return pattern;
}

int64_t drawPowerLaw(Random &random, double mean) {
  // Over a million rows, the draws of this tail have a mean of about 8.
  constexpr double kTail = 1.1, kMeanOfDraws = 8;
  return std::llround(mean / kMeanOfDraws *
                      std::pow(1 - drawFraction(random), -1 / kTail));
}

Slices::Slices(const Pattern &pattern, int64_t height, int base)
    : offsets{base} {
  for (int64_t top = 0; top < pattern.getRows(); top += height) {
    int64_t bottom = std::min(top + height, pattern.getRows()), width = 0;
    for (int64_t row = top; row < bottom; ++row)
      width = std::max(width, pattern.getLength(row));
    for (int64_t place = 0; place < width; ++place)
      for (int64_t row = top; row < top + height; ++row) {
        bool exists = row < bottom && place < pattern.getLength(row);
        sources.push_back(exists ? pattern.offsets[row] + place : -1);
        indices.push_back(exists ? pattern.indices[sources.back()] + base : -1);
      }
    offsets.push_back(indices.size() + base);
  }
}

void NumberFormat::encode(Number number, void *bytes) const {
  std::complex<float> narrow(number);
  std::memcpy(bytes, isDouble ? static_cast<void *>(&number) : &narrow,
              getBytes());
}

Number NumberFormat::decode(const void *bytes) const {
  Number number;
  std::complex<float> narrow;
  std::memcpy(isDouble ? static_cast<void *>(&number) : &narrow, bytes,
              getBytes());
  return isDouble ? number : Number(narrow);
}

Number NumberFormat::draw(Random &random, bool isInteger) const {
  auto drawPart = [&]() -> double {
    double size = isInteger ? random.between(1, 3) : 1 - drawFraction(random);
    return (random.oneIn(2) ? 1 : -1) * (isDouble ? size : float(size));
  };
  double real = drawPart();
  return {real, isComplex ? drawPart() : 0};
}

RowProduct::Element RowProduct::compute(int64_t row, int64_t column,
                                        NumberFormat format) const {
  Number sum;
  double squares = 0, terms = 2;
  auto add = [&](Number term) {
    sum += term;
    squares += std::norm(term);
    ++terms;
  };
  int64_t blockRow = row / blockSize;
  if (alpha != 0.0) {
    for (int64_t entry = pattern.offsets[blockRow];
         entry < pattern.offsets[blockRow + 1]; ++entry)
      for (int64_t k = 0; k < blockSize; ++k)
        add(alpha * a(entry, row % blockSize, k) *
            x(pattern.indices[entry] * blockSize + k, column));
    if (shift != 0.0)
      add(-alpha * shift * x(row, column));
  }
  if (beta != 0.0)
    add(beta * y(row, column));
  // With random signs, both the partial sums and their errors add in squares.
  double unit = format.isDouble ? 0x1p-53 : 0x1p-24;
  return {sum, 8 * unit * std::sqrt(terms * squares)};
}

} // namespace sparselt::reference
