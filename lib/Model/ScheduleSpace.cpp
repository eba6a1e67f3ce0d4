//===- ScheduleSpace.cpp - Choosing among schedules -----------------------===//

#include "sparselt/Model/ScheduleSpace.h"
#include "Model/Family.h"

#include <algorithm>
#include <cmath>

using namespace sparselt;

/// Only hardware can rank AMD's schedules, so their list has room for other
/// tiles than the model's favourite, and for one that needs no workspace.
static bool isAlternative(const Schedule &schedule,
                          const std::vector<Schedule> &listed) {
  constexpr int kMaxOfOneTile = 3;
  if (!needsWorkspace(schedule) && std::ranges::all_of(listed, needsWorkspace))
    return true;
  if (listed.size() + 1 == kMaxSchedules &&
      std::ranges::all_of(listed, needsWorkspace))
    return false;
  return std::ranges::count_if(listed, [&](const Schedule &other) {
           return other.instruction == schedule.instruction &&
                  other.tileM == schedule.tileM &&
                  other.tileN == schedule.tileN &&
                  other.wavesM == schedule.wavesM &&
                  other.wavesN == schedule.wavesN;
         }) < kMaxOfOneTile;
}

/// AMD's kernels are planned for 19 token counts up to 8192, so that a server
/// compiles no more than that for one weight. Larger counts stand as they are.
static int64_t roundUpTokens(int64_t tokens) {
  constexpr int64_t kCounts[] = {16,   32,   64,   128,  256,  384,  512,
                                 768,  1024, 1536, 2048, 2560, 3072, 3584,
                                 4096, 5120, 6144, 7168, 8192};
  const int64_t *count = std::ranges::lower_bound(kCounts, tokens);
  return count == std::end(kCounts) ? tokens : *count;
}

/// Groups are planned as batches, with room for counts to scatter by chance.
static void spreadOverGroups(MatmulShape &shape) {
  shape.batch = std::min(shape.batch, shape.n);
  double mean = double(shape.n) / shape.batch;
  shape.n = std::min<int64_t>(shape.n, mean + 2 * std::sqrt(mean));
}

static std::vector<Schedule> rank(const Target &target, int computeUnits,
                                  MatmulShape shape, bool hasWorkspace) {
  if (shape.isGrouped)
    spreadOverGroups(shape);
  if (target.isAmd())
    shape.n = roundUpTokens(shape.n);
  // Where wgmma can run at all, mma.sp is no match for it.
  std::vector<Schedule> all = warp_groups::listSchedules(target, shape);
  auto estimateTime =
      all.empty() ? waves::estimateTime : warp_groups::estimateTime;
  if (all.empty())
    all = waves::listSchedules(target, shape);

  std::vector<std::pair<double, size_t>> timed;
  for (size_t index = 0; index < all.size(); ++index)
    if (hasWorkspace || !needsWorkspace(all[index]))
      timed.emplace_back(estimateTime(target, computeUnits, shape, all[index]),
                         index);
  std::ranges::sort(timed);

  std::vector<Schedule> best;
  for (auto [time, index] : timed)
    if (best.size() < kMaxSchedules &&
        (!target.isAmd() || isAlternative(all[index], best)))
      best.push_back(all[index]);
  return best;
}

std::vector<Schedule> sparselt::rankSchedules(const Target &target,
                                              int computeUnits,
                                              const MatmulShape &shape) {
  if (!target.multiplies(shape.input))
    return {};
  return rank(target, computeUnits, shape, /*hasWorkspace=*/!shape.isGrouped);
}

Schedule sparselt::adaptSchedule(const Target &target, int computeUnits,
                                 const MatmulShape &shape,
                                 const Schedule &planned) {
  if (!findBrokenRule(target, shape, planned))
    return planned;
  return rank(target, computeUnits, shape, /*hasWorkspace=*/false).front();
}
