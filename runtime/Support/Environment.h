//===- Environment.h - Environment variables --------------------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_SUPPORT_ENVIRONMENT_H
#define SPARSELT_RUNTIME_SUPPORT_ENVIRONMENT_H

#include <cstdlib>

namespace sparselt {

/// The variable's value, or null if it is unset or empty. A set-user-id program
/// sees none, since some of them name code to run.
inline const char *getEnvironment(const char *name) {
  const char *value = secure_getenv(name);
  return value && *value ? value : nullptr;
}

} // namespace sparselt

#endif // SPARSELT_RUNTIME_SUPPORT_ENVIRONMENT_H
