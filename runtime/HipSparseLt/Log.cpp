//===- Log.cpp - The log of HIPSPARSELT_LOG_* -----------------------------===//
//
// Nothing here allocates or has a destructor, so logging cannot throw, and it
// works in exit handlers.
//
//===----------------------------------------------------------------------===//

#include "HipSparseLt/Log.h"

#include "Support/Environment.h"

#include <atomic>
#include <cinttypes>
#include <climits>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <iterator>
#include <mutex>
#include <unistd.h>

using namespace sparselt;
using namespace sparselt::dropin;

static constexpr const char *kLevelNames[] = {"Error", "Trace", "Hints", "Info",
                                              "Api"};

static std::atomic<unsigned> mask;
static std::mutex fileMutex;
/// Null stands for stderr.
static FILE *file;

static unsigned readMask() {
  if (const char *text = getEnvironment("HIPSPARSELT_LOG_LEVEL")) {
    unsigned long level = std::strtoul(text, nullptr, 10);
    return level <= std::size(kLevelNames) ? (1U << level) - 1 : 0;
  }
  const char *text = getEnvironment("HIPSPARSELT_LOG_MASK");
  return text ? std::strtoul(text, nullptr, 0) : 0;
}

static FILE *openFile() {
  const char *pattern = getEnvironment("HIPSPARSELT_LOG_FILE");
  if (!pattern)
    return nullptr;
  const char *mark = std::strstr(pattern, "%i");
  if (!mark)
    return std::fopen(pattern, "we");
  char path[PATH_MAX];
  std::snprintf(path, sizeof path, "%.*s%d%s", int(mark - pattern), pattern,
                getpid(), mark + 2);
  return std::fopen(path, "we");
}

void dropin::configureLog() {
  std::lock_guard lock(fileMutex);
  mask = readMask();
  if (file)
    std::fclose(file);
  file = mask ? openFile() : nullptr;
}

bool dropin::isLogged(LogLevel level) {
  return mask.load(std::memory_order_relaxed) >> static_cast<int>(level) & 1;
}

void dropin::log(LogLevel level, const char *function, const char *format,
                 ...) {
  if (!isLogged(level))
    return;
  char message[4096];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);

  std::lock_guard lock(fileMutex);
  time_t now = std::time(nullptr);
  tm local;
  char stamp[32];
  std::strftime(stamp, sizeof stamp, "%F %T", localtime_r(&now, &local));
  FILE *stream = file ? file : stderr;
  std::fprintf(stream, "[%s][HIPSPARSELT][%d][%s][%s] %s\n", stamp, getpid(),
               kLevelNames[static_cast<int>(level)], function, message);
  std::fflush(stream);
}

void dropin::logCall(const char *function, const char *names,
                     std::initializer_list<LoggedArgument> arguments) {
  char line[1024] = "";
  size_t length = 0;
  for (const LoggedArgument &argument : arguments) {
    int nameLength = std::strcspn(names, ",");
    std::snprintf(line + length, sizeof line - length,
                  argument.isPointer ? "%.*s=%#" PRIx64 : "%.*s=%" PRId64,
                  nameLength, names, argument.value);
    length = std::strlen(line);
    // The space after the comma is kept, as the separator.
    names += nameLength + (names[nameLength] == ',');
  }
  log(LogLevel::Api, function, "%s", line);
}
