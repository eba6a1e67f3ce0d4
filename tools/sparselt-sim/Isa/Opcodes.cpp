//===- Opcodes.cpp - From a mnemonic to its instruction -------------------===//

#include "Isa/Opcodes.h"

using namespace sparselt::sim;

OpcodeTable::OpcodeTable() {
  for (auto addRows :
       {addControl, addScalarAlu, addVectorInteger, addVectorFloat,
        addVectorConvert, addVectorCompare, addVectorDot, addCrossLane,
        addMatrix, addScalarMemory, addScratch, addVectorMemory, addLds})
    addRows(*this);
}

const OpcodeTable &OpcodeTable::get() {
  // Never destroyed, since a client may launch from its own static destructors.
  static const OpcodeTable *table = new OpcodeTable;
  return *table;
}

InstructionPtr OpcodeTable::build(Decoder &decoder) const {
  StringRef mnemonic = decoder.mnemonic();
  auto found = mnemonic.consume_front("v_dual_")
                   ? builders.find("v_" + mnemonic.str())
                   : builders.find(mnemonic);
  return found == builders.end() ? nullptr : found->second(decoder);
}

void OpcodeTable::addBuilder(StringRef mnemonics, const Builder &builder) {
  for (StringRef mnemonic : words(mnemonics))
    builders[mnemonic] = builder;
}

llvm::SmallVector<StringRef> sparselt::sim::words(StringRef text) {
  llvm::SmallVector<StringRef> result;
  text.split(result, ' ', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  return result;
}
