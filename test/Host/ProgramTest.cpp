//===- ProgramTest.cpp - Compiled programs and the runtime ----------------===//
//
// Calls the functions of Inputs/programs.mlir, on a simulated or a real GPU.
//
//===----------------------------------------------------------------------===//

#include "Driver/Driver.h"

#include <gmock/gmock.h>
#include <ranges>
#include <thread>

using namespace sparselt;
using testing::HasSubstr;

struct MemRef {
  MemRef(const void *data, int64_t rows, int64_t columns)
      : allocated(data), aligned(data), sizes{rows, columns},
        strides{columns, 1} {}

  const void *allocated, *aligned;
  int64_t offset = 0, sizes[2], strides[2];
};

using Compiled = void(const MemRef &values, const MemRef &positions,
                      const MemRef &x, const MemRef &y);
Compiled twice asm("_mlir_ciface_twice");
Compiled reshaped asm("_mlir_ciface_reshaped");
Compiled columns asm("_mlir_ciface_columns");
Compiled looped asm("_mlir_ciface_looped");

namespace {

constexpr int kSize = 128;
using Numbers = std::vector<float>;
using Halves = std::vector<_Float16>;

Halves toHalves(const Numbers &numbers) {
  return {std::from_range, numbers | std::views::transform([](float number) {
                             return _Float16(number);
                           })};
}

/// The weight keeps columns 0 and 2 of each group. Its values are so few and so
/// small that every sum is exact in f16.
float getValue(int row, int index) {
  return (row * 5 + index) % 16 == 0 ? 1 - row % 3 : 0;
}

/// Of tokens x kSize numbers, or of their transpose.
Numbers multiply(const Numbers &x, bool byColumns = false) {
  int tokens = x.size() / kSize;
  auto at = [&](int token, int i) {
    return byColumns ? i * tokens + token : token * kSize + i;
  };
  Numbers y(x.size());
  for (int token = 0; token < tokens; ++token)
    for (int row = 0; row < kSize; ++row)
      for (int index = 0; index < kSize / 2; ++index)
        y[at(token, row)] += getValue(row, index) * x[at(token, 2 * index)];
  return y;
}

Numbers multiplyTwice(const Numbers &x) {
  Numbers y = multiply(multiply(x));
  for (size_t i = 0; i < y.size(); ++i)
    y[i] += i % kSize % 3;
  return y;
}

/// The operands of a call, on the current device.
class Call {
public:
  explicit Call(int tokens) : tokens(tokens), input(tokens * kSize) {
    for (size_t i = 0; i < input.size(); ++i)
      input[i] = int(i * 7 % 11) - 5;
    Halves kept;
    for (int i = 0; i < kSize * kSize / 2; ++i)
      kept.push_back(_Float16(getValue(i / (kSize / 2), i % (kSize / 2))));
    values = upload(kept);
    positions = upload(std::vector<uint8_t>(kSize * kSize / 8, 0x88));
    x = upload(toHalves(input));
    y = upload(Halves(input.size(), _Float16(kUnwritten)));
  }
  Call(const Call &) = delete;
  ~Call() {
    for (void *buffer : buffers)
      driver.free(buffer);
  }

  void run(Compiled *function) const {
    auto describe = [&](void *data) {
      return function == columns ? MemRef(data, kSize, tokens)
                                 : MemRef(data, tokens, kSize);
    };
    function(
        {values, kSize, kSize / 2}, {positions, kSize, kSize / 8}, describe(x),
        function == reshaped ? MemRef(y, 2 * tokens, kSize / 2) : describe(y));
  }
  sparseltStatus run(Compiled *function, sparseltStream stream) const {
    sparseltBeginPrograms(stream);
    run(function);
    return sparseltEndPrograms();
  }

  Numbers getResult() const {
    Halves result(input.size());
    driver.copy(result.data(), y, 2 * result.size());
    return {result.begin(), result.end()};
  }
  bool isUnwritten() const {
    return getResult() == Numbers(input.size(), kUnwritten);
  }

  Driver &driver = Driver::get();
  int tokens;
  Numbers input;
  void *values, *positions, *x, *y;

private:
  static constexpr float kUnwritten = 1000;

  template <typename T>
  void *upload(const std::vector<T> &data) {
    void *buffer =
        buffers.emplace_back(driver.allocate(sizeof(T) * data.size()));
    driver.copy(buffer, data.data(), sizeof(T) * data.size());
    return buffer;
  }

  std::vector<void *> buffers;
};

// This comes first, while the constant is not on the device yet.
TEST(Program, IsCapturedOnTheCallersStreamAfterOneRun) {
  Driver &driver = Driver::get();
  Driver::Stream stream = driver.createStream();
  Call call(5), warmUp(100);
  driver.beginCapture(stream);
  EXPECT_EQ(call.run(twice, stream), SPARSELT_INVALID_ARGUMENT);
  EXPECT_THAT(sparseltGetLastError(), HasSubstr("run the program once"));
  driver.destroyGraph(driver.endCapture(stream));
  ASSERT_EQ(warmUp.run(twice, stream), SPARSELT_SUCCESS);

  driver.beginCapture(stream);
  EXPECT_EQ(call.run(twice, stream), SPARSELT_SUCCESS)
      << sparseltGetLastError();
  Driver::Graph graph = driver.endCapture(stream);
  EXPECT_TRUE(call.isUnwritten());
  for (int launch = 0; launch < 2; ++launch) {
    driver.fill(call.y, 0, 2 * call.input.size());
    driver.launchGraph(graph, stream);
    EXPECT_EQ(call.getResult(), multiplyTwice(call.input));
  }
  driver.destroyGraph(graph);
  driver.destroyStream(stream);
}

TEST(Program, ServesEveryTokenCount) {
  for (int tokens : {0, 1, 8, 33, 64, 65, 136}) {
    SCOPED_TRACE(tokens);
    Call call(tokens);
    ASSERT_EQ(call.run(twice, nullptr), SPARSELT_SUCCESS)
        << sparseltGetLastError();
    EXPECT_EQ(call.getResult(), multiplyTwice(call.input));
    ASSERT_EQ(call.run(columns, nullptr), SPARSELT_SUCCESS)
        << sparseltGetLastError();
    EXPECT_EQ(call.getResult(), multiply(call.input, /*byColumns=*/true));
  }
}

TEST(Program, StopsAtAMisalignedBuffer) {
  Call call(4), next(4);
  call.tokens = 3;
  call.x = static_cast<char *>(call.x) + 2;
  sparseltBeginPrograms(nullptr);
  call.run(twice);
  next.run(twice);
  EXPECT_EQ(sparseltEndPrograms(), SPARSELT_INVALID_ARGUMENT);
  EXPECT_THAT(sparseltGetLastError(),
              HasSubstr("memref 2 of a program must be aligned to 16 bytes"));
  EXPECT_TRUE(call.isUnwritten() && next.isUnwritten());
  EXPECT_EQ(next.run(twice, nullptr), SPARSELT_SUCCESS);
}

TEST(Program, RefusesANullBuffer) {
  Call call(4);
  call.values = nullptr;
  EXPECT_EQ(call.run(twice, nullptr), SPARSELT_INVALID_ARGUMENT);
  EXPECT_THAT(sparseltGetLastError(), HasSubstr("must not be NULL"));
}

TEST(Program, TakesPlainHostMemoryOfAnyAlignment) {
  Call call(9);
  Halves x(call.input.size() + 1), y(x.size() + 1, 7);
  std::ranges::copy(toHalves(call.input), x.begin() + 1);
  call.x = &x[1];
  call.y = &y[1];
  ASSERT_EQ(call.run(twice, nullptr), SPARSELT_SUCCESS)
      << sparseltGetLastError();
  EXPECT_EQ(Numbers(y.begin() + 1, y.end() - 1), multiplyTwice(call.input));
  EXPECT_TRUE(y.front() == 7 && y.back() == 7);
}

TEST(Program, RefusesToCapturePlainHostMemory) {
  Driver &driver = Driver::get();
  Driver::Stream stream = driver.createStream();
  // A kernel reads or writes it, or a copy does.
  for (Compiled *function : {columns, reshaped, looped})
    for (void *Call::*operand : {&Call::x, &Call::y}) {
      Call call(8);
      Halves onHost(call.input.size());
      call.*operand = onHost.data();
      driver.beginCapture(stream);
      EXPECT_EQ(call.run(function, stream), SPARSELT_INVALID_ARGUMENT);
      EXPECT_THAT(sparseltGetLastError(), HasSubstr("plain host memory"));
      Driver::Graph graph = driver.endCapture(stream);
      driver.launchGraph(graph, stream);
      driver.synchronize(stream);
      driver.destroyGraph(graph);
    }
  driver.destroyStream(stream);
}

TEST(Program, CarriesAResultThroughALoopOnTheDevice) {
  Driver &driver = Driver::get();
  Driver::Stream stream = driver.createStream();
  Call call(3);
  Numbers expected = multiply(multiply(call.input));
  driver.beginCapture(stream);
  EXPECT_EQ(call.run(looped, stream), SPARSELT_SUCCESS)
      << sparseltGetLastError();
  Driver::Graph graph = driver.endCapture(stream);
  EXPECT_TRUE(call.isUnwritten());
  driver.launchGraph(graph, stream);
  EXPECT_EQ(call.getResult(), expected);

  Halves x = toHalves(call.input), y(x.size());
  call.x = x.data();
  call.y = y.data();
  EXPECT_EQ(call.run(looped, stream), SPARSELT_SUCCESS);
  EXPECT_EQ(Numbers(x.begin(), x.end()), call.input);
  EXPECT_EQ(Numbers(y.begin(), y.end()), expected);
  driver.destroyGraph(graph);
  driver.destroyStream(stream);
}

TEST(Program, CopiesAReshapedResultOnTheStream) {
  Driver &driver = Driver::get();
  Driver::Stream stream = driver.createStream();
  Call call(3);
  driver.beginCapture(stream);
  EXPECT_EQ(call.run(reshaped, stream), SPARSELT_SUCCESS)
      << sparseltGetLastError();
  Driver::Graph graph = driver.endCapture(stream);
  EXPECT_TRUE(call.isUnwritten());
  driver.launchGraph(graph, stream);
  EXPECT_EQ(call.getResult(), multiply(call.input));

  Halves onHost(call.input.size());
  call.y = onHost.data();
  EXPECT_EQ(call.run(reshaped, stream), SPARSELT_SUCCESS);
  EXPECT_EQ(Numbers(onHost.begin(), onHost.end()), multiply(call.input));
  driver.destroyGraph(graph);
  driver.destroyStream(stream);
}

TEST(Program, RunsOnManyThreadsAndDevices) {
  std::vector<std::jthread> threads;
  while (threads.size() < 4)
    threads.emplace_back([index = int(threads.size())] {
      Driver &driver = Driver::get();
      driver.setDevice(index % driver.getDeviceCount());
      Driver::Stream stream = driver.createStream();
      Call call(index + 1);
      EXPECT_EQ(call.run(twice, stream), SPARSELT_SUCCESS)
          << sparseltGetLastError();
      EXPECT_EQ(call.getResult(), multiplyTwice(call.input));
      driver.destroyStream(stream);
    });
}

TEST(Program, ScopesComeInPairs) {
  EXPECT_EQ(sparseltEndPrograms(), SPARSELT_INVALID_ARGUMENT);
  sparseltBeginPrograms(nullptr);
  sparseltBeginPrograms(nullptr);
  EXPECT_EQ(sparseltEndPrograms(), SPARSELT_INVALID_ARGUMENT);
  EXPECT_THAT(sparseltGetLastError(), HasSubstr("does not nest"));
}

} // namespace
