//===- Error.cpp - The runtime's one exception ----------------------------===//

#include "Support/Error.h"

#include <cstdarg>
#include <cstdio>

void sparselt::fail(sparseltStatus status, const char *format, ...) {
  char message[kMaxMessageBytes];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  throw Error(status, message);
}
