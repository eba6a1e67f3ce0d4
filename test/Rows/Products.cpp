//===- Products.cpp - Spmm kernels against the reference ------------------===//

#include "test/Rows/SpmmCase.h"

namespace sparselt::test {
namespace {

constexpr Placement kColumnMajor{.columnMajor = true};
constexpr NumberFormat kDouble{.isDouble = true}, kComplex{.isComplex = true};

void add(const TestTable &table, const std::string &name,
         const SpmmCase &spec) {
  table.add(name, [spec] { expectRight(spec); });
}

TEST_TABLE(Formats) {
  for (NumberFormat number : kNumberFormats) {
    char letter = number.getLetter();
    Number alpha(2, number.isComplex), beta(-1, 2 * number.isComplex);
    auto addCase = [&](const char *name, SpmmCase spec) {
      spec.number = number;
      spec.alpha = alpha;
      spec.beta = beta;
      add(table, join(name, letter), spec);
    };
    addCase("csr", {.rows = 150, .columns = 900, .longLength = 800});
    addCase("bsr", {.format = SPARSELT_BSR,
                    .blockSize = 4,
                    .n = 9,
                    .x = kColumnMajor,
                    .y = kColumnMajor});
    addCase("ell", {.format = SPARSELT_ELL, .rows = 150, .base = 1});
    addCase("sliced",
            {.format = SPARSELT_SLICED_ELL, .sliceHeight = 8, .n = 3});
  }
}

TEST_TABLE(BlockSizes) {
  for (int block : {1, 2, 3, 5, 6, 8, 16, 17, 32, 70})
    add(table, join(block),
        {.format = SPARSELT_BSR,
         .number = kNumberFormats[block % 3],
         .blockSize = block,
         .rows = 2 + 64 / block,
         .columns = 6,
         .n = 20,
         .x = kColumnMajor,
         .y = kColumnMajor});
}

TEST_TABLE(Epilogue) {
  add(table, "zero_beta_skips_y", {.beta = 0});
  add(table, "zero_alpha_hides_x", {.alpha = 0});
  add(table, "shift", {.columns = 37, .shift = 3});
  for (Number beta : {Number(0), Number(0, 1)})
    add(table, join("on_device", beta.imag()),
        {.format = SPARSELT_BSR,
         .number = kComplex,
         .blockSize = 2,
         .columns = 37,
         .n = 4,
         .alpha = {0, -1},
         .beta = beta,
         .shift = {1, 2},
         .hasDeviceScalars = true});
}

TEST_TABLE(Empty) {
  for (sparseltRowFormat format : {SPARSELT_CSR, SPARSELT_ELL}) {
    add(table, join("no_entries", format), {.format = format, .length = 0});
    add(table, join("no_rows", format), {.format = format, .rows = 0});
    add(table, join("no_columns", format), {.format = format, .columns = 0});
    add(table, join("no_vectors", format), {.format = format, .n = 0});
  }
}

TEST(Runs, ANaNStaysInItsRow) {
  DeviceSpmm spmm({.length = 7, .schedule = "1x1x4/l32x1x2/u1/p0/r0/o1"});
  auto *values =
      static_cast<float *>(const_cast<void *>(spmm.problem.a.values));
  float nan = NAN, one = 1;
  for (int entry = 0; entry < spmm.problem.a.entries; ++entry) {
    Driver::get().copy(values + entry, &nan, sizeof nan);
    spmm.reset();
    REQUIRE(sparseltSpmm(&spmm.problem, nullptr, 0, nullptr));
    std::vector<uint8_t> result = spmm.readResult();
    int count = 0;
    for (size_t at = 0; at < result.size(); at += sizeof nan)
      count += std::isnan(NumberFormat().decode(&result[at]).real());
    ASSERT_EQ(count, 1) << "entry " << entry;
    Driver::get().copy(values + entry, &one, sizeof one);
  }
}

TEST_TABLE(LongRows) {
  // The search for a piece's row takes several rounds.
  add(table, "many_rows",
      {.rows = 5000,
       .columns = 100,
       .longLength = 60,
       .schedule = "1x1x1/l32x1x4/u2/p16/r0/o1"});
  add(table, "one_row", {.rows = 1, .columns = 50000, .longLength = 50000});
  add(table, "wrong_hint",
      {.columns = 900, .longLength = 800, .longestRow = 3});
}

TEST_TABLE(PastTwoGibibytes) {
  constexpr int64_t kFar = 150'000'000;
  add(table, "values",
      {.format = SPARSELT_BSR,
       .number = kDouble,
       .blockSize = 32,
       .rows = 2,
       .columns = 3,
       .unusedEntries = 540'000});
  add(table, "columns",
      {.number = kDouble,
       .n = 5,
       .x = {.columnMajor = true, .padding = kFar},
       .y = {.columnMajor = true, .padding = kFar}});
  add(table, "rows",
      {.number = kDouble,
       .rows = 5,
       .columns = 5,
       .n = 2,
       .x = {.padding = kFar},
       .y = {.padding = kFar}});
}

TEST(Streams, AGraphRepeatsTheBitsWithoutAWorkspace) {
  DeviceSpmm spmm({.rows = 200,
                   .columns = 3000,
                   .longLength = 3000,
                   .hasDeviceScalars = true,
                   .hasIntegers = false});
  Driver &driver = Driver::get();
  Stream stream;
  driver.beginCapture(stream);
  EXPECT_EQ(sparseltSpmm(&spmm.problem, nullptr, 0, stream), SPARSELT_SUCCESS);
  Driver::Graph graph = driver.endCapture(stream);

  REQUIRE(sparseltSpmm(&spmm.problem, nullptr, 0, stream));
  spmm.expectRight();
  std::vector<uint8_t> first = spmm.readResult();
  for (int replay = 0; replay < 3; ++replay) {
    spmm.reset();
    driver.launchGraph(graph, stream);
    EXPECT_EQ(spmm.readResult(), first);
  }
  driver.destroyGraph(graph);
}

std::string drawSchedule(Random &random, int block, bool isCsr) {
  int run = random.pick({1, 2, 3, 4});
  int across = random.pick({1, 2, 4, 16}), deep = random.pick({1, 2, 4, 8, 32});
  std::ostringstream text;
  text << std::min(block, random.pick({1, 2, 3, 4})) << 'x'
       << random.pick({1, 2, 3, 4}) << 'x'
       << (isCsr         ? 1 << run % 4
           : block % run ? 1
                         : run)
       << "/l" << std::max(128 / across / deep, 1) << 'x' << across << 'x'
       << deep << "/u" << random.pick({1, 2}) << "/p" << random.pick({0, 2, 8})
       << "/r" << random.oneIn(3) << "/o1";
  return text.str();
}

SpmmCase drawCase(Random random) {
  SpmmCase spec{.format = random.pick({SPARSELT_CSR, SPARSELT_BSR, SPARSELT_BSR,
                                       SPARSELT_ELL, SPARSELT_SLICED_ELL}),
                .number = random.pick(kNumberFormats)};
  if (spec.format == SPARSELT_BSR)
    spec.blockSize = random.pick({1, 2, 3, 4, 6, 7, 8, 12, 16});
  if (spec.format == SPARSELT_SLICED_ELL)
    spec.sliceHeight = random.pick({1, 2, 5, 8, 32});
  spec.rows = random.between(1, 90 / spec.blockSize);
  bool isSquare = random.oneIn(3);
  spec.columns = isSquare ? spec.rows : random.between(1, 90 / spec.blockSize);
  spec.n = random.pick({1, 1, 2, 3, 4, 8, 13, 40});
  spec.longLength = random.oneIn(2) ? spec.columns : 0;
  spec.base = random.oneIn(2);
  spec.hasColumnMajorBlocks = random.oneIn(2);
  bool isTidy = random.oneIn(2);
  for (Placement *placement : {&spec.x, &spec.y})
    *placement = {.columnMajor = random.oneIn(2),
                  .padding = isTidy ? 0 : random.pick({0, 1, 4}),
                  .offset = !isTidy && random.oneIn(2)};
  spec.valueOffset = !isTidy && random.oneIn(2);
  spec.hasIntegers = !random.oneIn(3);
  auto drawScalar = [&] { return spec.number.draw(random, spec.hasIntegers); };
  spec.alpha = drawScalar();
  spec.beta = random.oneIn(3) ? 0 : drawScalar();
  spec.shift = isSquare ? drawScalar() : 0;
  spec.hasDeviceScalars = random.oneIn(3);
  if (!random.oneIn(3))
    spec.schedule =
        drawSchedule(random, spec.blockSize, spec.format == SPARSELT_CSR);
  spec.seed = random.next();
  return spec;
}

TEST_TABLE(Property) {
  Random seeds(getSetting("SPARSELT_TEST_SEED", 1));
  for (uint64_t index = 0; index < getSetting("SPARSELT_TEST_CASES", 40);
       ++index)
    add(table, join(index), drawCase(Random(seeds.next())));
}

} // namespace
} // namespace sparselt::test
