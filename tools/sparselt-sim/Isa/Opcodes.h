//===- Opcodes.h - From a mnemonic to its instruction -----------*- C++ -*-===//
//
// One table serves all targets. The disassembler only prints what a target has,
// and CDNA and RDNA4 give no mnemonic two meanings, so each row simply lists
// all its spellings.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_SIM_ISA_OPCODES_H
#define SPARSELT_SIM_ISA_OPCODES_H

#include "Decode/Decoder.h"

#include "llvm/ADT/StringMap.h"

#include <functional>
#include <span>

namespace sparselt::sim {

class OpcodeTable {
public:
  static const OpcodeTable &get();

  /// Null if the mnemonic is unknown.
  InstructionPtr build(Decoder &decoder) const;

  /// Builds the space-separated `mnemonics` as `T(decoder, arguments...)`.
  template <typename T, typename... Arguments>
  void add(const Twine &mnemonics, Arguments... arguments) {
    addBuilder(mnemonics.str(), [=](Decoder &decoder) -> InstructionPtr {
      return std::make_unique<T>(decoder, arguments...);
    });
  }

private:
  using Builder = std::function<InstructionPtr(Decoder &)>;

  OpcodeTable();
  void addBuilder(StringRef mnemonics, const Builder &builder);

  llvm::StringMap<Builder> builders;
};

llvm::SmallVector<StringRef> words(StringRef text);

// Each of these lives in the file of that name.
void addControl(OpcodeTable &table);
void addScalarAlu(OpcodeTable &table);
void addVectorInteger(OpcodeTable &table);
void addVectorFloat(OpcodeTable &table);
void addVectorConvert(OpcodeTable &table);
void addVectorCompare(OpcodeTable &table);
void addVectorDot(OpcodeTable &table);
void addCrossLane(OpcodeTable &table);
void addMatrix(OpcodeTable &table);
void addScalarMemory(OpcodeTable &table);
void addScratch(OpcodeTable &table);
void addVectorMemory(OpcodeTable &table);
void addLds(OpcodeTable &table);

/// Merges the second half of a `v_dual_` instruction into the first.
void issueTogether(Instruction &first, const Instruction &second);

} // namespace sparselt::sim

#endif // SPARSELT_SIM_ISA_OPCODES_H
