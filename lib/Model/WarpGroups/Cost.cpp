//===- Cost.cpp - How long a kernel of warp groups should take ------------===//
//
// A kernel is held back by its busiest multiprocessor, by the L2 cache, by
// memory, or by the power that its arithmetic draws. The constants are fitted
// to H100 times of the whole menu, on 15 weights with 16 to 8192
// tokens. Times are in nanoseconds.
//
//===----------------------------------------------------------------------===//

#include "Model/Family.h"

#include <algorithm>

using namespace sparselt;

// A step.
constexpr double kPerSharedByte = 0.43 / 128;
constexpr double kPerFullClock = 0.5, kUnhiddenShared = 0.35;
constexpr double kPerFetchedByte = 1 / 179.0;
constexpr double kPerSparseRow = 1.26;
constexpr double kMultiplyLatency = 100;
constexpr double kFetchLatency = 840;
// A tile.
constexpr double kPerTile = 520;
constexpr double kPerOutput = 0.041;
constexpr double kPerSplitTile = 450;
constexpr double kPerSplitOutput = 0.15;
// The chip.
constexpr double kPerCacheByte = 1 / 6230.0;
constexpr double kPerFullClockAtPowerLimit = 0.6;
/// An instruction draws as much for its sparse factor as for these many
/// columns.
constexpr double kColumnsPerInstruction = 36;
constexpr double kClusterStart = 2500;
/// A multicast cannot omit missing tokens, and their zeros come slowly.
constexpr double kPerMissingByte = 4.9 / 128;
constexpr double kUnhiddenStart = 400;

/// Workgroups that start together ask for the same dense lines at the same
/// time, and the cache serves those once. Over some waves they drift apart,
/// unless a multicast keeps them in step.
constexpr double kWavesInStep = 2, kWavesToDrift = 6, kDriftSlowdown = 0.08;

/// The longer the rows, the less of the factors outlives a wave in the
/// cache. This is the slowdown for each byte that a tile fetches per output.
constexpr double kRefetchSlowdown = 0.0006;

/// Workgroups that start early take the first room that they find, so two may
/// share a multiprocessor while others stay empty. That costs up to a third,
/// but only behind a kernel whose workgroups end unevenly.
constexpr double kCrowdingSlowdown = 0.03;

/// Larger clusters leave some multiprocessors of each processing cluster over.
constexpr double kShareOfUnitsInLargeClusters = 0.91;

double warp_groups::estimateTime(const Target &target, int computeUnits,
                                 const MatmulShape &shape,
                                 const Schedule &schedule) {
  double tiles = shape.batch *
                 ceilDiv(shape.m, schedule.tileM * schedule.clusterM) *
                 ceilDiv(shape.n, schedule.tileN * schedule.clusterN);
  int sharers = schedule.clusterM * schedule.clusterN,
      cluster = sharers * schedule.splitK;
  double workgroups = tiles * cluster;
  double units =
      computeUnits * (cluster > 2 ? kShareOfUnitsInLargeClusters : 1);
  double waves = ceilDiv(workgroups, units);
  int occupancy = getOccupancy(target, shape, schedule);
  double resident = std::min<double>(waves, occupancy);
  double steps = ceilDiv(ceilDiv(shape.k, schedule.tileK), schedule.splitK);

  // Shared memory bounds a wide step: every 64 rows read the dense tile again.
  RowBytes row = getRowBytes(schedule);
  double sparseBytes = schedule.tileM * (row.values + row.positions);
  double denseBytes = schedule.tileN * row.dense;
  double multiply =
      kPerSharedByte * (schedule.tileM * row.values +
                        denseBytes * schedule.tileM / schedule.instruction->m);
  double shared = multiply + kPerSharedByte * (sparseBytes + denseBytes);
  double outputs = schedule.tileM * schedule.tileN;
  double clocks = outputs * row.dense / target.throughput.sparseOpsPerClock;
  double step = std::max(
      {shared, kPerFullClock * clocks + kUnhiddenShared * shared,
       kPerFetchedByte * (sparseBytes + denseBytes) +
           kPerSparseRow * schedule.tileM / getSparseSpan(schedule),
       (multiply * 4 / schedule.getWaves() + kMultiplyLatency) / resident,
       (multiply + kFetchLatency) / schedule.stages / resident});
  double busiest =
      waves * (steps * step + (kPerTile + kPerOutput * outputs) / resident);

  double cache =
      kPerCacheByte * workgroups * steps * sparseBytes / schedule.clusterN;
  double memory =
      double(shape.batch) * shape.k / schedule.tileK *
      (shape.m * (row.values + row.positions) + shape.n * row.dense) /
      target.throughput.memoryBytesPerNanosecond;

  double power = workgroups / computeUnits *
                 (kPerFullClockAtPowerLimit * steps * clocks *
                      (1 + kColumnsPerInstruction / schedule.tileN) +
                  kPerOutput * outputs);

  // Limits that come close to each other add up in part.
  double cubes = 0;
  for (double limit : {busiest, cache, memory, power})
    cubes += limit * limit * limit;
  double time = std::cbrt(cubes);
  if (schedule.splitK > 1)
    time += waves * (kPerSplitTile + kPerSplitOutput * outputs);
  if (sharers > 1) {
    double width = schedule.tileN * schedule.clusterN;
    double tilesN = ceilDiv(shape.n, width);
    double missing = std::min(tilesN * width - shape.n,
                              double(schedule.tileN) / schedule.clusterM);
    time += kClusterStart +
            waves / tilesN * steps * missing * row.dense * kPerMissingByte;
  }
  if (shape.n > schedule.tileN) {
    double drift =
        std::clamp((waves / resident - kWavesInStep) / kWavesToDrift, 0.0, 1.0);
    double refetch =
        kRefetchSlowdown * steps * (sparseBytes + denseBytes) / outputs;
    time *= 1 + drift * (refetch + (sharers == 1 ? kDriftSlowdown : 0));
  }
  if (occupancy > 1 && waves == 1)
    time *= 1 + kCrowdingSlowdown * workgroups / computeUnits;
  // The next kernel starts early only as far as it finds room.
  return time +
         kUnhiddenStart *
             std::clamp(2 - computeUnits * occupancy / workgroups, 0.0, 1.0);
}
