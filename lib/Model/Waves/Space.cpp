//===- Space.cpp - The menu of kernels of uniform waves -------------------===//

#include "Model/Waves/Amd.h"

using namespace sparselt;

namespace {
struct TileChoice {
  int m, n, wavesM, wavesN;
};
} // namespace

static constexpr TileChoice kTiles[] = {
    {16, 16, 1, 1},   {32, 16, 2, 1},   {64, 16, 4, 1},   {128, 16, 4, 1},
    {64, 32, 4, 1},   {128, 32, 4, 1},  {64, 64, 2, 2},   {128, 64, 2, 2},
    {128, 128, 2, 2}, {128, 128, 2, 4}, {256, 128, 2, 2}, {256, 128, 4, 2},
    {128, 256, 2, 4}, {256, 256, 2, 2}, {256, 256, 2, 4}};

std::vector<Schedule> waves::listSchedules(const Target &target,
                                           const MatmulShape &shape) {
  if (target.isAmd())
    return amd::listSchedules(target, shape);
  std::vector<Schedule> schedules;
  for (const Instruction &instruction : getInstructions()) {
    if (!instruction.runsOn(target) || instruction.m != 16 ||
        instruction.elementBytes != getBytes(shape.input))
      continue;
    for (TileChoice tile : kTiles)
      for (int bytes : {128, 256, 512})
        for (int stages = 2; stages <= 4; ++stages) {
          Schedule schedule{.instruction = &instruction,
                            .tileM = tile.m,
                            .tileN = tile.n,
                            .tileK = bytes / instruction.elementBytes,
                            .wavesM = tile.wavesM,
                            .wavesN = tile.wavesN,
                            .stages = stages,
                            .band = 8};
          if (sparselt::findBrokenRule(target, shape, schedule))
            continue;
          do {
            schedules.push_back(schedule);
            schedule.splitK *= 2;
          } while (schedule.splitK <= 16 &&
                   schedule.splitK * schedule.tileK <= shape.k);
        }
  }
  return schedules;
}
