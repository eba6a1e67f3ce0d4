//===- SparseLt.cpp - The rules of sparselt.h, and their messages ---------===//

#include "Expect.h"
#include "test/Support/SparseLtRunner.h"

#include <set>
#include <thread>

namespace sparselt::test {
namespace {

using enum Format;

TEST_TABLE(SparseLtRules) {
  using Problem = sparseltProblem;
  auto add = [&](const char *name, const char *word, void (*spoil)(Problem &),
                 sparseltStatus expected = SPARSELT_INVALID_ARGUMENT) {
    table.add(name, [=] {
      SparseLtRunner runner;
      spoil(runner.problem);
      expectError(sparseltMatmul(&runner.problem, nullptr, 0, nullptr), word,
                  expected);
      runner.d->expectUnchanged("D");
    });
  };
  add("no_struct_size", "structSize", [](Problem &p) { p.structSize = 0; });
  add("k_splits_a_byte", "multiple of 8", [](Problem &p) { p.k = 140; });
  add("negative_size", "-1", [](Problem &p) { p.n = -1; });
  add("size_over_limit", "2^30", [](Problem &p) { p.m = (1 << 30) + 1; });
  add("bytes_overflow", "bytes", [](Problem &p) { p.d.rowStride = 1ll << 61; });
  add("null_data", "null", [](Problem &p) { p.b.data = nullptr; });
  add("misaligned_data", "align",
      [](Problem &p) { p.d.data = static_cast<char *>(p.d.data) + 1; });
  add("no_unit_stride", "stride", [](Problem &p) { p.b.rowStride = 2; });
  add("negative_stride", "stride", [](Problem &p) { p.b.columnStride = -144; });
  add("repeated_input", "overlap", [](Problem &p) { p.b.columnStride = 0; });
  add("repeated_output", "overlap", [](Problem &p) { p.d.rowStride = 0; });
  add("unknown_type", "type",
      [](Problem &p) { p.d.type = kUnknown<sparseltType>; });
  add("mixed_types", "type", [](Problem &p) { p.b.type = SPARSELT_BF16; });
  add("wide_positions", "positions",
      [](Problem &p) { p.a.positions.type = SPARSELT_I32; });
  add("beta_without_c", "beta", [](Problem &p) { p.beta = 1; });
  add("alphas_of_f16", "alpha",
      [](Problem &p) { p.alphaVector = {p.b.data, SPARSELT_F16, 1, 0, 0}; });
  add("unknown_activation", "activation",
      [](Problem &p) { p.activation = kUnknown<sparseltActivation>; });
  add("unknown_flag", "flag", [](Problem &p) { p.flags = 1u << 31; });
  add("schedule_index", "schedule", [](Problem &p) { p.scheduleIndex = 1000; });
  add("negative_schedule_index", "schedule",
      [](Problem &p) { p.scheduleIndex = -1; });
  add("schedule_text", "schedule", [](Problem &p) { p.schedule = "fastest"; });
  add("no_workspace", "workspace", [](Problem &p) { p.splitK = 2; });
  add(
      "another_devices_type", "e5m2",
      [](Problem &p) {
        p.a.values.type = p.b.type =
            getByteFormat() == E4M3Fnuz ? SPARSELT_E5M2 : SPARSELT_E5M2_FNUZ;
      },
      SPARSELT_UNSUPPORTED);
}

TEST(SparseLtRules, NullArguments) {
  SparseLtRunner runner;
  const sparseltProblem &problem = runner.problem;
  sparseltShape shape{1, 80, 48};
  expectError(sparseltGetDeviceInfo(nullptr), "null");
  expectError(sparseltMatmul(nullptr, nullptr, 0, nullptr), "null");
  expectError(sparseltCountSchedules(&problem, nullptr), "null");
  expectError(sparseltGetSchedule(&problem, nullptr), "null");
  expectError(sparseltCheck(shape, &problem.d, nullptr, nullptr), "null");
  expectError(sparseltCompress(shape, &problem.d, nullptr, nullptr), "null");
  expectError(sparseltDecompress(shape, nullptr, &problem.d, nullptr), "null");
}

TEST(SparseLtRules, Pruning) {
  DeviceMatrix weight(Matrix(F16, {1, 8, 16}, 1));
  sparseltMatrix view = weight.getView();
  auto prune = [&](int64_t rows, int64_t k, sparseltPruneMethod method) {
    return sparseltPrune({1, rows, k}, &view, &view, method, nullptr);
  };
  expectError(prune(6, 16, SPARSELT_PRUNE_TILE), "multiple of 4");
  expectError(prune(8, 12, SPARSELT_PRUNE_STRIP), "multiple of 8");
  expectError(prune(8, 16, kUnknown<sparseltPruneMethod>), "method");
  EXPECT_EQ(prune(0, 16, SPARSELT_PRUNE_STRIP), SPARSELT_SUCCESS);
  weight.expectUnchanged("the weight");
}

TEST(SparseLtRules, CompressedSizeDoesNotOverflow) {
  sparseltMatrix dense{nullptr, SPARSELT_F16, 1 << 30, 1, 1ll << 60};
  size_t bytes;
  EXPECT_EQ(sparseltLayOutCompressed({1 << 30, 1 << 30, 1 << 30}, &dense,
                                     nullptr, nullptr, &bytes),
            SPARSELT_INVALID_ARGUMENT);
}

TEST(SparseLt, ReportsTheDevicesTypes) {
  sparseltDeviceInfo info;
  REQUIRE(sparseltGetDeviceInfo(&info));
  uint32_t types = 0;
  for (Format format : getInputFormats())
    types |= 1u << getSparseLtType(format);
  EXPECT_EQ(info.inputTypes, types);
  EXPECT_EQ(info.name, Driver::get().getDevice().name);
  EXPECT_GT(info.computeUnits, 0);
}

TEST(SparseLt, KeepsTheLastErrorOfEachThread) {
  expectError(sparseltGetDeviceInfo(nullptr), "null");
  std::string mine = sparseltGetLastError();
  std::thread([] {
    SparseLtRunner runner;
    runner.problem.k = 1;
    expectError(sparseltMatmul(&runner.problem, nullptr, 0, nullptr),
                "multiple");
  }).join();
  expectRight({.api = Api::SparseLt});
  EXPECT_EQ(sparseltGetLastError(), mine);
}

TEST(SparseLt, EmptyOutputsAreNotTouched) {
  for (auto size :
       {&sparseltProblem::batch, &sparseltProblem::m, &sparseltProblem::n}) {
    SparseLtRunner runner;
    runner.problem.*size = 0;
    runner.prepare();
    runner.launch(nullptr);
    runner.d->expectUnchanged("D");
  }
}

TEST(SparseLt, AnEmptySumIsZero) {
  SparseLtRunner runner({.api = Api::SparseLt, .beta = 2, .bias = Per::Row});
  runner.problem.k = 0;
  runner.expected.alpha.set(0, 0, 0, 0);
  runner.prepare();
  runner.run();
}

TEST(SparseLt, VectorsReplaceTheirScalars) {
  SparseLtRunner runner({.api = Api::SparseLt,
                         .beta = 1,
                         .alphaVector = Per::Row,
                         .betaVector = Per::Row});
  runner.problem.alpha = runner.problem.beta = 0;
  runner.prepare();
  runner.run();
}

TEST(SparseLt, PreparesWithoutPointers) {
  SparseLtRunner runner({.api = Api::SparseLt,
                         .k = 512,
                         .b = {.offset = 1},
                         .d = {.offset = 1},
                         .splitK = 2,
                         .workspaceOffset = 3});
  sparseltProblem outline = runner.problem;
  for (sparseltMatrix *matrix :
       {&outline.a.values, &outline.a.positions, &outline.b, &outline.d})
    matrix->data = nullptr;
  size_t bytes;
  REQUIRE(sparseltPrepareMatmul(&outline, &bytes));
  runner.workspace.emplace(bytes, runner.testCase.workspaceOffset);
  runner.run();
  runner.reset();
  REQUIRE(sparseltMatmul(&runner.problem, runner.workspace->getData(),
                         SPARSELT_REST_OF_ALLOCATION, nullptr));
  runner.check();
}

TEST(SparseLt, SchedulesDifferAndCanBeNamed) {
  SparseLtRunner runner;
  std::set<std::string> texts;
  int count = runner.countSchedules();
  for (int index = 0; index < count; ++index) {
    runner.problem.scheduleIndex = index;
    texts.insert(runner.describeSchedule());
  }
  EXPECT_EQ(std::ssize(texts), count);
  for (const std::string &text : texts) {
    runner.problem.schedule = text.c_str();
    EXPECT_EQ(runner.describeSchedule(), text);
  }
  runner.prepare();
  runner.run();
}

/// Sums this small are exact even in the inexact accumulator.
TEST(SparseLt, FastAccumulationIsStillASum) {
  SparseLtRunner runner(
      {.api = Api::SparseLt, .types = {getByteFormat(), F16}, .k = 1024});
  runner.problem.flags = SPARSELT_FAST_ACCUMULATION;
  runner.prepare();
  runner.run();
}

} // namespace
} // namespace sparselt::test
