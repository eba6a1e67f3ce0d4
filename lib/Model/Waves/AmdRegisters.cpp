//===- AmdRegisters.cpp - The registers of a K loop on AMD chips ----------===//
//
// A kernel that spills is far slower than one with a smaller tile, so this errs
// on the high side. The epilogue makes do with what the sums leave it.
//
//===----------------------------------------------------------------------===//

#include "Model/Waves/Amd.h"
#include "sparselt/Model/TileLayouts.h"

#include <algorithm>

using namespace sparselt;

/// Reads are issued up to this many matrix instructions before their use.
static constexpr int kLookahead = 16;
/// Addresses in shared memory, the lane's number, and room to align tuples.
static constexpr int kOtherRegisters = 20;
/// The places that a ragged edge compares.
static constexpr int kMaskRegisters = 6;

/// The share of a step's fragments that a wave holds at once.
static double getHeldShare(const Target &target, const Schedule &schedule,
                           Factor factor) {
  // A lone slot is read whole before it is overwritten.
  if (schedule.stages == 1)
    return 1;
  const Instruction &instruction = *schedule.instruction;
  int down = schedule.tileM / schedule.wavesM / instruction.m;
  int across = schedule.tileN / schedule.wavesN / instruction.n;
  int sets = instruction.getNumSets();
  double held = ceilDiv(kLookahead, down * across) + 1;
  if (target.generation != Generation::RDNA4)
    held = std::max(held + sets - 1, 1.5 * sets);
  else if (factor == Factor::Dense)
    held = std::min(held, (ceilDiv(kLookahead, down) + 1) / across);
  else
    held += sets - 1;
  return std::min(held * instruction.k / schedule.tileK, 1.0);
}

static int estimateFactor(const Target &target, const Schedule &schedule,
                          Factor factor, const MatmulShape::Operand &operand) {
  const Instruction &instruction = *schedule.instruction;
  Route route = getRoute(target, schedule, factor, operand);
  FactorTile tile = getFactorTile(schedule, factor);
  int threads = getThreads(target, schedule);

  // A register of positions can be half empty.
  int fragmentBytes = tile.getBytes() * tile.readers / threads;
  int blocks = tile.rows * tile.readers / schedule.getWaves() / instruction.m;
  int fragments = std::max(fragmentBytes / 4, blocks);

  int bytes = ceilDiv(tile.getBytes(), threads);
  int width = std::min(operand.getAccessBytes(), tile.rowBytes);
  if (route.copyBytes)
    width = route.copyBytes;
  else if (route.kind == Route::Streamed && factor == Factor::Positions)
    width = std::min(width, std::min(4, fragmentBytes / blocks));
  bool transposes = operand.rowsAreContiguous && route.sharedAxis == 1;
  if (transposes)
    width = std::clamp(bytes * instruction.elementBytes / 4, 1, width);
  int accesses = ceilDiv(bytes, width), words = ceilDiv(bytes, 4);

  // An access has an address and, at a ragged edge, a masked copy of it. What
  // is loaded in pieces or transposed is held twice for a moment.
  bool isNarrow = operand.getAccessBytes() < kMaxAccessBytes;
  int perAccess = !operand.hasSmallStrides ? 4 : isNarrow ? 2 : 1;
  int registers = accesses * perAccess;
  if (isNarrow && factor != Factor::Positions)
    registers += kMaskRegisters;
  if (route.kind != Route::Copied)
    registers += std::max(accesses, words);
  if (transposes || width < 4)
    registers += words;
  if (route.kind == Route::Streamed)
    return registers + accesses / 2;

  // Each swizzled chunk of a line has an address of its own in each slot.
  constexpr int kMaxChunks = 8;
  int chunks = route.sharedAxis == 0
                   ? kMaxChunks
                   : std::min(fragments / blocks / 4, kMaxChunks);
  return registers + chunks * std::min(schedule.stages, 2) +
         std::ceil(fragments * getHeldShare(target, schedule, factor));
}

int waves::amd::estimateRegisters(const Target &target,
                                  const MatmulShape &shape,
                                  const Schedule &schedule) {
  int threads = getThreads(target, schedule);
  int sums = schedule.tileM * schedule.tileN / threads;
  int others = kOtherRegisters;
  for (Factor factor : kFactors)
    others +=
        estimateFactor(target, schedule, factor, getOperand(shape, factor));

  // CDNA's registers come in two halves, of which one can hold only sums. To
  // overflow the other half is as bad as to overflow both.
  bool sumsAreApart = keepsSumsApart(target, sums);
  int vector = sumsAreApart ? others : sums + others;
  if (vector > kAmdVectorRegisters || sums > kAmdVectorRegisters)
    return std::max(sums + others, target.registersPerThread + 1);
  return sumsAreApart ? kAmdVectorRegisters + std::max(sums, others)
                      : sums + others;
}
