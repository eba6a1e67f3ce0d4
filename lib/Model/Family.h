//===- Family.h - The two kinds of matmul kernel ----------------*- C++ -*-===//
//
// In one kind, every wave both fetches and multiplies. In the other, which is
// Hopper's, warp groups have one role each. They have these functions in
// common.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_LIB_MODEL_FAMILY_H
#define SPARSELT_LIB_MODEL_FAMILY_H

#include "sparselt/Model/Instruction.h"
#include "sparselt/Model/Resources.h"

#include <bit>
#include <cmath>

namespace sparselt {

/// What NVIDIA sets aside for each workgroup, beyond the limit of one.
inline constexpr int kReservedSharedBytes = 1024;

using BrokenRule = std::optional<std::string>;

namespace waves {
BrokenRule findBrokenRule(const Target &, const MatmulShape &,
                          const Schedule &);
int getSharedBytes(const Target &, const MatmulShape &, const Schedule &);
int estimateRegisters(const Target &, const MatmulShape &, const Schedule &);

/// The legal schedules that are worth ranking.
std::vector<Schedule> listSchedules(const Target &, const MatmulShape &);

/// Nanoseconds, from bytes, operations and waves of workgroups. Good for
/// ranking the schedules of one problem, not for predicting a time.
double estimateTime(const Target &, int computeUnits, const MatmulShape &,
                    const Schedule &);
} // namespace waves

namespace warp_groups {
BrokenRule findBrokenRule(const Target &, const MatmulShape &,
                          const Schedule &);
int getSharedBytes(const Target &, const MatmulShape &, const Schedule &);
int estimateRegisters(const Target &, const MatmulShape &, const Schedule &);
std::vector<Schedule> listSchedules(const Target &, const MatmulShape &);
double estimateTime(const Target &, int computeUnits, const MatmulShape &,
                    const Schedule &);
} // namespace warp_groups

inline bool isPowerOfTwo(int value) {
  return std::has_single_bit(unsigned(value));
}

inline double ceilDiv(double lhs, double rhs) { return std::ceil(lhs / rhs); }

inline std::string mustBeMultiple(const char *what, int multiple, int value) {
  return "the tile's " + std::string(what) + " must be a multiple of " +
         std::to_string(multiple) + ", but is " + std::to_string(value);
}

} // namespace sparselt

#endif // SPARSELT_LIB_MODEL_FAMILY_H
