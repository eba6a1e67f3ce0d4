//===- Sparsity.cpp - Prune and compress on the host ----------------------===//

#include "Reference/Sparsity.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>

namespace sparselt::reference {
namespace {

/// The ways to prune a block, best first among equal sums. Bit
/// `row * groupSize + position` is set if that element is kept.
using Masks = std::vector<unsigned>;

/// hipSPARSELt numbers the 90 masks, then finds the best by a tree reduction
/// over 32 threads. The shape of that tree is what breaks ties.
Masks getTileMasks() {
  constexpr unsigned kPairs[] = {0b0101, 0b1001, 0b0011,
                                 0b1010, 0b0110, 0b1100};
  std::map<std::pair<int, int>, unsigned> byKey;
  for (int code = 0; code < 6 * 6 * 6 * 6; ++code) {
    unsigned mask = 0;
    for (int k = 3, digits = code; k >= 0; --k, digits /= 6)
      for (int row = 0; row < 4; ++row)
        mask |= (kPairs[digits % 6] >> row & 1) << (4 * row + k);
    auto keepsTwo = [&](int row) {
      return std::popcount(mask >> (4 * row) & 0xf) == 2;
    };
    if (!std::ranges::all_of(std::array{0, 1, 2, 3}, keepsTwo))
      continue;
    int number = byKey.size(), reversed = 0;
    for (int bit = 0; bit < 5; ++bit)
      reversed |= (number >> bit & 1) << (4 - bit);
    byKey[{number == 89 ? 7 : reversed, number / 32}] = mask;
  }
  Masks masks;
  for (const auto &[key, mask] : byKey)
    masks.push_back(mask);
  return masks;
}

/// A sum with a NaN never wins. If all have one, only element 0 is kept.
Matrix pruneBlocks(Matrix matrix, int blockRows, const Masks &masks) {
  int groupSize = getGroupSize(matrix.format);
  int count = blockRows * groupSize;
  auto pruneBlock = [&](int64_t batch, int64_t row, int64_t col) {
    if (row % blockRows != 0)
      return;
    auto element = [&](int index) -> uint32_t & {
      return matrix.at(batch, row + index / groupSize, col + index % groupSize);
    };
    std::array<float, 16> magnitudes;
    for (int index = 0; index < count; ++index)
      magnitudes[index] = std::abs(decode(matrix.format, element(index)));

    unsigned best = 1;
    float bestSum = -1;
    for (unsigned mask : masks) {
      float sum = 0;
      for (unsigned rest = mask; rest != 0; rest &= rest - 1)
        sum += magnitudes[std::countr_zero(rest)];
      if (sum > bestSum) {
        best = mask;
        bestSum = sum;
      }
    }
    for (int index = 0; index < count; ++index)
      if (!(best >> index & 1))
        element(index) = 0;
  };
  forEachIndex(matrix.shape, pruneBlock, groupSize);
  return matrix;
}

/// The positions to store: the first non-zeros, filled up from the far end.
unsigned chooseSlots(unsigned nonZeros, int groupSize) {
  unsigned slots = nonZeros;
  while (std::popcount(slots) > groupSize / 2)
    slots -= std::bit_floor(slots);
  for (int position = groupSize - 1; std::popcount(slots) < groupSize / 2;
       --position)
    slots |= 1u << position;
  return slots;
}

unsigned getNibble(unsigned slots, int groupSize) {
  // An F32 counts as two 16-bit halves.
  if (groupSize == 2)
    return slots == 0b01 ? 0x4 : 0xe;
  return std::countr_zero(slots) + 4 * (std::bit_width(slots) - 1);
}

} // namespace

Matrix pruneStrips(Matrix matrix) {
  Masks masks = getGroupSize(matrix.format) == 2
                    ? Masks{0b01, 0b10}
                    : Masks{0b0011, 0b0101, 0b1001, 0b0110, 0b1010, 0b1100};
  return pruneBlocks(std::move(matrix), 1, masks);
}

Matrix pruneTiles(Matrix matrix) {
  int groupSize = getGroupSize(matrix.format);
  return pruneBlocks(std::move(matrix), groupSize,
                     groupSize == 2 ? Masks{0b1001, 0b0110} : getTileMasks());
}

Compressed compress(const Matrix &matrix) {
  auto [batches, rows, depth] = matrix.shape;
  int groupSize = getGroupSize(matrix.format);
  Compressed result{Matrix(matrix.format, {batches, rows, depth / 2}),
                    Matrix(Format::I8, {batches, rows, depth / groupSize / 2})};
  auto compressGroup = [&](int64_t batch, int64_t row, int64_t col) {
    unsigned nonZeros = 0;
    for (int position = 0; position < groupSize; ++position)
      if (matrix.get(batch, row, col + position) != 0)
        nonZeros |= 1u << position;
    unsigned slots = chooseSlots(nonZeros, groupSize);
    int64_t group = col / groupSize;
    result.positions.at(batch, row, group / 2) |= getNibble(slots, groupSize)
                                                  << (group % 2 * 4);
    for (int64_t slot = col / 2; slots != 0; slots &= slots - 1, ++slot) {
      int position = std::countr_zero(slots);
      // A filler stays +0, even where the matrix has -0.
      if (nonZeros >> position & 1)
        result.values.at(batch, row, slot) =
            matrix.at(batch, row, col + position);
    }
  };
  forEachIndex(matrix.shape, compressGroup, groupSize);
  return result;
}

Matrix Compressed::pack(bool kIsContiguous) const {
  Matrix buffer(Format::I8, {.cols = 0});
  auto append = [&](const Matrix &part) {
    int bytes = getBytes(part.format);
    for (uint32_t bits : part.bits)
      for (int byte = 0; byte < bytes; ++byte)
        buffer.bits.push_back(bits >> (8 * byte) & 0xff);
  };
  append(kIsContiguous ? values : transpose(values));
  append(positions);
  buffer.shape.cols = buffer.bits.size();
  return buffer;
}

} // namespace sparselt::reference
