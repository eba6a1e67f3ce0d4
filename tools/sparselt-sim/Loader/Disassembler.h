//===- Disassembler.h - Machine code to assembly text -----------*- C++ -*-===//

#ifndef SPARSELT_SIM_LOADER_DISASSEMBLER_H
#define SPARSELT_SIM_LOADER_DISASSEMBLER_H

#include "Support/Target.h"

#include <span>
#include <string>
#include <vector>

namespace sparselt::sim {

struct AssemblyLine {
  /// Bytes from the start of the code.
  uint32_t offset;
  uint32_t size;
  /// A word that is no instruction is given as a ".long" directive.
  std::string text;
};

std::vector<AssemblyLine> disassemble(const Target &target,
                                      std::span<const uint8_t> code);

} // namespace sparselt::sim

#endif // SPARSELT_SIM_LOADER_DISASSEMBLER_H
