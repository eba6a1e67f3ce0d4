//===- Cost.cpp - How long a kernel of uniform waves should take ----------===//

#include "Model/Family.h"

#include <algorithm>

using namespace sparselt;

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
  double shared = (sparseBytes * (schedule.wavesN + 1) +
                   denseBytes * (schedule.wavesM + 1)) /
                  target.banks->reads[2].lineBytes;
  double fetch = (sparseBytes + denseBytes) / rate.cacheBytesPerClock;
  double ahead = std::max(schedule.stages - 1, 1);
  double latency = 1200 / ahead / resident;
  double step = std::max({multiply, shared, fetch, latency}) +
                0.2 * (multiply + shared + fetch) + 100 / resident;
  double edges = 2500 / resident + schedule.tileM * schedule.tileN / 10.0;
  double compute = perUnit * (steps * step + edges) / rate.gigahertz;

  double weightBytes =
      shape.batch * tilesM * sparseBytes * shape.k / schedule.tileK;
  double memory = weightBytes / rate.memoryBytesPerNanosecond;
  double time = std::max(compute, memory) + 0.2 * std::min(compute, memory);
  if (needsWorkspace(schedule))
    time += 2000 + groups * schedule.tileM * schedule.tileN * 8 /
                       rate.memoryBytesPerNanosecond;
  return time;
}
