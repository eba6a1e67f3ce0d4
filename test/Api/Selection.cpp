//===- Selection.cpp - Configurations and split-K -------------------------===//

#include "Expect.h"

#include <malloc.h>

namespace sparselt::test {
namespace {

constexpr auto kId = HIPSPARSELT_MATMUL_ALG_CONFIG_ID;
constexpr auto kCount = HIPSPARSELT_MATMUL_ALG_CONFIG_MAX_ID;
constexpr auto kIterations = HIPSPARSELT_MATMUL_SEARCH_ITERATIONS;

struct Selection : ApiTest {};

TEST_F(Selection, IdIsBelowTheCount) {
  int count = get(kCount);
  EXPECT_GE(count, 1);
  EXPECT_LE(count, 100);
  EXPECT_EQ(get(kId), 0);
  EXPECT_OK(set(kId, count - 1));
  for (int id : {count, count + 1, 100, -1})
    EXPECT_INVALID(set(kId, id));
  EXPECT_EQ(get(kId), count - 1);
}

TEST_F(Selection, CountIsReadOnly) { EXPECT_INVALID(set(kCount, 1)); }

TEST_F(Selection, SearchIterationsArePositive) {
  EXPECT_EQ(get(kIterations), 10);
  EXPECT_OK(set(kIterations, 1));
  EXPECT_INVALID(set(kIterations, 0));
  EXPECT_INVALID(set(kIterations, -1));
  EXPECT_EQ(get(kIterations), 1);
}

TEST_F(Selection, AttributesHaveSizes) {
  for (auto name : {kId, kIterations})
    expectSizeRules(4,
                    std::bind_front(hipsparseLtMatmulAlgSetAttribute, &handle,
                                    &selection, name),
                    std::bind_front(hipsparseLtMatmulAlgGetAttribute, &handle,
                                    &selection, name));
}

TEST_F(Selection, RefusesTheSplitKSettingsThatHipSparseLtsTestsTry) {
  const int64_t zero = 0;
  for (auto name : {HIPSPARSELT_MATMUL_SPLIT_K, HIPSPARSELT_MATMUL_SPLIT_K_MODE,
                    HIPSPARSELT_MATMUL_SPLIT_K_BUFFERS})
    for (size_t size : {1, 4, 8})
      EXPECT_UNSUPPORTED(hipsparseLtMatmulAlgSetAttribute(&handle, &selection,
                                                          name, &zero, size))
          << "attribute " << name << " with " << size << " bytes";
}

TEST_F(Selection, AnswersAboutSplitK) {
  EXPECT_GE(get(HIPSPARSELT_MATMUL_SPLIT_K), 1);
  int mode = get(HIPSPARSELT_MATMUL_SPLIT_K_MODE);
  EXPECT_TRUE(mode == HIPSPARSELT_SPLIT_K_MODE_ONE_KERNEL ||
              mode == HIPSPARSELT_SPLIT_K_MODE_TWO_KERNELS);
  EXPECT_GE(get(HIPSPARSELT_MATMUL_SPLIT_K_BUFFERS), 0);

  Descriptors deep({.k = 4096});
  for (int parts : {1, 4}) {
    EXPECT_OK(deep.set(HIPSPARSELT_MATMUL_SPLIT_K, parts));
    EXPECT_EQ(deep.get(HIPSPARSELT_MATMUL_SPLIT_K), parts);
  }
}

TEST_F(Selection, IsAValue) {
  REQUIRE(set(kIterations, 3));
  hipsparseLtMatmulAlgSelection_t original = selection;
  REQUIRE(set(kIterations, 4));
  REQUIRE(hipsparseLtMatmulAlgSelectionDestroy(&selection));
  int iterations = 0;
  EXPECT_OK(hipsparseLtMatmulAlgGetAttribute(&handle, &original, kIterations,
                                             &iterations, sizeof(iterations)));
  EXPECT_EQ(iterations, 3);
}

/// Clients skip their Destroy calls, and a matmul descriptor has none.
TEST_F(Selection, OwnsNoMemoryAndNorDoDescriptors) {
  auto abandon = [] {
    Descriptors api({});
    api.initPlan();
  };
  abandon();
  constexpr size_t kRounds = 1000;
  size_t before = mallinfo2().uordblks;
  for (size_t round = 0; round < kRounds; ++round)
    abandon();
  // The smallest block of the heap has 32 bytes.
  EXPECT_LT(mallinfo2().uordblks, before + kRounds * 16);
}

} // namespace
} // namespace sparselt::test
