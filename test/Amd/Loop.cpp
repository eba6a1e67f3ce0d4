//===- Loop.cpp - What the simulator counts in a K loop -------------------===//

#include "Loop.h"

#include "test/Support/SparseLtRunner.h"
#include "test/Support/TestTable.h"

namespace sparselt::test {

static sparseltDeviceInfo getDevice() {
  sparseltDeviceInfo device;
  REQUIRE(sparseltGetDeviceInfo(&device));
  return device;
}

const Target &getTarget() { return *lookupTarget(getDevice().target); }

int getComputeUnits() { return getDevice().computeUnits; }

std::vector<Schedule> rank(const Case &like, int64_t m, int64_t n, int64_t k) {
  // Only the width of a type matters to its schedules.
  ElementType type =
      getBytes(like.types.input) == 1 ? ElementType::I8 : ElementType::F16;
  return rankSchedules(getTarget(), getComputeUnits(),
                       {.input = type,
                        .output = type,
                        .m = m,
                        .n = n,
                        .k = k,
                        .values = {.rowsAreContiguous = like.a.columnMajor},
                        .dense = {.rowsAreContiguous = like.b.columnMajor},
                        .result = {.rowsAreContiguous = like.d.columnMajor}});
}

sparseltSimCounts runForced(Case testCase, const Schedule &schedule,
                            std::initializer_list<const char *> orders) {
  testCase.api = Api::SparseLt;
  std::string text = toString(schedule);
  SCOPED_TRACE(toString(testCase));
  SparseLtRunner runner(testCase);
  runner.problem.schedule = text.c_str();
  runner.prepare();
  for (const char *order : orders) {
    SCOPED_TRACE(order);
    EXPECT_EQ(sparseltSimSetWaveOrder(order), 0);
    runner.run();
  }
  sparseltSimCounts counts = {};
  EXPECT_EQ(sparseltSimLastCounts(&counts), 0);
  return counts;
}

LoopCounts countLoop(Case tile, Schedule schedule) {
  // Multiples of this share a kernel. The longer run goes round its ring.
  constexpr int kShortK = 256;
  int extraK =
      std::max(kShortK, schedule.stages * schedule.tileK / kShortK * kShortK);
  schedule.splitK = 1;
  tile.k = kShortK;
  sparseltSimCounts shorter = runForced(tile, schedule, {"forward"});
  tile.k += extraK;
  sparseltSimCounts longer = runForced(tile, schedule, {"reverse", "random"});
  EXPECT_EQ(longer.workgroups, 1U);

  double steps = double(longer.waves) * extraK / schedule.tileK;
#define PER_STEP(field) (double(longer.field - shorter.field) / steps)
  double matrix = PER_STEP(instructions.matrix);
  double loads = PER_STEP(instructions.globalLoad);
  return {.matrix = matrix,
          .other = PER_STEP(totalInstructions) - matrix,
          .valu = PER_STEP(instructions.valu),
          .salu = PER_STEP(instructions.salu),
          .accumulatorMoves = PER_STEP(instructions.accumulatorMove),
          .loads = loads,
          .loadedBytes = PER_STEP(globalBytesRead),
          .conflictCycles = PER_STEP(ldsReadConflictCycles) +
                            PER_STEP(ldsWriteConflictCycles),
          .stepsAhead = PER_STEP(loadsInFlight) / matrix / loads,
          .codeBytes = longer.codeBytes};
#undef PER_STEP
}

} // namespace sparselt::test
