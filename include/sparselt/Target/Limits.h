//===- Limits.h - The largest programs that run -----------------*- C++ -*-===//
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
constexpr size_t kMaxArguments = 384;
constexpr size_t kMaxTensorMaps = 16;

/// Of one description.
constexpr size_t kMaxSlots = 512;

/// The values of a paired weight span less than this in a batch.
constexpr double kMaxPairedBytes = 1u << 31;

} // namespace sparselt

#endif // SPARSELT_TARGET_LIMITS_H
