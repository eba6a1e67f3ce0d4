//===- FakeCuda.h - A libcuda.so.1 that only takes notes --------*- C++ -*-===//
//
// It is compiled against NVIDIA's cuda.h, so it reads what the driver passes as
// the real library would.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_TEST_RUNTIME_CUDA_FAKECUDA_H
#define SPARSELT_TEST_RUNTIME_CUDA_FAKECUDA_H

#include <array>
#include <cuda.h>
#include <string>
#include <vector>

namespace sparselt::test {

struct FakeTensorMap {
  CUtensorMapDataType type;
  void *address;
  std::vector<cuuint64_t> sizes, strides;
  std::vector<cuuint32_t> box, elementStrides;
  CUtensorMapSwizzle swizzle;
  CUtensorMapL2promotion promotion;
};

struct FakeLaunch {
  std::string kernel;
  CUlaunchConfig config;
  std::vector<CUlaunchAttribute> attributes;
  /// The first 8 bytes of each of the first two. Those of a tensor map are its
  /// number in `tensorMaps`.
  std::array<uint64_t, 2> arguments;
};

struct FakeCuda {
  static constexpr int kMultiprocessors = 132;
  static constexpr int kBlocksPerMultiprocessor = 2;
  static constexpr int kActiveClusters = 60;
  /// The one range of memory that pointer queries know.
  static constexpr CUdeviceptr kRangeStart = 0x10000;
  static constexpr size_t kRangeBytes = 0x1000;

  /// Whether a capture forbids what is not done in the relaxed mode.
  bool isCapturing = false;
  int dynamicSharedLimit = 0;
  std::vector<FakeTensorMap> tensorMaps;
  std::vector<FakeLaunch> launches;
};

FakeCuda &getFakeCuda();

} // namespace sparselt::test

#endif // SPARSELT_TEST_RUNTIME_CUDA_FAKECUDA_H
