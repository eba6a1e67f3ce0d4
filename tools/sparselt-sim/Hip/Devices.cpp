//===- Devices.cpp - Choosing and querying devices ------------------------===//

#include "Hip/Runtime.h"

#include <cstdio>

using namespace sparselt::sim;

static_assert(sizeof(hipDeviceProp_t) == 1472 &&
              offsetof(hipDeviceProp_t, warpSize) == 308 &&
              offsetof(hipDeviceProp_t, multiProcessorCount) == 388 &&
              offsetof(hipDeviceProp_t, gcnArchName) == 1160);

static hipDeviceProp_t propertiesOf(const Target &target, int device) {
  hipDeviceProp_t properties{
      .totalGlobalMem = target.memoryBytes,
      .sharedMemPerBlock = target.ldsBytes,
      .regsPerBlock = 65536,
      .warpSize = int(target.waveSize),
      .maxThreadsPerBlock = 1024,
      .maxThreadsDim = {1024, 1024, 1024},
      .maxGridSize = {INT32_MAX, 65536, 65536},
      .clockRate = int(target.clockMHz * 1000),
      .major = target.major,
      .minor = target.minor,
      .multiProcessorCount = int(target.multiprocessors),
      .canMapHostMemory = 1,
      .pciBusID = device,
      .unifiedAddressing = 1,
      .l2CacheSize = int(target.l2Bytes),
      .maxThreadsPerMultiProcessor = 2048,
      .sharedMemPerMultiprocessor = target.ldsPerMultiprocessor(),
      .regsPerMultiprocessor = 65536,
      .managedMemory = 1,
      .sharedMemPerBlockOptin = target.ldsBytes,
      .maxSharedMemoryPerMultiProcessor = target.ldsPerMultiprocessor()};
  std::ranges::copy(std::string(target.product) + " (simulated)",
                    properties.name);
  std::ranges::copy(std::string(target.name).append(target.features),
                    properties.gcnArchName);
  return properties;
}

static std::optional<int> attributeOf(const hipDeviceProp_t &properties,
                                      hipDeviceAttribute_t attribute) {
  switch (attribute) {
  case hipDeviceAttributeClockRate:
    return properties.clockRate;
  case hipDeviceAttributeIntegrated:
    return properties.integrated;
  case hipDeviceAttributeL2CacheSize:
    return properties.l2CacheSize;
  case hipDeviceAttributeComputeCapabilityMajor:
    return properties.major;
  case hipDeviceAttributeComputeCapabilityMinor:
    return properties.minor;
  case hipDeviceAttributeManagedMemory:
    return properties.managedMemory;
  case hipDeviceAttributeMaxBlockDimX:
  case hipDeviceAttributeMaxBlockDimY:
  case hipDeviceAttributeMaxBlockDimZ:
    return properties.maxThreadsDim[attribute - hipDeviceAttributeMaxBlockDimX];
  case hipDeviceAttributeMaxGridDimX:
  case hipDeviceAttributeMaxGridDimY:
  case hipDeviceAttributeMaxGridDimZ:
    return properties.maxGridSize[attribute - hipDeviceAttributeMaxGridDimX];
  case hipDeviceAttributeMaxThreadsPerBlock:
    return properties.maxThreadsPerBlock;
  case hipDeviceAttributeMaxThreadsPerMultiProcessor:
    return properties.maxThreadsPerMultiProcessor;
  case hipDeviceAttributeMultiprocessorCount:
    return properties.multiProcessorCount;
  case hipDeviceAttributeMaxRegistersPerBlock:
    return properties.regsPerBlock;
  case hipDeviceAttributeMaxSharedMemoryPerBlock:
  case hipDeviceAttributeSharedMemPerBlockOptin:
    return properties.sharedMemPerBlock;
  case hipDeviceAttributeSharedMemPerMultiprocessor:
  case hipDeviceAttributeMaxSharedMemoryPerMultiprocessor:
    return properties.sharedMemPerMultiprocessor;
  case hipDeviceAttributeWarpSize:
    return properties.warpSize;
  }
  return std::nullopt;
}

hipError_t hipInit(unsigned flags) {
  return Runtime::call(
      [&](Runtime &) { return flags ? hipErrorInvalidValue : hipSuccess; });
}

hipError_t hipRuntimeGetVersion(int *version) {
  // ROCm 7.0 is the first with all of the simulated chips.
  return setResult(version, 70000000);
}

hipError_t hipDriverGetVersion(int *version) {
  return hipRuntimeGetVersion(version);
}

hipError_t hipGetDeviceCount(int *count) {
  setResult(count, 0);
  return Runtime::call([&](Runtime &runtime) {
    return setResult(count, runtime.devices.size());
  });
}

hipError_t hipGetDevice(int *device) {
  return Runtime::call(
      [&](Runtime &) { return setResult(device, thisThread().device); });
}

hipError_t hipDeviceGet(hipDevice_t *device, int ordinal) {
  return Runtime::call([&](Runtime &runtime) {
    return runtime.isDevice(ordinal) ? setResult(device, ordinal)
                                     : hipErrorInvalidDevice;
  });
}

hipError_t hipSetDevice(int device) {
  return hipDeviceGet(&thisThread().device, device);
}

hipError_t hipGetDevicePropertiesR0600(hipDeviceProp_t *properties,
                                       int device) {
  return Runtime::call([&](Runtime &runtime) {
    if (!runtime.isDevice(device))
      return hipErrorInvalidDevice;
    return setResult(properties, propertiesOf(*runtime.target, device));
  });
}

hipError_t hipDeviceGetName(char *name, int length, hipDevice_t device) {
  return Runtime::call([&](Runtime &runtime) {
    if (!runtime.isDevice(device))
      return hipErrorInvalidDevice;
    if (!name || length <= 0)
      return hipErrorInvalidValue;
    std::snprintf(name, length, "%s",
                  propertiesOf(*runtime.target, device).name);
    return hipSuccess;
  });
}

hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute,
                                 int device) {
  return Runtime::call([&](Runtime &runtime) {
    if (!runtime.isDevice(device))
      return hipErrorInvalidDevice;
    std::optional<int> found =
        attributeOf(propertiesOf(*runtime.target, device), attribute);
    return found ? setResult(value, *found) : hipErrorInvalidValue;
  });
}

hipError_t hipDeviceSynchronize() {
  return Runtime::call([](Runtime &runtime) {
    hipError_t error = runtime.checkNotCapturing();
    return error ? error : runtime.currentDevice().error;
  });
}

hipError_t hipDeviceReset() {
  return Runtime::call([](Runtime &runtime) {
    int device = thisThread().device;
    runtime.unloadModules(device);
    runtime.releaseMemory(device);
    std::erase_if(runtime.streams.objects, [&](const auto &entry) {
      return entry.second.device == device;
    });
    runtime.currentDevice() = Device();
    thisThread().lastError = hipSuccess;
    return hipSuccess;
  });
}
