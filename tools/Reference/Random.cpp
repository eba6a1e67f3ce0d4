//===- Random.cpp - Reproducible random data ------------------------------===//

#include "Reference/Random.h"

#include "Reference/Sparsity.h"

#include <array>

namespace sparselt::reference {
namespace {

double drawValue(Random &random, Format format, Values values) {
  if (values == Values::SmallIntegers)
    return random.pick({-3, -2, -1, 1, 2, 3});
  double unit = (random.next() >> 11) * 0x1p-53;
  double scale = isInteger(format) ? 128 : 1;
  return scale * (values == Values::Reals ? 2 * unit - 1 : (1 + unit) / 2);
}

/// Bit p is set if position p of the group holds a non-zero.
unsigned drawMask(Random &random, int groupSize) {
  if (groupSize == 2)
    return random.pick({0b00, 0b01, 0b10, 0b01, 0b10});
  if (random.oneIn(4))
    return random.pick({0b0000, 0b0001, 0b0010, 0b0100, 0b1000});
  return random.pick({0b0011, 0b0101, 0b1001, 0b0110, 0b1010, 0b1100});
}

} // namespace

Matrix makeDense(Random &random, Format format, Shape shape, Values values) {
  // Encoding is slow beside a look-up, and a real layer has 10^8 elements.
  std::array<uint32_t, 1024> palette;
  for (uint32_t &bits : palette) {
    do
      bits = encode(format, drawValue(random, format, values));
    while (decode(format, bits) == 0);
  }
  Matrix matrix(format, shape);
  for (uint32_t &bits : matrix.bits)
    bits = random.pick(palette);
  return matrix;
}

Matrix makeSparse(Random &random, Format format, Shape shape, Values values) {
  Matrix matrix = makeDense(random, format, shape, values);
  const uint32_t zeros[] = {encode(format, 0.0), encode(format, -0.0)};
  int groupSize = getGroupSize(format);
  for (size_t first = 0; first < matrix.bits.size(); first += groupSize) {
    unsigned mask = drawMask(random, groupSize);
    for (int position = 0; position < groupSize; ++position)
      if (!(mask >> position & 1))
        matrix.bits[first + position] = random.pick(zeros);
  }
  return matrix;
}

} // namespace sparselt::reference
