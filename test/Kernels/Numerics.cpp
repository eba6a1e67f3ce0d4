//===- Numerics.cpp - Special values, rounding and long sums --------------===//

#include "Sizes.h"
#include "test/Support/Runner.h"

#include <cmath>

namespace sparselt::test {
namespace {

using enum Format;

/// The operands that a factor of 0 switches off are full of NaN.
TEST_TABLE(Unread) {
  for (Api api : {Api::HipSparseLt, Api::SparseLt}) {
    auto add = [&](const char *name, Case testCase) {
      testCase.api = api;
      addBothSizes(table, join(name, getName(api)), testCase);
    };
    add("c", {.beta = 0});
    add("c_that_is_d", {.cIsD = true, .beta = 0});
    add("a_and_b", {.alpha = 0, .beta = 2, .bias = Per::Row});
    add("a_b_and_c", {.alpha = 0, .beta = 0});
    add("a_and_b_split", {.k = 512, .alpha = 0, .beta = 2, .splitK = 2});
  }
}

/// A tail of k must be zero on both sides, since 0 * infinity is NaN.
TEST_TABLE(Padding) {
  for (bool columnMajor : {false, true}) {
    for (Guard guard : {Guard::NaN, Guard::Infinity}) {
      Placement padded{.columnMajor = columnMajor, .padding = 32};
      table.add(join(columnMajor ? "col" : "row",
                     guard == Guard::NaN ? "nan" : "infinity"),
                Case{.api = Api::SparseLt,
                     .batch = 2,
                     .k = 160,
                     .a = padded,
                     .b = padded,
                     .guard = guard});
    }
  }
}

/// Makes every other row of A and of B all `special`. With no padding, those
/// are what lies past the end of each ordinary row.
void expectNoLeakFromNeighbours(const Case &testCase, double special) {
  auto clean = Runner::create(testCase);
  clean->prepare();
  Matrix expected = clean->run();

  Matmul operands = clean->expected;
  for (Matrix *matrix : {&operands.a, &operands.b})
    forEachIndex(matrix->shape, [&](int64_t batch, int64_t row, int64_t col) {
      if (row % 2 == 1)
        matrix->set(batch, row, col, special);
    });
  auto runner = Runner::create(testCase, operands);
  runner->prepare();
  runner->reset();
  runner->launch(nullptr);

  Matrix found = runner->d->read("D");
  int64_t leaks = 0, swallowed = 0;
  forEachIndex(found.shape, [&](int64_t batch, int64_t row, int64_t col) {
    if (row % 2 == 0 && col % 2 == 0)
      leaks += found.at(batch, row, col) != expected.at(batch, row, col);
    else
      swallowed += std::isfinite(found.get(batch, row, col));
  });
  EXPECT_EQ(leaks, 0);
  EXPECT_EQ(swallowed, 0);
}

TEST_TABLE(Neighbours) {
  for (int64_t k : {136, 160, 256}) {
    auto add = [&](Types types, double special) {
      table.add(join(getName(types.input), special, k), [=] {
        expectNoLeakFromNeighbours(
            {.api = Api::SparseLt, .types = types, .k = k, .layerTokens = 1024},
            special);
      });
    };
    add({F16}, NAN);
    add({F16}, INFINITY);
    if (isFp8(getByteFormat()))
      add({getByteFormat(), F32}, NAN);
  }
}

/// Sends `values` to D through the bias, and expects their exact conversions.
void expectConverted(Types types, const std::vector<double> &values) {
  Case testCase{.types = types, .alpha = 0, .bias = Per::Row};
  Matmul operands = drawOperands(testCase);
  for (size_t row = 0; row < values.size(); ++row)
    operands.bias->set(0, row, 0, values[row]);
  std::optional<Matrix> d = expectRight(testCase, operands);
  ASSERT_TRUE(d);
  for (size_t row = 0; row < values.size(); ++row)
    for (int64_t col : {0, 1})
      EXPECT_EQ(d->get(0, row, col), roundTo(types.output, values[row]))
          << "from " << values[row];
}

TEST(Rounding, I8TiesToEvenAndClamps) {
  expectConverted({I8}, {0.5, 1.5, 2.5, -0.5, -1.5, -2.5, 2.50001, 126.5, 127.5,
                         128, 300, -128.5, -129, 1e10, -1e10});
}

TEST(Rounding, I32CutsTowardZero) {
  expectConverted({I8, I32}, {0.75, 1.5, 2.5, -0.75, -1.5, 1000.875, 0x1p30});
}

TEST(Rounding, F16TiesToEvenAndOverflows) {
  expectConverted({F16}, {2049, 2051, -2049, 2049.25, 65504, 65519, 65520, -1e9,
                          0x1p-24, 0x3p-25, 0x1p-25});
}

TEST(Rounding, BF16TiesToEvenAndOverflows) {
  expectConverted({BF16}, {257, 259, -257, 257.25, 0x1.fep127, 0x1.ffp127});
}

TEST(Rounding, Fp8TiesToEvenAndSaturates) {
  if (!isNvidia() || !isFp8(getByteFormat()))
    GTEST_SKIP() << "only NVIDIA's fp8 targets write fp8";
  expectConverted({E4M3, E4M3, F16}, {17, 19, -17, 17.25, 448, 500, 0x3p-10});
  expectConverted({E5M2, E5M2, F16}, {9, 11, -9, 9.25, 57344, 1e6, 0x3p-17});
}

TEST(Rounding, PlainI32SumsDoNotPassThroughF32) {
  for (int splitK : {1, 4}) {
    Case testCase{.types = {I8, I32},
                  .m = 16,
                  .n = 16,
                  .k = 8192,
                  .splitK = splitK,
                  .values = Values::Positive};
    Matmul operands = drawOperands(testCase);
    Matrix sums(I32, operands.shape);
    forEachIndex(sums.shape, [&](int64_t, int64_t row, int64_t col) {
      double sum = 0;
      for (int64_t k = 0; k < testCase.k; ++k)
        sum += operands.a.get(0, row, k) * operands.b.get(0, col, k);
      sums.set(0, row, col, sum);
    });
    ASSERT_GT(sums.get(0, 0, 0), 0x1p24);
    std::optional<Matrix> d = expectRight(testCase, operands);
    ASSERT_TRUE(d);
    expectSameBits(*d, sums, "D");
  }
}

/// Left in the accumulator of Hopper's instructions, such sums are 22% off.
void expectExactLongSums(Case testCase) {
  testCase.api = Api::SparseLt;
  testCase.k = 28672;
  testCase.values = Values::Positive;
  auto runner = Runner::create(testCase);
  int count = isSimulated() ? 1 : runner->countSchedules();
  for (int schedule = 0; schedule < count; ++schedule) {
    runner->prepare(schedule);
    runner->reset();
    runner->launch(nullptr);
    EXPECT_LT(getRelativeError(runner->expected, runner->d->read("D")), 1e-3)
        << runner->describeSchedule();
  }
}

TEST_TABLE(LongSums) {
  for (Format format : getInputFormats()) {
    if (!isFp8(format))
      continue;
    auto add = [&](const char *name, int64_t m, int64_t n,
                   int64_t layerTokens) {
      table.add(join(getName(format), name), [=] {
        expectExactLongSums({.types = {format, F32},
                             .m = m,
                             .n = n,
                             .layerTokens = layerTokens});
      });
    };
    add("small", 16, 16, 0);
    if (!isSimulated()) {
      add("decode", 128, 16, 16);
      add("prefill", 128, 256, 8192);
    }
  }
}

} // namespace
} // namespace sparselt::test
