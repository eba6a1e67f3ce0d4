//===- Simulator.cpp - Host arrays as the simulator's memory --------------===//

#include "Simulator.h"

#include <algorithm>
#include <dlfcn.h>
#include <mutex>

using namespace sparselt::python;

/// A function of the HIP runtime that is loaded, or null.
template <typename Signature>
static Signature *find(const char *name) {
  static void *library = dlopen("libamdhip64.so", RTLD_LAZY | RTLD_NOLOAD);
  return library ? reinterpret_cast<Signature *>(dlsym(library, name))
                 : nullptr;
}

static auto findLastFault() {
  return find<const char *()>("sparseltSimLastFault");
}

bool sparselt::python::isSimulated() {
  static bool answer = [] {
    // This loads the driver.
    sparseltDeviceInfo info;
    if (sparseltGetDeviceInfo(&info))
      nb::raise("%s; without one, run Python under sparselt-sim",
                sparseltGetLastError());
    return findLastFault() != nullptr;
  }();
  return answer;
}

/// HIP registers no byte twice.
static std::vector<Extent> merge(std::vector<Extent> extents) {
  std::ranges::sort(extents, {}, &Extent::begin);
  std::vector<Extent> merged;
  for (Extent extent : extents) {
    if (!merged.empty() && merged.back().overlaps(extent))
      merged.back().end = std::max(merged.back().end, extent.end);
    else if (extent.begin != extent.end)
      merged.push_back(extent);
  }
  return merged;
}

sparseltStatus
sparselt::python::simulate(std::vector<Extent> extents,
                           const std::function<sparseltStatus()> &work) {
  // Threads may share arrays.
  static std::mutex mutex;
  std::lock_guard lock(mutex);

  // What cannot be registered is either known already, or shows as a fault.
  std::vector<uintptr_t> registered;
  for (auto [begin, end] : merge(std::move(extents)))
    if (!find<int(uintptr_t, size_t, unsigned)>("hipHostRegister")(
            begin, end - begin, 0))
      registered.push_back(begin);
  sparseltStatus status = work();
  for (uintptr_t begin : registered)
    find<int(uintptr_t)>("hipHostUnregister")(begin);

  if (const char *fault = findLastFault()(); *fault)
    throw std::runtime_error(fault);
  return status;
}
