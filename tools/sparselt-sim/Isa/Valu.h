//===- Valu.h - A lane function with its operands and modifiers -*- C++ -*-===//

#ifndef SPARSELT_SIM_ISA_VALU_H
#define SPARSELT_SIM_ISA_VALU_H

#include "Isa/LaneFunction.h"

namespace sparselt::sim {

/// Some bits of a register.
struct BitField {
  U8 offset = 0, width = 32;
};

/// Data-parallel primitives: the first source comes from another lane.
struct LanePermutation {
  /// Negative where there is no such lane.
  std::array<int8_t, maxLanes> from;
  U64 enabledLanes = ~U64(0);
  /// A lane with nothing to read gets zero, instead of being disabled.
  bool readsZero = false;
  bool readsInactive = false;

  /// Null if the instruction has no DPP modifiers.
  static std::unique_ptr<LanePermutation> decode(Decoder &decoder);
};

struct LaneSource {
  Operand operand;
  ValueType type;
  BitField field;
  bool signExtended = false, absolute = false, negated = false;
  /// For v_fma_mix: the field is an f16 that is used as an f32.
  bool widensHalf = false;
};

/// One application of a lane function.
struct LaneOperation {
  /// What becomes of the destination's bits outside the field.
  enum Rest : U8 { Zero, SignExtend, Keep };

  LaneFunction function;
  LaneContext context;
  llvm::SmallVector<LaneSource, maxSources> sources;
  Operand result, flagResult;
  BitField resultField;
  Rest rest = Zero;
  bool writesExec = false;
  bool clamps = false;
  F32 outputScale = 1;
};

/// Packed and dual-issue instructions have two operations. Both read their
/// sources before either writes.
class Valu : public Instruction {
public:
  Valu(Decoder &decoder, const LaneRow &row, unsigned truthTable = 0);

  void execute(Wave &wave) const override;

  llvm::SmallVector<LaneOperation, 1> operations;

private:
  std::unique_ptr<LanePermutation> permutation;
};

} // namespace sparselt::sim

#endif // SPARSELT_SIM_ISA_VALU_H
