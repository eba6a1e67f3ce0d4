//===- HipDriver.cpp - AMD's devices, through the HIP runtime -------------===//

#include "Driver/Vendors.h"

#include <algorithm>

using namespace sparselt;

namespace {

/// hipDeviceProp_t as of ROCm 6.
struct alignas(8) HipProperties {
  char name[256];
  char skipped[132];
  int multiProcessorCount;
  char alsoSkipped[768];
  char gcnArchName[256];
  char rest[56];
};
static_assert(sizeof(HipProperties) == 1472 &&
              offsetof(HipProperties, multiProcessorCount) == 388 &&
              offsetof(HipProperties, gcnArchName) == 1160);

using HipLaunch = int(void *function, unsigned gridX, unsigned gridY,
                      unsigned gridZ, unsigned blockX, unsigned blockY,
                      unsigned blockZ, unsigned sharedBytes, void *stream,
                      const void **arguments, void **extra);

using HipAddressRange = int(const char **base, size_t *size,
                            const void *pointer);

class HipDriver final : public Driver {
public:
  explicit HipDriver(SharedLibrary library) : Driver(Vendor::Hip, library) {}

  void setDevice(int ordinal) override { call("hipSetDevice", ordinal); }

  // HIP has one context for each device.
  uint64_t getContextId() override { return getOrdinal(); }

  void copy(void *to, const void *from, size_t bytes) override {
    if (bytes)
      call("hipMemcpy", to, from, bytes, kHipMemcpyDefault);
    synchronize(nullptr);
  }

  std::optional<size_t> getBytesLeft(const void *pointer) override {
    const char *base;
    size_t size;
    if (!hipMemGetAddressRange || hipMemGetAddressRange(&base, &size, pointer))
      return std::nullopt;
    return base + size - static_cast<const char *>(pointer);
  }

  Module loadModule(const std::string &code) override {
    RelaxedCapture relaxed(*this);
    Module module;
    call("hipModuleLoadData", &module, code.data());
    return module;
  }

  Function getFunction(Module module, const Launch &launch) override {
    bool takesScalars = std::ranges::all_of(launch.arguments, [](auto &entry) {
      return std::holds_alternative<ScalarArgument>(entry);
    });
    if (!takesScalars || launch.cluster != 1)
      fail(SPARSELT_UNSUPPORTED, "HIP has neither tensor maps nor clusters");

    RelaxedCapture relaxed(*this);
    Function function{};
    call("hipModuleGetFunction", &function.handle, module,
         launch.kernel.c_str());
    if (launch.persistent) {
      int perUnit;
      call("hipModuleOccupancyMaxActiveBlocksPerMultiprocessor", &perUnit,
           function.handle, launch.threads, size_t(launch.sharedBytes));
      function.residentWorkgroups = perUnit * getDevice().computeUnits;
    }
    return function;
  }

  void launch(const Function &function, const Launch &launch, Grid grid,
              std::span<const int64_t> slots, Stream stream) override {
    // A dispatch packet counts threads, in 32 bits.
    if (uint64_t{grid[0]} * launch.threads > UINT32_MAX)
      fail(SPARSELT_UNSUPPORTED, "the problem needs 2^32 threads or more");
    const void *arguments[kMaxArguments];
    for (size_t i = 0; i < launch.arguments.size(); ++i)
      arguments[i] =
          &slots[std::get<ScalarArgument>(launch.arguments[i]).value];
    call(hipModuleLaunchKernel, function.handle, grid[0], grid[1], grid[2],
         launch.threads, 1, 1, launch.sharedBytes, stream, arguments, nullptr);
  }

private:
  int getOrdinal() override {
    int ordinal;
    call(hipGetDevice, &ordinal);
    return ordinal;
  }

  Device describeDevice(int ordinal) override {
    HipProperties properties{};
    call("hipGetDevicePropertiesR0600", &properties, ordinal);
    // Features follow the chip, as in "gfx942:sramecc+:xnack-".
    std::string chip = properties.gcnArchName;
    chip = chip.substr(0, chip.find(':'));
    return {.ordinal = ordinal,
            .name = properties.name,
            .chip = chip,
            .target = chip,
            .computeUnits = properties.multiProcessorCount};
  }

  Bound<int(int *)> hipGetDevice{library, "hipGetDevice"};
  Bound<HipLaunch> hipModuleLaunchKernel{library, "hipModuleLaunchKernel"};
  HipAddressRange *hipMemGetAddressRange =
      library.find<HipAddressRange>("hipMemGetAddressRange");
};

} // namespace

std::unique_ptr<Driver> sparselt::createHipDriver(SharedLibrary library) {
  return std::make_unique<HipDriver>(library);
}
