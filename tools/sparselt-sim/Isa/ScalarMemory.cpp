//===- ScalarMemory.cpp - Scalar loads ------------------------------------===//

#include "Isa/Transfer.h"
#include "Machine/Wave.h"

#include <cstring>

using namespace sparselt::sim;

namespace {
class ScalarLoad : public Instruction {
public:
  ScalarLoad(Decoder &decoder, unsigned bytes, bool isSigned)
      : Instruction(InstructionClass::ScalarLoad), bytes(bytes),
        isSigned(isSigned), result(decoder.writeScalar()),
        base(decoder.readScalar()), scalarOffset(decoder.readScalar()),
        immediate(decoder.integer("offset").value_or(0)) {
    queue = Queue::Scalar;
    ignoreCachePolicy(decoder);
    if (result.count != (bytes + 3) / 4)
      decoder.reject(fault::unknownModifier, "the result has the wrong size");
  }

  void execute(Wave &wave) const override {
    U64 start = wave.readScalar(base);
    U64 address = start + wave.readScalar(scalarOffset) + immediate;
    // Hardware drops the low bits, and so reads the wrong bytes.
    if (address % std::min(bytes, 4U) != 0)
      return wave.fail(fault::misaligned, "a scalar load from " + hex(address) +
                                              " is not aligned");
    const U8 *memory = wave.translate(address, bytes, false);
    if (!memory)
      return;
    U32 &first = wave.scalar(result.first);
    first = 0;
    std::memcpy(&first, memory, bytes);
    if (isSigned)
      first = extractBits<I32>(first, 0, 8 * bytes);
  }

private:
  unsigned bytes;
  bool isSigned;
  Operand result, base, scalarOffset;
  I64 immediate;
};
} // namespace

void sparselt::sim::addScalarMemory(OpcodeTable &table) {
  for (const DataFormat &format : dataFormats())
    if (format.part == DataFormat::Whole)
      for (StringRef suffix : words(format.suffixes))
        table.add<ScalarLoad>("s_load_" + suffix, format.bytes,
                              format.isSigned);
  table.add<ScalarLoad>("s_load_dwordx8 s_load_b256", 32, false);
  table.add<ScalarLoad>("s_load_dwordx16 s_load_b512", 64, false);
}
