//===- AmdSpace.cpp - The menu of kernels for AMD chips -------------------===//

#include "Model/Waves/Amd.h"

#include <algorithm>

using namespace sparselt;
using waves::amd::kMaxDecodeTokens;

namespace {
struct AmdTile {
  int m, n, wavesM, wavesN;
  /// The side of the instruction.
  int side = 16;
};

struct Depth {
  /// Of a dense row in one step.
  int bytes;
  int stages;
};
} // namespace

/// With one wave across, the weight is streamed into registers.
static constexpr AmdTile kStreamingTiles[] = {
    {16, 16, 1, 1},  {32, 16, 2, 1}, {64, 16, 4, 1},
    {128, 16, 4, 1}, {32, 32, 2, 1}, {64, 32, 4, 1},
    {128, 32, 4, 1}, {64, 64, 4, 1}, {128, 64, 4, 1}};
static constexpr int kStreamingSteps[] = {64, 128, 256};

/// The sides of 192 are for sizes at which those of 256 would leave much of the
/// last wave of workgroups empty.
static constexpr AmdTile kCdnaTiles[] = {
    {64, 64, 2, 2},   {128, 64, 2, 2},  {128, 128, 2, 2},    {128, 128, 2, 4},
    {256, 128, 2, 2}, {256, 128, 4, 2}, {192, 256, 2, 2},    {256, 192, 2, 2},
    {256, 256, 2, 2}, {256, 256, 2, 4}, {256, 256, 2, 2, 32}};
static constexpr Depth kCdna3Depths[] = {{128, 1}, {128, 2}, {256, 1}};
static constexpr Depth kCdna4Depths[] = {
    {128, 2}, {128, 3}, {256, 2}, {256, 3}};

/// A wave of 32 lanes has room for 64x64 sums.
static constexpr AmdTile kRdnaTiles[] = {{64, 64, 2, 2},   {128, 64, 2, 2},
                                         {128, 128, 2, 2}, {128, 128, 4, 2},
                                         {256, 128, 4, 2}, {256, 256, 4, 4}};
static constexpr Depth kRdnaDepths[] = {{64, 2}, {128, 1}, {128, 2}};

/// Each number of parts is a kernel of its own, so there are few, and beyond
/// decoding only the powers of two.
static constexpr int kSplits[] = {2, 3, 4, 6, 8, 12, 16};
/// With this many workgroups for each unit, splitting K gains nothing.
static constexpr int kAmpleWorkgroups = 4;
/// A weight that is streamed more often than this is better shared.
static constexpr int kMaxStreamings = 4;

/// The rows of tiles in a band. The tiles that one L2 cache serves at a time
/// then form the block that takes the fewest bytes.
static int chooseBand(const Target &target, const Schedule &schedule) {
  auto getBytes = [&](Factor factor) {
    return double(getFactorTile(schedule, factor).getBytes());
  };
  double tiles = target.throughput.computeUnits / double(target.chiplets);
  double sparse = getBytes(Factor::Values) + getBytes(Factor::Positions);
  return std::ceil(std::sqrt(tiles * getBytes(Factor::Dense) / sparse) - 0.5);
}

namespace {
class Menu {
public:
  Menu(const Target &target, const MatmulShape &shape)
      : target(target), shape(shape) {}

  void add(AmdTile tile, Depth depth);

  std::vector<Schedule> schedules;

private:
  const Target &target;
  const MatmulShape &shape;
};
} // namespace

void Menu::add(AmdTile tile, Depth depth) {
  int bytes = getBytes(shape.input);
  std::span<const Instruction> table = getInstructions();
  auto instruction = std::ranges::find_if(table, [&](const Instruction &row) {
    return row.m == tile.side && row.elementBytes == bytes &&
           row.runsOn(target);
  });
  if (depth.bytes < instruction->k * bytes)
    return;
  Schedule schedule{.instruction = &*instruction,
                    .tileM = tile.m,
                    .tileN = tile.n,
                    .tileK = depth.bytes / bytes,
                    .wavesM = tile.wavesM,
                    .wavesN = tile.wavesN,
                    .stages = depth.stages};
  schedule.band = chooseBand(target, schedule);
  if (findBrokenRule(target, shape, schedule))
    return;
  schedules.push_back(schedule);

  // Splitting K changes no resource. No part may be left without a step.
  double steps = ceilDiv(shape.k, schedule.tileK);
  double tiles =
      shape.batch * ceilDiv(shape.m, tile.m) * ceilDiv(shape.n, tile.n);
  for (int parts : kSplits) {
    if (tiles * schedule.splitK >=
        kAmpleWorkgroups * target.throughput.computeUnits)
      return;
    if ((shape.n > kMaxDecodeTokens && !isPowerOfTwo(parts)) ||
        (parts - 1) * ceilDiv(steps, parts) >= steps)
      continue;
    schedule.splitK = parts;
    schedules.push_back(schedule);
  }
}

std::vector<Schedule> waves::amd::listSchedules(const Target &target,
                                                const MatmulShape &shape) {
  Menu menu(target, shape);
  auto isTooWide = [&](AmdTile tile) {
    return tile.n >= 2 * std::max<int64_t>(shape.n, kMaxDecodeTokens);
  };
  // Decoding streams the weight once. The narrowest tiles hold all of a step's
  // fragments anyway, and save work with a lone slot.
  int64_t tokens = std::clamp<int64_t>(shape.n, 16, kMaxDecodeTokens);
  for (AmdTile tile : kStreamingTiles)
    for (int k : kStreamingSteps)
      if (tile.n >= tokens && tile.n <= 2 * tokens &&
          shape.n <= kMaxStreamings * tile.n)
        menu.add(tile, {.bytes = k * getBytes(shape.input),
                        .stages = tile.n == tile.side ? 1 : 2});

  auto addAll = [&](std::span<const AmdTile> tiles,
                    std::span<const Depth> depths) {
    for (AmdTile tile : tiles)
      for (Depth depth : depths)
        if (!isTooWide(tile))
          menu.add(tile, depth);
  };
  if (target.generation == Generation::RDNA4)
    addAll(kRdnaTiles, kRdnaDepths);
  else if (target.generation == Generation::CDNA4)
    addAll(kCdnaTiles, kCdna4Depths);
  else
    addAll(kCdnaTiles, kCdna3Depths);

  // The least of steps fits however narrow the loads are.
  for (int bytes : {32, 64, 128})
    if (menu.schedules.empty())
      menu.add({32, 32, 2, 2}, {.bytes = bytes, .stages = 2});
  return std::move(menu.schedules);
}
