//===- Cost.cpp - How long a kernel of uniform waves should take ----------===//

#include "Model/Waves/Amd.h"

#include <algorithm>

using namespace sparselt;

static constexpr int kAmdRequestBytes = 64;
/// Latencies under load.
static constexpr double kCacheClocks = 1200, kMemoryClocks = 2000;

/// The bytes that one step writes to shared memory and reads from there.
static double getSharedTraffic(const Target &target, const MatmulShape &shape,
                               const Schedule &schedule) {
  double bytes = 0;
  for (Factor factor : kFactors) {
    FactorTile tile = getFactorTile(schedule, factor);
    if (getRoute(target, schedule, factor, getOperand(shape, factor)).kind !=
        Route::Streamed)
      bytes += tile.getBytes() * (tile.readers + 1.0);
  }
  return bytes;
}

/// What the rates leave out on AMD chips, as a factor of the time.
static double getAmdPenalty(int computeUnits, const MatmulShape &shape,
                            const Schedule &schedule, double groups,
                            double weightBytes) {
  // The memory's rate takes loads from nearly every unit, so decoding must
  // fill the chip whenever the weight has a few pages for each.
  constexpr double kFull = 0.9, kLeastBytesPerUnit = 2048, kIdlePenalty = 3;
  // The larger instructions leave fewer gaps for everything else.
  constexpr double kLargeInstructionPenalty = 1.05;
  constexpr double kWidthPenalty = 1.25;
  // HIP may count two CUs as one unit.
  double units = schedule.instruction->family == InstructionFamily::Swmmac
                     ? 2.0 * computeUnits
                     : computeUnits;
  bool idles = shape.n <= waves::amd::kMaxDecodeTokens &&
               groups < kFull * units &&
               weightBytes >= kLeastBytesPerUnit * units;
  // Columns beyond the tokens are multiplied, fetched and stored in vain.
  bool isTooWide = schedule.tileN >= 4 * std::max<int64_t>(shape.n, 16);
  return (idles ? kIdlePenalty : 1) * (isTooWide ? kWidthPenalty : 1) *
         (schedule.instruction->m > 16 ? kLargeInstructionPenalty : 1);
}

double waves::estimateTime(const Target &target, int computeUnits,
                           const MatmulShape &shape, const Schedule &schedule) {
  const Throughput &rate = target.throughput;
  RowBytes row = getRowBytes(schedule);
  double tilesM = ceilDiv(shape.m, schedule.tileM);
  double tilesN = ceilDiv(shape.n, schedule.tileN);
  double groups = shape.batch * tilesM * tilesN * schedule.splitK;
  double steps = ceilDiv(ceilDiv(shape.k, schedule.tileK), schedule.splitK);
  double perUnit = ceilDiv(groups, computeUnits);
  double resident =
      std::min<double>(perUnit, getOccupancy(target, shape, schedule));

  double sparseBytes = schedule.tileM * (row.values + row.positions);
  double denseBytes = schedule.tileN * row.dense;
  double multiply = double(schedule.tileM) * schedule.tileN * schedule.tileK *
                    getBytes(shape.input) / rate.sparseOpsPerClock *
                    std::max(1.0, 4 / (resident * schedule.getWaves()));
  double shared = getSharedTraffic(target, shape, schedule) /
                  target.banks->reads[2].lineBytes;
  double fetch = (sparseBytes + denseBytes) / rate.cacheBytesPerClock;
  // A row of values takes a whole request, however short its step.
  if (target.isAmd())
    fetch += schedule.tileM * std::max(kAmdRequestBytes - row.values, 0) /
             rate.cacheBytesPerClock;
  // A weight that is read once comes from memory. If streamed, it is only one
  // step ahead.
  bool isReadOnce = target.isAmd() && tilesN == 1;
  bool streams =
      getRoute(target, schedule, Factor::Values, shape.values).kind ==
      Route::Streamed;
  double ahead = streams ? 1 : std::max(schedule.stages - 1, 1);
  double latency =
      (isReadOnce ? kMemoryClocks : kCacheClocks) / ahead / resident;
  double step = std::max({multiply, shared, fetch, latency}) +
                0.2 * (multiply + shared + fetch) + 100 / resident;
  double edges = 2500 / resident + schedule.tileM * schedule.tileN / 10.0;
  double compute = perUnit * (steps * step + edges) / rate.gigahertz;

  double weightBytes =
      shape.batch * tilesM * sparseBytes * shape.k / schedule.tileK;
  double memory = weightBytes / rate.memoryBytesPerNanosecond;
  // It shares its way with the tokens, which every workgroup fetches again.
  if (isReadOnce)
    memory += groups * steps * denseBytes /
              (computeUnits * rate.cacheBytesPerClock * rate.gigahertz);
  double time = std::max(compute, memory) + 0.2 * std::min(compute, memory);
  if (needsWorkspace(schedule))
    time += 2000 + groups * schedule.tileM * schedule.tileN * 8 /
                       rate.memoryBytesPerNanosecond;
  if (target.isAmd())
    time *= getAmdPenalty(computeUnits, shape, schedule, groups, weightBytes);
  return time;
}
