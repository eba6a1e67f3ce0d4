//===- Memory.cpp - Allocations, copies and fills -------------------------===//

#include "Hip/Runtime.h"
#include "Machine/Lanes.h"

#include <cstring>
#include <sys/mman.h>

using namespace sparselt::sim;

/// Follows each allocation, so that a short overrun cannot land in the next.
static constexpr size_t gapBytes = 64 << 10;
/// Larger allocations stay untouched, and so cost nothing until they are used.
static constexpr size_t maxPoisonedBytes = 1 << 20;

static hipError_t allocate(Runtime &runtime, void **pointer, size_t bytes,
                           Region::Kind kind, int ordinal) {
  if (hipError_t error = setResult(pointer, nullptr))
    return error;
  if (bytes == 0)
    return hipSuccess;
  Device &device = runtime.devices[ordinal];
  if (bytes > runtime.target->memoryBytes - device.allocatedBytes)
    return hipErrorOutOfMemory;
  void *base = mmap(nullptr, bytes + gapBytes, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (base == MAP_FAILED)
    return hipErrorOutOfMemory;
  if (bytes <= maxPoisonedBytes)
    std::fill_n(static_cast<U32 *>(base), (bytes + 3) / 4, poison);
  if (kind != Region::PinnedHost)
    device.allocatedBytes += bytes;
  runtime.memory.add({addressOf(base), bytes, kind, ordinal});
  return setResult(pointer, base);
}

static hipError_t allocate(void **pointer, size_t bytes, Region::Kind kind) {
  return Runtime::call([&](Runtime &runtime) {
    if (hipError_t error = setResult(pointer, nullptr))
      return error;
    if (hipError_t error = runtime.checkNotCapturing())
      return error;
    return allocate(runtime, pointer, bytes, kind, thisThread().device);
  });
}

static void release(Runtime &runtime, Region region) {
  if (region.kind == Region::Device || region.kind == Region::Managed)
    runtime.devices[region.device].allocatedBytes -= region.size;
  if (region.kind != Region::RegisteredHost)
    munmap(pointerTo(region.base), region.size + gapBytes);
  runtime.memory.remove(region.base);
}

void Runtime::releaseMemory(int device) {
  for (auto [base, region] : std::map(memory.all()))
    if (region.device == device && region.kind != Region::ReadOnly)
      release(*this, region);
}

static hipError_t deallocate(void *pointer,
                             std::initializer_list<Region::Kind> kinds,
                             hipError_t otherwise) {
  return Runtime::call([&](Runtime &runtime) {
    if (!pointer)
      return hipSuccess;
    if (hipError_t error = runtime.checkNotCapturing())
      return error;
    const Region *region = runtime.memory.find(addressOf(pointer));
    if (!region || region->base != addressOf(pointer) ||
        !std::ranges::contains(kinds, region->kind))
      return otherwise;
    release(runtime, *region);
    return hipSuccess;
  });
}

hipError_t hipMalloc(void **pointer, size_t bytes) {
  return allocate(pointer, bytes, Region::Device);
}

hipError_t hipMallocManaged(void **pointer, size_t bytes, unsigned) {
  return allocate(pointer, bytes, Region::Managed);
}

hipError_t hipHostMalloc(void **pointer, size_t bytes, unsigned) {
  return allocate(pointer, bytes, Region::PinnedHost);
}

hipError_t hipFree(void *pointer) {
  return deallocate(pointer,
                    {Region::Device, Region::Managed, Region::PinnedHost},
                    hipErrorInvalidValue);
}

hipError_t hipHostFree(void *pointer) {
  return deallocate(pointer, {Region::PinnedHost}, hipErrorInvalidValue);
}

// A pool reuses nothing, so that a use after a free is a fault.

hipError_t hipMemPoolCreate(hipMemPool_t *pool,
                            const hipMemPoolProps *properties) {
  return Runtime::call([&](Runtime &runtime) {
    // Only pinned memory on a device can be pooled.
    if (!properties || properties->allocType != 1 ||
        properties->location.type != 1 ||
        !runtime.isDevice(properties->location.id))
      return hipErrorInvalidValue;
    return setResult(pool, runtime.pools.add(properties->location.id));
  });
}

hipError_t hipMemPoolSetAttribute(hipMemPool_t pool, hipMemPoolAttr attribute,
                                  void *value) {
  return Runtime::call([&](Runtime &runtime) {
    return runtime.pools.find(pool) && value &&
                   attribute == hipMemPoolAttrReleaseThreshold
               ? hipSuccess
               : hipErrorInvalidValue;
  });
}

hipError_t hipMallocFromPoolAsync(void **pointer, size_t bytes,
                                  hipMemPool_t pool, hipStream_t stream) {
  return Runtime::call([&](Runtime &runtime) {
    const int *device = runtime.pools.find(pool);
    if (!device || !runtime.findStream(stream))
      return hipErrorInvalidHandle;
    return allocate(runtime, pointer, bytes, Region::Device, *device);
  });
}

hipError_t hipFreeAsync(void *pointer, hipStream_t handle) {
  return Runtime::call([&](Runtime &runtime) {
    std::optional<Stream> stream = runtime.findStream(handle);
    if (!stream)
      return hipErrorInvalidHandle;
    const Region *region = runtime.memory.find(addressOf(pointer));
    if (!region || region->base != addressOf(pointer) ||
        region->kind != Region::Device)
      return hipErrorInvalidValue;
    // A graph keeps its memory for each of its launches.
    if (!stream->capture)
      release(runtime, *region);
    return hipSuccess;
  });
}

hipError_t hipHostRegister(void *pointer, size_t bytes, unsigned) {
  return Runtime::call([&](Runtime &runtime) {
    if (!pointer || bytes == 0 || bytes > ~addressOf(pointer))
      return hipErrorInvalidValue;
    if (hipError_t error = runtime.checkNotCapturing())
      return error;
    if (runtime.memory.overlaps(addressOf(pointer), bytes))
      return hipErrorHostMemoryAlreadyRegistered;
    runtime.memory.add({addressOf(pointer), bytes, Region::RegisteredHost,
                        thisThread().device});
    return hipSuccess;
  });
}

hipError_t hipHostUnregister(void *pointer) {
  return deallocate(pointer, {Region::RegisteredHost},
                    hipErrorHostMemoryNotRegistered);
}

hipError_t hipHostGetDevicePointer(void **devicePointer, void *hostPointer,
                                   unsigned) {
  return Runtime::call([&](Runtime &runtime) {
    const Region *region = runtime.memory.find(addressOf(hostPointer));
    if (!region || region->kind == Region::Device)
      return hipErrorInvalidValue;
    return setResult(devicePointer, hostPointer);
  });
}

hipError_t hipMemGetInfo(size_t *free, size_t *total) {
  return Runtime::call([&](Runtime &runtime) {
    setResult(total, runtime.target->memoryBytes);
    setResult(free, runtime.target->memoryBytes -
                        runtime.currentDevice().allocatedBytes);
    return hipSuccess;
  });
}

hipError_t hipMemGetAddressRange(hipDeviceptr_t *base, size_t *bytes,
                                 hipDeviceptr_t pointer) {
  return Runtime::call([&](Runtime &runtime) {
    const Region *region = runtime.memory.find(addressOf(pointer));
    if (!region)
      return hipErrorNotFound;
    setResult(base, pointerTo(region->base));
    setResult(bytes, region->size);
    return hipSuccess;
  });
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t *attributes,
                                   const void *pointer) {
  return Runtime::call([&](Runtime &runtime) {
    if (!pointer)
      return hipErrorInvalidValue;
    hipPointerAttribute_t found{hipMemoryTypeUnregistered, -2};
    if (const Region *region = runtime.memory.find(addressOf(pointer))) {
      void *address = const_cast<void *>(pointer);
      found = {hipMemoryTypeHost, region->device, address, address};
      if (region->kind == Region::Device)
        found = {hipMemoryTypeDevice, region->device, address};
      else if (region->kind == Region::Managed)
        found = {hipMemoryTypeManaged, region->device, address, address, 1};
    }
    return setResult(attributes, found);
  });
}

/// Memory that the runtime does not know passes only as host memory.
static hipError_t checkRange(Runtime &runtime, const void *pointer,
                             size_t bytes, bool mustBeKnown) {
  U64 address = addressOf(pointer);
  const Region *region = runtime.memory.find(address);
  if (region ? region->contains(address, bytes) : pointer && !mustBeKnown)
    return hipSuccess;
  return refuse(hipErrorInvalidValue, Twine(bytes) + " bytes at " +
                                          hex(address) +
                                          " are not inside one allocation");
}

/// A call without a stream is synchronous, which captures forbid.
static hipError_t submit(std::optional<hipStream_t> stream, Work work) {
  return Runtime::call([&](Runtime &runtime) {
    if (!stream)
      if (hipError_t error = runtime.checkNotCapturing())
        return error;
    return runtime.submit(stream.value_or(nullptr), std::move(work));
  });
}

static Work copy(void *to, size_t toPitch, const void *from, size_t fromPitch,
                 size_t width, size_t height, hipMemcpyKind kind) {
  return [=](Runtime &runtime) {
    if (unsigned(kind) > hipMemcpyDefault)
      return hipErrorInvalidMemcpyDirection;
    if (width == 0 || height == 0)
      return hipSuccess;
    if (width > std::min(toPitch, fromPitch) ||
        height > SIZE_MAX / std::max(toPitch, fromPitch))
      return hipErrorInvalidValue;
    bool isBetweenDevices = kind == hipMemcpyDeviceToDevice;
    if (hipError_t error =
            checkRange(runtime, to, (height - 1) * toPitch + width,
                       isBetweenDevices || kind == hipMemcpyHostToDevice))
      return error;
    if (hipError_t error =
            checkRange(runtime, from, (height - 1) * fromPitch + width,
                       isBetweenDevices || kind == hipMemcpyDeviceToHost))
      return error;
    for (size_t row = 0; row < height; ++row)
      std::memmove(static_cast<U8 *>(to) + row * toPitch,
                   static_cast<const U8 *>(from) + row * fromPitch, width);
    return hipSuccess;
  };
}

hipError_t hipMemcpy2D(void *to, size_t toPitch, const void *from,
                       size_t fromPitch, size_t width, size_t height,
                       hipMemcpyKind kind) {
  return submit(std::nullopt,
                copy(to, toPitch, from, fromPitch, width, height, kind));
}

hipError_t hipMemcpy2DAsync(void *to, size_t toPitch, const void *from,
                            size_t fromPitch, size_t width, size_t height,
                            hipMemcpyKind kind, hipStream_t stream) {
  return submit(stream,
                copy(to, toPitch, from, fromPitch, width, height, kind));
}

hipError_t hipMemcpy(void *to, const void *from, size_t bytes,
                     hipMemcpyKind kind) {
  return hipMemcpy2D(to, bytes, from, bytes, bytes, 1, kind);
}

hipError_t hipMemcpyAsync(void *to, const void *from, size_t bytes,
                          hipMemcpyKind kind, hipStream_t stream) {
  return hipMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}

hipError_t hipMemcpyWithStream(void *to, const void *from, size_t bytes,
                               hipMemcpyKind kind, hipStream_t stream) {
  hipError_t error = hipMemcpyAsync(to, from, bytes, kind, stream);
  return error ? error : hipStreamSynchronize(stream);
}

hipError_t hipMemcpyHtoD(hipDeviceptr_t to, const void *from, size_t bytes) {
  return hipMemcpy(to, from, bytes, hipMemcpyHostToDevice);
}

hipError_t hipMemcpyDtoH(void *to, hipDeviceptr_t from, size_t bytes) {
  return hipMemcpy(to, from, bytes, hipMemcpyDeviceToHost);
}

hipError_t hipMemcpyDtoD(hipDeviceptr_t to, hipDeviceptr_t from, size_t bytes) {
  return hipMemcpy(to, from, bytes, hipMemcpyDeviceToDevice);
}

hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t to, const void *from, size_t bytes,
                              hipStream_t stream) {
  return hipMemcpyAsync(to, from, bytes, hipMemcpyHostToDevice, stream);
}

hipError_t hipMemcpyDtoHAsync(void *to, hipDeviceptr_t from, size_t bytes,
                              hipStream_t stream) {
  return hipMemcpyAsync(to, from, bytes, hipMemcpyDeviceToHost, stream);
}

hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t to, hipDeviceptr_t from,
                              size_t bytes, hipStream_t stream) {
  return hipMemcpyAsync(to, from, bytes, hipMemcpyDeviceToDevice, stream);
}

template <typename T>
static Work fill(void *to, T value, size_t count) {
  return [=](Runtime &runtime) {
    if (count == 0)
      return hipSuccess;
    if (count > SIZE_MAX / sizeof(T) || addressOf(to) % sizeof(T) != 0)
      return hipErrorInvalidValue;
    if (hipError_t error = checkRange(runtime, to, count * sizeof(T), true))
      return error;
    std::fill_n(static_cast<T *>(to), count, value);
    return hipSuccess;
  };
}

hipError_t hipMemset(void *to, int value, size_t bytes) {
  return submit(std::nullopt, fill<U8>(to, value, bytes));
}

hipError_t hipMemsetD8(hipDeviceptr_t to, unsigned char value, size_t count) {
  return submit(std::nullopt, fill(to, value, count));
}

hipError_t hipMemsetD16(hipDeviceptr_t to, unsigned short value, size_t count) {
  return submit(std::nullopt, fill(to, value, count));
}

hipError_t hipMemsetD32(hipDeviceptr_t to, int value, size_t count) {
  return submit(std::nullopt, fill(to, value, count));
}

hipError_t hipMemsetAsync(void *to, int value, size_t bytes,
                          hipStream_t stream) {
  return submit(stream, fill<U8>(to, value, bytes));
}

hipError_t hipMemsetD8Async(hipDeviceptr_t to, unsigned char value,
                            size_t count, hipStream_t stream) {
  return submit(stream, fill(to, value, count));
}

hipError_t hipMemsetD16Async(hipDeviceptr_t to, unsigned short value,
                             size_t count, hipStream_t stream) {
  return submit(stream, fill(to, value, count));
}

hipError_t hipMemsetD32Async(hipDeviceptr_t to, int value, size_t count,
                             hipStream_t stream) {
  return submit(stream, fill(to, value, count));
}
