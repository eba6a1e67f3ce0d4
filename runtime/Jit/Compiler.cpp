//===- Compiler.cpp - The compiler, loaded on demand ----------------------===//

#include "Jit/Compiler.h"

#include "Support/Environment.h"
#include "Support/SharedLibrary.h"

#include <climits>
#include <thread>

using namespace sparselt;

namespace {

std::string findCompiler() {
  if (const char *path = getEnvironment("SPARSELT_COMPILER"))
    return path;
  // The loader's origin is absolute, so it outlasts a change of directory.
  Dl_info info;
  void *self;
  char folder[PATH_MAX];
  if (!dladdr1(reinterpret_cast<void *>(&findCompiler), &info, &self,
               RTLD_DL_LINKMAP) ||
      dlinfo(self, RTLD_DI_ORIGIN, folder) != 0)
    fail(SPARSELT_COMPILER_ERROR, "libsparselt.so cannot find its own folder");
  return std::string(folder) + "/libSparseLtCompiler.so";
}

struct Outputs {
  CompiledKernel kernel;
  std::string diagnostics;
  bool isOutOfMemory = false;
};

/// No exception may unwind through the compiler.
void collect(void *context, sparseltOutputKind kind, const char *data,
             size_t size) {
  auto &outputs = *static_cast<Outputs *>(context);
  try {
    if (kind == SPARSELT_OUTPUT_CODE)
      outputs.kernel.code.append(data, size);
    else if (kind == SPARSELT_OUTPUT_LAUNCH)
      outputs.kernel.launch.append(data, size);
    else
      outputs.diagnostics.append("\n").append(data, size);
  } catch (const std::bad_alloc &) {
    outputs.isOutOfMemory = true;
  }
}

} // namespace

CompileFunction *sparselt::loadCompiler() {
  auto library = SharedLibrary::open(findCompiler().c_str());
  auto *entry =
      library ? library->find<CompileFunction>("sparseltCompile") : nullptr;
  if (!entry)
    fail(SPARSELT_COMPILER_ERROR, "the compiler cannot be loaded: %s",
         dlerror());
  return entry;
}

CompiledKernel sparselt::compile(const std::string &source,
                                 const std::string &target,
                                 CompileFunction *entry) {
  Outputs outputs;
  int failure;
  // The caller's thread may have a stack too small for LLVM, or be running exit
  // handlers, by when MLIR's thread-local caches are destroyed.
  std::thread([&] {
    failure = entry(source.c_str(), target.c_str(), collect, &outputs);
  }).join();
  if (outputs.isOutOfMemory)
    throw std::bad_alloc();
  if (failure)
    fail(SPARSELT_COMPILER_ERROR, "compiling for %s failed:%s", target.c_str(),
         outputs.diagnostics.c_str());
  return std::move(outputs.kernel);
}
