//===- BankConflicts.h - What an LDS access costs in conflicts --*- C++ -*-===//

#ifndef SPARSELT_SIM_CHECKS_BANKCONFLICTS_H
#define SPARSELT_SIM_CHECKS_BANKCONFLICTS_H

#include "Machine/LdsAccess.h"
#include "Support/Target.h"

namespace sparselt::sim {

/// Hardware serves an access in phases of lanes. A phase takes as many cycles
/// as its busiest bank has distinct dwords; this sums all but the first of
/// each.
unsigned countConflictCycles(Family family, const LdsAccess &access);

} // namespace sparselt::sim

#endif // SPARSELT_SIM_CHECKS_BANKCONFLICTS_H
