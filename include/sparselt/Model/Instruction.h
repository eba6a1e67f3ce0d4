//===- Instruction.h - The table of sparse instructions ---------*- C++ -*-===//

#ifndef SPARSELT_MODEL_INSTRUCTION_H
#define SPARSELT_MODEL_INSTRUCTION_H

#include "sparselt/Model/Layout.h"
#include "sparselt/Model/Target.h"

namespace sparselt {

enum class InstructionFamily : uint8_t { Smfmac, Swmmac, MmaSp, Wgmma };

/// D[m, n] += A[m, k] * B[k, n] with a sparse A, for all types of one width.
struct Instruction {
  std::string_view name;
  InstructionFamily family;
  std::vector<Generation> generations;
  int elementBytes;
  /// For wgmma, n is the step in which the instruction widens.
  int m, n, k;

  /// Rows of A by kept values.
  Layout values;
  /// Rows of A by bytes of positions. The register may serve several
  /// instructions, its sets, and then the layout reaches over all of their k.
  Layout positions;
  /// n by k.
  Layout dense;
  /// m by n.
  Layout accumulator;

  /// The bytes of positions that a row of one instruction takes.
  int getPositionBytes() const {
    return k / getColumnsPerPositionByte(elementBytes);
  }
  int getNumSets() const {
    return positions.getAtomShape().col / getPositionBytes();
  }
  bool runsOn(const Target &target) const;

  /// A lane holds the sums of rows that lie this far apart. The halves of a
  /// paired weight take turns in runs of this length, and so meet in the lane.
  int getPairDistance() const;

  /// Whether it sums this type with fewer bits than f32 has.
  bool sumsInexactly(const Target &target, ElementType type) const {
    return isFloat8(type) &&
           (family == InstructionFamily::Wgmma ||
            (family == InstructionFamily::MmaSp && !target.widensFloat8));
  }
};

std::span<const Instruction> getInstructions();
const Instruction *lookupInstruction(std::string_view name);

/// The wgmma for elements of 1, 2 or 4 bytes.
const Instruction &getWarpGroupInstruction(int elementBytes);

} // namespace sparselt

#endif // SPARSELT_MODEL_INSTRUCTION_H
