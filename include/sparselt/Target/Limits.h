//===- Limits.h - The largest launch description that runs ------*- C++ -*-===//
//
// The runtime keeps a launch on its stack, and the compiler refuses a program
// that would not fit there. Plain C++, since both include it.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_TARGET_LIMITS_H
#define SPARSELT_TARGET_LIMITS_H

#include <cstddef>

namespace sparselt {

/// Of one kernel.
constexpr size_t kMaxArguments = 128;
constexpr size_t kMaxTensorMaps = 16;

/// Of one description.
constexpr size_t kMaxSlots = 512;

} // namespace sparselt

#endif // SPARSELT_TARGET_LIMITS_H
