//===- CudaDriver.cpp - NVIDIA's devices, through the driver API ----------===//

#include "Driver/CudaAbi.h"
#include "Driver/Vendors.h"

#include <algorithm>
#include <bit>

using namespace sparselt;

namespace {

/// A launch's configuration, with the attributes that it points to.
class Configuration {
public:
  Configuration(const Launch &launch, Driver::Grid grid, void *stream)
      : config{.grid = {grid[0], grid[1], grid[2]},
               .block = {unsigned(launch.threads), 1, 1},
               .sharedBytes = unsigned(launch.sharedBytes),
               .stream = stream,
               .attributes = attributes} {
    if (launch.cluster > 1)
      add({cuda::kLaunchClusterDimension, {unsigned(launch.cluster), 1, 1}});
  }
  Configuration(const Configuration &) = delete;

  void add(const cuda::LaunchAttribute &attribute) {
    attributes[config.numAttributes++] = attribute;
  }
  const cuda::LaunchConfig *get() const { return &config; }

private:
  cuda::LaunchAttribute attributes[2];
  cuda::LaunchConfig config;
};

/// CUDA numbers these choices: 0 is none, 1 is `smallest`, 2 twice that, ...
int encodeSize(unsigned bytes, unsigned smallest) {
  return std::bit_width(bytes / smallest);
}

class CudaDriver final : public Driver {
public:
  explicit CudaDriver(SharedLibrary library) : Driver(Vendor::Cuda, library) {}

  void setDevice(int ordinal) override {
    // The reference is kept for ever, as the CUDA runtime keeps its own.
    RelaxedCapture relaxed(*this);
    void *context;
    call("cuDevicePrimaryCtxRetain", &context, getHandle(ordinal));
    call("cuCtxSetCurrent", context);
    lastOrdinal = ordinal;
  }

  uint64_t getContextId() override {
    void *context;
    call(cuCtxGetCurrent, &context);
    uint64_t id;
    if (context) {
      int code = cuCtxGetId.function(context, &id);
      if (code != cuda::kErrorContextIsDestroyed) {
        check(code, cuCtxGetId.name);
        return id;
      }
    }
    // The thread is new to CUDA, or its device was reset.
    setDevice(lastOrdinal);
    call(cuCtxGetCurrent, &context);
    call(cuCtxGetId, context, &id);
    return id;
  }

  void copy(void *to, const void *from, size_t bytes) override {
    getContextId();
    if (bytes)
      call("cuMemcpy", to, from, bytes);
    synchronize(nullptr);
  }

  // Unlike cuMemGetAddressRange, this sees a whole reserved range, however many
  // mappings an allocator has put into it.
  std::optional<size_t> getBytesLeft(const void *pointer) override {
    auto get = cuPointerGetAttribute.function;
    uintptr_t base = 0;
    size_t size = 0;
    if (get(&base, cuda::kPointerRangeStart, pointer) ||
        get(&size, cuda::kPointerRangeSize, pointer) || !base)
      return std::nullopt;
    return base + size - reinterpret_cast<uintptr_t>(pointer);
  }

  // The driver keeps the machine code in a disk cache of its own. cuLink* would
  // hand it to ours, but compiles relocatable code, in which setmaxnreg is
  // ignored and wgmma pipelines are serialised.
  Module loadModule(const std::string &ptx) override {
    getContextId();
    RelaxedCapture relaxed(*this);
    char log[kMaxMessageBytes] = "";
    int options[] = {cuda::kJitErrorLog, cuda::kJitErrorLogBytes};
    uintptr_t values[] = {reinterpret_cast<uintptr_t>(log), sizeof log - 1};
    Module module;
    check(tryCall("cuModuleLoadDataEx", &module, ptx.c_str(), 2U, options,
                  values),
          "cuModuleLoadDataEx", log);
    return module;
  }

  Function getFunction(Module module, const Launch &launch) override {
    RelaxedCapture relaxed(*this);
    Function function{};
    call("cuModuleGetFunction", &function.handle, module,
         launch.kernel.c_str());
    if (launch.sharedBytes)
      call("cuFuncSetAttribute", function.handle,
           cuda::kFunctionMaxDynamicSharedBytes, launch.sharedBytes);
    if (launch.persistent)
      function.residentWorkgroups = countResident(function.handle, launch);
    return function;
  }

  void launch(const Function &function, const Launch &launch, Grid grid,
              std::span<const int64_t> slots, Stream stream) override {
    if (grid[1] > UINT16_MAX || grid[2] > UINT16_MAX)
      fail(SPARSELT_UNSUPPORTED,
           "a grid of %u x %u x %u is larger than CUDA allows", grid[0],
           grid[1], grid[2]);

    // The launch copies the arguments, tensor maps included.
    cuda::TensorMap maps[kMaxTensorMaps];
    const void *arguments[kMaxArguments];
    size_t numMaps = 0, numArguments = 0;
    for (const KernelArgument &argument : launch.arguments) {
      if (const auto *scalar = std::get_if<ScalarArgument>(&argument)) {
        arguments[numArguments++] = &slots[scalar->value];
        continue;
      }
      if (numMaps == kMaxTensorMaps)
        fail(SPARSELT_UNSUPPORTED, "a kernel takes too many tensor maps");
      encode(std::get<TensorMapArgument>(argument), slots, maps[numMaps]);
      arguments[numArguments++] = &maps[numMaps++];
    }

    Configuration configuration(launch, grid, stream);
    if (launch.overlapsPrevious)
      configuration.add({cuda::kLaunchProgrammaticSerialization, {1}});
    call(cuLaunchKernelEx, configuration.get(), function.handle, arguments,
         nullptr);
  }

private:
  int getHandle(int ordinal) {
    int handle;
    call("cuDeviceGet", &handle, ordinal);
    return handle;
  }

  // A device's handle is its ordinal.
  int getOrdinal() override {
    getContextId();
    call(cuCtxGetDevice, &lastOrdinal);
    return lastOrdinal;
  }

  Device describeDevice(int ordinal) override {
    int handle = getHandle(ordinal);
    auto get = [&](int attribute) {
      int value;
      call("cuDeviceGetAttribute", &value, attribute, handle);
      return value;
    };
    char name[256] = "";
    call("cuDeviceGetName", name, int{sizeof name - 1}, handle);
    std::string chip =
        "sm_" + std::to_string(10 * get(cuda::kDeviceCapabilityMajor) +
                               get(cuda::kDeviceCapabilityMinor));
    return {.ordinal = ordinal,
            .name = name,
            .chip = chip,
            .target = chip == "sm_90" ? "sm_90a" : chip,
            .computeUnits = get(cuda::kDeviceMultiprocessorCount)};
  }

  int64_t countResident(void *function, const Launch &launch) {
    int count;
    if (launch.cluster == 1) {
      call("cuOccupancyMaxActiveBlocksPerMultiprocessor", &count, function,
           launch.threads, size_t(launch.sharedBytes));
      return count * getDevice().computeUnits;
    }
    // A cluster lies within one group of multiprocessors, so some may idle.
    Configuration oneCluster(launch, {uint32_t(launch.cluster), 1, 1}, nullptr);
    call("cuOccupancyMaxActiveClusters", &count, function, oneCluster.get());
    return count * launch.cluster;
  }

  void encode(const TensorMapArgument &argument, std::span<const int64_t> slots,
              cuda::TensorMap &map) {
    size_t rank = argument.sizes.size();
    if (rank > cuda::kTensorMapMaxRank || argument.box.size() != rank ||
        argument.strides.size() + 1 != rank)
      fail(SPARSELT_UNSUPPORTED, "a tensor map has a malformed shape");
    uint64_t sizes[cuda::kTensorMapMaxRank], strides[cuda::kTensorMapMaxRank];
    auto read = [&](Slot slot) { return slots[slot]; };
    std::ranges::transform(argument.sizes, sizes, read);
    std::ranges::transform(argument.strides, strides, read);
    uint32_t box[cuda::kTensorMapMaxRank];
    std::ranges::transform(argument.box, box, read);
    constexpr uint32_t elementStrides[] = {1, 1, 1, 1, 1};
    // UINT8, UINT16 and UINT32 are 0, 1 and 2.
    int type = std::countr_zero(unsigned(argument.elementBytes));
    call(cuTensorMapEncodeTiled, &map, type, rank,
         reinterpret_cast<void *>(slots[argument.address]), sizes, strides, box,
         elementStrides, cuda::kTensorMapInterleaveNone,
         encodeSize(argument.swizzleBytes, 32),
         encodeSize(argument.promotionBytes, 64), cuda::kTensorMapFillZero);
  }

  /// The device to return to if this thread's context is gone.
  static inline thread_local int lastOrdinal = 0;

  Bound<int(void **)> cuCtxGetCurrent{library, "cuCtxGetCurrent"};
  Bound<int(void *, uint64_t *)> cuCtxGetId{library, "cuCtxGetId"};
  Bound<int(int *)> cuCtxGetDevice{library, "cuCtxGetDevice"};
  Bound<int(void *, int, const void *)> cuPointerGetAttribute{
      library, "cuPointerGetAttribute"};
  Bound<cuda::LaunchKernelEx> cuLaunchKernelEx{library, "cuLaunchKernelEx"};
  Bound<cuda::TensorMapEncodeTiled> cuTensorMapEncodeTiled{
      library, "cuTensorMapEncodeTiled"};
};

} // namespace

std::unique_ptr<Driver> sparselt::createCudaDriver(SharedLibrary library) {
  return std::make_unique<CudaDriver>(library);
}
