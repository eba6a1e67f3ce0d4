//===- Log.h - The log of HIPSPARSELT_LOG_* ---------------------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_HIPSPARSELT_LOG_H
#define SPARSELT_RUNTIME_HIPSPARSELT_LOG_H

#include <cstdint>
#include <initializer_list>

namespace sparselt::dropin {

/// Each is also the number of its bit in HIPSPARSELT_LOG_MASK.
enum class LogLevel : uint8_t { Error, Trace, Hints, Info, Api };

/// Reads the environment, and starts the log file anew.
void configureLog();

bool isLogged(LogLevel level);

/// Writes one line, if the level is on.
[[gnu::format(printf, 3, 4)]] void log(LogLevel level, const char *function,
                                       const char *format, ...);

struct LoggedArgument {
  template <typename Pointee>
  LoggedArgument(Pointee *pointer)
      : isPointer(true), value(reinterpret_cast<intptr_t>(pointer)) {}
  template <typename Number>
    requires requires(Number number) { static_cast<int64_t>(number); }
  LoggedArgument(Number number) : isPointer(false), value(number) {}

  bool isPointer;
  int64_t value;
};

/// `names` are separated by ", ".
void logCall(const char *function, const char *names,
             std::initializer_list<LoggedArgument> arguments);

} // namespace sparselt::dropin

#endif // SPARSELT_RUNTIME_HIPSPARSELT_LOG_H
