//===- SharedLibrary.h - A library opened at run time -----------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_SUPPORT_SHAREDLIBRARY_H
#define SPARSELT_RUNTIME_SUPPORT_SHAREDLIBRARY_H

#include "Support/Error.h"

#include <dlfcn.h>
#include <optional>

namespace sparselt {

/// Never closed, so that its functions work in exit handlers too.
class SharedLibrary {
public:
  /// On failure, dlerror() says why.
  static std::optional<SharedLibrary> open(const char *name, int flags = 0) {
    if (void *handle = dlopen(name, RTLD_LAZY | RTLD_LOCAL | flags))
      return SharedLibrary(handle);
    return std::nullopt;
  }

  /// The function called `name`, or null.
  template <typename Signature>
  Signature *find(const char *name) const {
    return reinterpret_cast<Signature *>(dlsym(handle, name));
  }

  template <typename Signature>
  Signature *get(const char *name) const {
    if (auto *function = find<Signature>(name))
      return function;
    fail(SPARSELT_DRIVER_ERROR, "the loaded library is too old to have %s",
         name);
  }

private:
  explicit SharedLibrary(void *handle) : handle(handle) {}

  void *handle;
};

} // namespace sparselt

#endif // SPARSELT_RUNTIME_SUPPORT_SHAREDLIBRARY_H
