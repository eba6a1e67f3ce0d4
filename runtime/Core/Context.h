//===- Context.h - The device that a call runs on ---------------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_CORE_CONTEXT_H
#define SPARSELT_RUNTIME_CORE_CONTEXT_H

#include "Driver/Driver.h"
#include "sparselt/Model/Target.h"

namespace sparselt {

/// Ahead of time, the device need not exist.
struct Context {
  const Device &device;
  const Target &target;

  /// That of the calling thread. Fails with SPARSELT_NO_DEVICE.
  static Context getCurrent();

  /// Fails with SPARSELT_UNSUPPORTED unless sparse matrices can have this type.
  void requireInputType(ElementType type) const;
};

} // namespace sparselt

#endif // SPARSELT_RUNTIME_CORE_CONTEXT_H
