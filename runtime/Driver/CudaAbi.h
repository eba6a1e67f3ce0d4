//===- CudaAbi.h - The part of cuda.h that the driver uses ------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_DRIVER_CUDAABI_H
#define SPARSELT_RUNTIME_DRIVER_CUDAABI_H

#include <cstdint>

namespace sparselt::cuda {

inline constexpr int kErrorContextIsDestroyed = 709;

inline constexpr int kDeviceMultiprocessorCount = 16;
inline constexpr int kDeviceCapabilityMajor = 75;
inline constexpr int kDeviceCapabilityMinor = 76;

inline constexpr int kPointerRangeStart = 11;
inline constexpr int kPointerRangeSize = 12;

inline constexpr int kJitErrorLog = 5;
inline constexpr int kJitErrorLogBytes = 6;

inline constexpr int kFunctionMaxDynamicSharedBytes = 8;

inline constexpr int kLaunchClusterDimension = 4;
inline constexpr int kLaunchProgrammaticSerialization = 6;

inline constexpr int kTensorMapInterleaveNone = 0;
inline constexpr int kTensorMapFillZero = 0;
inline constexpr unsigned kTensorMapMaxRank = 5;

struct LaunchAttribute {
  int id;
  alignas(8) unsigned value[16];
};

struct LaunchConfig {
  unsigned grid[3];
  unsigned block[3];
  unsigned sharedBytes;
  void *stream;
  LaunchAttribute *attributes;
  unsigned numAttributes;
};

struct alignas(128) TensorMap {
  uint64_t opaque[16];
};

using LaunchKernelEx = int(const LaunchConfig *config, void *function,
                           const void **arguments, void **extra);
using TensorMapEncodeTiled = int(TensorMap *map, int type, unsigned rank,
                                 void *address, const uint64_t *sizes,
                                 const uint64_t *strides, const uint32_t *box,
                                 const uint32_t *elementStrides, int interleave,
                                 int swizzle, int promotion, int fill);

} // namespace sparselt::cuda

#endif // SPARSELT_RUNTIME_DRIVER_CUDAABI_H
