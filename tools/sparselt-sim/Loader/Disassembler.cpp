//===- Disassembler.cpp - Machine code to assembly text -------------------===//

#include "Loader/Disassembler.h"
#include "Support/Fault.h"

#include "llvm-c/Disassembler.h"
#include "llvm-c/Target.h"

#include <cstring>
#include <memory>
#include <mutex>

using namespace sparselt::sim;

std::vector<AssemblyLine>
sparselt::sim::disassemble(const Target &target,
                           std::span<const uint8_t> code) {
  static std::once_flag initialized;
  std::call_once(initialized, [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
  });

  // True16 is how RDNA4 reads the encoding, whichever way it was written.
  const char *features = target.isCdna() ? "" : "+wavefrontsize32,+real-true16";
  std::unique_ptr<void, decltype(&LLVMDisasmDispose)> context(
      LLVMCreateDisasmCPUFeatures("amdgcn-amd-amdhsa",
                                  std::string(target.name).c_str(), features,
                                  nullptr, 0, nullptr, nullptr),
      LLVMDisasmDispose);

  std::vector<AssemblyLine> lines;
  for (uint32_t offset = 0; offset + 4 <= code.size();
       offset += lines.back().size) {
    char text[256];
    uint32_t size = LLVMDisasmInstruction(
        context.get(), const_cast<uint8_t *>(&code[offset]),
        code.size() - offset, offset, text, sizeof(text));
    if (size != 0) {
      lines.push_back({offset, size, StringRef(text).trim().str()});
      continue;
    }
    uint32_t word;
    std::memcpy(&word, &code[offset], sizeof(word));
    lines.push_back({offset, 4, ".long " + hex(word)});
  }
  return lines;
}
