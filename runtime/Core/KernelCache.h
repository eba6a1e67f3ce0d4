//===- KernelCache.h - The process's loaded kernels -------------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_CORE_KERNELCACHE_H
#define SPARSELT_RUNTIME_CORE_KERNELCACHE_H

#include "Core/Signature.h"
#include "Driver/Program.h"

namespace sparselt {

/// The kernel for the current context, which stays loaded for ever. Threads
/// that miss the same kernel wait for one of them to build it; others go on.
const Program &getKernel(Driver &driver, const Signature &signature);

} // namespace sparselt

#endif // SPARSELT_RUNTIME_CORE_KERNELCACHE_H
