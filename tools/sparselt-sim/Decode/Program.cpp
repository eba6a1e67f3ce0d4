//===- Program.cpp - A kernel, decoded once -------------------------------===//

#include "Decode/Program.h"
#include "Isa/Opcodes.h"
#include "Loader/Disassembler.h"
#include "Machine/Wave.h"

using namespace sparselt::sim;

namespace {
class Rejected : public Instruction {
public:
  explicit Rejected(Fault fault)
      : Instruction(InstructionClass::Other), fault(std::move(fault)) {}

  void execute(Wave &wave) const override {
    wave.fail(fault.kind, fault.message);
  }

private:
  Fault fault;
};
} // namespace

static InstructionPtr decode(const Target &target, const Kernel &kernel,
                             const AssemblyLine &line) {
  InstructionPtr result;
  // A dual-issue line holds two statements.
  for (StringRef rest = line.text; !result || !rest.empty();) {
    auto [text, tail] = rest.split(" :: ");
    rest = tail;
    Decoder decoder(target, kernel, Statement(text), line.offset + line.size);
    InstructionPtr part = OpcodeTable::get().build(decoder);
    if (!part)
      return std::make_unique<Rejected>(
          Fault{fault::unknownOpcode,
                "'" + decoder.mnemonic().str() + "' is not modelled"});
    if (std::optional<Fault> fault = decoder.finish(result ? *result : *part))
      return std::make_unique<Rejected>(*fault);
    if (result)
      issueTogether(*result, *part);
    else
      result = std::move(part);
  }
  return result;
}

Program::Program(const Target &target, const Kernel &kernel)
    : target(target), kernel(kernel), indexOfWord(kernel.code.size() / 4) {
  for (AssemblyLine &line : disassemble(target, kernel.code)) {
    InstructionPtr instruction = decode(target, kernel, line);
    instruction->offset = line.offset;
    instruction->text = std::move(line.text);
    hasGlobalAtomics |= instruction->isGlobalAtomic;
    indexOfWord[line.offset / 4] = instructions.size();
    instructions.push_back(std::move(instruction));
  }
  instructions.push_back(std::make_unique<Rejected>(
      Fault{fault::controlFlow, "ran past the end of the kernel"}));
  instructions.back()->offset = kernel.code.size();
}
