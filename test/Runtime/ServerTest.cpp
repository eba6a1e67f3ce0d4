//===- ServerTest.cpp - Threads, devices, graphs and the hot path ---------===//

#include "Files.h"
#include "Layer.h"

#include <gtest/gtest.h>
#include <latch>
#include <set>
#include <thread>

using namespace sparselt;
using namespace sparselt::test;

// Sanitizers bring their own operator new.
#if !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer)
#define COUNTS_ALLOCATIONS
static thread_local size_t numAllocations;

void *operator new(size_t bytes) {
  ++numAllocations;
  if (void *memory = std::malloc(bytes))
    return memory;
  throw std::bad_alloc();
}
void operator delete(void *memory) noexcept { std::free(memory); }
void operator delete(void *memory, size_t) noexcept { std::free(memory); }
#endif

namespace {

/// Each test has a K of its own, so that its kernels are new to the process.
struct ServerTest : testing::Test {
  ServerTest() {
    setenv("SPARSELT_CACHE_DIR", cache.path.c_str(), 1);
    require(hipsparseLtInit(&handle));
  }

  /// Runs `body(thread number)` on `count` threads, all at once.
  template <typename Body>
  static void onThreads(int count, Body body) {
    std::latch start(count);
    std::vector<std::jthread> threads;
    threads.reserve(count);
    for (int i = 0; i < count; ++i)
      threads.emplace_back([&, i] {
        start.arrive_and_wait();
        EXPECT_NO_THROW(body(i));
      });
  }

  TemporaryFolder cache;
  Driver &driver = Driver::get();
  hipsparseLtHandle_t handle;
};

TEST_F(ServerTest, ThreadsShareAHandleAndAPlanAcrossDevices) {
  LinearPlan shared(handle, 64, 16, 64);
  onThreads(8, [&](int thread) {
    driver.setDevice(thread % driver.getDeviceCount());
    Driver::Stream stream = driver.createStream();
    Layer layer(handle, 64, 16, 64);
    for (int round = 0; round < 3; ++round) {
      layer.run(shared.plan, stream);
      EXPECT_TRUE(layer.takeResult(stream)) << "thread " << thread;
    }
    driver.destroyStream(stream);
  });
}

TEST_F(ServerTest, ThreadsMissTheSameKernelsAtOnce) {
  onThreads(8, [&](int thread) {
    Layer layer(handle, 32, 8 + 8 * (thread % 2), 24);
    layer.run(layer.makePlan().plan, nullptr);
    EXPECT_TRUE(layer.takeResult(nullptr)) << "thread " << thread;
  });
}

TEST_F(ServerTest, CapturesAProblemFirstSeenInTheCapture) {
  Layer layer(handle, 64, 16, 512);
  Driver::Stream stream = driver.createStream();
  driver.beginCapture(stream);
  layer.run(layer.makePlan().plan, stream);
  Driver::Graph graph = driver.endCapture(stream);

  EXPECT_FALSE(layer.takeResult(stream)) << "a capture runs nothing";
  for (int replay = 0; replay < 2; ++replay) {
    driver.launchGraph(graph, stream);
    EXPECT_TRUE(layer.takeResult(stream));
  }
  driver.destroyGraph(graph);
  driver.destroyStream(stream);
}

TEST_F(ServerTest, AKernelOutlivesItsPlanAndHandle) {
  Layer layer(handle, 128, 64, 128);
  Driver::Stream stream = driver.createStream();
  layer.run(layer.makePlan().plan, stream);
  require(hipsparseLtDestroy(&handle));
  EXPECT_TRUE(layer.takeResult(stream));
  driver.destroyStream(stream);
}

TEST_F(ServerTest, PlanningAKnownProblemAllocatesNothing) {
#ifdef COUNTS_ALLOCATIONS
  size_t atStart = numAllocations;
  {
    LinearPlan first(handle, 64, 16, 32);
  }
  size_t afterFirst = numAllocations;
  ASSERT_GT(afterFirst, atStart) << "the library's allocations are counted";
  for (int cycle = 0; cycle < 1000; ++cycle)
    LinearPlan again(handle, 64, 16, 32);
  EXPECT_EQ(numAllocations, afterFirst);
#else
  GTEST_SKIP() << "allocations are not counted under a sanitizer";
#endif
}

/// y = w * x for a 4096 x 4096 bf16 weight, without pointers.
sparseltProblem makeProblem(int64_t tokens) {
  constexpr int64_t size = 4096;
  sparseltProblem problem;
  sparseltInitProblem(&problem);
  problem.m = problem.k = size;
  problem.n = tokens;
  sparseltMatrix weight{nullptr, SPARSELT_BF16, size, 1};
  sparseltLayOutCompressed({1, size, size}, &weight, nullptr, &problem.a,
                           nullptr);
  problem.b = problem.d = {nullptr, SPARSELT_BF16, 1, size};
  return problem;
}

// The operands' types do not depend on the token count (see OperandTest), so
// each schedule is one kernel.
TEST_F(ServerTest, AllTokenCountsNeedFewKernels) {
  std::set<std::string> schedules;
  for (int64_t tokens = 8; tokens <= 8192; tokens += 8) {
    sparseltProblem problem = makeProblem(tokens);
    sparseltScheduleInfo info;
    ASSERT_EQ(sparseltGetSchedule(&problem, &info), SPARSELT_SUCCESS);
    schedules.insert(info.text);
  }
  EXPECT_LE(schedules.size(), 20U) << testing::PrintToString(schedules);
}

TEST_F(ServerTest, EachThreadHasItsOwnLastError) {
  onThreads(4, [&](int thread) {
    sparseltProblem problem = makeProblem(16);
    problem.k = thread + 1;
    size_t bytes;
    for (int round = 0; round < 100; ++round) {
      ASSERT_EQ(sparseltPrepareMatmul(&problem, &bytes),
                SPARSELT_INVALID_ARGUMENT);
      ASSERT_EQ(sparseltGetLastError(), "k must be a multiple of 8, but is " +
                                            std::to_string(problem.k));
    }
  });
}

} // namespace
