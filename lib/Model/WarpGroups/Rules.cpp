//===- Rules.cpp - What a kernel of warp groups needs ---------------------===//

#include "Model/Family.h"

#include <algorithm>

using namespace sparselt;

int sparselt::getSparseSpan(const Schedule &schedule) {
  return std::max(128 / getRowBytes(schedule).values, 1);
}

int sparselt::getSparseSlots(const Schedule &schedule) {
  // A slot is filled again as its next span's first step gets a stage.
  int span = getSparseSpan(schedule);
  return (schedule.stages + 2 * (span - 1)) / span;
}

BrokenRule warp_groups::findBrokenRule(const Target &, const MatmulShape &shape,
                                       const Schedule &schedule) {
  int groups = schedule.wavesM / 4;
  if (schedule.wavesM % 4 || groups > 3 || schedule.wavesN != 1)
    return "wgmma needs waves = [4, 1], [8, 1] or [12, 1]";
  if (schedule.tileM % (64 * groups))
    return mustBeMultiple("m", 64 * groups, schedule.tileM);
  if (int step = std::max(16, 8 * schedule.clusterM); schedule.tileN % step)
    return mustBeMultiple("n", step, schedule.tileN);
  RowBytes row = getRowBytes(schedule);
  if (schedule.tileM > 256 || schedule.tileN > 256 || row.dense < 128)
    return "wgmma needs a tile of at most 256x256, and 128 bytes of k a step";
  // ptxas fits one instruction into the registers that a thread starts with.
  if (groups == 3 && schedule.tileN > 192)
    return "three warp groups need a tile whose n is at most 192";
  if (schedule.stages < 2)
    return "wgmma needs at least two stages";

  int sharers = schedule.clusterM * schedule.clusterN;
  if (!isPowerOfTwo(sharers) || sharers > 4 || schedule.splitK > 8)
    return "a cluster has 1, 2 or 4 tiles, or up to 8 parts of K";
  if (schedule.splitK > 1 && (sharers > 1 || getSparseSpan(schedule) > 1))
    return "a split K needs a cluster of its own, and 256 bytes of k a step";

  for (MatmulShape::Operand operand : {shape.values, shape.dense}) {
    if (operand.alignment < 16)
      return "wgmma needs 16-byte aligned factors";
    if (operand.rowsAreContiguous &&
        (getBytes(shape.input) != 2 || schedule.tileK > 256))
      return "wgmma transposes 16-bit types only, and at most 256 k a step";
  }
  if (int rows = schedule.instruction->getPairDistance();
      shape.pairMultiple % rows)
    return "wgmma pairs halves that are multiples of " + std::to_string(rows) +
           " rows";
  if (shape.positions.rowsAreContiguous || shape.positions.alignment < 4 ||
      shape.positions.lineMultiple < 4)
    return "wgmma needs rows of positions that are multiples of 4 bytes";
  return std::nullopt;
}

int warp_groups::getSharedBytes(const Target &, const MatmulShape &,
                                const Schedule &schedule) {
  constexpr int kSignalBytes = 256;
  RowBytes row = getRowBytes(schedule);
  int sparseSteps = getSparseSlots(schedule) * getSparseSpan(schedule);
  int ring = sparseSteps * schedule.tileM * (row.values + row.positions) +
             schedule.stages * schedule.tileN * row.dense;
  // Split sums meet in the ring's place, once that is spent.
  int sums = schedule.splitK > 1 ? 4 * schedule.tileM * schedule.tileN : 0;
  return std::max(ring, sums) + kSignalBytes;
}

int warp_groups::estimateRegisters(const Target &target,
                                   const MatmulShape &shape,
                                   const Schedule &schedule) {
  int sums =
      schedule.tileM * schedule.tileN / (schedule.getWaves() * target.waveSize);
  bool promotes = schedule.instruction->sumsInexactly(target, shape.input) &&
                  !shape.fastAccumulation;
  // Producers that copy the positions themselves keep more registers.
  bool copiesPositions =
      std::min(shape.positions.alignment, shape.positions.lineMultiple) <
      kMinTensorMapRowBytes;
  return sums + (promotes ? schedule.tileN / 2 : 0) +
         (copiesPositions ? 40 : 32);
}
