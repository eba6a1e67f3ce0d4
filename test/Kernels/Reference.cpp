//===- Reference.cpp - The reference itself, against known answers --------===//

#include "test/Support/Case.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace sparselt::test {
namespace {

using enum Format;

Matrix makeRows(Format format, int64_t rows,
                std::initializer_list<double> values) {
  Matrix matrix(format, {1, rows, std::ssize(values) / rows});
  std::ranges::transform(values, matrix.bits.begin(),
                         [&](double value) { return encode(format, value); });
  return matrix;
}

TEST(Reference, KnowsTheLimitsOfEachFormat) {
  const struct {
    Format format;
    uint32_t largestBits, nanBits;
    double largest, least;
  } formats[] = {
      {F16, 0x7bff, 0x7e00, 65504, 0x1p-24},
      {BF16, 0x7f7f, 0x7fc0, 0x1.fep127, 0x1p-133},
      {F32, 0x7f7fffff, 0x7fc00000, 0x1.fffffep127, 0x1p-149},
      {E4M3, 0x7e, 0xff, 448, 0x1p-9},
      {E5M2, 0x7b, 0x7d, 57344, 0x1p-16},
      {E4M3Fnuz, 0x7f, 0x80, 240, 0x1p-10},
      {E5M2Fnuz, 0x7f, 0x80, 57344, 0x1p-17},
  };
  for (const auto &known : formats) {
    SCOPED_TRACE(getName(known.format));
    EXPECT_EQ(decode(known.format, known.largestBits), known.largest);
    EXPECT_EQ(decode(known.format, 1), known.least);
    EXPECT_TRUE(std::isnan(decode(known.format, known.nanBits)));
    EXPECT_TRUE(std::isnan(roundTo(known.format, NAN)));
    EXPECT_EQ(roundTo(known.format, -1e300),
              isFp8(known.format) ? -known.largest : -INFINITY);
  }
}

TEST(Reference, RoundsToNearestEven) {
  for (Format format : {F16, BF16, E4M3, E5M2, E4M3Fnuz, E5M2Fnuz}) {
    uint32_t largest = encode(format, INFINITY) - !isFp8(format);
    for (uint32_t bits = 0; bits < largest; ++bits) {
      double tie = (decode(format, bits) + decode(format, bits + 1)) / 2;
      ASSERT_EQ(encode(format, std::nextafter(tie, 0)), bits);
      ASSERT_EQ(encode(format, tie), bits + bits % 2);
      ASSERT_EQ(encode(format, std::nextafter(tie, INFINITY)), bits + 1);
    }
  }
}

TEST(Reference, PrunesStrips) {
  expectSameBits(
      pruneStrips(makeRows(
          F16, 3, {1, -2, 2, 2, /**/ NAN, 1, 0, 3, /**/ NAN, NAN, 5, NAN})),
      makeRows(F16, 3, {0, -2, 2, 0, /**/ 0, 1, 0, 3, /**/ NAN, 0, 0, 0}),
      "strips");
}

TEST(Reference, PrunesAUniformTileAsHipSparseLtDoes) {
  expectSameBits(
      pruneTiles(Matrix(I8, {1, 4, 4}, 1)),
      makeRows(I8, 4, {1, 1, 0, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1}),
      "tile");
}

TEST(Reference, Compresses) {
  auto pack = [](const Matrix &matrix) {
    return compress(matrix).pack(true).bits;
  };
  using Bytes = std::vector<uint32_t>;
  EXPECT_EQ(pack(makeRows(I8, 1, {0, 5, 0, 7, 0, 0, 0, 9})),
            (Bytes{5, 7, 0, 9, 0xed}));
  EXPECT_EQ(pack(makeRows(I8, 2,
                          {0, 0, 0, 0, 1, 0, 0, 0, //
                           0, 0, 2, 0, 3, 4, 5, 6})),
            (Bytes{0, 0, 1, 0, 2, 0, 3, 4, 0xce, 0x4e}));
  EXPECT_EQ(pack(makeRows(F32, 1, {2, 0, -0.0, 2})),
            (Bytes{0, 0, 0, 0x40, 0, 0, 0, 0x40, 0xe4}));
}

TEST(Reference, AcceptsOnlyTheExactResultOfExactSums) {
  Matmul matmul{.a = makeRows(F16, 1, {1, 0, -3, 0}),
                .b = makeRows(F16, 1, {2, 3, 1, 1}),
                .output = F32,
                .alpha = {F32, {}, 2},
                .beta = {F32, {}, 0.5},
                .c = Matrix(F32, {}, 3),
                .bias = Matrix(F32, {}, -2),
                .activation = {Activation::Kind::Abs},
                .gate = Matrix(F32, {}, 2)};
  EXPECT_FALSE(findErrors(matmul, {F32, {}, 7}));
  EXPECT_TRUE(findErrors(matmul, {F32, {}, std::nextafterf(7, 8)}));
  EXPECT_TRUE(findErrors(matmul, {F32, {}, NAN}));
}

TEST(Reference, TellsGeluFromItsErfForm) {
  Matmul matmul{.a = {F16, {}, 1},
                .b = {F16, {}, 2},
                .output = F32,
                .activation = {Activation::Kind::Gelu, 1}};
  EXPECT_FALSE(findErrors(matmul, {F32, {}, 1.9545977}));
  EXPECT_TRUE(findErrors(matmul, {F32, {}, 1.9544997}));
}

} // namespace
} // namespace sparselt::test
