//===- Plan.cpp - What a plan copies, refers to and checks ----------------===//

#include "Expect.h"

#include <algorithm>

namespace sparselt::test {
namespace {

using enum Format;

hipsparseStatus_t tryPlan(Descriptors &api) {
  hipsparseLtMatmulPlan_t plan;
  hipsparseStatus_t status = hipsparseLtMatmulPlanInit(
      &api.handle, &plan, &api.matmul, &api.selection);
  if (status == HIPSPARSE_STATUS_SUCCESS)
    REQUIRE(hipsparseLtMatmulPlanDestroy(&plan));
  return status;
}

void setBatchCounts(Descriptors &api, std::array<int, 4> counts) {
  hipsparseLtMatDescriptor_t *matrices[] = {&api.a, &api.b, &api.c, &api.d};
  for (int index = 0; index < 4; ++index)
    REQUIRE(
        api.set(*matrices[index], HIPSPARSELT_MAT_NUM_BATCHES, counts[index]));
}

TEST(Plan, BatchCountsAllAgree) {
  // Even a matrix that is broadcast needs the full count.
  Descriptors api({.b = {.broadcast = true}});
  // The last passes hipSPARSELt's check, which takes a bitwise OR.
  for (std::array counts : {std::array{2, 3, 3, 3},
                            {3, 1, 3, 3},
                            {3, 3, 2, 3},
                            {3, 3, 3, 2},
                            {3, 1, 1, 2}}) {
    setBatchCounts(api, counts);
    EXPECT_INVALID(tryPlan(api));
  }
  setBatchCounts(api, {3, 3, 3, 3});
  EXPECT_OK(tryPlan(api));
}

TEST(Plan, SeesMatricesAsTheyAreAtItsInit) {
  HipSparseLtRunner runner({.batch = 2});
  Descriptors &api = runner.api;
  setBatchCounts(api, {1, 1, 1, 1});
  REQUIRE(hipsparseLtMatmulDescriptorInit(&api.handle, &api.matmul, kN, kN,
                                          &api.a, &api.b, &api.c, &api.d,
                                          HIPSPARSELT_COMPUTE_32F));
  REQUIRE(hipsparseLtMatmulAlgSelectionInit(&api.handle, &api.selection,
                                            &api.matmul,
                                            HIPSPARSELT_MATMUL_ALG_DEFAULT));
  setBatchCounts(api, {2, 2, 2, 2});
  runner.prepare();
  runner.run();
}

/// The runner attaches the gate only after it has made its selection.
TEST(Plan, CopiesTheMatmulAndItsMatrices) {
  HipSparseLtRunner runner({.batch = 2, .bias = Per::Row, .gate = F16});
  Descriptors &api = runner.api;
  runner.prepare();

  REQUIRE(api.set(HIPSPARSELT_MATMUL_ACTIVATION_RELU, 1));
  REQUIRE(api.set(HIPSPARSELT_MATMUL_BIAS_POINTER, runner.c->getData()));
  REQUIRE(api.set(HIPSPARSELT_MATMUL_GATE_RESIDUAL_MAT_POINTER,
                  runner.c->getData()));
  setBatchCounts(api, {1, 1, 1, 1});
  runner.run();

  for (hipsparseLtMatDescriptor_t *matrix : {&api.a, &api.b, &api.c, &api.d}) {
    REQUIRE(hipsparseLtMatDescriptorDestroy(matrix));
    *matrix = makeGarbage<hipsparseLtMatDescriptor_t>();
  }
  api.matmul = makeGarbage<hipsparseLtMatmulDescriptor_t>();
  runner.run();
}

TEST(Plan, ReadsTheBiasAtEachLaunch) {
  HipSparseLtRunner runner({.bias = Per::Row});
  runner.prepare();
  runner.run();
  runner.expected.bias = Matrix(F32, runner.expected.bias->shape, 100);
  runner.bias->write(*runner.expected.bias);
  runner.run();
}

TEST(Plan, NullPointersMeanNoBiasAndNoGate) {
  HipSparseLtRunner runner({.bias = Per::Row, .gate = F16});
  for (auto name : {HIPSPARSELT_MATMUL_BIAS_POINTER,
                    HIPSPARSELT_MATMUL_GATE_RESIDUAL_MAT_POINTER})
    REQUIRE(runner.api.set<void *>(name, nullptr));
  runner.expected.bias = runner.expected.gate = std::nullopt;
  runner.prepare();
  runner.run();
}

/// With a multiple of 32, Hopper would split k within a cluster instead.
constexpr int kSplitsInWorkspace = 2064;

TEST(Plan, FollowsItsSelectionWhoseNumbersAreStable) {
  const Case deep{.m = 144, .n = 8, .k = kSplitsInWorkspace};
  HipSparseLtRunner reused(deep);
  std::vector<size_t> sizes;
  for (int id = 0; id < reused.countSchedules(); ++id) {
    sizes.push_back(reused.plan(id));
    EXPECT_EQ(HipSparseLtRunner(deep).plan(id), sizes.back()) << id;
  }
  EXPECT_NE(std::ranges::min(sizes), std::ranges::max(sizes))
      << "the workspace does not tell these configurations apart";
}

TEST(Plan, MayBeCopied) {
  HipSparseLtRunner runner;
  runner.prepare();
  hipsparseLtMatmulPlan_t copy = runner.api.plan;
  MatmulArguments arguments = runner.getArguments();
  arguments.plan = &copy;
  EXPECT_OK(arguments.matmul());
  runner.check();
  EXPECT_OK(hipsparseLtMatmulPlanDestroy(&copy));
  runner.run();
}

TEST(Plan, DoesNotWriteWhereItsSelectionWas) {
  HipSparseLtRunner runner;
  runner.prepare();
  const auto garbage = makeGarbage<hipsparseLtMatmulAlgSelection_t>();
  REQUIRE(hipsparseLtMatmulAlgSelectionDestroy(&runner.api.selection));
  runner.api.selection = garbage;
  runner.run();
  EXPECT_OK(runner.getArguments().search());
  EXPECT_TRUE(haveSameBytes(runner.api.selection, garbage));
}

struct Launch : testing::Test {
  /// Matmul and MatmulSearch must both refuse what `spoil` makes.
  void expectInvalid(const std::function<void(MatmulArguments &)> &spoil) {
    runner.prepare();
    runner.reset();
    MatmulArguments arguments = runner.getArguments();
    spoil(arguments);
    EXPECT_INVALID(arguments.matmul());
    EXPECT_INVALID(arguments.search());
    runner.d->expectUnchanged("D");
  }

  HipSparseLtRunner runner;
};

TEST_F(Launch, NeedsAsManyStreamsAsItIsTold) {
  hipStream_t stream = nullptr;
  expectInvalid([&](MatmulArguments &arguments) {
    arguments.streams = &stream;
    arguments.streamCount = -1;
  });
  expectInvalid([](MatmulArguments &arguments) { arguments.streamCount = 1; });
}

TEST_F(Launch, UsesTheDefaultStreamIfThereIsNone) {
  runner.prepare();
  EXPECT_OK(runner.getArguments().matmul());
  runner.check();
}

TEST_F(Launch, UsesOnlyTheFirstStream) {
  runner.prepare();
  Stream first, second;
  hipStream_t streams[] = {first, second};
  MatmulArguments arguments = runner.getArguments(streams);
  arguments.streamCount = 2;
  Driver &driver = Driver::get();
  driver.beginCapture(first);
  EXPECT_OK(arguments.matmul());
  Driver::Graph graph = driver.endCapture(first);
  runner.d->expectUnchanged("D");
  driver.launchGraph(graph, first);
  runner.check();
  driver.destroyGraph(graph);
}

TEST_F(Launch, NeedsPointersAlignedToTheirElements) {
  for (auto operand :
       {&MatmulArguments::a, &MatmulArguments::b, &MatmulArguments::c})
    expectInvalid([&](MatmulArguments &arguments) {
      arguments.*operand = static_cast<const char *>(arguments.*operand) + 1;
    });
  expectInvalid([](MatmulArguments &arguments) {
    arguments.d = static_cast<char *>(arguments.d) + 1;
  });
}

TEST_F(Launch, NeedsItsWholeWorkspace) {
  HipSparseLtRunner split({.k = kSplitsInWorkspace, .splitK = 4});
  split.prepare();
  ASSERT_GT(split.workspace->getSize(), 0u);
  MatmulArguments arguments = split.getArguments();
  arguments.workspace = nullptr;
  EXPECT_INVALID(arguments.matmul());
  Allocation small(split.workspace->getSize() / 2);
  arguments.workspace = small.get();
  EXPECT_INVALID(arguments.matmul());
  split.d->expectUnchanged("D");
}

TEST_F(Launch, SearchSkipsWhatDoesNotFitTheWorkspace) {
  HipSparseLtRunner deep({.m = 144, .n = 8, .k = 2048});
  deep.prepare(deep.orderByWorkspace().front());
  EXPECT_EQ(deep.plan(deep.search(nullptr)), deep.workspace->getSize());
  deep.check();
}

/// Every step succeeds up to the first that sees the overflow.
void expectRefused(const Case &testCase) {
  try {
    Descriptors api(testCase);
    api.initPlan();
    ADD_FAILURE() << "accepted " << toString(testCase);
  } catch (const Refusal &refusal) {
    EXPECT_TRUE(refusal.status == HIPSPARSE_STATUS_INVALID_VALUE ||
                refusal.status == HIPSPARSE_STATUS_NOT_SUPPORTED)
        << refusal.what();
  }
}

TEST(Plan, RefusesSizesWhoseBytesOverflow) {
  constexpr int64_t kLargest = 1 << 30;
  expectRefused({.m = 1ll << 40, .k = 1ll << 40});
  expectRefused({.m = INT64_MAX - 7});
  expectRefused({.batch = 16, .m = kLargest, .n = 8, .k = kLargest});
  expectRefused({.batch = 16, .m = kLargest, .n = kLargest, .k = 8});
  expectRefused({.b = {.padding = 1ll << 60}});
  expectRefused({.batch = 3, .d = {.batchPadding = 1ll << 62}});
}

} // namespace
} // namespace sparselt::test
