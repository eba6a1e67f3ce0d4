//===- Program.h - A kernel, decoded once -----------------------*- C++ -*-===//

#ifndef SPARSELT_SIM_DECODE_PROGRAM_H
#define SPARSELT_SIM_DECODE_PROGRAM_H

#include "Decode/Instruction.h"
#include "Loader/Kernel.h"
#include "Support/Target.h"

#include <vector>

namespace sparselt::sim {

class Program {
public:
  /// Never fails: an instruction that cannot run faults when it is reached.
  Program(const Target &target, const Kernel &kernel);

  /// The index of the instruction that starts `offset` bytes into the code.
  std::optional<unsigned> indexAt(U64 offset) const {
    if (offset % 4 != 0 || offset / 4 >= indexOfWord.size())
      return std::nullopt;
    return indexOfWord[offset / 4];
  }

  const Target &target;
  const Kernel &kernel;
  /// Ends with one that faults, for a wave that runs off the code.
  std::vector<InstructionPtr> instructions;
  bool hasGlobalAtomics = false;

private:
  std::vector<std::optional<unsigned>> indexOfWord;
};

} // namespace sparselt::sim

#endif // SPARSELT_SIM_DECODE_PROGRAM_H
