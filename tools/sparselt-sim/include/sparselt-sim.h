//===- sparselt-sim.h - What the simulator offers beyond HIP ------*- C -*-===//
//
// These functions live in the simulator's libamdhip64.so. A program that also
// runs on real hardware should look them up with dlsym.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_SIM_H
#define SPARSELT_SIM_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Executed wave instructions. Each belongs to exactly one class.
typedef struct sparseltSimInstructionCounts {
  uint64_t matrix;
  uint64_t valu;
  uint64_t accumulatorMove; ///< v_accvgpr_*.
  uint64_t salu;
  uint64_t scalarLoad;
  uint64_t globalLoad;  ///< Loads straight to LDS included.
  uint64_t globalStore; ///< Atomics included.
  uint64_t ldsRead;     ///< Permutes and swizzles included.
  uint64_t ldsWrite;    ///< Atomics included.
  uint64_t branch;
  uint64_t wait;
  uint64_t barrier;
  uint64_t nop;
  uint64_t other; ///< Scheduling hints, cache control and s_endpgm.
} sparseltSimInstructionCounts;

/// What one launch did, summed over its waves, and what its kernel declares.
typedef struct sparseltSimCounts {
  uint64_t workgroups;
  uint64_t waves;
  uint64_t totalInstructions;
  sparseltSimInstructionCounts instructions;

  /// Bytes of active, in-range lanes. Scalar loads are not included.
  uint64_t globalBytesRead;
  uint64_t globalBytesWritten;
  uint64_t ldsBytesRead;
  uint64_t ldsBytesWritten;
  /// Cycles beyond the one that each phase of an LDS access needs anyway.
  uint64_t ldsReadConflictCycles;
  uint64_t ldsWriteConflictCycles;
  /// For each matrix instruction, its wave's global loads that no wait has yet
  /// retired. On CDNA, stores count too.
  uint64_t loadsInFlight;

  uint64_t vgprs;
  uint64_t agprs;
  uint64_t sgprs;
  uint64_t ldsBytes;     ///< Per workgroup, static and dynamic.
  uint64_t scratchBytes; ///< Per lane.
  uint64_t codeBytes;
} sparseltSimCounts;

/// Copies the counts of the calling thread's latest launch. Returns 0, or -1 if
/// the thread has run none.
int sparseltSimLastCounts(sparseltSimCounts *counts);

/// The report of the fault that stopped the current device, or "" if there is
/// none. Valid until the calling thread's next call of this function.
const char *sparseltSimLastFault(void);

/// Chooses "forward", "reverse", "interleaved" or "random" for all later
/// launches. Returns 0, or -1 for any other name.
int sparseltSimSetWaveOrder(const char *order);

#ifdef __cplusplus
}
#endif

#endif // SPARSELT_SIM_H
