//===- Compress.cpp - The compressed format, there and back ---------------===//

#include "Weights.h"
#include "test/Support/SparseLtRunner.h"

namespace sparselt::test {
namespace {

TEST_TABLE(Compress) {
  addWeightTests(table, [](WeightCalls &calls, const MatrixLayout &layout) {
    Random random(1);
    auto expectCompressed = [&](const Matrix &weight, const char *name) {
      expectSameBits(calls.compress(weight),
                     compress(weight).pack(!layout.placement.columnMajor),
                     name);
    };
    Matrix weight =
        makeSparse(random, layout.format, layout.shape, Values::Reals);
    expectCompressed(weight, "the buffer");

    // Arbitrary bits bring NaNs, subnormals and groups that are too full.
    for (uint32_t &bits : weight.bits)
      if (random.oneIn(4))
        bits = random.next() >> (64 - 8 * getBytes(layout.format));
    expectCompressed(weight, "the buffer of an unpruned matrix");
  });
}

/// sparselt.h lets each of the three matrices have a layout of its own.
void expectRoundTrip(const MatrixLayout &layout, Placement valuesPlacement) {
  Random random(2);
  Matrix weight =
      makeSparse(random, layout.format, layout.shape, Values::Reals);
  Compressed expected = compress(weight);
  DeviceMatrix in(weight, layout.placement, Guard::Tight);
  DeviceMatrix values = DeviceMatrix::makeOutput(
      {layout.format, expected.values.shape, valuesPlacement});
  DeviceMatrix positions =
      DeviceMatrix::makeOutput({Format::I8, expected.positions.shape,
                                getPositionsPlacement(valuesPlacement)});
  DeviceMatrix out = DeviceMatrix::makeOutput(layout);

  sparseltShape shape = getSparseLtShape(layout.shape);
  sparseltMatrix from = in.getView(), to = out.getView();
  sparseltSparseMatrix sparse{values.getView(), positions.getView()};
  REQUIRE(sparseltCompress(shape, &from, &sparse, nullptr));
  REQUIRE(sparseltDecompress(shape, &sparse, &to, nullptr));

  expectSameBits(values.read("the values"), expected.values, "values");
  expectSameBits(positions.read("the positions"), expected.positions,
                 "positions");
  // Only the sign of a zero is lost.
  for (uint32_t &bits : weight.bits)
    if (decode(layout.format, bits) == 0)
      bits = 0;
  expectSameBits(out.read("the result"), weight, "decompressed");
}

TEST_TABLE(Decompress) {
  auto add = [&](const std::string &name, Format format, Placement dense,
                 Placement values) {
    table.add(name,
              [=] { expectRoundTrip({format, {2, 37, 144}, dense}, values); });
  };
  for (Format format : getInputFormats())
    add(std::string(getName(format)), format, {}, {});
  constexpr Placement kColumns{.columnMajor = true};
  constexpr Placement kOdd{.padding = 3, .batchPadding = 1, .offset = 1};
  add("columns", Format::F16, kColumns, kColumns);
  add("changes_order", Format::I8, {}, kColumns);
  add("odd", Format::F16, kOdd, kOdd);
}

TEST(Quick, CompressAndDecompress) {
  expectRoundTrip({Format::F16, {1, 75, 136}}, {});
}

} // namespace
} // namespace sparselt::test
