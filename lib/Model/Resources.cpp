//===- Resources.cpp - What a schedule takes of the chip ------------------===//

#include "sparselt/Model/Resources.h"
#include "sparselt/Model/Instruction.h"

#include <algorithm>

using namespace sparselt;

bool sparselt::usesWarpGroups(const Schedule &schedule) {
  return schedule.instruction->family == InstructionFamily::Wgmma;
}

RowBytes sparselt::getRowBytes(const Schedule &schedule) {
  int bytes = schedule.instruction->elementBytes;
  return {.values = schedule.tileK / 2 * bytes,
          .positions = schedule.tileK / getColumnsPerPositionByte(bytes),
          .dense = schedule.tileK * bytes};
}

bool sparselt::positionsFitTensorMap(const MatmulShape &shape) {
  return std::min(shape.positions.alignment, shape.positions.lineMultiple) >=
         kMinTensorMapRowBytes;
}

int sparselt::getThreads(const Target &target, const Schedule &schedule) {
  int producers = usesWarpGroups(schedule) ? kWarpGroupThreads : 0;
  return schedule.getWaves() * target.waveSize + producers;
}

int sparselt::getSharedBytes(const Target &target, const MatmulShape &shape,
                             const Schedule &schedule) {
  RowBytes row = getRowBytes(schedule);
  int threads = schedule.getWaves() * target.waveSize;
  int tileBytes = schedule.tileM * schedule.tileN * 4;
  auto getStagesBytes = [&] {
    return schedule.stages * (schedule.tileM * (row.values + row.positions) +
                              schedule.tileN * row.dense);
  };
  if (!usesWarpGroups(schedule))
    return std::max(getStagesBytes(),
                    std::min(tileBytes, threads * kStagedSumsPerThread * 4));

  constexpr int kBarrierBytes = 256;
  if (positionsFitTensorMap(shape))
    row.positions = std::max(row.positions, kMinTensorMapRowBytes);
  // Split sums meet in the stages' place, once those are spent.
  if (schedule.splitK > 1)
    return std::max(getStagesBytes(), tileBytes) + kBarrierBytes;
  return getStagesBytes() + threads * kStagedSumsPerWarpGroupThread * 4 +
         kBarrierBytes;
}

int sparselt::getProducerRegisters(const Schedule &schedule) {
  return schedule.getWaves() > 8 ? 32 : 40;
}

int sparselt::getRegisterLimit(const Target &target, const Schedule &schedule) {
  int threads = schedule.getWaves() * target.waveSize;
  int available = target.registersPerUnit;
  if (usesWarpGroups(schedule))
    available -= kWarpGroupThreads * getProducerRegisters(schedule);
  return std::min(target.registersPerThread, available / threads / 8 * 8);
}

/// The registers that hold a thread's share of a tile on its way to shared
/// memory, and its addresses. Narrow loads take a register each.
static int getCopyRegisters(const Target &target, MatmulShape::Operand operand,
                            int bytes) {
  int width = std::min(operand.alignment, operand.lineMultiple);
  int accesses = (bytes + width - 1) / width;
  bool isAsync = !target.isAmd() && !operand.rowsAreContiguous && width >= 4;
  int data = isAsync ? 0 : std::max(accesses, bytes / 4);
  return data + accesses * (target.isAmd() ? 1 : 2);
}

int sparselt::estimateRegisters(const Target &target, const MatmulShape &shape,
                                const Schedule &schedule) {
  const Instruction &instruction = *schedule.instruction;
  int threads = schedule.getWaves() * target.waveSize;
  int sums = schedule.tileM * schedule.tileN / threads;
  if (usesWarpGroups(schedule)) {
    bool promotes =
        instruction.sumsInexactly(shape.input) && !shape.fastAccumulation;
    return sums + (promotes ? schedule.tileN / 2 : 0) + 32;
  }

  // With one stage a wave holds a whole step's fragments while the next step
  // overwrites them; with more, it reads them as it goes.
  RowBytes row = getRowBytes(schedule);
  int heldK = schedule.stages == 1 ? schedule.tileK : instruction.k;
  if (target.isAmd())
    heldK = std::max(heldK, std::min(schedule.tileK,
                                     instruction.k * instruction.getNumSets()));
  int rows = schedule.tileM / schedule.wavesM;
  int columns = schedule.tileN / schedule.wavesN;
  int fragments = (rows * row.values + columns * row.dense) * heldK /
                      schedule.tileK / (4 * target.waveSize) +
                  rows / instruction.m;

  auto copy = [&](MatmulShape::Operand operand, int tileRows, int rowBytes) {
    return getCopyRegisters(target, operand, tileRows * rowBytes / threads);
  };
  int operands = fragments + copy(shape.values, schedule.tileM, row.values) +
                 copy(shape.positions, schedule.tileM, row.positions) +
                 copy(shape.dense, schedule.tileN, row.dense) + 20;
  // Beyond 256 registers CDNA has room for sums alone.
  return operands > 256 ? operands + 256 : sums + operands;
}

int sparselt::getOccupancy(const Target &target, const MatmulShape &shape,
                           const Schedule &schedule) {
  // NVIDIA sets 1 KiB aside for each workgroup, beyond the limit of one.
  int reserved = target.isAmd() ? 0 : 1024;
  int pool = target.sharedMemoryBytes + reserved;
  if (target.generation == Generation::RDNA4)
    pool *= 2;
  int threads = getThreads(target, schedule);
  // The estimate leaves out the epilogue, and back ends round it up.
  int registers = std::max(estimateRegisters(target, shape, schedule) + 8, 64);
  return std::clamp(
      std::min(pool / (getSharedBytes(target, shape, schedule) + reserved),
               target.registersPerUnit / (threads * registers)),
      1, 8);
}
