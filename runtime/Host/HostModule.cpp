//===- HostModule.cpp - What a compiled module has on its devices ---------===//

#include "Host/HostModule.h"

#include "Host/Buffers.h"
#include "sparselt/Model/Target.h"

using namespace sparselt;

HostModule &HostModule::get(void *&state) {
  std::atomic_ref shared(state);
  void *known = shared.load(std::memory_order_acquire);
  if (!known) {
    auto made = std::make_unique<HostModule>();
    if (shared.compare_exchange_strong(known, made.get()))
      return *made.release();
  }
  return *static_cast<HostModule *>(known);
}

/// PTX may run on a later chip, so CUDA has the last word on it.
static void checkTarget(const std::string &name, Driver &driver) {
  const Target *target = lookupTarget(name);
  const std::string &chip = driver.getDevice().chip;
  if (!target || (driver.isHip() ? name != chip : target->isAmd()))
    fail(SPARSELT_NO_DEVICE, "code for %s cannot run on %s", name.c_str(),
         chip.c_str());
}

const Program &HostModule::getProgram(std::string_view code,
                                      const char *launch) {
  Driver &driver = Driver::get();
  std::lock_guard lock(mutex);
  Loaded &loaded = contexts[driver.getContextId()];
  if (auto found = loaded.programs.find(launch); found != loaded.programs.end())
    return found->second;

  LaunchDescription description = readLaunchDescription(launch);
  checkTarget(description.target, driver);
  if (!loaded.module) {
    loaded.code = code;
    loaded.module = driver.loadModule(loaded.code);
  }
  return loaded.programs
      .try_emplace(launch, driver, loaded.module, std::move(description))
      .first->second;
}

const void *HostModule::getConstant(const void *constant, size_t bytes,
                                    Driver::Stream stream) {
  Driver &driver = Driver::get();
  std::lock_guard lock(mutex);
  void *&copy = contexts[driver.getContextId()].constants[constant];
  if (copy || bytes == 0)
    return copy;
  if (driver.isCapturing(stream))
    fail(SPARSELT_INVALID_ARGUMENT,
         "constants cannot be copied to the device during a capture; run the "
         "program once before it");
  return copy = upload(constant, bytes).release();
}
