//===- Streams.cpp - Order, graphs, threads and devices -------------------===//

#include "Sizes.h"
#include "test/Support/HipSparseLtRunner.h"
#include "test/Support/SparseLtRunner.h"

#include <cmath>
#include <latch>
#include <thread>

namespace sparselt::test {
namespace {

constexpr Api kApis[] = {Api::HipSparseLt, Api::SparseLt};

/// Compresses a weight, multiplies by it, and multiplies the result by another,
/// with only the stream to keep them in order. They share one workspace.
void expectChainIsOrdered(int64_t width, int64_t tokens, int splitK) {
  Case layer{.api = Api::SparseLt,
             .m = width,
             .n = tokens,
             .k = width,
             .d = {.columnMajor = true},
             .alpha = 0.03125,
             .splitK = splitK};
  SparseLtRunner first(layer);
  layer.seed = 2;
  SparseLtRunner second(layer);
  second.problem.b = first.problem.d;
  first.prepare();
  second.prepare();
  DeviceMatrix weight(first.expected.a);
  sparseltMatrix dense = weight.getView();

  Stream stream;
  for (int round = isSimulated() ? 1 : 8; round > 0; --round) {
    first.reset();
    second.reset();
    // Compress restores these, which the check of the inputs confirms.
    Driver::get().fill(first.sparse->getData(), 0xff, width * width, stream);
    Driver::get().fill(first.positions->getData(), 0xff, width * width / 8,
                       stream);
    REQUIRE(
        sparseltCompress({1, width, width}, &dense, &first.problem.a, stream));
    first.launch(stream);
    REQUIRE(sparseltMatmul(&second.problem, first.workspace->getData(),
                           first.workspace->getSize(), stream));
    second.expected.b = transpose(first.check());
    second.check();
  }
}

TEST_TABLE(Chains) {
  auto add = [&](int64_t width, int64_t tokens, int splitK) {
    table.add(join(width, tokens, "split", splitK),
              [=] { expectChainIsOrdered(width, tokens, splitK); });
  };
  add(256, 16, 1);
  add(256, 16, 2);
  if (!isSimulated()) {
    add(2048, 16, 0);
    add(1024, 1024, 0);
  }
}

/// D += A * B, many times over. A launch that overlaps the last one loses
/// terms.
TEST(Chains, AccumulateInPlace) {
  constexpr int kLaunches = 8;
  SparseLtRunner runner({.api = Api::SparseLt,
                         .types = {Format::F16, Format::F32},
                         .k = 1024,
                         .cIsD = true,
                         .beta = 1});
  runner.prepare();
  runner.reset();
  Stream stream;
  for (int launch = 0; launch < kLaunches; ++launch)
    runner.launch(stream);
  runner.expected.alpha.set(0, 0, 0, kLaunches);
  runner.check();
}

/// Captures `work`, checks that it did not run, and replays it on fresh poison.
void expectReplayed(Runner &runner,
                    const std::function<void(hipStream_t)> &work) {
  Driver &driver = Driver::get();
  Stream stream;
  runner.reset();
  driver.beginCapture(stream);
  // Even after a failure, the capture has to end.
  EXPECT_NO_THROW(work(stream));
  Driver::Graph graph = driver.endCapture(stream);
  runner.d->expectUnchanged("D, during the capture,");
  for (int replay = 0; replay < 2; ++replay) {
    runner.reset();
    driver.launchGraph(graph, stream);
    runner.check();
  }
  driver.destroyGraph(graph);
}

TEST_TABLE(Graphs) {
  for (Api api : kApis) {
    for (int splitK : {1, 2}) {
      table.add(join(getName(api), "split", splitK), [=] {
        auto runner = Runner::create({.api = api, .k = 512, .splitK = splitK});
        runner->prepare();
        expectReplayed(*runner,
                       [&](hipStream_t stream) { runner->launch(stream); });
      });
    }
    // No other test has these epilogues, so their code is not yet loaded.
    table.add(join(getName(api), "first_seen"), [=] {
      auto runner = Runner::create(
          {.api = api,
           .types = {Format::BF16, Format::F32},
           .bias = Per::Row,
           .activation = {api == Api::SparseLt ? Activation::Kind::Abs
                                               : Activation::Kind::Sigmoid},
           .gate = Format::BF16});
      runner->workspace.emplace(4 << 20);
      expectReplayed(*runner, [&](hipStream_t stream) {
        if (api == Api::HipSparseLt)
          runner->plan(0);
        runner->launch(stream);
      });
    });
  }
}

TEST(Graphs, KeepTheirScalarsAndOutliveThePlan) {
  HipSparseLtRunner runner({.alpha = 2, .beta = 3});
  runner.prepare();
  expectReplayed(runner, [&](hipStream_t stream) {
    runner.launch(stream);
    runner.testCase.alpha = runner.testCase.beta = NAN;
    REQUIRE(hipsparseLtMatmulPlanDestroy(&runner.api.plan));
  });
}

TEST(Plans, MayBeDestroyedWhileTheyRun) {
  HipSparseLtRunner runner(
      isSimulated() ? Case{} : Case{.m = 2048, .n = 1024, .k = 2048});
  runner.prepare();
  runner.reset();
  Stream stream;
  for (int launch = 0; launch < 8; ++launch)
    runner.launch(stream);
  REQUIRE(hipsparseLtMatmulPlanDestroy(&runner.api.plan));
  REQUIRE(hipsparseLtDestroy(&runner.api.handle));
  runner.check();
}

/// Starts the threads together, on the devices in turn.
void runThreads(int deviceCount, const std::function<void(int)> &body) {
  constexpr int kThreads = 4;
  std::latch start(kThreads);
  std::vector<std::jthread> threads;
  threads.reserve(kThreads);
  for (int index = 0; index < kThreads; ++index)
    threads.emplace_back([&, index] {
      start.arrive_and_wait();
      runTraced(join("thread", index), [&] {
        Driver::get().setDevice(index % deviceCount);
        body(index);
      });
    });
}

/// Each thread has operands and a stream of its own, but no handle or plan.
void expectPlanIsShared(int deviceCount) {
  HipSparseLtRunner owner({.k = 512, .splitK = 2});
  size_t workspaceBytes = owner.plan(0);
  runThreads(deviceCount, [&](int index) {
    Case testCase = owner.testCase;
    testCase.seed = index;
    HipSparseLtRunner runner(testCase);
    runner.workspace.emplace(workspaceBytes);
    Stream owned;
    hipStream_t stream = owned;
    MatmulArguments arguments = runner.getArguments(&stream);
    arguments.handle = &owner.api.handle;
    arguments.plan = &owner.api.plan;
    for (int round = 0; round < 4; ++round) {
      runner.reset();
      REQUIRE(arguments.matmul());
      runner.check();
    }
  });
}

/// Pairs of threads ask for the same new kernel at once.
void expectThreadsCompile(int deviceCount) {
  runThreads(deviceCount, [](int index) {
    expectRight({.api = kApis[index % 2],
                 .types = {Format::I8, index < 2 ? Format::F16 : Format::BF16},
                 .activation = {Activation::Kind::LeakyRelu, 0.5}});
  });
}

TEST(Threads, ShareAHandleAndAPlan) { expectPlanIsShared(1); }

TEST(Threads, CompileAtOnce) { expectThreadsCompile(1); }

class Devices : public testing::Test {
protected:
  void SetUp() override {
    if (count < 2)
      GTEST_SKIP() << "there is only one device";
  }

  int count = Driver::get().getDeviceCount();
};

TEST_F(Devices, ShareAHandleAndAPlan) { expectPlanIsShared(count); }

TEST_F(Devices, CompileAtOnce) { expectThreadsCompile(count); }

TEST_F(Devices, TakeTurnsInOneThread) {
  for (int device : {0, 1, 0}) {
    Driver::get().setDevice(device);
    for (Api api : kApis)
      expectRight({.api = api});
  }
}

} // namespace
} // namespace sparselt::test
