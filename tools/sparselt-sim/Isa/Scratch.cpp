//===- Scratch.cpp - Each lane's private memory ---------------------------===//

#include "Isa/Transfer.h"
#include "Machine/Wave.h"

using namespace sparselt::sim;

namespace {
/// The address is the sum of a vector register, a scalar one and an immediate,
/// of which the registers may be `off`.
class ScratchAccess : public Instruction {
public:
  ScratchAccess(Decoder &decoder, const DataFormat *format, bool isStore)
      : Instruction(isStore ? InstructionClass::GlobalStore
                            : InstructionClass::GlobalLoad),
        format(*format), isStore(isStore) {
    queue = isStore && !decoder.target.isCdna() ? Queue::Store : Queue::Load;
    if (!isStore)
      data = decoder.writeVector(format->registers());
    perLane = decoder.read();
    if (isStore)
      data = decoder.readVector(format->registers());
    uniform = decoder.readScalar();
    immediate = decoder.integer("offset").value_or(0);
    ignoreCachePolicy(decoder);
  }

  void execute(Wave &wave) const override {
    U64 size = wave.program.kernel.scratchBytes;
    LanePointers pointers;
    for (unsigned lane : LanesOf(wave.exec())) {
      U32 address = immediate + wave.readScalar(uniform) +
                    (perLane.isVector() ? wave.row(perLane.first)[lane] : 0);
      if (U64(address) + format.bytes > size)
        return wave.fail(fault::scratch, "an access at " + hex(address) +
                                             " leaves the lane's " +
                                             Twine(size) + " bytes");
      pointers[lane] =
          llvm::bit_cast<U8 *>(wave.scratch.data()) + lane * size + address;
    }
    if (isStore)
      storeRegisters(wave, format, data.first, wave.exec(), pointers);
    else
      loadRegisters(wave, format, data.first, wave.exec(), pointers);
  }

private:
  const DataFormat &format;
  bool isStore;
  Operand data, perLane, uniform;
  I64 immediate;
};
} // namespace

void sparselt::sim::addScratch(OpcodeTable &table) {
  for (const DataFormat &format : dataFormats())
    for (StringRef suffix : words(format.suffixes)) {
      table.add<ScratchAccess>("scratch_load_" + suffix, &format, false);
      table.add<ScratchAccess>("scratch_store_" + suffix, &format, true);
    }
}
