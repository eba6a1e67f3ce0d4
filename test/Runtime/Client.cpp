//===- Client.cpp - A whole process that uses the library -----------------===//
//
// Runs a small layer, and exits with 0 if the result is right. With the
// argument `at-exit` it runs a second, new problem from an exit handler. Any
// other argument is a libLLVM to load and initialise first.
//
//===----------------------------------------------------------------------===//

#include "Layer.h"

#include <cstdio>
#include <cstdlib>
#include <unistd.h>

using namespace sparselt;
using namespace sparselt::test;

static void runLayer(int64_t inputs) try {
  hipsparseLtHandle_t handle;
  require(hipsparseLtInit(&handle));
  Layer layer(handle, 32, 16, inputs);
  layer.run(layer.makePlan().plan, nullptr);
  if (!layer.takeResult(nullptr))
    throw std::runtime_error("the result is wrong");
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  _exit(1);
}

/// Does what Triton does with its own LLVM.
static bool loadLlvm(const char *path) {
  auto llvm = SharedLibrary::open(path, RTLD_GLOBAL);
  if (!llvm)
    return false;
  for (const char *part : {"TargetInfo", "Target", "TargetMC", "AsmPrinter"})
    for (std::string prefix : {"LLVMInitializeAMDGPU", "LLVMInitializeNVPTX"})
      llvm->find<void()>(prefix.append(part).c_str())();
  return true;
}

int main(int argc, char **argv) {
  std::string_view argument = argc > 1 ? argv[1] : "";
  // Registered first, it runs after the destructors of all that is loaded
  // later.
  if (argument == "at-exit")
    std::atexit([] { runLayer(128); });
  else if (!argument.empty() && !loadLlvm(argv[1]))
    return 2;
  runLayer(64);
}
