//===- HazardTracker.h - Spacing that hardware does not enforce -*- C++ -*-===//

#ifndef SPARSELT_SIM_CHECKS_HAZARDTRACKER_H
#define SPARSELT_SIM_CHECKS_HAZARDTRACKER_H

#include "Decode/Instruction.h"
#include "Support/Target.h"

namespace sparselt::sim {

/// Follows the instructions that one wave executes, and checks the wait states
/// between them.
class HazardTracker {
public:
  explicit HazardTracker(Family family) : family(family) {}

  /// Returns false if `instruction` comes too early; `problem` then says why.
  bool issue(const Instruction &instruction) {
    bool isMatrix = instruction.kind == InstructionClass::Matrix;
    if ((isMatrix || instruction.loadsToLds || clock < watchUntil) &&
        !check(instruction))
      return false;
    clock += instruction.waitStates;
    history[++newest % history.size()] = {&instruction, clock};
    if (isMatrix || instruction.wideStoreData.count != 0)
      watchUntil = clock + longestHazard;
    if (instruction.runsOnValu())
      lastValu = &instruction;
    return true;
  }

  std::string problem;

private:
  static constexpr unsigned longestHazard = 12;

  bool check(const Instruction &instruction);

  struct Entry {
    const Instruction *instruction = nullptr;
    /// The clock just after it.
    U64 clock = 0;
  };

  Family family;
  /// In wait states.
  U64 clock = 0;
  /// Until then, an ordinary instruction can complete a hazard.
  U64 watchUntil = 0;
  std::array<Entry, 16> history;
  unsigned newest = 0;
  const Instruction *lastValu = nullptr;
};

} // namespace sparselt::sim

#endif // SPARSELT_SIM_CHECKS_HAZARDTRACKER_H
