//===- FakeCuda.cpp - A libcuda.so.1 that only takes notes ----------------===//

#include "FakeCuda.h"

#include <atomic>
#include <cstdio>
#include <cstring>
#include <deque>
#include <utility>

using namespace sparselt::test;

// Two devices: an H100 and an RTX 4090.
struct CUctx_st {
  int major, minor;
  /// 0 while the context is destroyed.
  unsigned long long id = 0;
};
static CUctx_st contexts[] = {{9, 0}, {8, 9}};
static thread_local CUcontext current;
static thread_local CUstreamCaptureMode captureMode;
static std::deque<std::string> functionNames;
static FakeCuda state;

FakeCuda &sparselt::test::getFakeCuda() { return state; }

template <typename T, typename Value>
static CUresult give(T *result, Value value) {
  *result = static_cast<T>(value);
  return CUDA_SUCCESS;
}

/// What a call that loads code returns in the thread's present state.
static CUresult checkMayLoad() {
  if (!current || !current->id)
    return CUDA_ERROR_INVALID_CONTEXT;
  return state.isCapturing && captureMode != CU_STREAM_CAPTURE_MODE_RELAXED
             ? CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED
             : CUDA_SUCCESS;
}

CUresult cuInit(unsigned) { return CUDA_SUCCESS; }
CUresult cuGetErrorString(CUresult, const char **text) {
  return give(text, "fake");
}
CUresult cuDeviceGetCount(int *count) { return give(count, 2); }
CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  return give(device, ordinal);
}

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
  std::snprintf(name, length, "Fake %d", device);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute,
                              CUdevice device) {
  switch (attribute) {
  case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
    return give(value, contexts[device].major);
  case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
    return give(value, contexts[device].minor);
  case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
    return give(value, FakeCuda::kMultiprocessors);
  default:
    return CUDA_ERROR_INVALID_VALUE;
  }
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  static std::atomic<unsigned long long> lastId;
  if (!contexts[device].id)
    contexts[device].id = ++lastId;
  return give(context, &contexts[device]);
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
  return give(&contexts[device].id, 0);
}
CUresult cuCtxSetCurrent(CUcontext context) { return give(&current, context); }
CUresult cuCtxGetCurrent(CUcontext *context) { return give(context, current); }

CUresult cuCtxGetId(CUcontext context, unsigned long long *id) {
  return context->id ? give(id, context->id) : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

CUresult cuCtxGetDevice(CUdevice *device) {
  return current ? give(device, current - contexts)
                 : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode) {
  std::swap(*mode, captureMode);
  return CUDA_SUCCESS;
}

CUresult cuPointerGetAttribute(void *data, CUpointer_attribute attribute,
                               CUdeviceptr pointer) {
  if (pointer - FakeCuda::kRangeStart >= FakeCuda::kRangeBytes)
    return CUDA_ERROR_INVALID_VALUE;
  if (attribute == CU_POINTER_ATTRIBUTE_RANGE_START_ADDR)
    return give(static_cast<CUdeviceptr *>(data), FakeCuda::kRangeStart);
  if (attribute == CU_POINTER_ATTRIBUTE_RANGE_SIZE)
    return give(static_cast<size_t *>(data), FakeCuda::kRangeBytes);
  return CUDA_ERROR_INVALID_VALUE;
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image,
                            unsigned numOptions, CUjit_option *options,
                            void **values) {
  *module = nullptr;
  if (std::strstr(static_cast<const char *>(image), ".version"))
    return checkMayLoad();
  char *log = nullptr;
  size_t logBytes = 0;
  for (unsigned i = 0; i < numOptions; ++i) {
    if (options[i] == CU_JIT_ERROR_LOG_BUFFER)
      log = static_cast<char *>(values[i]);
    if (options[i] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES)
      logBytes = reinterpret_cast<size_t>(values[i]);
  }
  std::snprintf(log, logBytes, "missing .version");
  return CUDA_ERROR_INVALID_PTX;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule, const char *name) {
  *function = reinterpret_cast<CUfunction>(&functionNames.emplace_back(name));
  return checkMayLoad();
}

CUresult cuFuncSetAttribute(CUfunction, CUfunction_attribute attribute,
                            int value) {
  if (attribute != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)
    return CUDA_ERROR_INVALID_VALUE;
  return give(&state.dynamicSharedLimit, value);
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *count, CUfunction,
                                                     int, size_t sharedBytes) {
  bool fits = sharedBytes <= size_t(state.dynamicSharedLimit);
  return give(count, fits ? FakeCuda::kBlocksPerMultiprocessor : 0);
}

CUresult cuOccupancyMaxActiveClusters(int *count, CUfunction,
                                      const CUlaunchConfig *config) {
  if (config->numAttrs != 1 ||
      config->attrs->id != CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION ||
      config->gridDimX % config->attrs->value.clusterDim.x)
    return CUDA_ERROR_INVALID_CLUSTER_SIZE;
  return give(count, FakeCuda::kActiveClusters);
}

CUresult cuTensorMapEncodeTiled(
    CUtensorMap *map, CUtensorMapDataType type, cuuint32_t rank, void *address,
    const cuuint64_t *sizes, const cuuint64_t *strides, const cuuint32_t *box,
    const cuuint32_t *elementStrides, CUtensorMapInterleave interleave,
    CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion,
    CUtensorMapFloatOOBfill fill) {
  if (reinterpret_cast<uintptr_t>(map) % 64 ||
      interleave != CU_TENSOR_MAP_INTERLEAVE_NONE ||
      fill != CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE)
    return CUDA_ERROR_INVALID_VALUE;
  *map = {{state.tensorMaps.size()}};
  state.tensorMaps.push_back({type,
                              address,
                              {sizes, sizes + rank},
                              {strides, strides + rank - 1},
                              {box, box + rank},
                              {elementStrides, elementStrides + rank},
                              swizzle,
                              promotion});
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function,
                          void **arguments, void **) {
  state.launches.push_back({*reinterpret_cast<std::string *>(function),
                            *config,
                            {config->attrs, config->attrs + config->numAttrs},
                            {*static_cast<uint64_t *>(arguments[0]),
                             *static_cast<uint64_t *>(arguments[1])}});
  return CUDA_SUCCESS;
}
