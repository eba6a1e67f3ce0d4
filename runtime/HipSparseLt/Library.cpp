//===- Library.cpp - The handle and the device ----------------------------===//

#include "HipSparseLt/Library.h"

#include "Support/Environment.h"

#include <cstdio>

using namespace sparselt;
using namespace sparselt::dropin;

/// All that callers are known to give to hipsparseLtGetGitRevision.
static constexpr size_t kRevisionBytes = 64;

void hipsparseLtInitialize() {
  // A failure will show again in hipsparseLtInit, which can report it.
  sparseltDeviceInfo info;
  sparseltGetDeviceInfo(&info);
}

hipsparseStatus_t hipsparseLtInit(hipsparseLtHandle_t *handle) {
  configureLog();
  return API_CALL(handle).run([&] {
    requirePointers(handle);
    DeviceInfo device;
    log(LogLevel::Info, "hipsparseLtInit", "sparselt %s on %s (%s)",
        sparseltGetVersion(), device.name, device.target);
    const char *fast = getEnvironment("SPARSELT_FP8_FAST_ACCUM");
    bool isFast = fast && std::strcmp(fast, "0") != 0;
    store(handle, Handle{.flags = isFast ? SPARSELT_FAST_ACCUMULATION : 0});
  });
}

hipsparseStatus_t hipsparseLtDestroy(const hipsparseLtHandle_t *handle) {
  return API_CALL(handle).run([&] {
    if (handle)
      destroy<Handle>(handle);
  });
}

hipsparseStatus_t hipsparseLtGetVersion(const hipsparseLtHandle_t *handle,
                                        int *version) {
  return API_CALL(handle, version).run([&] {
    requirePointers(version);
    *version = 100000 * hipsparseltVersionMajor +
               100 * hipsparseltVersionMinor + hipsparseltVersionPatch;
  });
}

hipsparseStatus_t hipsparseLtGetProperty(hipLibraryPropertyType propertyType,
                                         int *value) {
  return API_CALL(propertyType, value).run([&] {
    requirePointers(value);
    if (propertyType == HIP_LIBRARY_MAJOR_VERSION)
      *value = hipsparseltVersionMajor;
    else if (propertyType == HIP_LIBRARY_MINOR_VERSION)
      *value = hipsparseltVersionMinor;
    else if (propertyType == HIP_LIBRARY_PATCH_LEVEL)
      *value = hipsparseltVersionPatch;
  });
}

// The handle's size depends on the caller's headers, so it must stay untouched.
hipsparseStatus_t hipsparseLtGetGitRevision(hipsparseLtHandle_t, char *rev) {
  return API_CALL(rev).run([&] {
    requirePointers(rev);
    std::snprintf(rev, kRevisionBytes, "sparselt-%s", sparseltGetVersion());
  });
}

hipsparseStatus_t hipsparseLtGetArchName(char **archName) {
  return API_CALL(archName).run([&] {
    requirePointers(archName);
    *archName = nullptr;
    *archName = strdup(DeviceInfo().target);
    if (!*archName)
      throw Refusal{HIPSPARSE_STATUS_ALLOC_FAILED, "the host is out of memory"};
  });
}
