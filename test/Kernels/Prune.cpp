//===- Prune.cpp - Strips, tiles and the check ----------------------------===//

#include "Weights.h"

#include <cmath>

namespace sparselt::test {
namespace {

/// Sprinkles `value` over one in `rarity` elements.
void sprinkle(Random &random, Matrix &matrix, double value, int rarity) {
  uint32_t special = encode(matrix.format, value);
  for (uint32_t &bits : matrix.bits)
    if (random.oneIn(rarity))
      bits = special;
}

/// Full of ties, and with both zeros.
Matrix drawTies(Random &random, const MatrixLayout &layout) {
  Matrix weight =
      makeDense(random, layout.format, layout.shape, Values::SmallIntegers);
  sprinkle(random, weight, 0.0, 8);
  sprinkle(random, weight, -0.0, 8);
  return weight;
}

TEST_TABLE(PruneStrips) {
  addWeightTests(table, [](WeightCalls &calls, const MatrixLayout &layout) {
    Random random(1);
    auto expectPruned = [&](const Matrix &weight, bool inPlace,
                            const char *name) {
      expectSameBits(calls.prune(weight, SPARSELT_PRUNE_STRIP, inPlace),
                     pruneStrips(weight), name);
    };
    expectPruned(drawTies(random, layout), false, "ties");
    Matrix weight =
        makeDense(random, layout.format, layout.shape, Values::Reals);
    expectPruned(weight, true, "in place");
    // Beside a huge magnitude, the f32 sums of all small ones tie.
    sprinkle(random, weight, -0x1p30, 8);
    sprinkle(random, weight, INFINITY, 16);
    sprinkle(random, weight, NAN, 4);
    expectPruned(weight, false, "special values");
  });
}

double sumMagnitudes(const Matrix &matrix) {
  double sum = 0;
  for (uint32_t bits : matrix.bits)
    sum += std::abs(decode(matrix.format, bits));
  return sum;
}

TEST_TABLE(PruneTiles) {
  addWeightTests(table, [](WeightCalls &calls, const MatrixLayout &layout) {
    Random random(2);
    Matrix ties = drawTies(random, layout);
    expectSameBits(calls.prune(ties, SPARSELT_PRUNE_TILE), pruneTiles(ties),
                   "ties");

    // The order of an f32 sum may decide between masks that almost tie.
    Matrix weight =
        makeDense(random, layout.format, layout.shape, Values::Reals);
    Matrix pruned = calls.prune(weight, SPARSELT_PRUNE_TILE, /*inPlace=*/true);
    EXPECT_NEAR(sumMagnitudes(pruned) / sumMagnitudes(pruneTiles(weight)), 1,
                1e-7);
    expectSameBits(pruneTiles(pruned), pruned, "pruned again");
    EXPECT_EQ(calls.check(pruned), 0);
  });
}

TEST_TABLE(PruneCheck) {
  addWeightTests(table, [](WeightCalls &calls, const MatrixLayout &layout) {
    Random random(3);
    auto [batches, rows, depth] = layout.shape;
    int groupSize = getGroupSize(layout.format);
    // Its columns are not sparse, and do not have to be.
    const Matrix weight =
        makeSparse(random, layout.format, layout.shape, Values::Reals);
    EXPECT_EQ(calls.check(weight), 0);

    // Gives one group a non-zero too many, all with the pattern `bits`.
    auto checkWith = [&](int64_t batch, int64_t row, int64_t group,
                         uint32_t bits) {
      Matrix spoilt = weight;
      int64_t hole = groupSize == 4 ? random.between(0, 3) : -1;
      for (int position = 0; position < groupSize; ++position)
        spoilt.at(batch, row, group * groupSize + position) =
            position == hole ? 0 : bits;
      return calls.check(spoilt);
    };
    int64_t lastGroup = depth / groupSize - 1;
    uint32_t lowest = encode(layout.format, -INFINITY);
    EXPECT_EQ(checkWith(0, 0, 0, lowest), 1);
    EXPECT_EQ(checkWith(batches - 1, rows - 1, lastGroup, 1), 1)
        << "the least subnormal is not zero";
    EXPECT_EQ(checkWith(0, rows / 2, lastGroup / 2,
                        makePoison(layout.format, {}).at(0, 0, 0)),
              1)
        << "NaN is not zero";
  });
}

TEST(Quick, Prune) {
  Case testCase{.m = 76, .k = 136, .guard = Guard::Tight};
  WeightCalls calls(Form::SparseLt, testCase);
  Random random(4);
  Matrix weight = drawTies(random, testCase.getA());
  Matrix strips = calls.prune(weight, SPARSELT_PRUNE_STRIP);
  expectSameBits(strips, pruneStrips(weight), "strips");
  expectSameBits(calls.prune(weight, SPARSELT_PRUNE_TILE), pruneTiles(weight),
                 "tiles");
  EXPECT_EQ(calls.check(weight), 1);
  EXPECT_EQ(calls.check(strips), 0);
}

} // namespace
} // namespace sparselt::test
