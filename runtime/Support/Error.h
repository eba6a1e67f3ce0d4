//===- Error.h - The runtime's one exception --------------------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_SUPPORT_ERROR_H
#define SPARSELT_RUNTIME_SUPPORT_ERROR_H

#include "sparselt.h"

#include <stdexcept>

namespace sparselt {

/// Longer messages are cut.
inline constexpr size_t kMaxMessageBytes = 2048;

/// Thrown where a failure is found, and turned into a status at the C API.
class Error : public std::runtime_error {
public:
  Error(sparseltStatus status, const char *message)
      : std::runtime_error(message), status(status) {}

  sparseltStatus status;
};

/// Throws an Error with a message in the manner of printf.
[[noreturn, gnu::format(printf, 2, 3)]] void fail(sparseltStatus status,
                                                  const char *format, ...);

} // namespace sparselt

#endif // SPARSELT_RUNTIME_SUPPORT_ERROR_H
