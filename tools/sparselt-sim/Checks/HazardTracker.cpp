//===- HazardTracker.cpp - Spacing that hardware does not enforce ---------===//

#include "Checks/HazardTracker.h"

#include <span>

using namespace sparselt::sim;

static bool touches(std::span<const RegisterRange> ranges,
                    RegisterRange other) {
  return std::ranges::any_of(
      ranges, [&](RegisterRange range) { return range.overlaps(other); });
}

static unsigned statesAfterMatrix(const Instruction &matrix,
                                  const Instruction &later, Family family) {
  RegisterRange result = matrix.writes.front();
  bool isLarge = matrix.matrixRows == 32;
  unsigned untilWritten = (isLarge ? 11 : 7) + (family == Family::Cdna4);
  if (touches(later.reads, result))
    return untilWritten;
  if (!later.runsOnValu() || !touches(later.writes, result))
    return 0;
  if (later.kind != InstructionClass::Matrix)
    return untilWritten;
  if (later.writes.front() == result)
    return 0;
  return isLarge ? 9 : 5;
}

static unsigned statesBeforeMatrix(const Instruction &valu,
                                   const Instruction &matrix) {
  if (touches(valu.writes, {reg::exec, 2}))
    return 4;
  for (RegisterRange written : valu.writes)
    if (touches(matrix.reads, written) || touches(matrix.writes, written))
      return 2;
  return 0;
}

/// The wait states that CDNA needs between two instructions.
static unsigned requiredStates(const Instruction &earlier,
                               const Instruction &later, Family family) {
  if (earlier.kind == InstructionClass::Matrix)
    return statesAfterMatrix(earlier, later, family);
  if (earlier.runsOnValu() && later.kind == InstructionClass::Matrix)
    return statesBeforeMatrix(earlier, later);
  if (earlier.wideStoreData.count != 0)
    return later.runsOnValu() && touches(later.writes, earlier.wideStoreData);
  return later.loadsToLds && earlier.kind == InstructionClass::Salu &&
         touches(earlier.writes, {reg::m0, 1});
}

bool HazardTracker::check(const Instruction &instruction) {
  if (family == Family::Rdna4) {
    if (instruction.kind != InstructionClass::Matrix || !lastValu ||
        lastValu->kind != InstructionClass::Matrix ||
        !touches(instruction.reads, lastValu->writes.front()))
      return true;
    problem = "needs a VALU instruction after '" + lastValu->text + "'";
    return false;
  }

  for (unsigned age = 0; age < history.size(); ++age) {
    const Entry &entry = history[(newest - age) % history.size()];
    U64 found = clock - entry.clock;
    if (!entry.instruction || found >= longestHazard)
      break;
    unsigned required = requiredStates(*entry.instruction, instruction, family);
    if (found < required) {
      problem = ("needs " + Twine(required) + " wait states after '" +
                 entry.instruction->text + "', but has " + Twine(found))
                    .str();
      return false;
    }
  }
  return true;
}
