//===- Workgroup.h - Waves that share LDS and a barrier ---------*- C++ -*-===//

#ifndef SPARSELT_SIM_MACHINE_WORKGROUP_H
#define SPARSELT_SIM_MACHINE_WORKGROUP_H

#include "Checks/LdsRaceDetector.h"
#include "Machine/Launch.h"
#include "Machine/Wave.h"

namespace sparselt::sim {

/// What all workgroups of a launch share.
struct Dispatch {
  const Launch &launch;
  const AddressSpace &memory;
  WaveOrder order;
  U64 kernarg, packet;
  unsigned ldsBytes;
  unsigned wavesPerWorkgroup;
};

struct Tally {
  struct Traffic {
    U64 read = 0, written = 0;
  };

  std::array<U64, numInstructionClasses> instructions = {};
  Traffic global, lds, conflictCycles;
  U64 loadsInFlight = 0;

  U64 totalInstructions() const;
  Tally &operator+=(const Tally &other);
};

/// Runs one workgroup after another, reusing its storage.
class Workgroup {
public:
  explicit Workgroup(const Dispatch &dispatch);
  Workgroup(const Workgroup &) = delete;

  std::optional<Fault> run(U64 linearId);

  /// Checks and counts the access of the instruction that `wave` is executing.
  /// Returns the start of LDS, or null after a fault.
  U8 *accessLds(Wave &wave, LdsAccess &access, Queue queue = Queue::Lds);

  const Dispatch &dispatch;
  Dim3 id = {};
  LdsRaceDetector races;
  /// The sum over all runs.
  Tally tally;

private:
  /// Runs waves until each has ended or is at a barrier. Returns one that
  /// faulted, if any.
  Wave *runToBarrier(U64 &randomState);
  Fault report(const Wave &wave) const;

  std::vector<U32> lds;
  std::vector<Wave> waves;
};

} // namespace sparselt::sim

#endif // SPARSELT_SIM_MACHINE_WORKGROUP_H
