//===- Lds.cpp - Reads, writes and atomics of LDS -------------------------===//

#include "Isa/Transfer.h"
#include "Machine/Workgroup.h"

using namespace sparselt::sim;

/// Checks an access, and finds its bytes. Returns false after a fault.
static bool locate(Wave &wave, LdsAccess::Kind kind, unsigned bytes,
                   const Row &addresses, U32 offset, LanePointers &pointers,
                   unsigned alignment = 1) {
  LdsAccess access{kind, wave.exec(), bytes};
  for (unsigned lane = 0; lane < maxLanes; ++lane)
    access.addresses[lane] = addresses[lane] + offset;
  if (alignment > 1)
    for (unsigned lane : LanesOf(access.lanes))
      if (access.addresses[lane] % alignment != 0) {
        wave.fail(fault::misaligned,
                  "LDS address " + hex(access.addresses[lane]) +
                      " is not a multiple of " + Twine(alignment));
        return false;
      }
  U8 *lds = wave.workgroup.accessLds(wave, access);
  if (!lds)
    return false;
  for (unsigned lane : LanesOf(access.lanes))
    pointers[lane] = lds + access.addresses[lane];
  return true;
}

namespace {
/// A plain read or write, or one of two elements at separate offsets.
class LdsTransfer : public Instruction {
public:
  /// `pairStride` is the unit of a pair's offsets in elements, or 0 for none.
  LdsTransfer(Decoder &decoder, const DataFormat *format, bool isWrite,
              unsigned pairStride)
      : Instruction(isWrite ? InstructionClass::LdsWrite
                            : InstructionClass::LdsRead),
        format(*format) {
    queue = Queue::Lds;
    unsigned count = pairStride ? 2 : 1, size = format->registers();
    unsigned firstResult =
        isWrite ? 0 : decoder.writeVector(count * size).first;
    address = decoder.readVector(1);
    for (unsigned i = 0; i < count; ++i) {
      I64 byteOffset =
          pairStride ? decoder.integer(i ? "offset1" : "offset0").value_or(0) *
                           pairStride * format->bytes
                     : decoder.integer("offset").value_or(0);
      elements.push_back({U32(byteOffset), isWrite
                                               ? decoder.readVector(size).first
                                               : firstResult + i * size});
    }
  }

  void execute(Wave &wave) const override {
    bool isWrite = kind == InstructionClass::LdsWrite;
    // A copy, since the first element may overwrite the address.
    Row addresses = wave.row(address.first);
    for (const Element &element : elements) {
      LanePointers pointers;
      if (!locate(wave, isWrite ? LdsAccess::Write : LdsAccess::Read,
                  format.bytes, addresses, element.offset, pointers))
        return;
      (isWrite ? storeRegisters : loadRegisters)(
          wave, format, element.firstRegister, wave.exec(), pointers);
    }
  }

private:
  struct Element {
    U32 offset;
    unsigned firstRegister;
  };

  const DataFormat &format;
  Operand address;
  llvm::SmallVector<Element, 2> elements;
};

/// Each lane addresses 8 bytes; each 16 lanes then transpose their elements.
class TransposingRead : public Instruction {
public:
  TransposingRead(Decoder &decoder, unsigned elementBytes)
      : Instruction(InstructionClass::LdsRead), elementBytes(elementBytes),
        result(decoder.writeVector(2)), address(decoder.readVector(1)),
        byteOffset(decoder.integer("offset").value_or(0)) {
    queue = Queue::Lds;
  }

  void execute(Wave &wave) const override {
    if (wave.exec() != wave.allLanes)
      return wave.fail(fault::partialExec,
                       "a transposing read needs all lanes, but EXEC is " +
                           hex(wave.exec()));
    LanePointers pointers;
    if (!locate(wave, LdsAccess::Read, 8, wave.row(address.first), byteOffset,
                pointers, 8))
      return;
    unsigned elements = 8 / elementBytes, lanesPerRow = 16 / elements;
    for (unsigned lane = 0; lane < wave.numLanes; ++lane) {
      unsigned firstSource = (lane & ~15U) + lane % 16 / elements;
      U64 value = 0;
      for (unsigned n = 0; n < elements; ++n) {
        const U8 *element = pointers[firstSource + lanesPerRow * n] +
                            lane % elements * elementBytes;
        U64 bits = element[0] | (elementBytes == 2 ? element[1] << 8 : 0);
        value |= bits << 8 * elementBytes * n;
      }
      wave.row(result.first)[lane] = value;
      wave.row(result.first + 1)[lane] = value >> 32;
    }
  }

private:
  unsigned elementBytes;
  Operand result, address;
  U32 byteOffset;
};

class LdsAtomic : public Instruction {
public:
  LdsAtomic(Decoder &decoder, const AtomicOperation *operation, bool returns)
      : Instruction(InstructionClass::LdsWrite), operation(*operation),
        byteOffset(decoder.integer("offset").value_or(0)) {
    queue = Queue::Lds;
    if (returns)
      operands.result = decoder.writeVector(operation->registers());
    address = decoder.readVector(1);
    operands.data = decoder.readVector(operation->registers());
    if (operation->compares)
      operands.expected = decoder.readVector(operation->registers());
    if (operation->compares && decoder.target.isCdna())
      std::swap(operands.data, operands.expected);
  }

  void execute(Wave &wave) const override {
    LanePointers cells;
    if (locate(wave, LdsAccess::Atomic, operation.bytes,
               wave.row(address.first), byteOffset, cells, operation.bytes))
      applyAtomic(wave, operation, operands, wave.exec(), cells);
  }

private:
  const AtomicOperation &operation;
  U32 byteOffset;
  Operand address;
  AtomicOperands operands;
};
} // namespace

void sparselt::sim::addLds(OpcodeTable &table) {
  static constexpr struct {
    const char *stems;
    bool isWrite;
    unsigned pairStride;
  } transfers[] = {
      {"ds_read ds_load", false, 0},
      {"ds_read2 ds_load_2addr", false, 1},
      {"ds_read2st64 ds_load_2addr_stride64", false, 64},
      {"ds_write ds_store", true, 0},
      {"ds_write2 ds_store_2addr", true, 1},
      {"ds_write2st64 ds_store_2addr_stride64", true, 64},
  };
  for (const auto &[stems, isWrite, pairStride] : transfers)
    for (StringRef stem : words(stems))
      for (const DataFormat &format : dataFormats())
        for (StringRef suffix : words(format.suffixes))
          table.add<LdsTransfer>(stem + "_" + suffix, &format, isWrite,
                                 pairStride);

  table.add<TransposingRead>("ds_read_b64_tr_b16", 2);
  table.add<TransposingRead>("ds_read_b64_tr_b8", 1);

  for (const AtomicOperation &operation : atomicOperations())
    for (StringRef suffix : words(operation.suffixes)) {
      auto [verb, type] = suffix.rsplit('_');
      table.add<LdsAtomic>("ds_" + suffix, &operation, false);
      table.add<LdsAtomic>("ds_" + verb + "_rtn_" + type, &operation, true);
    }
}
