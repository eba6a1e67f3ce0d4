//===- Loop.h - What the simulator counts in a K loop -----------*- C++ -*-===//

#ifndef SPARSELT_TEST_AMD_LOOP_H
#define SPARSELT_TEST_AMD_LOOP_H

#include "sparselt-sim.h"
#include "sparselt/Model/ScheduleSpace.h"
#include "test/Support/Case.h"

namespace sparselt::test {

/// The chip that is simulated, and the units that it reports.
const Target &getTarget();
int getComputeUnits();

/// The schedules of a problem with the types and orders of `like`, whose every
/// line is aligned.
std::vector<Schedule> rank(const Case &like, int64_t m, int64_t n, int64_t k);

/// Runs the case with this schedule in each order of waves, checks the results,
/// and returns the counts of the last kernel. A spill or a hazard is a fault.
sparseltSimCounts runForced(Case testCase, const Schedule &schedule,
                            std::initializer_list<const char *> orders);

/// What one step costs one wave.
struct LoopCounts {
  double matrix, other, valu, salu, accumulatorMoves, loads, loadedBytes;
  double conflictCycles;
  /// The steps from a load to its wait, on average.
  double stepsAhead;
  uint64_t codeBytes;
};

/// Runs one workgroup, which `tile` must fit, at two values of k.
LoopCounts countLoop(Case tile, Schedule schedule);

} // namespace sparselt::test

#endif // SPARSELT_TEST_AMD_LOOP_H
