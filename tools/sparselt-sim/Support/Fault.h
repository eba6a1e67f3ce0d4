//===- Fault.h - What a kernel can do wrong ---------------------*- C++ -*-===//

#ifndef SPARSELT_SIM_SUPPORT_FAULT_H
#define SPARSELT_SIM_SUPPORT_FAULT_H

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"

#include <string>

namespace sparselt::sim {

using llvm::StringRef;
using llvm::Twine;

/// The name of a check, as reports print it.
struct FaultKind {
  std::string_view name;
  bool operator==(const FaultKind &) const = default;
};

namespace fault {
inline constexpr FaultKind unknownOpcode{"unknown-opcode"};
inline constexpr FaultKind unknownModifier{"unknown-modifier"};
inline constexpr FaultKind unsupportedMode{"unsupported-mode"};
inline constexpr FaultKind outOfBounds{"out-of-bounds"};
inline constexpr FaultKind ldsOutOfRange{"lds-out-of-range"};
inline constexpr FaultKind misaligned{"misaligned"};
inline constexpr FaultKind ambiguousBound{"ambiguous-buffer-bound"};
inline constexpr FaultKind missingWait{"missing-wait"};
inline constexpr FaultKind ldsRace{"lds-race"};
inline constexpr FaultKind illegalPositions{"illegal-positions"};
inline constexpr FaultKind partialExec{"partial-exec"};
inline constexpr FaultKind undeclaredRegister{"undeclared-register"};
inline constexpr FaultKind scratch{"scratch"};
inline constexpr FaultKind hazard{"hazard"};
inline constexpr FaultKind controlFlow{"control-flow"};
} // namespace fault

struct Fault {
  FaultKind kind;
  std::string message;
};

inline std::string hex(uint64_t value) {
  return ("0x" + Twine::utohexstr(value)).str();
}

} // namespace sparselt::sim

#endif // SPARSELT_SIM_SUPPORT_FAULT_H
