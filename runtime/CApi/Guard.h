//===- Guard.h - From exceptions to statuses --------------------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_CAPI_GUARD_H
#define SPARSELT_RUNTIME_CAPI_GUARD_H

#include "Support/Error.h"

#include <cstdio>

namespace sparselt {

/// An array, so that it needs no destructor and works in exit handlers.
inline thread_local char lastError[kMaxMessageBytes];

/// Were it inlined, GCC 16 would hoist the lookup of `lastError` from `guard`'s
/// handlers into their landing pad, where it may overwrite the exception.
[[gnu::noinline]] inline sparseltStatus report(sparseltStatus status,
                                               const char *message) {
  std::snprintf(lastError, sizeof lastError, "%s", message);
  return status;
}

/// Runs `body`, and turns what it throws into a status.
template <typename Body>
sparseltStatus guard(Body body) {
  try {
    body();
    return SPARSELT_SUCCESS;
  } catch (const Error &error) {
    return report(error.status, error.what());
  } catch (const std::bad_alloc &) {
    return report(SPARSELT_OUT_OF_MEMORY, "the host is out of memory");
  } catch (const std::exception &error) {
    return report(SPARSELT_INTERNAL_ERROR, error.what());
  }
}

template <typename T>
T &require(T *pointer, const char *name) {
  if (!pointer)
    fail(SPARSELT_INVALID_ARGUMENT, "%s must not be NULL", name);
  return *pointer;
}

} // namespace sparselt

#endif // SPARSELT_RUNTIME_CAPI_GUARD_H
