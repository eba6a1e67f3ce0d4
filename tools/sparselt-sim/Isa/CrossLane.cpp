//===- CrossLane.cpp - Instructions that know about other lanes -----------===//

#include "Isa/Opcodes.h"
#include "Machine/Wave.h"

using namespace sparselt::sim;

static U32 laneValue(Wave &wave, const Operand &operand, unsigned lane) {
  return operand.isVector() ? wave.row(operand.first)[lane]
                            : wave.readScalar(operand);
}

namespace {
class ReadLane : public Instruction {
public:
  ReadLane(Decoder &decoder, bool firstActive)
      : Instruction(InstructionClass::Valu), result(decoder.writeScalar()),
        source(decoder.read()) {
    if (!firstActive)
      lane = decoder.readScalar();
  }

  void execute(Wave &wave) const override {
    U64 number = lane ? wave.readScalar(*lane) : std::countr_zero(wave.exec());
    wave.writeScalar(result, laneValue(wave, source, number % wave.numLanes));
  }

private:
  Operand result, source;
  std::optional<Operand> lane;
};

class WriteLane : public Instruction {
public:
  explicit WriteLane(Decoder &decoder)
      : Instruction(InstructionClass::Valu), result(decoder.writeVector(1)),
        source(decoder.readScalar()), lane(decoder.readScalar()) {}

  void execute(Wave &wave) const override {
    wave.row(result.first)[wave.readScalar(lane) % wave.numLanes] =
        wave.readScalar(source);
  }

private:
  Operand result, source, lane;
};

/// Adds the number of lower lanes that are in one half of a mask.
class CountLowerLanes : public Instruction {
public:
  CountLowerLanes(Decoder &decoder, unsigned firstLane)
      : Instruction(InstructionClass::Valu), firstLane(firstLane),
        result(decoder.writeVector(1)), mask(decoder.read()),
        addend(decoder.read()) {}

  void execute(Wave &wave) const override {
    for (unsigned lane : LanesOf(wave.exec())) {
      U64 lanes = U64(laneValue(wave, mask, lane)) << firstLane;
      wave.row(result.first)[lane] =
          std::popcount(lanes & lowBits(lane)) + laneValue(wave, addend, lane);
    }
  }

private:
  unsigned firstLane;
  Operand result, mask, addend;
};

/// Exchanges the second register's lanes that lack bit `distance` with the
/// first register's that have it.
class Swap : public Instruction {
public:
  Swap(Decoder &decoder, unsigned distance)
      : Instruction(InstructionClass::Valu), distance(distance),
        first(decoder.alsoRead(decoder.writeVector(1))),
        second(decoder.alsoRead(decoder.writeVector(1))) {
    // With all lanes active these two make no difference.
    decoder.flag("fi");
    decoder.flag("bound_ctrl");
  }

  void execute(Wave &wave) const override {
    if (wave.exec() != wave.allLanes)
      return wave.fail(fault::partialExec,
                       "this is modelled for full EXEC only");
    for (unsigned lane : LanesOf(wave.exec()))
      if (!(lane & distance))
        std::swap(wave.row(first.first)[lane + distance],
                  wave.row(second.first)[lane]);
  }

private:
  unsigned distance;
  Operand first, second;
};

/// Each lane picks one of the 16 lanes of its own row, or of the other row.
class PermuteRows : public Instruction {
public:
  PermuteRows(Decoder &decoder, unsigned rowFlip)
      : Instruction(InstructionClass::Valu), rowFlip(rowFlip),
        result(decoder.writeVector(1)), source(decoder.readVector(1)),
        low(decoder.readScalar()), high(decoder.readScalar()) {
    llvm::SmallVector<unsigned, 8> flags = decoder.list("op_sel");
    flags.resize(2);
    readsInactive = flags[0];
    readsZero = flags[1];
  }

  void execute(Wave &wave) const override {
    U64 picks = wave.readScalar(high) << 32 | U32(wave.readScalar(low));
    Row values = wave.row(source.first);
    for (unsigned lane : LanesOf(wave.exec())) {
      unsigned from = ((lane & ~15U) ^ rowFlip) | (picks >> lane % 16 * 4 & 15);
      if (readsInactive || wave.exec() >> from & 1)
        wave.row(result.first)[lane] = values[from];
      else if (readsZero)
        wave.row(result.first)[lane] = 0;
    }
  }

private:
  unsigned rowFlip;
  Operand result, source, low, high;
  bool readsInactive, readsZero;
};

/// These use the LDS crossbar and its counter, but none of its memory.
class LdsPermute : public Instruction {
public:
  LdsPermute(Decoder &decoder, bool pulls)
      : Instruction(InstructionClass::LdsRead), pulls(pulls),
        result(decoder.writeVector(1)), address(decoder.readVector(1)),
        source(decoder.readVector(1)),
        addressOffset(decoder.integer("offset").value_or(0)) {
    queue = Queue::Lds;
  }

  void execute(Wave &wave) const override {
    const Row &values = wave.row(source.first);
    Row moved = {};
    for (unsigned lane : LanesOf(wave.exec())) {
      unsigned other =
          (wave.row(address.first)[lane] + addressOffset) / 4 % wave.numLanes;
      if (!pulls)
        moved[other] = values[lane];
      else if (wave.exec() >> other & 1)
        moved[lane] = values[other];
    }
    for (unsigned lane : LanesOf(wave.exec()))
      wave.row(result.first)[lane] = moved[lane];
  }

private:
  bool pulls;
  Operand result, address, source;
  U32 addressOffset;
};

class Swizzle : public Instruction {
public:
  explicit Swizzle(Decoder &decoder)
      : Instruction(InstructionClass::LdsRead), result(decoder.writeVector(1)),
        source(decoder.readVector(1)) {
    queue = Queue::Lds;
    // The printer has many spellings for the pattern; the encoding has two.
    decoder.text("offset");
    std::span<const U8> bytes =
        decoder.kernel.code.subspan(decoder.nextOffset - 8);
    pattern = bytes[0] | bytes[1] << 8;
    if (pattern >= 0xC000)
      decoder.reject(fault::unknownModifier,
                     "the rotate and FFT modes are not modelled");
  }

  void execute(Wave &wave) const override {
    Row values = wave.row(source.first);
    for (unsigned lane : LanesOf(wave.exec())) {
      unsigned from = sourceLane(lane);
      wave.row(result.first)[lane] = wave.exec() >> from & 1 ? values[from] : 0;
    }
  }

private:
  unsigned sourceLane(unsigned lane) const {
    if (pattern & 0x8000)
      return (lane & ~3U) | (pattern >> lane % 4 * 2 & 3);
    return (lane & 32) |
           ((((lane & pattern) | pattern >> 5) ^ pattern >> 10) & 31);
  }

  Operand result, source;
  unsigned pattern;
};
} // namespace

void sparselt::sim::addCrossLane(OpcodeTable &table) {
  table.add<ReadLane>("v_readlane_b32", false);
  table.add<ReadLane>("v_readfirstlane_b32", true);
  table.add<WriteLane>("v_writelane_b32");
  table.add<CountLowerLanes>("v_mbcnt_lo_u32_b32", 0);
  table.add<CountLowerLanes>("v_mbcnt_hi_u32_b32", 32);

  table.add<Swap>("v_permlane16_swap_b32", 16);
  table.add<Swap>("v_permlane32_swap_b32", 32);
  table.add<PermuteRows>("v_permlane16_b32", 0);
  table.add<PermuteRows>("v_permlanex16_b32", 16);
  table.add<LdsPermute>("ds_bpermute_b32", true);
  table.add<LdsPermute>("ds_permute_b32", false);
  table.add<Swizzle>("ds_swizzle_b32");
}
