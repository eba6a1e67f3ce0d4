//===- Control.cpp - Branches, waits, barriers and hints ------------------===//

#include "Isa/Opcodes.h"
#include "Machine/Workgroup.h"

using namespace sparselt::sim;

namespace {
class Branch : public Instruction {
public:
  enum Condition { Always, Scc, Vcc, Exec };

  Branch(Decoder &decoder, Condition condition, bool takenIfSet)
      : Instruction(InstructionClass::Branch), condition(condition),
        takenIfSet(takenIfSet),
        destination(decoder.nextOffset +
                    4 * I64(I16(decoder.readScalar().constant))) {
    if (condition == Vcc)
      decoder.alsoRead(decoder.laneMask(reg::vcc));
  }

  void execute(Wave &wave) const override {
    const bool isSet[] = {true, wave.scc, wave.vcc() != 0, wave.exec() != 0};
    if (isSet[condition] == takenIfSet)
      wave.jump(destination);
  }

private:
  Condition condition;
  bool takenIfSet;
  U64 destination;
};

/// Serves long branches, and constants in the code object.
class GetPc : public Instruction {
public:
  explicit GetPc(Decoder &decoder)
      : Instruction(InstructionClass::Salu), result(decoder.writeScalar()),
        address(addressOf(decoder.kernel.code.data()) + decoder.nextOffset) {}

  void execute(Wave &wave) const override { wave.writeScalar(result, address); }

private:
  Operand result;
  U64 address;
};

class SetPc : public Instruction {
public:
  SetPc(Decoder &decoder, bool links)
      : Instruction(InstructionClass::Branch),
        link(links ? decoder.writeScalar() : Operand()),
        destination(decoder.readScalar()), nextOffset(decoder.nextOffset) {}

  void execute(Wave &wave) const override {
    U64 code = addressOf(wave.program.kernel.code.data());
    wave.jump(wave.readScalar(destination) - code);
    wave.writeScalar(link, code + nextOffset);
  }

private:
  Operand link, destination;
  U32 nextOffset;
};

class Wait : public Instruction {
public:
  /// CDNA's s_waitcnt, which names its counters.
  explicit Wait(Decoder &decoder) : Instruction(InstructionClass::Wait) {
    decoder.integer("expcnt");
    if (std::optional<I64> count = decoder.integer("vmcnt"))
      limits.emplace_back(Queue::Load, *count);
    if (std::optional<I64> count = decoder.integer("lgkmcnt")) {
      limits.emplace_back(Queue::Lds, *count);
      limits.emplace_back(Queue::Scalar, *count);
    }
  }

  /// RDNA4's waits, whose operand has a byte for each counter.
  Wait(Decoder &decoder, Queue low, std::optional<Queue> high = std::nullopt)
      : Instruction(InstructionClass::Wait) {
    U64 counts = decoder.readScalar().constant;
    limits.emplace_back(low, counts & 0x3F);
    if (high)
      limits.emplace_back(*high, counts >> 8 & 0x3F);
  }

  void execute(Wave &wave) const override {
    for (auto [waitedFor, limit] : limits)
      wave.waits.wait(waitedFor, limit);
  }

private:
  llvm::SmallVector<std::pair<Queue, unsigned>, 3> limits;
};

/// RDNA4 splits CDNA's barrier into a signal and a wait.
class Barrier : public Instruction {
public:
  Barrier(Decoder &decoder, bool signals, bool waits)
      : Instruction(InstructionClass::Barrier), signals(signals), waits(waits) {
    if (signals != waits && I16(decoder.readScalar().constant) != -1)
      decoder.reject(fault::unknownModifier,
                     "only the workgroup's barrier, -1, is modelled");
  }

  void execute(Wave &wave) const override {
    if (signals == wave.hasSignalled)
      return wave.fail(fault::controlFlow,
                       "barrier signals and waits must alternate");
    wave.hasSignalled = !waits;
    if (signals)
      wave.workgroup.races.arrive(wave.index, wave.waits.retired());
    if (waits)
      wave.state = Wave::AtBarrier;
  }

private:
  bool signals, waits;
};

class EndProgram : public Instruction {
public:
  explicit EndProgram(Decoder &) : Instruction(InstructionClass::Other) {}

  void execute(Wave &wave) const override {
    wave.state = Wave::Ended;
    wave.workgroup.races.leave(wave.index);
  }
};

/// Changes no result, since memory is coherent here and time does not exist.
/// Cache operations still take a place in their queue.
class Hint : public Instruction {
public:
  Hint(Decoder &decoder, InstructionClass kind,
       std::optional<Queue> hintQueue = std::nullopt)
      : Instruction(kind) {
    queue = hintQueue;
    if (decoder.mnemonic() == "s_nop")
      waitStates += decoder.readScalar().constant & 0xF;
    if (decoder.mnemonic() == "s_sendmsg" &&
        decoder.text("sendmsg") != "MSG_DEALLOC_VGPRS")
      decoder.reject(fault::unknownModifier, "this message is not modelled");
    decoder.ignoreRest();
  }

  void execute(Wave &) const override {}
};

/// Division turns f32 denormals on for a moment in kernels that flush them.
class SetDenormalMode : public Instruction {
public:
  explicit SetDenormalMode(Decoder &decoder)
      : Instruction(InstructionClass::Salu) {
    if (decoder.mnemonic() == "s_denorm_mode")
      mask = 0xF0;
    else if (decoder.text("hwreg") != "HW_REG_MODE, 4, 2")
      decoder.reject(fault::unsupportedMode, "this register is not modelled");
    value = decoder.readScalar();
  }

  void execute(Wave &wave) const override {
    wave.floatMode =
        (wave.floatMode & ~mask) | (wave.readScalar(value) << 4 & mask);
    if (!Wave::isModelledFloatMode(wave.floatMode))
      wave.fail(fault::unsupportedMode, "this denormal mode is not modelled");
  }

private:
  unsigned mask = 0x30;
  Operand value;
};
} // namespace

void sparselt::sim::addControl(OpcodeTable &table) {
  table.add<Branch>("s_branch", Branch::Always, true);
  table.add<Branch>("s_cbranch_scc0", Branch::Scc, false);
  table.add<Branch>("s_cbranch_scc1", Branch::Scc, true);
  table.add<Branch>("s_cbranch_vccz", Branch::Vcc, false);
  table.add<Branch>("s_cbranch_vccnz", Branch::Vcc, true);
  table.add<Branch>("s_cbranch_execz", Branch::Exec, false);
  table.add<Branch>("s_cbranch_execnz", Branch::Exec, true);
  table.add<GetPc>("s_getpc_b64");
  table.add<SetPc>("s_setpc_b64", false);
  table.add<SetPc>("s_swappc_b64", true);
  table.add<EndProgram>("s_endpgm");

  table.add<Wait>("s_waitcnt");
  table.add<Wait>("s_wait_loadcnt", Queue::Load);
  table.add<Wait>("s_wait_storecnt", Queue::Store);
  table.add<Wait>("s_wait_dscnt", Queue::Lds);
  table.add<Wait>("s_wait_kmcnt", Queue::Scalar);
  table.add<Wait>("s_wait_loadcnt_dscnt", Queue::Lds, Queue::Load);
  table.add<Wait>("s_wait_storecnt_dscnt", Queue::Lds, Queue::Store);

  table.add<Barrier>("s_barrier", true, true);
  table.add<Barrier>("s_barrier_signal", true, false);
  table.add<Barrier>("s_barrier_wait", false, true);

  using enum InstructionClass;
  table.add<Hint>("s_nop", Nop);
  table.add<Hint>("v_nop", Valu);
  table.add<Hint>("s_wait_alu s_wait_expcnt s_wait_samplecnt s_wait_bvhcnt",
                  InstructionClass::Wait);
  table.add<Hint>("s_setprio s_sleep s_wakeup s_clause s_delay_alu s_sendmsg "
                  "s_set_inst_prefetch_distance s_dcache_inv s_icache_inv",
                  Other);
  table.add<Hint>("buffer_wbl2 buffer_inv global_inv", Other, Queue::Load);
  table.add<Hint>("global_wb global_wbinv", Other, Queue::Store);
  table.add<SetDenormalMode>("s_denorm_mode s_setreg_imm32_b32 s_setreg_b32");
}
