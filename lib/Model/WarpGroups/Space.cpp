//===- Space.cpp - The menu of kernels of warp groups ---------------------===//

#include "Model/Family.h"

using namespace sparselt;

namespace {
struct Choice {
  int m, n, warps;
  /// Of a dense row in one step.
  int stepBytes;
  /// At most. Where two workgroups fit one multiprocessor, a kernel starts
  /// while the one before it still runs.
  int stages = 8;
  /// The cluster that shares the larger operand, where that pays.
  int clusterM = 1, clusterN = 1;
};
} // namespace

/// The menu is short so that a new token count rarely compiles. Its odd sizes
/// are there to fill the last wave.
static constexpr Choice kMenu[] = {
    {.m = 64, .n = 16, .warps = 4, .stepBytes = 512, .stages = 4},
    {.m = 64, .n = 16, .warps = 4, .stepBytes = 512, .stages = 5},
    {.m = 64, .n = 32, .warps = 4, .stepBytes = 512},
    {.m = 64, .n = 64, .warps = 4, .stepBytes = 512},
    {.m = 64, .n = 96, .warps = 4, .stepBytes = 256},
    {.m = 64, .n = 128, .warps = 4, .stepBytes = 256},
    {.m = 128, .n = 64, .warps = 8, .stepBytes = 512},
    {.m = 128, .n = 96, .warps = 8, .stepBytes = 256},
    {.m = 128, .n = 128, .warps = 8, .stepBytes = 256},
    {.m = 128, .n = 192, .warps = 8, .stepBytes = 256},
    {.m = 128, .n = 256, .warps = 8, .stepBytes = 128, .clusterM = 2},
    {.m = 192, .n = 128, .warps = 12, .stepBytes = 256},
    {.m = 192, .n = 192, .warps = 12, .stepBytes = 128},
    {.m = 256, .n = 128, .warps = 8, .stepBytes = 256, .clusterN = 2},
    {.m = 256, .n = 192, .warps = 8, .stepBytes = 128, .clusterM = 2},
    {.m = 256, .n = 208, .warps = 8, .stepBytes = 128}};

/// A wave over a band of this many rows fetches the fewest bytes.
static constexpr int kBandRows = 2816;

std::vector<Schedule> warp_groups::listSchedules(const Target &target,
                                                 const MatmulShape &shape) {
  std::vector<Schedule> schedules;
  const Instruction &instruction =
      getWarpGroupInstruction(getBytes(shape.input));
  if (!instruction.runsOn(target))
    return schedules;
  auto add = [&](const Schedule &schedule) {
    bool isLegal = !sparselt::findBrokenRule(target, shape, schedule);
    if (isLegal)
      schedules.push_back(schedule);
    return isLegal;
  };

  for (const Choice &choice : kMenu) {
    Schedule schedule{.instruction = &instruction,
                      .tileM = choice.m,
                      .tileN = choice.n,
                      .tileK = choice.stepBytes / instruction.elementBytes,
                      .wavesM = choice.warps,
                      .stages = choice.stages,
                      .band = kBandRows / choice.m};
    while (warp_groups::getSharedBytes(target, shape, schedule) >
           target.sharedMemoryBytes)
      --schedule.stages;
    if (!add(schedule))
      continue;
    for (int parts : {2, 4, 8}) {
      Schedule split = schedule;
      split.splitK = parts;
      if (parts * split.tileK <= shape.k)
        add(split);
    }
    if (choice.clusterM * choice.clusterN > 1) {
      schedule.clusterM = choice.clusterM;
      schedule.clusterN = choice.clusterN;
      schedule.band /= choice.clusterM;
      add(schedule);
    }
  }
  return schedules;
}
