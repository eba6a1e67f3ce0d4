//===- Disassembler.cpp - Machine code to assembly text -------------------===//

#include "Loader/Disassembler.h"
#include "Support/Fault.h"

#include "llvm-c/Disassembler.h"
#include "llvm-c/Target.h"

#include <cstring>
#include <memory>
#include <mutex>

using namespace sparselt::sim;

/// LLVM accepts SDWA's reserved selectors, and then crashes printing them.
static bool isReservedSdwa(uint32_t first, uint32_t second) {
  if (first >> 31 != 0 || (first & 0x1FF) != 0xF9)
    return false;
  auto allSet = [&](uint32_t field) { return (second & field) == field; };
  bool isCompare = first >> 25 == 0x3E;
  return allSet(7 << 16) || allSet(7 << 24) ||
         (!isCompare && (allSet(7 << 8) || allSet(3 << 11)));
}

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
    std::span<const uint8_t> rest = code.subspan(offset);
    uint32_t words[2] = {};
    std::memcpy(words, rest.data(), std::min(rest.size(), sizeof(words)));
    char text[256];
    uint32_t size = 0;
    if (!target.isCdna() || !isReservedSdwa(words[0], words[1]))
      size = LLVMDisasmInstruction(context.get(),
                                   const_cast<uint8_t *>(rest.data()),
                                   rest.size(), offset, text, sizeof(text));
    if (size != 0)
      lines.push_back({offset, size, StringRef(text).trim().str()});
    else
      lines.push_back({offset, 4, ".long " + hex(words[0])});
  }
  return lines;
}
