//===- Library.h - The handle and the device --------------------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_HIPSPARSELT_LIBRARY_H
#define SPARSELT_RUNTIME_HIPSPARSELT_LIBRARY_H

#include "HipSparseLt/Opaque.h"

namespace sparselt::dropin {

/// It names no device: PyTorch uses one handle for all of them.
struct Handle {
  static constexpr Tag kTag = makeTag('H');
  static constexpr const char *kInvalid = "the handle is not initialised";

  /// For sparseltProblem.
  uint32_t flags;
};

/// The calling thread's current device.
struct DeviceInfo : sparseltDeviceInfo {
  DeviceInfo() { check(sparseltGetDeviceInfo(this)); }

  bool multiplies(sparseltType type) const { return inputTypes >> type & 1; }
  bool isNvidia() const { return std::strncmp(target, "sm_", 3) == 0; }
};

} // namespace sparselt::dropin

#endif // SPARSELT_RUNTIME_HIPSPARSELT_LIBRARY_H
