//===- Schedules.cpp - Every schedule, split-K and the search -------------===//

#include "Sizes.h"
#include "test/Support/Runner.h"

namespace sparselt::test {
namespace {

using enum Format;

/// Real values, whose sum depends on the order of its terms.
void expectRightAndRepeatable(Runner &runner, int schedule) {
  runner.prepare(schedule);
  runTraced(runner.describeSchedule(), [&] {
    Matrix first = runner.run();
    for (int repeat = isSimulated() ? 1 : 3; repeat > 0; --repeat) {
      runner.reset();
      runner.launch(nullptr);
      expectSameBits(runner.d->read("D"), first, "the repeated D");
    }
  });
}

TEST_TABLE(Schedules) {
  auto add = [&](const std::string &name, Case testCase) {
    testCase.values = Values::Reals;
    table.add(name, [=] {
      auto runner = Runner::create(testCase);
      int count = runner->countSchedules();
      EXPECT_GT(count, 1);
      for (int schedule = 0; schedule < count; ++schedule)
        expectRightAndRepeatable(*runner, schedule);
    });
  };
  add("config_ids", {.m = 144, .n = 8, .k = 2048, .bias = Per::Row});

  auto addLayer = [&](Types types, int64_t tokens, bool columnMajor) {
    add(join(toString(types), tokens, "tokens"),
        {.api = Api::SparseLt,
         .types = types,
         .m = 272,
         .n = std::min<int64_t>(tokens, 272),
         .k = 1152,
         .d = {.columnMajor = columnMajor},
         .cIsD = true,
         .beta = 1,
         .layerTokens = tokens});
  };
  Types bytes{getByteFormat(), F16};
  addLayer({BF16}, 8192, true);
  addLayer(bytes, 64, true);
  if (isSimulated())
    return;
  addLayer({F16}, 16, true);
  addLayer({F16}, 256, false);
  addLayer({F16, F32}, 8192, false);
  addLayer(bytes, 8192, true);
  addLayer({I8, I32}, 16, false);
  addLayer({I8, BF16}, 1024, true);
}

TEST_TABLE(SplitK) {
  // Some of these do not divide the steps of k, and one exceeds their number.
  for (int parts : {2, 3, 7, 64}) {
    table.add(join("parts", parts), [=] {
      auto runner = Runner::create({.k = 1160,
                                    .cIsD = true,
                                    .beta = 1,
                                    .bias = Per::Row,
                                    .activation = {Activation::Kind::Abs},
                                    .splitK = parts,
                                    .values = Values::Reals});
      expectRightAndRepeatable(*runner, 0);
    });
  }
  addBothSizes(table, "odd_workspace",
               {.k = 512, .splitK = 2, .workspaceOffset = 1});
  addBothSizes(table, "i8", {.types = {I8}, .k = 1024, .splitK = 3});
}

TEST_TABLE(Search) {
  for (Api api : {Api::HipSparseLt, Api::SparseLt}) {
    table.add(std::string(getName(api)), [=] {
      auto runner = Runner::create(
          {.api = api, .m = 144, .n = 8, .k = 2048, .bias = Per::Row});
      int count = runner->countSchedules();
      runner->prepare(runner->orderByWorkspace().back());
      runner->reset();

      Stream stream;
      int fastest = runner->search(stream);
      EXPECT_GE(fastest, 0);
      EXPECT_LT(fastest, count);
      runner->check();
      runner->run(stream);
    });
  }
}

} // namespace
} // namespace sparselt::test
