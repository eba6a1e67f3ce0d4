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

/// Rows and warps. A tile takes each of the widths.
constexpr std::pair<int, int> kWarpGroupRows[] = {
    {64, 4}, {128, 8}, {192, 12}, {256, 8}};
constexpr int kWarpGroupWidths[] = {16, 32, 64, 96, 128, 160, 192, 208, 256};

constexpr int kStepBytes[] = {128, 256, 512};

class Space {
public:
  Space(const Target &target, const MatmulShape &shape)
      : target(target), shape(shape) {
    for (const Instruction &instruction : getInstructions())
      if (isUsable(instruction) &&
          instruction.family == InstructionFamily::Wgmma)
        addWarpGroupTiles(instruction);
    if (!schedules.empty())
      return;
    for (const Instruction &instruction : getInstructions())
      if (isUsable(instruction) && instruction.m == 16)
        addWaveTiles(instruction);
  }

  std::vector<Schedule> schedules;

private:
  bool isUsable(const Instruction &instruction) const {
    return instruction.runsOn(target) &&
           instruction.elementBytes == getBytes(shape.input);
  }
  bool add(const Schedule &schedule) {
    bool isLegal = !findBrokenRule(target, shape, schedule);
    if (isLegal)
      schedules.push_back(schedule);
    return isLegal;
  }
  void addSplits(Schedule schedule, std::initializer_list<int> parts) {
    for (int count : parts) {
      schedule.splitK = count;
      if (count * schedule.tileK <= shape.k)
        add(schedule);
    }
  }

  void addWaveTiles(const Instruction &instruction) {
    for (TileChoice tile : kWaveTiles)
      for (int bytes : kStepBytes)
        for (int stages = 1; stages <= (target.isAmd() ? 2 : 4); ++stages) {
          Schedule schedule{.instruction = &instruction,
                            .tileM = tile.m,
                            .tileN = tile.n,
                            .tileK = bytes / instruction.elementBytes,
                            .wavesM = tile.wavesM,
                            .wavesN = tile.wavesN,
                            .stages = stages,
                            .band = 8};
          if (add(schedule))
            addSplits(schedule, {2, 4, 8, 16});
        }
  }

  void addWarpGroupTiles(const Instruction &instruction) {
    for (auto [rows, warps] : kWarpGroupRows)
      for (int width : kWarpGroupWidths)
        for (int bytes : kStepBytes) {
          Schedule schedule{.instruction = &instruction,
                            .tileM = rows,
                            .tileN = width,
                            .tileK = bytes / instruction.elementBytes,
                            .wavesM = warps,
                            .stages = 8,
                            .band = 2048 / rows};
          while (schedule.stages > 3 &&
                 getSharedBytes(target, shape, schedule) >
                     target.sharedMemoryBytes)
            --schedule.stages;
          if (!add(schedule))
            continue;
          addSplits(schedule, {2, 3, 4});
          schedule.clusterM = 2;
          schedule.band /= 2;
          add(schedule);
        }
  }

  const Target &target;
  const MatmulShape &shape;
};

std::vector<Schedule> rank(const Target &target, int computeUnits,
                           const MatmulShape &shape, bool hasWorkspace) {
  Space space(target, shape);
  std::vector<std::pair<double, Schedule>> timed;
  for (const Schedule &schedule : space.schedules)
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
