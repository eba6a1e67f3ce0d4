//===- HostModule.h - What a compiled module has on its devices -*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_HOST_HOSTMODULE_H
#define SPARSELT_RUNTIME_HOST_HOSTMODULE_H

#include "Driver/Program.h"

#include <map>
#include <unordered_map>

namespace sparselt {

/// The code and the constants of a module from --sparselt-pipeline, loaded into
/// each context on first use. They stay for ever, since a stream or a graph may
/// refer to them. Addresses identify them, but only within the module: another
/// may be loaded in its place.
class HostModule {
public:
  /// The one that the module's `state` points to, made on first use.
  static HostModule &get(void *&state);

  const Program &getProgram(std::string_view code, const char *launch);
  const void *getConstant(const void *constant, size_t bytes,
                          Driver::Stream stream);

private:
  struct Loaded {
    /// Some HIP releases refer to the image rather than copy it.
    std::string code;
    Driver::Module module = nullptr;
    std::unordered_map<const char *, Program> programs;
    std::unordered_map<const void *, void *> constants;
  };

  std::mutex mutex;
  std::map<uint64_t, Loaded> contexts;
};

} // namespace sparselt

#endif // SPARSELT_RUNTIME_HOST_HOSTMODULE_H
