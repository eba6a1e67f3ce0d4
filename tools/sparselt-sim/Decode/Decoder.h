//===- Decoder.h - Hands out a statement's operands -------------*- C++ -*-===//

#ifndef SPARSELT_SIM_DECODE_DECODER_H
#define SPARSELT_SIM_DECODE_DECODER_H

#include "Decode/Instruction.h"
#include "Decode/Statement.h"
#include "Loader/Kernel.h"
#include "Support/Target.h"

namespace sparselt::sim {

/// An instruction's constructor takes operands and modifiers from here. The
/// decoder notes the registers, and rejects whatever is left over.
class Decoder {
public:
  Decoder(const Target &target, const Kernel &kernel, Statement statement,
          U32 nextOffset)
      : target(target), kernel(kernel), nextOffset(nextOffset),
        statement(std::move(statement)) {}

  StringRef mnemonic() const { return statement.mnemonic; }
  unsigned operandsLeft() const {
    return statement.operands.size() - nextOperand;
  }
  /// The next operand as it is written.
  Token peek() const;

  /// Each of these takes the next operand.
  Operand read(ValueType type = ValueType::of<U32>());
  Operand write();
  /// These also insist on scalar registers or a constant.
  Operand readScalar(ValueType type = ValueType::of<U32>());
  Operand writeScalar();
  /// These also insist on `count` vector registers.
  Operand readVector(unsigned count);
  Operand writeVector(unsigned count);

  /// For registers that an instruction uses without naming them.
  Operand alsoRead(Operand operand);
  Operand alsoWrite(Operand operand);
  /// VCC or EXEC, as wide as the wave.
  Operand laneMask(unsigned first) const {
    return {{U16(first), U16(target.waveSize / 32)}};
  }

  /// Each of these takes a modifier, if it is there.
  std::optional<StringRef> text(StringRef name);
  bool flag(StringRef name) { return text(name).has_value(); }
  std::optional<I64> integer(StringRef name);
  llvm::SmallVector<unsigned, 8> list(StringRef name);
  /// For hints, whose operands cannot change a result.
  void ignoreRest();

  /// Makes the instruction fault if it is ever reached. The first call counts.
  void reject(FaultKind kind, const Twine &message);

  /// Records the registers in `instruction`, or says why it cannot run.
  std::optional<Fault> finish(Instruction &instruction);

  const Target &target;
  const Kernel &kernel;
  /// Where the following instruction starts.
  const U32 nextOffset;

private:
  Operand take(ValueType type);
  Operand expectScalar(Operand operand);
  Operand expectVector(Operand operand, unsigned count);

  Statement statement;
  unsigned nextOperand = 0;
  llvm::SmallVector<RegisterRange, 4> reads, writes;
  std::optional<Fault> fault;
};

} // namespace sparselt::sim

#endif // SPARSELT_SIM_DECODE_DECODER_H
