//===- Status.h - How the drop-in refuses a call ----------------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_HIPSPARSELT_STATUS_H
#define SPARSELT_RUNTIME_HIPSPARSELT_STATUS_H

#include "HipSparseLt/Log.h"
#include "sparselt.h"

#include <hipsparselt/hipsparselt.h>

namespace sparselt::dropin {

/// Thrown where a rule is broken, and caught by ApiCall::run.
struct Refusal {
  hipsparseStatus_t status;
  const char *reason;
};

/// Refuses with INVALID_VALUE unless `holds`.
inline void require(bool holds, const char *rule) {
  if (!holds)
    throw Refusal{HIPSPARSE_STATUS_INVALID_VALUE, rule};
}

/// Refuses with NOT_SUPPORTED unless `holds`.
inline void requireSupport(bool holds, const char *rule) {
  if (!holds)
    throw Refusal{HIPSPARSE_STATUS_NOT_SUPPORTED, rule};
}

template <typename... Pointers>
void requirePointers(Pointers... pointers) {
  require((pointers && ...), "a pointer is NULL");
}

/// Refuses an enum's value unless it is between 0 and `last`.
template <typename Enum>
void requireKnown(Enum value, Enum last) {
  requireSupport(value >= 0 && value <= last, "an enum has an unknown value");
}

/// Passes on a failure of sparselt.h.
void check(sparseltStatus status);

/// One call of an exported function. It logs itself, and its failure.
class ApiCall {
public:
  template <typename... Arguments>
  ApiCall(const char *function, const char *names, Arguments... arguments)
      : function(function) {
    if (isLogged(LogLevel::Api))
      logCall(function, names, {arguments...});
  }

  template <typename Body>
  hipsparseStatus_t run(Body body) const {
    try {
      body();
      return HIPSPARSE_STATUS_SUCCESS;
    } catch (const Refusal &refusal) {
      log(LogLevel::Error, function, "%s", refusal.reason);
      return refusal.status;
    }
  }

private:
  const char *function;
};

#define API_CALL(...) ApiCall(__func__, #__VA_ARGS__, __VA_ARGS__)

} // namespace sparselt::dropin

#endif // SPARSELT_RUNTIME_HIPSPARSELT_STATUS_H
