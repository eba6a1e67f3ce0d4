//===- Omitted.cpp - Stand-ins for the parts of LLVM that the JIT omits ---===//
//
// LLD refers to every back end and to Polly, but uses them for link-time
// optimisation only.
//
//===----------------------------------------------------------------------===//

#include "llvm/Plugins/PassPlugin.h"

#define SPARSELT_OMIT(name)                                                    \
  extern "C" void LLVMInitialize##name() {}

#define LLVM_TARGET(name)                                                      \
  SPARSELT_OMIT(name##TargetInfo)                                              \
  SPARSELT_OMIT(name##Target)                                                  \
  SPARSELT_OMIT(name##TargetMC)                                                \
  SPARSELT_OMIT(name##AsmPrinter)                                              \
  SPARSELT_OMIT(name##AsmParser)
#include "OmittedTargets.def"

llvm::PassPluginLibraryInfo getPollyPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Polly", "", [](llvm::PassBuilder &) {}};
}

// Nor does it destroy its statics at exit: the host may still compile a kernel
// from an exit handler of its own, or on another thread.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" int __cxa_atexit(void (*)(void *), void *, void *) noexcept {
  return 0;
}
