//===- Memory.h - Device memory that outlives a problem ---------*- C++ -*-===//

#ifndef SPARSELT_BENCH_DATA_MEMORY_H
#define SPARSELT_BENCH_DATA_MEMORY_H

#include "Driver/Driver.h"

#include <map>
#include <string>
#include <vector>

namespace sparselt::bench {

/// Throws the library's last error unless `status` is success.
void require(sparseltStatus status);

/// Buffers by name. They only grow, so most problems allocate nothing.
class Memory {
public:
  Memory() = default;
  Memory(const Memory &) = delete;

  /// Growing a buffer moves it and loses its content.
  char *reserve(const std::string &name, size_t bytes);
  char *get(const std::string &name) { return buffers[name].data; }

private:
  struct Buffer {
    char *data = nullptr;
    size_t bytes = 0;
  };
  std::map<std::string, Buffer> buffers;
};

/// Repeats the first `period` bytes at `data` until there are `bytes`.
void repeat(char *data, size_t period, size_t bytes);

/// Equal copies of some data. Launches take them in turn, and so find none of
/// it in a cache.
struct Copies {
  char *first = nullptr;
  size_t stride = 0;
  int count = 1;

  char *get(int launch) const { return first + launch % count * stride; }
};

} // namespace sparselt::bench

#endif // SPARSELT_BENCH_DATA_MEMORY_H
