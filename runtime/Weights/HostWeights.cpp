//===- HostWeights.cpp - Checkpoints' weights, in host memory -------------===//

#include "Weights/HostWeights.h"

#include "Core/Operand.h"
#include "Support/Error.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cinttypes>
#include <span>
#include <string>

using namespace sparselt;

/// `row` counts through all batches.
[[noreturn]] static void refuseGroup(const sparseltShape &shape, int64_t row,
                                     int64_t group, const std::string &fault) {
  std::string matrix = shape.batch > 1
                           ? "matrix " + std::to_string(row / shape.rows) + ", "
                           : "";
  fail(SPARSELT_INVALID_ARGUMENT,
       "%srow %" PRId64 ", group %" PRId64 " (columns %" PRId64 " to %" PRId64
       ") %s",
       matrix.c_str(), row % shape.rows, group, 4 * group, 4 * group + 3,
       fault.c_str());
}

/// The bits of an element of which a non-zero has at least one.
static uint16_t getNonZeroBits(sparseltType type) {
  switch (type) {
  case SPARSELT_F16:
  case SPARSELT_BF16:
    return 0x7FFF;
  case SPARSELT_E4M3:
  case SPARSELT_E5M2:
    return 0x7F;
  case SPARSELT_I8:
  case SPARSELT_E4M3_FNUZ:
  case SPARSELT_E5M2_FNUZ:
    return 0xFF;
  default:
    fail(SPARSELT_UNSUPPORTED, "the elements must have 8 or 16 bits");
  }
}

void sparselt::checkOnHost(sparseltShape shape, const sparseltMatrix &dense) {
  checkShape(shape);
  describeOperand(dense, shape, {"the input", Use::Dense});
  uint16_t nonZeroBits = getNonZeroBits(dense.type);
  auto isNonZero = [&](int64_t index) {
    return nonZeroBits &
           (nonZeroBits > 0xFF ? static_cast<uint16_t *>(dense.data)[index]
                               : static_cast<uint8_t *>(dense.data)[index]);
  };
  for (int64_t row = 0; row < shape.batch * shape.rows; ++row) {
    int64_t start = row / shape.rows * dense.batchStride +
                    row % shape.rows * dense.rowStride;
    for (int64_t group = 0; group < shape.k / 4; ++group) {
      int count = 0;
      for (int64_t column = 4 * group; column < 4 * group + 4; ++column)
        count += isNonZero(start + column * dense.columnStride) != 0;
      if (count > 2)
        refuseGroup(shape, row, group,
                    "has " + std::to_string(count) + " non-zeros");
    }
  }
}

/// For each nibble of a mask, that of its positions, or 0 if it has none.
static constexpr auto kPositionsOfMask = [] {
  std::array<uint8_t, 16> positions{};
  for (int second = 1; second < 4; ++second)
    for (int first = 0; first < second; ++first)
      positions[1 << first | 1 << second] = first + 4 * second;
  return positions;
}();

/// Calls `visit(index, nibbles, refuse)` for each byte of two groups.
template <typename Visit>
static void forEachByte(const sparseltShape &shape, const uint8_t *bytes,
                        Visit visit) {
  checkShape(shape);
  int64_t columns = shape.k / 8;
  for (int64_t row = 0; row < shape.batch * shape.rows; ++row)
    for (int64_t column = 0; column < columns; ++column) {
      int64_t index = row * columns + column;
      visit(index, std::array{bytes[index] & 15U, bytes[index] / 16U},
            [&](int half, const std::string &fault) {
              refuseGroup(shape, row, 2 * column + half, fault);
            });
    }
}

void sparselt::checkPositions(sparseltShape shape, const uint8_t *positions) {
  forEachByte(shape, positions, [](int64_t, auto nibbles, auto refuse) {
    for (int half : {0, 1})
      if (nibbles[half] % 4 >= nibbles[half] / 4)
        refuse(half, "has positions that do not rise");
  });
}

void sparselt::convertBitmask(sparseltShape shape, const uint8_t *bitmask,
                              uint8_t *positions) {
  forEachByte(shape, bitmask, [&](int64_t index, auto nibbles, auto refuse) {
    for (int half : {0, 1})
      if (!kPositionsOfMask[nibbles[half]])
        refuse(half, "marks " + std::to_string(std::popcount(nibbles[half])) +
                         " columns instead of 2");
    positions[index] =
        kPositionsOfMask[nibbles[0]] | kPositionsOfMask[nibbles[1]] << 4;
  });
}

static constexpr uint8_t kSign = 0x80, kNan = 0x7F, kFnuzNan = 0x80;

/// The same bits mean half as much in FNUZ, which has one zero and one NaN.
static uint8_t halveToFnuz(uint8_t value) {
  if ((value & ~kSign) == kNan)
    return kFnuzNan;
  return value == kSign ? 0 : value;
}

/// Here the bits cannot stay, since FNUZ's largest number would become a NaN.
static uint8_t roundFromFnuz(uint8_t value) {
  if (value == kFnuzNan)
    return kNan;
  constexpr int kBinade = 8;
  int magnitude = value & ~kSign;
  bool staysNormal = magnitude >= 2 * kBinade;
  int halvedToEven = (magnitude + magnitude / 2 % 2) / 2;
  return (value & kSign) | (staysNormal ? magnitude - kBinade : halvedToEven);
}

void sparselt::convertE4M3(sparseltType to, uint8_t *values, size_t numValues,
                           float *scales, size_t numScales) {
  if (to == SPARSELT_E4M3) {
    std::transform(values, values + numValues, values, roundFromFnuz);
    return;
  }
  if (to != SPARSELT_E4M3_FNUZ)
    fail(SPARSELT_INVALID_ARGUMENT, "the type must be E4M3 or E4M3_FNUZ");
  std::transform(values, values + numValues, values, halveToFnuz);
  for (float &scale : std::span(scales, numScales))
    scale *= 2;
}
