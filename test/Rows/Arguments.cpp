//===- Arguments.cpp - What sparseltSpmm and its check refuse -------------===//

#include "test/Rows/SpmmCase.h"

namespace sparselt::test {
namespace {

void expectRefusal(sparseltStatus found, sparseltStatus expected,
                   const char *reason) {
  EXPECT_EQ(found, expected) << reason;
  EXPECT_PRED_FORMAT2(testing::IsSubstring, reason, sparseltGetLastError());
}

#define EXPECT_REFUSED(change, status, reason)                                 \
  do {                                                                         \
    sparseltSpmmProblem p = spmm.problem;                                      \
    change;                                                                    \
    expectRefusal(sparseltSpmm(&p, nullptr, 0, nullptr), SPARSELT_##status,    \
                  reason);                                                     \
  } while (false)

TEST(Arguments, AWrongOneIsNamedAndLeavesYAlone) {
  DeviceSpmm spmm({.n = 2});
  std::vector<uint8_t> before = spmm.readResult();
  EXPECT_REFUSED(p.structSize = 8, INVALID_ARGUMENT, "sparseltInitSpmm");
  EXPECT_REFUSED(p.flags = 1, INVALID_ARGUMENT, "unknown bit");
  EXPECT_REFUSED(p.a.format = sparseltRowFormat(4), UNSUPPORTED, "format");
  EXPECT_REFUSED(p.a.type = SPARSELT_F16, UNSUPPORTED, "is of f16");
  EXPECT_REFUSED(p.a.type = SPARSELT_NONE, INVALID_ARGUMENT, "element type");
  EXPECT_REFUSED(p.a.rows = -1, INVALID_ARGUMENT, "the rows of A");
  EXPECT_REFUSED(p.a.entries = 1LL << 31, INVALID_ARGUMENT, "fewer than 2^31");
  EXPECT_REFUSED(p.a.indexBase = 2, INVALID_ARGUMENT, "indexBase");
  EXPECT_REFUSED(p.a.blockSize = 2, UNSUPPORTED, "only BSR");
  EXPECT_REFUSED(p.a.sliceHeight = 2, UNSUPPORTED, "only sliced ELL");
  EXPECT_REFUSED(p.a.format = SPARSELT_BSR;
                 p.a.blockSize = 0, INVALID_ARGUMENT, "blockSize must");
  EXPECT_REFUSED(p.a.format = SPARSELT_BSR;
                 p.a.blockSize = 2, INVALID_ARGUMENT, "do not divide");
  EXPECT_REFUSED(p.a.format = SPARSELT_ELL;
                 p.a.entries = 38, INVALID_ARGUMENT, "do not fill 37 rows");
  EXPECT_REFUSED(p.a.values = nullptr, INVALID_ARGUMENT, "must not be NULL");
  EXPECT_REFUSED(p.a.offsets = nullptr, INVALID_ARGUMENT, "offsets must not");
  EXPECT_REFUSED(p.x.rows += 1, INVALID_ARGUMENT, "x is 30 x 2");
  EXPECT_REFUSED(p.y.rows += 1, INVALID_ARGUMENT, "y is 38 x 2");
  EXPECT_REFUSED(p.y.columns = 1, INVALID_ARGUMENT, "shapes do not match");
  EXPECT_REFUSED(p.x.type = SPARSELT_F64, INVALID_ARGUMENT, "the type of A");
  EXPECT_REFUSED(p.x.columnStride = 2, INVALID_ARGUMENT, "contiguous");
  EXPECT_REFUSED(p.y.rowStride = 0, INVALID_ARGUMENT, "y overlaps itself");
  EXPECT_REFUSED(p.x.data = nullptr, INVALID_ARGUMENT, "x must not be NULL");
  EXPECT_REFUSED(p.x.data = p.y.data, INVALID_ARGUMENT, "must not overlap");
  EXPECT_REFUSED(p.x.data = static_cast<float *>(p.y.data) + 1,
                 INVALID_ARGUMENT, "must not overlap");
  EXPECT_REFUSED(p.shift.real = 1, INVALID_ARGUMENT, "square");
  EXPECT_REFUSED(p.beta.imaginary = 1, INVALID_ARGUMENT, "A is real");
  EXPECT_REFUSED(p.schedule = "fast", INVALID_ARGUMENT, "such as");
  EXPECT_REFUSED(p.schedule = "1x1x3/l64x1x1/u1/p0/r0/o1", UNSUPPORTED,
                 "divide the block size");
  EXPECT_EQ(spmm.readResult(), before);
}

TEST(Arguments, VectorsMayShareAMatrixButNoColumn) {
  DeviceSpmm spmm({.columns = 37, .n = 2});
  Workspace both(37 * 4 * sizeof(float));
  auto *first = static_cast<float *>(both.getData());
  auto run = [&](int x, int y) {
    spmm.problem.x = {first + x, SPARSELT_F32, 37, 2, 4, 1};
    spmm.problem.y = {first + y, SPARSELT_F32, 37, 2, 4, 1};
    return sparseltSpmm(&spmm.problem, nullptr, 0, nullptr);
  };
  for (int x = 0; x < 3; ++x)
    for (int y = 0; y < 3; ++y)
      EXPECT_EQ(run(x, y), std::abs(x - y) == 2 ? SPARSELT_SUCCESS
                                                : SPARSELT_INVALID_ARGUMENT);
  Driver::get().synchronize();
}

TEST(Arguments, ABetaThatRoundsToZeroSkipsY) {
  DeviceSpmm spmm({.beta = 0});
  spmm.problem.beta.real = 1e-60;
  REQUIRE(sparseltSpmm(&spmm.problem, nullptr, 0, nullptr));
  spmm.expectRight();
}

TEST(Arguments, ASmallWorkspaceIsRefused) {
  DeviceSpmm spmm({.schedule = "1x1x1/l32x1x4/u2/p16/r0/o1"});
  Workspace workspace(4);
  expectRefusal(sparseltSpmm(&spmm.problem, workspace.getData(), 4, nullptr),
                SPARSELT_INVALID_ARGUMENT, "the workspace must have");
}

/// Checks a 4 x 3 matrix with these indices.
sparseltStatus check(sparseltRowMatrix a, const std::vector<int32_t> &offsets,
                     const std::vector<int32_t> &columns,
                     int64_t *longest = nullptr) {
  std::vector<int32_t> all = offsets;
  all.insert(all.end(), columns.begin(), columns.end());
  Allocation memory(4 * all.size());
  Driver::get().copy(memory.get(), all.data(), 4 * all.size());
  a.type = SPARSELT_F32;
  a.rows = 4;
  a.columns = 3;
  a.entries = columns.size();
  a.values = a.offsets = reinterpret_cast<int32_t *>(memory.get());
  a.columnIndices = a.offsets + offsets.size();
  return sparseltCheckIndices(&a, longest, nullptr);
}

constexpr sparseltRowMatrix kSliced{.format = SPARSELT_SLICED_ELL,
                                    .sliceHeight = 2};

TEST(Indices, RightOnesGiveTheLongestRow) {
  int64_t longest = 0;
  REQUIRE(check({}, {0, 1, 1, 4, 4}, {2, 0, 1, 2}, &longest));
  EXPECT_EQ(longest, 3);
  REQUIRE(check(kSliced, {0, 4, 6}, {0, 1, 2, -1, 0, -1}, &longest));
  EXPECT_EQ(longest, 2);
  REQUIRE(check({.format = SPARSELT_ELL, .indexBase = 1}, {}, {3, 0, 1, -1},
                &longest));
  EXPECT_EQ(longest, 1);
}

TEST(Indices, AWrongOneIsNamed) {
  auto expect = [](sparseltStatus status, const char *reason) {
    expectRefusal(status, SPARSELT_INVALID_ARGUMENT, reason);
  };
  expect(check({}, {0, 1, 1, 2, 2}, {0, 3}), "columnIndices[1] is 3");
  expect(check({}, {0, 1, 1, 2, 2}, {-1, 2}), "columnIndices[0] is -1");
  expect(check({.indexBase = 1}, {1, 2, 2, 3, 3}, {3, 0}), "[1] is 0");
  expect(check({}, {0, 2, 1, 2, 2}, {0, 1}), "offsets[2] is 1");
  expect(check({}, {0, 1, 1, 2, 3}, {0, 1}), "must run from 0 to 2");
  expect(check(kSliced, {0, 1, 2}, {0, 1}), "slice 0 has 1 entries");
  expect(check({.format = SPARSELT_SLICED_ELL, .sliceHeight = 1},
               {0, 2, 2, 2, 2}, {0, -1}),
         "slices of one row have no padding");
}

TEST(Indices, AProductChecksOnRequest) {
  DeviceSpmm spmm({});
  spmm.problem.flags = SPARSELT_CHECK_INDICES;
  REQUIRE(sparseltSpmm(&spmm.problem, nullptr, 0, nullptr));
  spmm.expectRight();
  EXPECT_REFUSED(p.a.columns = p.x.rows = 5, INVALID_ARGUMENT, "and below 5");
}

} // namespace
} // namespace sparselt::test
