//===- Space.cpp - The menu of kernels of warp groups ---------------------===//

#include "Model/Family.h"

using namespace sparselt;

/// Rows and warps. A tile takes each of the widths.
static constexpr std::pair<int, int> kRows[] = {
    {64, 4}, {128, 8}, {192, 12}, {256, 8}};
static constexpr int kWidths[] = {16, 32, 64, 96, 128, 160, 192, 208, 256};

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
  for (auto [rows, warps] : kRows)
    for (int width : kWidths)
      for (int bytes : {128, 256, 512}) {
        Schedule schedule{.instruction = &instruction,
                          .tileM = rows,
                          .tileN = width,
                          .tileK = bytes / instruction.elementBytes,
                          .wavesM = warps,
                          .stages = 8,
                          .band = 2048 / rows};
        while (schedule.stages > 3 &&
               warp_groups::getSharedBytes(target, shape, schedule) >
                   target.sharedMemoryBytes)
          --schedule.stages;
        if (!add(schedule))
          continue;
        for (Schedule split = schedule;
             ++split.splitK <= 4 && split.splitK * split.tileK <= shape.k;)
          add(split);
        schedule.clusterM = 2;
        schedule.band /= 2;
        add(schedule);
      }
  return schedules;
}
