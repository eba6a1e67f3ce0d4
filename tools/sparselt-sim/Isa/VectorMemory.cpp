//===- VectorMemory.cpp - Global, flat and buffer instructions ------------===//

#include "Isa/VectorAddress.h"
#include "Machine/Workgroup.h"

using namespace sparselt::sim;

static Queue storeQueue(const Decoder &decoder) {
  return decoder.target.isCdna() ? Queue::Load : Queue::Store;
}

namespace {
class Load : public Instruction {
public:
  Load(Decoder &decoder, const DataFormat *format, bool isBuffer)
      : Instruction(InstructionClass::GlobalLoad), format(*format) {
    queue = Queue::Load;
    loadsToLds = decoder.flag("lds") || decoder.mnemonic().contains("_lds_");
    if (loadsToLds)
      decoder.alsoRead({{reg::m0, 1}});
    else
      result = decoder.writeVector(format->registers());
    address.decodeLanePart(decoder);
    address.decodeUniformPart(decoder, isBuffer);
  }

  void execute(Wave &wave) const override {
    VectorAccess access(format.bytes, false);
    if (!address.resolve(wave, access))
      return;
    wave.workgroup.tally.global.read += access.totalBytes;
    if (loadsToLds)
      writeLds(wave, access.pointers);
    else
      loadRegisters(wave, format, result.first, wave.exec(), access.pointers);
  }

private:
  /// The lanes land side by side, each widened to at least a dword.
  void writeLds(Wave &wave, const LanePointers &from) const {
    U32 start = wave.scalar(reg::m0) + address.immediate;
    if (start % 4 != 0)
      return wave.fail(fault::misaligned, "a load to LDS address " +
                                              hex(start) +
                                              " is not dword aligned");
    LdsAccess access{LdsAccess::Write, wave.exec(), std::max(format.bytes, 4U)};
    for (unsigned lane = 0; lane < maxLanes; ++lane)
      access.addresses[lane] = start + lane * (format.bytes > 4 ? 16 : 4);
    U8 *lds = wave.workgroup.accessLds(wave, access, Queue::Load);
    if (!lds)
      return;
    for (unsigned lane : LanesOf(access.lanes)) {
      U8 *to = lds + access.addresses[lane];
      bool isNegative = format.isSigned && from[lane][format.bytes - 1] & 0x80;
      std::fill_n(to, 4, isNegative ? 0xFF : 0);
      std::copy_n(from[lane], format.bytes, to);
    }
  }

  const DataFormat &format;
  Operand result;
  VectorAddress address;
};

class Store : public Instruction {
public:
  Store(Decoder &decoder, const DataFormat *format, bool isBuffer)
      : Instruction(InstructionClass::GlobalStore), format(*format) {
    queue = storeQueue(decoder);
    if (!isBuffer)
      address.decodeLanePart(decoder);
    data = decoder.readVector(format->registers());
    if (isBuffer)
      address.decodeLanePart(decoder);
    address.decodeUniformPart(decoder, isBuffer);
    if (isBuffer && format->bytes > 8)
      wideStoreData = data;
  }

  void execute(Wave &wave) const override {
    VectorAccess access(format.bytes, true);
    if (!address.resolve(wave, access))
      return;
    wave.workgroup.tally.global.written += access.totalBytes;
    storeRegisters(wave, format, data.first, wave.exec(), access.pointers);
    access.finishStores();
  }

private:
  const DataFormat &format;
  Operand data;
  VectorAddress address;
};

class Atomic : public Instruction {
public:
  Atomic(Decoder &decoder, const AtomicOperation *operation, bool isBuffer)
      : Instruction(InstructionClass::GlobalStore), operation(*operation) {
    bool returns = decoder.flag("sc0") ||
                   decoder.text("th").value_or("").contains("RETURN");
    queue = returns ? Queue::Load : storeQueue(decoder);
    isGlobalAtomic = true;

    U16 size = operation->registers();
    if (!isBuffer && returns)
      operands.result = decoder.writeVector(size);
    if (!isBuffer)
      address.decodeLanePart(decoder);
    U16 first = decoder.readVector(operation->compares ? 2 * size : size).first;
    operands.data = {first, size};
    operands.expected = {U16(first + size), size};
    if (isBuffer && returns)
      operands.result = decoder.alsoWrite({operands.data});
    if (isBuffer)
      address.decodeLanePart(decoder);
    address.decodeUniformPart(decoder, isBuffer);
  }

  void execute(Wave &wave) const override {
    VectorAccess access(operation.bytes, true);
    if (!address.resolve(wave, access))
      return;
    if (access.totalBytes != U64(operation.bytes) * std::popcount(wave.exec()))
      return wave.fail(fault::outOfBounds,
                       "an atomic is outside its buffer, which gfx950 is "
                       "reported not to forgive");
    for (unsigned lane : LanesOf(wave.exec()))
      if (U64 at = addressOf(access.pointers[lane]); at % operation.bytes != 0)
        return wave.fail(fault::misaligned, "an atomic at " + hex(at) +
                                                " is not aligned to its size");
    wave.workgroup.tally.global.read += access.totalBytes;
    wave.workgroup.tally.global.written += access.totalBytes;
    applyAtomic(wave, operation, operands, wave.exec(), access.pointers);
  }

private:
  const AtomicOperation &operation;
  AtomicOperands operands;
  VectorAddress address;
};
} // namespace

void sparselt::sim::addVectorMemory(OpcodeTable &table) {
  // A flat instruction acts as a global one: LDS has no flat addresses here.
  for (StringRef space : {"global", "flat", "buffer"}) {
    bool isBuffer = space == "buffer";
    for (const DataFormat &format : dataFormats())
      for (StringRef suffix : words(format.suffixes)) {
        table.add<Load>(space + "_load_" + suffix, &format, isBuffer);
        table.add<Load>(space + "_load_lds_" + suffix, &format, isBuffer);
        table.add<Store>(space + "_store_" + suffix, &format, isBuffer);
      }
    for (const AtomicOperation &operation : atomicOperations())
      for (StringRef suffix : words(operation.suffixes))
        table.add<Atomic>(space + "_atomic_" + suffix, &operation, isBuffer);
  }
}
