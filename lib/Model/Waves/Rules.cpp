//===- Rules.cpp - What a kernel of uniform waves needs -------------------===//

#include "Model/Waves/Amd.h"

#include <algorithm>

using namespace sparselt;

BrokenRule waves::findBrokenRule(const Target &target, const MatmulShape &,
                                 const Schedule &schedule) {
  const Instruction &instruction = *schedule.instruction;
  if (!isPowerOfTwo(schedule.wavesM) || !isPowerOfTwo(schedule.wavesN) ||
      getThreads(target, schedule) > 1024)
    return "wave counts must be powers of two, with at most 1024 threads";
  if (int step = instruction.m * schedule.wavesM; schedule.tileM % step)
    return mustBeMultiple("m", step, schedule.tileM);
  if (int step = instruction.n * schedule.wavesN; schedule.tileN % step)
    return mustBeMultiple("n", step, schedule.tileN);
  if (!target.isAmd() && schedule.stages < 2)
    return "mma.sp needs at least two stages";
  if (schedule.clusterM * schedule.clusterN > 1)
    return "only wgmma schedules have clusters";
  return std::nullopt;
}

int waves::getSharedBytes(const Target &target, const MatmulShape &shape,
                          const Schedule &schedule) {
  // The most to which a ring is aligned.
  constexpr int kRingAlignment = 1024;
  int rings = 0;
  for (Factor factor : kFactors) {
    if (getRoute(target, schedule, factor, getOperand(shape, factor)).kind ==
        Route::Streamed)
      continue;
    int slot = getFactorTile(schedule, factor).getBytes();
    int alignment = std::min(getPowerOfTwoPart(slot), kRingAlignment);
    rings = ceilDiv(rings, alignment) * alignment + schedule.stages * slot;
  }
  int slab = std::min(schedule.tileM * schedule.tileN,
                      getThreads(target, schedule) * kStagedSumsPerThread);
  return std::max(rings, 4 * slab);
}

int waves::estimateRegisters(const Target &target, const MatmulShape &shape,
                             const Schedule &schedule) {
  if (target.isAmd())
    return amd::estimateRegisters(target, shape, schedule);
  const Instruction &instruction = *schedule.instruction;
  int threads = getThreads(target, schedule);
  int sums = schedule.tileM * schedule.tileN / threads;

  // A warp reads the fragments of one instruction's depth at a time.
  RowBytes row = getRowBytes(schedule);
  int rows = schedule.tileM / schedule.wavesM;
  int columns = schedule.tileN / schedule.wavesN;
  int fragments = (rows * row.values + columns * row.dense) * instruction.k /
                  schedule.tileK / (4 * target.waveSize);
  if (target.widensFloat8 && isFloat8(shape.input))
    fragments += fragments / 2;
  int registers = sums + 20 + rows / instruction.m + fragments;

  // Each access has an address, and narrow loads take a register each.
  for (Factor factor : kFactors) {
    const MatmulShape::Operand &operand = getOperand(shape, factor);
    int bytes = getFactorTile(schedule, factor).getBytes() / threads;
    int accesses = ceilDiv(bytes, operand.getAccessBytes());
    registers += 2 * accesses;
    if (getRoute(target, schedule, factor, operand).kind == Route::Staged)
      registers += std::max(accesses, bytes / 4);
  }
  return registers;
}
