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
    createPrivateFolders(folder);
    writeFileAtomically(folder + ('/' + name), content);
  }
}

std::unique_ptr<Program> sparselt::loadProgram(Driver &driver,
                                               std::string_view name,
                                               const std::string &source) {
  const std::string &target = driver.getDevice().target;
  std::string key = std::string(name) + '-' +
                    getDigest(kCompilerBuildId + (' ' + target) + ' ' + source);

  // The input goes first, so that it is there if the compiler fails.
  dump(key + ".mlir", source);
  DiskCache cache = DiskCache::fromEnvironment();
  std::optional<CompiledKernel> kernel = cache.load(key);
  bool isNew = !kernel;
  if (isNew)
    kernel = compile(source, target);
  dump(key + (driver.isHip() ? ".hsaco" : ".ptx"), kernel->code);
  dump(key + ".launch", kernel->launch);

  auto description = parseLaunchDescription(kernel->launch);
  if (!description)
    fail(SPARSELT_COMPILER_ERROR,
         "the launch description is malformed, or of another version");
  auto program =
      std::make_unique<Program>(driver, kernel->code, std::move(*description));
  if (isNew)
    cache.store(key, *kernel);
  return program;
}
