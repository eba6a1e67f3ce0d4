//===- Quantize.cpp - Rows to 8 bits, with their scales -------------------===//

#include "test/Support/SparseLtRunner.h"
#include "test/Support/TestTable.h"

#include <cmath>
#include <gmock/gmock.h>

namespace sparselt::test {
namespace {

using enum Format;

Matrix draw(Format format, Shape shape) {
  Random random(1);
  Matrix matrix = makeDense(random, format, shape, Values::Reals);
  // Each row has a range of its own, and its largest anywhere.
  for (int64_t row = 0; shape.cols && row < shape.rows; ++row)
    for (int64_t batch = 0; batch < shape.batches; ++batch)
      matrix.set(batch, row,
                 row ? random.between(0, shape.cols - 1) : shape.cols - 1,
                 -1.5 - row - batch);
  return matrix;
}

void expectQuantized(const Matrix &input, Format format,
                     Placement placement = {}) {
  auto [batches, rows, k] = input.shape;
  DeviceMatrix in(input, placement, Guard::Tight);
  auto out = DeviceMatrix::makeOutput({format, input.shape, placement});
  auto scales =
      DeviceMatrix::makeOutput({F32, {1, batches, rows}, {.offset = 1}});
  sparseltMatrix from = in.getView(), to = out.getView();
  REQUIRE(sparseltQuantize(getSparseLtShape(input.shape), &from, &to,
                           static_cast<float *>(scales.getData()), nullptr));

  Matrix found = out.read("the output"),
         foundScales = scales.read("the scales");
  Matrix expected = found;
  float top = roundTo(format, 1e9);
  forEachIndex({batches, rows, 1}, [&](int64_t batch, int64_t row, int64_t) {
    float largest = 0x1p-100F;
    for (int64_t col = 0; col < k; ++col)
      if (float size = std::abs(input.get(batch, row, col));
          std::isnan(size) || size > largest)
        largest = size;
    EXPECT_THAT(float(foundScales.get(0, batch, row)),
                testing::NanSensitiveFloatNear(largest / top, 0))
        << row;
    for (int64_t col = 0; std::isfinite(largest) && col < k; ++col)
      expected.set(batch, row, col,
                   float(input.get(batch, row, col)) * (top / largest));
  });
  expectSameBits(found, expected, "the output");
}

TEST_TABLE(Quantize) {
  for (Format format : getInputFormats())
    if (getBytes(format) == 1)
      for (Format input : {F16, BF16, F32})
        table.add(join(getName(input), getName(format)),
                  [=] { expectQuantized(draw(input, {1, 5, 1000}), format); });
  for (int64_t k : {0, 8, 4096, 14336, 40008})
    table.add(join("k", k),
              [=] { expectQuantized(draw(BF16, {1, 3, k}), getByteFormat()); });
  table.add("batches", [] {
    expectQuantized(draw(F16, {3, 7, 64}), I8,
                    {.padding = 8, .batchPadding = 16});
  });
  table.add("unaligned", [] {
    expectQuantized(draw(F16, {1, 3, 72}), I8, {.padding = 1, .offset = 1});
  });
  table.add("column_major", [] {
    expectQuantized(draw(F16, {1, 9, 72}), I8, {.columnMajor = true});
  });
  table.add("special_rows", [] {
    Matrix input = draw(BF16, {1, 6, 1000});
    for (int64_t col = 0; col < input.shape.cols; ++col) {
      input.set(0, 0, col, 0);
      input.set(0, 1, col, input.get(0, 1, col) * 0x1p-120);
    }
    input.set(0, 2, 77, NAN);
    input.set(0, 3, 900, -INFINITY);
    input.set(0, 4, 5, 3e38);
    expectQuantized(input, getByteFormat());
    expectQuantized(input, I8);
  });
}

} // namespace
} // namespace sparselt::test
