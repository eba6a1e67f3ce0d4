//===- Loader.cpp - From IR to a loaded program ---------------------------===//

#include "Jit/Loader.h"

#include "Jit/BuildId.h"
#include "Jit/DiskCache.h"
#include "Support/Environment.h"
#include "Support/File.h"
#include "Support/Hash.h"

using namespace sparselt;

static void dump(const std::string &name, std::string_view content) {
  if (const char *folder = getEnvironment("SPARSELT_DUMP_DIR")) {
    createFolders(folder);
    writeFileAtomically(folder + ('/' + name), content);
  }
}

std::string sparselt::getCacheKey(std::string_view name,
                                  const std::string &target,
                                  const std::string &source) {
  return std::string(name) + '-' +
         getDigest(kCompilerBuildId + (' ' + target) + ' ' + source);
}

/// Without a compiler, the miss is what the user has to mend.
static CompileFunction *requireCompiler(const DiskCache &cache,
                                        const std::string &key,
                                        const Device &device) try {
  static CompileFunction *compiler = loadCompiler();
  return compiler;
} catch (const Error &error) {
  fail(error.status,
       "the kernel is not cached, and %s. %s. The device is %s with %d compute "
       "units",
       error.what(), cache.explainMiss(key).c_str(), device.target.c_str(),
       device.computeUnits);
}

std::unique_ptr<Program> sparselt::loadProgram(Driver &driver,
                                               std::string_view name,
                                               const std::string &source) {
  const std::string &target = driver.getDevice().target;
  std::string key = getCacheKey(name, target, source);

  // The input goes first, so that it is there if the compiler fails.
  dump(key + ".mlir", source);
  DiskCache cache = DiskCache::fromEnvironment();
  std::optional<CompiledKernel> kernel = cache.load(key);
  bool isNew = !kernel;
  if (isNew)
    kernel = compile(source, target,
                     requireCompiler(cache, key, driver.getDevice()));
  dump(key + (driver.isHip() ? ".hsaco" : ".ptx"), kernel->code);
  dump(key + ".launch", kernel->launch);

  auto program = std::make_unique<Program>(
      driver, kernel->code, readLaunchDescription(kernel->launch));
  if (isNew)
    cache.store(key, *kernel);
  return program;
}
