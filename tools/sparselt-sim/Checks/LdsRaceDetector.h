//===- LdsRaceDetector.h - Unordered accesses to LDS ------------*- C++ -*-===//

#ifndef SPARSELT_SIM_CHECKS_LDSRACEDETECTOR_H
#define SPARSELT_SIM_CHECKS_LDSRACEDETECTOR_H

#include "Checks/WaitTracker.h"
#include "Machine/LdsAccess.h"

#include <vector>

namespace sparselt::sim {

/// Two waves' accesses to a byte are ordered only if the first had retired when
/// its wave arrived at a barrier that precedes the second.
///
/// Each byte has a mask of the waves whose accesses are not yet so ordered. A
/// barrier clears the masks, then marks again what was still in flight. The
/// verdict therefore does not depend on the order in which waves are run.
class LdsRaceDetector {
public:
  LdsRaceDetector(unsigned ldsBytes, unsigned numWaves);

  /// Notes an access, or returns the fault that it is.
  std::optional<Fault> record(unsigned wave, const LdsAccess &access,
                              Ticket ticket, const Progress &retired);

  /// The wave signals a barrier; only what has retired by now is published.
  void arrive(unsigned wave, const Progress &retired);
  /// The wave has ended, which completes its accesses.
  void leave(unsigned wave);
  /// All waves that have not ended are past the barrier.
  void release();

private:
  using WaveMask = U32;

  struct Shadow {
    std::vector<WaveMask> bytes;
    /// All marks lie in this span, and belong to these waves.
    U32 begin = ~0U, end = 0;
    WaveMask waves = 0;
  };

  struct InFlight {
    LdsAccess access;
    Ticket ticket;
  };

  struct WaveLog {
    std::vector<InFlight> accesses;
    bool hasArrived = false;

    void dropRetired(const Progress &retired);
    std::optional<Fault> checkLoadsToLds(const LdsAccess &access,
                                         const Progress &retired) const;
  };

  std::optional<Fault> checkOtherWaves(unsigned wave, const LdsAccess &access,
                                       LdsAccess::Kind earlier) const;
  void mark(unsigned wave, const LdsAccess &access);

  unsigned ldsBytes;
  /// One for each kind of access.
  std::array<Shadow, 3> shadows;
  std::vector<WaveLog> logs;
};

} // namespace sparselt::sim

#endif // SPARSELT_SIM_CHECKS_LDSRACEDETECTOR_H
