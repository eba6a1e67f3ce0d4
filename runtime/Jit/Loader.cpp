//===- Loader.cpp - From IR to a loaded program ---------------------------===//

#include "Jit/Loader.h"

#include "Jit/BuildId.h"
#include "Jit/DiskCache.h"
#include "Support/Environment.h"
#include "Support/File.h"
#include "Support/Hash.h"

using namespace sparselt;

static std::unique_ptr<Program> load(Driver &driver,
                                     const CompiledKernel &kernel) {
  auto description = parseLaunchDescription(kernel.launch);
  if (!description)
    fail(SPARSELT_COMPILER_ERROR,
         "the launch description is malformed, or of another version");
  return std::make_unique<Program>(driver, kernel.code,
                                   std::move(*description));
}

std::unique_ptr<Program> sparselt::loadProgram(Driver &driver,
                                               std::string_view name,
                                               const std::string &source) {
  // The chip matters besides the target, since what is cached is a cubin.
  const Device &device = driver.getDevice();
  std::string key = std::string(name) + '-' +
                    getDigest(kCompilerBuildId + (' ' + device.target) + ' ' +
                              device.chip + ' ' + source);

  const char *dumpFolder = getEnvironment("SPARSELT_DUMP_DIR");
  auto dump = [&](const char *extension, std::string_view content) {
    if (!dumpFolder)
      return;
    createPrivateFolders(dumpFolder);
    writeFileAtomically(dumpFolder + ('/' + key) + extension, content);
  };
  auto dumpAndLoad = [&](const CompiledKernel &kernel) {
    dump(driver.isHip() ? ".hsaco" : ".cubin", kernel.code);
    dump(".launch", kernel.launch);
    return load(driver, kernel);
  };
  dump(".mlir", source);

  // The cache keeps no PTX, so a dump has to compile it again.
  DiskCache cache = DiskCache::fromEnvironment();
  bool wantsPtx = dumpFolder && !driver.isHip();
  if (auto cached = wantsPtx ? std::nullopt : cache.load(key)) {
    try {
      return dumpAndLoad(*cached);
    } catch (const Error &error) {
      // A driver may refuse the cubin of a newer one. Such entries are rebuilt.
      if (error.status == SPARSELT_OUT_OF_MEMORY)
        throw;
    }
  }

  CompiledKernel kernel = compile(source, device.target);
  if (wantsPtx)
    dump(".ptx", kernel.code);
  kernel.code = driver.assemble(std::move(kernel.code));
  std::unique_ptr<Program> program = dumpAndLoad(kernel);
  cache.store(key, kernel);
  return program;
}
