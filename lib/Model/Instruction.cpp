//===- Instruction.cpp - The table of sparse instructions -----------------===//

#include "sparselt/Model/Instruction.h"

#include <algorithm>

using namespace sparselt;

namespace {

Steps rows(int first, int end) { return getSteps(0, first, end); }
Steps cols(int first, int end) { return getSteps(1, first, end); }

/// AMD deals rows to neighbouring lanes, and columns to the groups of lanes
/// that this leaves, in runs of `run`.
Layout dealInRuns(int side, int waveSize, int columns, int run) {
  int round = run * waveSize / side;
  return {.element = cols(1, run) + cols(round, columns),
          .thread = rows(1, side) + cols(run, round)};
}

struct AmdShape {
  std::string_view name;
  InstructionFamily family;
  std::vector<Generation> generations;
  int elementBytes;
  int side, k;
  /// Consecutive dense k that a lane holds: of A and its positions, and of B.
  int sparseRun, denseRun;
};

Instruction getAmdInstruction(const AmdShape &shape) {
  bool isCdna = shape.family == InstructionFamily::Smfmac;
  int side = shape.side, k = shape.k, waveSize = isCdna ? 64 : 32;
  int groups = waveSize / side;
  // The sets fill a 32-bit register in every lane.
  int positionBytes = 4 * groups;
  return {.name = shape.name,
          .family = shape.family,
          .generations = shape.generations,
          .elementBytes = shape.elementBytes,
          .m = side,
          .n = side,
          .k = k,
          .values = dealInRuns(side, waveSize, k / 2, shape.sparseRun / 2),
          .positions =
              dealInRuns(side, waveSize, positionBytes, shape.sparseRun / 8),
          .dense = dealInRuns(side, waveSize, k, shape.denseRun),
          .accumulator =
              isCdna ? Layout{.element = rows(1, 4) + rows(4 * groups, side),
                              .thread = cols(1, side) + rows(4, 4 * groups)}
                     : Layout{.element = rows(1, 8),
                              .thread = cols(1, 16) + rows(8, 16)}};
}

/// In bytes, NVIDIA's fragments are the same for every type: the four lanes of
/// a quad share 16 bytes of a row, and the eight quads take eight rows.
Instruction getMmaSp(std::string_view name, int elementBytes) {
  int word = 4 / elementBytes;
  Steps quads = cols(word, 4 * word) + rows(1, 8);
  Layout positions = elementBytes == 1
                         ? Layout{.element = cols(1, 4),
                                  .thread = Steps{row(8), col(4)} + rows(1, 8)}
                         : Layout{.element = {col(1), row(8)},
                                  .thread = cols(2, 8) + rows(1, 8)};
  return {
      .name = name,
      .family = InstructionFamily::MmaSp,
      .generations = {Generation::Ampere, Generation::Ada, Generation::Hopper},
      .elementBytes = elementBytes,
      .m = 16,
      .n = 8,
      .k = 16 * word,
      .values = {.element = cols(1, word) + Steps{row(8), col(4 * word)},
                 .thread = quads},
      .positions = positions,
      .dense = {.element = cols(1, word) + cols(4 * word, 16 * word),
                .thread = quads},
      .accumulator = {.element = {col(1), row(8)},
                      .thread = cols(2, 8) + rows(1, 8)}};
}

/// Four warps, each with the registers of an mma.sp.
Instruction getWgmma(std::string_view name, int elementBytes) {
  Instruction instruction = getMmaSp(name, elementBytes);
  instruction.family = InstructionFamily::Wgmma;
  instruction.generations = {Generation::Hopper};
  instruction.m = 64;
  for (Layout *layout :
       {&instruction.values, &instruction.positions, &instruction.accumulator})
    layout->thread = layout->thread + rows(16, 64);
  instruction.dense.thread = instruction.dense.thread + Steps(2);
  return instruction;
}

std::vector<Instruction> buildInstructions() {
  using enum Generation;
  auto smfmac = [](std::string_view name, Generation generation,
                   int elementBytes, int side, int k) {
    int run = k * side / 64;
    // gfx950's B is two operands of half the depth, one after the other.
    return getAmdInstruction({.name = name,
                              .family = InstructionFamily::Smfmac,
                              .generations = {generation},
                              .elementBytes = elementBytes,
                              .side = side,
                              .k = k,
                              .sparseRun = run,
                              .denseRun = generation == CDNA4 ? run / 2 : run});
  };
  auto swmmac = [](std::string_view name, int elementBytes) {
    return getAmdInstruction({.name = name,
                              .family = InstructionFamily::Swmmac,
                              .generations = {RDNA4},
                              .elementBytes = elementBytes,
                              .side = 16,
                              .k = 32,
                              .sparseRun = 16 / elementBytes,
                              .denseRun = 16 / elementBytes});
  };
  return {
      smfmac("smfmac_16x16x32_b16", CDNA3, 2, 16, 32),
      smfmac("smfmac_32x32x16_b16", CDNA3, 2, 32, 16),
      smfmac("smfmac_16x16x64_b8", CDNA3, 1, 16, 64),
      smfmac("smfmac_32x32x32_b8", CDNA3, 1, 32, 32),
      smfmac("smfmac_16x16x64_b16", CDNA4, 2, 16, 64),
      smfmac("smfmac_32x32x32_b16", CDNA4, 2, 32, 32),
      smfmac("smfmac_16x16x128_b8", CDNA4, 1, 16, 128),
      smfmac("smfmac_32x32x64_b8", CDNA4, 1, 32, 64),
      swmmac("swmmac_16x16x32_b16", 2),
      swmmac("swmmac_16x16x32_b8", 1),
      getMmaSp("mma_sp_16x8x16_b32", 4),
      getMmaSp("mma_sp_16x8x32_b16", 2),
      getMmaSp("mma_sp_16x8x64_b8", 1),
      getWgmma("wgmma_64xNx16_b32", 4),
      getWgmma("wgmma_64xNx32_b16", 2),
      getWgmma("wgmma_64xNx64_b8", 1),
  };
}

} // namespace

bool Instruction::runsOn(const Target &target) const {
  return std::ranges::contains(generations, target.generation);
}

int Instruction::getPairDistance() const {
  return std::ranges::max(accumulator.element, {}, &Coord::row).row;
}

std::span<const Instruction> sparselt::getInstructions() {
  // Never destroyed: clients call the library from their own exit handlers.
  static const auto &table = *new std::vector(buildInstructions());
  return table;
}

const Instruction *sparselt::lookupInstruction(std::string_view name) {
  std::span<const Instruction> table = getInstructions();
  auto found = std::ranges::find(table, name, &Instruction::name);
  return found == table.end() ? nullptr : &*found;
}

const Instruction &sparselt::getWarpGroupInstruction(int elementBytes) {
  return *std::ranges::find_if(getInstructions(), [&](const Instruction &row) {
    return row.family == InstructionFamily::Wgmma &&
           row.elementBytes == elementBytes;
  });
}
