//===- Memory.cpp - Device memory that outlives a problem -----------------===//

#include "Data/Memory.h"

#include <utility>

namespace sparselt::bench {

void require(sparseltStatus status) {
  if (status != SPARSELT_SUCCESS)
    throw Error(status, sparseltGetLastError());
}

char *Memory::reserve(const std::string &name, size_t bytes) {
  Buffer &buffer = buffers[name];
  if (buffer.bytes < bytes) {
    Driver &driver = Driver::get();
    driver.free(std::exchange(buffer, {}).data);
    buffer = {static_cast<char *>(driver.allocate(bytes)), bytes};
  }
  return buffer.data;
}

void repeat(char *data, size_t period, size_t bytes) {
  for (size_t done = period; done < bytes; done *= 2)
    Driver::get().copy(data + done, data, std::min(done, bytes - done));
}

} // namespace sparselt::bench
