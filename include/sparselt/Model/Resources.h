//===- Resources.h - What a schedule takes of the chip ----------*- C++ -*-===//

#ifndef SPARSELT_MODEL_RESOURCES_H
#define SPARSELT_MODEL_RESOURCES_H

#include "sparselt/Model/Schedule.h"

namespace sparselt {

/// Threads that issue one wgmma together.
inline constexpr int kWarpGroupThreads = 128;

/// The sums that one thread passes through shared memory in one round of a
/// staged epilogue. A warp group has only the memory of its own spent values.
inline constexpr int kStagedSumsPerThread = 32;
inline constexpr int kStagedSumsPerWarpGroupThread = 16;

/// The shortest row that Hopper's copy engine moves.
inline constexpr int kMinTensorMapRowBytes = 16;

/// The registers of an AMD lane that every instruction can use.
inline constexpr int kAmdVectorRegisters = 256;

/// Whether a lane's `sums` go into CDNA's accumulation registers.
inline bool keepsSumsApart(const Target &target, int sums) {
  return target.registersPerThread > kAmdVectorRegisters &&
         sums > kAmdVectorRegisters / 2;
}

/// Whether the schedule takes Hopper's rungs, with producer and consumer warps.
bool usesWarpGroups(const Schedule &schedule);

/// The bytes of one row of each operand in a K step.
struct RowBytes {
  int values, positions, dense;
};
RowBytes getRowBytes(const Schedule &schedule);

/// The copy engine takes as long over a short row as over one of 128 bytes, so
/// warp groups fetch the sparse factor for a span of steps at once. It then has
/// fewer, larger slots than there are stages.
int getSparseSpan(const Schedule &schedule);
int getSparseSlots(const Schedule &schedule);

/// Threads of a workgroup, producers included.
int getThreads(const Target &target, const Schedule &schedule);

/// Upper bounds of what the kernel takes.
int getSharedBytes(const Target &target, const MatmulShape &shape,
                   const Schedule &schedule);
int estimateRegisters(const Target &target, const MatmulShape &shape,
                      const Schedule &schedule);

/// The registers that a thread which multiplies can have.
int getRegisterLimit(const Target &target, const Schedule &schedule);

/// Workgroups that one compute unit holds at once.
int getOccupancy(const Target &target, const MatmulShape &shape,
                 const Schedule &schedule);

} // namespace sparselt

#endif // SPARSELT_MODEL_RESOURCES_H
