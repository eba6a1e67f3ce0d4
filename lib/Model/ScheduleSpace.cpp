//===- ScheduleSpace.cpp - Choosing among schedules -----------------------===//

#include "sparselt/Model/ScheduleSpace.h"
#include "sparselt/Model/CostModel.h"
#include "sparselt/Model/Instruction.h"
#include "sparselt/Model/Resources.h"

#include <algorithm>

using namespace sparselt;

namespace {

struct TileChoice {
  int m, n, wavesM, wavesN;
};

constexpr TileChoice kWaveTiles[] = {
    {16, 16, 1, 1},   {32, 16, 2, 1},   {64, 16, 4, 1},   {128, 16, 4, 1},
    {64, 32, 4, 1},   {128, 32, 4, 1},  {64, 64, 2, 2},   {128, 64, 2, 2},
    {128, 128, 2, 2}, {128, 128, 2, 4}, {256, 128, 2, 2}, {256, 128, 4, 2},
    {128, 256, 2, 4}, {256, 256, 2, 2}, {256, 256, 2, 4}};

std::vector<Schedule> listSchedules(const Target &target,
                                    const MatmulShape &shape) {
  std::vector<Schedule> schedules;
  for (const Instruction &instruction : getInstructions()) {
    if (!instruction.runsOn(target) || instruction.m != 16 ||
        instruction.elementBytes != getBytes(shape.input))
      continue;
    for (TileChoice tile : kWaveTiles)
      for (int rowBytes : {128, 256, 512}) {
        Schedule schedule{.instruction = &instruction,
                          .tileM = tile.m,
                          .tileN = tile.n,
                          .tileK = rowBytes / instruction.elementBytes,
                          .wavesM = tile.wavesM,
                          .wavesN = tile.wavesN,
                          .band = 8};
        for (int stages = 1; stages <= (target.isAmd() ? 2 : 4); ++stages) {
          schedule.stages = stages;
          schedule.splitK = 1;
          if (findBrokenRule(target, shape, schedule))
            continue;
          for (; schedule.splitK <= 16; schedule.splitK *= 2)
            if (schedule.splitK == 1 ||
                schedule.splitK * schedule.tileK <= shape.k)
              schedules.push_back(schedule);
        }
      }
  }
  return schedules;
}

std::vector<Schedule> rank(const Target &target, int computeUnits,
                           const MatmulShape &shape, bool hasWorkspace) {
  std::vector<std::pair<double, Schedule>> timed;
  for (const Schedule &schedule : listSchedules(target, shape))
    if (hasWorkspace || !needsWorkspace(schedule))
      timed.emplace_back(estimateTime(target, computeUnits, shape, schedule),
                         schedule);
  std::ranges::sort(timed, {}, [](auto &entry) { return entry.first; });

  std::vector<Schedule> best;
  for (auto &[time, schedule] : timed)
    if (best.size() < kMaxSchedules)
      best.push_back(schedule);
  return best;
}

} // namespace

std::vector<Schedule> sparselt::rankSchedules(const Target &target,
                                              int computeUnits,
                                              const MatmulShape &shape) {
  return rank(target, computeUnits, shape, /*hasWorkspace=*/true);
}

Schedule sparselt::adaptSchedule(const Target &target, int computeUnits,
                                 const MatmulShape &shape,
                                 const Schedule &planned) {
  if (!findBrokenRule(target, shape, planned))
    return planned;
  return rank(target, computeUnits, shape, /*hasWorkspace=*/false).front();
}
