//===- Rules.cpp - What a kernel of uniform waves needs -------------------===//

#include "Model/Family.h"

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

int waves::getSharedBytes(const Target &target, const MatmulShape &,
                          const Schedule &schedule) {
  RowBytes row = getRowBytes(schedule);
  int stage = schedule.tileM * (row.values + row.positions) +
              schedule.tileN * row.dense;
  int slab = std::min(schedule.tileM * schedule.tileN,
                      getThreads(target, schedule) * kStagedSumsPerThread);
  return std::max(schedule.stages * stage, 4 * slab);
}

/// The registers that hold a thread's share of a tile on its way to shared
/// memory, and its addresses. Narrow loads take a register each.
static int getCopyRegisters(const Target &target, MatmulShape::Operand operand,
                            int bytes) {
  int width = std::min(operand.alignment, operand.lineMultiple);
  int accesses = (bytes + width - 1) / width;
  bool isAsync = !target.isAmd() && !operand.rowsAreContiguous && width >= 4;
  int data = isAsync ? 0 : std::max(accesses, bytes / 4);
  if (!target.isAmd())
    return data + 2 * accesses;
  // What is loaded in pieces or transposed is held twice for a moment.
  int copies = width < 16 || operand.rowsAreContiguous ? bytes / 4 : 0;
  int perAddress = !operand.hasSmallStrides ? 4 : width == 16 ? 1 : 2;
  return data + copies + accesses * perAddress;
}

int waves::estimateRegisters(const Target &target, const MatmulShape &shape,
                             const Schedule &schedule) {
  const Instruction &instruction = *schedule.instruction;
  int threads = getThreads(target, schedule);
  int sums = schedule.tileM * schedule.tileN / threads;

  // With one stage a wave holds a whole step's fragments while the next step
  // overwrites them; with more, it reads them as it goes.
  RowBytes row = getRowBytes(schedule);
  int heldK = schedule.stages == 1 ? schedule.tileK : instruction.k;
  if (target.isAmd())
    heldK = std::max(heldK, std::min(schedule.tileK,
                                     instruction.k * instruction.getNumSets()));
  int rows = schedule.tileM / schedule.wavesM;
  int columns = schedule.tileN / schedule.wavesN;
  // Reads run some instructions ahead, which in a small tile is far along k.
  if (target.isAmd())
    heldK = std::clamp(instruction.k * 24 * instruction.m * instruction.n /
                           (rows * columns),
                       heldK, schedule.tileK);
  int fragments = (rows * row.values + columns * row.dense) * heldK /
                      schedule.tileK / (4 * target.waveSize) +
                  rows / instruction.m;

  auto copy = [&](MatmulShape::Operand operand, int tileRows, int rowBytes) {
    return getCopyRegisters(target, operand, tileRows * rowBytes / threads);
  };
  int operands = fragments + copy(shape.values, schedule.tileM, row.values) +
                 copy(shape.positions, schedule.tileM, row.positions) +
                 copy(shape.dense, schedule.tileN, row.dense) + 20;
  // Partial sums are stored all at once, each run with an address of its own.
  if (target.isAmd() && needsWorkspace(schedule))
    operands = std::max(operands, sums + 32);
  if (target.generation == Generation::RDNA4)
    operands += 24;
  // Of CDNA's 512 registers, half can hold nothing but sums.
  if (target.registersPerThread > 256 && operands > 232)
    return 512 + operands;
  return sums + operands;
}
