//===- Harness.h - Builds and runs small kernels ----------------*- C++ -*-===//

#ifndef SPARSELT_TEST_SIMULATOR_HARNESS_H
#define SPARSELT_TEST_SIMULATOR_HARNESS_H

#include "Kernels/Types.h"
#include "hip/hip_runtime_api.h"
#include "sparselt-sim.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <span>

/// Resets the device, so that one test's fault does not stick to the next.
class SimulatorTest : public testing::Test {
  void TearDown() override;
};

/// Sets of architectures.
enum Archs { Gfx942 = 1, Gfx950 = 2, Rdna = 4, Cdna = 3, AllArchs = 7 };

std::string arch();
bool runsOn(Archs archs);
unsigned waveSize();

inline constexpr const char *waveOrders[] = {"forward", "reverse",
                                             "interleaved", "random"};

/// Zeroed managed memory, which lasts until the device is reset.
template <typename T>
std::span<T> allocate(size_t count) {
  T *data = nullptr;
  EXPECT_EQ(hipMallocManaged(&data, count * sizeof(T)), hipSuccess);
  EXPECT_EQ(hipMemset(data, 0, count * sizeof(T)), hipSuccess);
  return {data, count};
}

/// The same numbers on every run.
inline std::mt19937_64 makeRandom(U64 seed = 1) {
  return std::mt19937_64(seed);
}

std::string readFile(const std::string &path);
/// The code object of a file in Kernels/.
std::string compiledImage(const std::string &name);
hipModule_t load(const std::string &image);
hipFunction_t getFunction(hipModule_t module, const std::string &name);

struct Geometry {
  unsigned workgroups = 1, threads = 1;
  hipStream_t stream = nullptr;
  unsigned ldsBytes = 0;
};

template <typename... Arguments>
hipError_t launch(hipFunction_t function, Geometry geometry,
                  Arguments... arguments) {
  void *params[] = {static_cast<void *>(&arguments)...};
  return hipModuleLaunchKernel(function, geometry.workgroups, 1, 1,
                               geometry.threads, 1, 1, geometry.ldsBytes,
                               geometry.stream, params, nullptr);
}

/// Assembles a kernel "test" with one pointer argument, 64 VGPRs, 16 AGPRs on
/// CDNA, and 32 SGPRs. Statements may be separated by ';'. At its start
///
///   s[4:5] is the pointer, and s[4:7] a raw buffer of 1024 bytes there;
///   s8 is 0;
///   v0 is the thread, and v1 four times that.
///
/// The macros wait_loads N, wait_lds N, wait_scalar N and barrier work on all
/// architectures. `directives` go into the descriptor.
hipFunction_t assemble(const std::string &body,
                       const std::string &directives = "");

/// The registers v2 to v49 of one wave.
class Registers {
public:
  /// Assembles `body` between code that loads and stores these registers.
  explicit Registers(const std::string &body);

  U32 &operator()(unsigned reg, unsigned lane) {
    return cells[64 * reg + lane];
  }
  testing::AssertionResult run();

private:
  std::span<U32> cells;
  hipFunction_t function;
};

/// Succeeds unless the device has faulted.
testing::AssertionResult finishes();
sparseltSimCounts lastCounts();

#endif // SPARSELT_TEST_SIMULATOR_HARNESS_H
