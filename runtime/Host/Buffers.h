//===- Buffers.h - The memory of compiled programs --------------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_HOST_BUFFERS_H
#define SPARSELT_RUNTIME_HOST_BUFFERS_H

#include "Driver/Program.h"

namespace sparselt {

/// Frees in the order of a stream, or without one after all work.
struct DeviceDeleter {
  void operator()(void *pointer) const noexcept;

  std::optional<Driver::Stream> stream;
};
using DeviceMemory = std::unique_ptr<void, DeviceDeleter>;

/// A copy of host memory, complete on return.
DeviceMemory upload(const void *data, size_t bytes);

/// From a pool of the current context. Driver::free returns it to the pool.
void *allocateOnStream(size_t bytes, Driver::Stream stream);

/// Waits for the stream if either side is plain host memory.
void copyOnStream(void *to, const void *from, size_t bytes,
                  Driver::Stream stream);

/// Checks the buffers, and queues the program with a workspace. Buffers in
/// plain host memory are copied to the device and back, which waits for the
/// stream.
void runProgram(const Program &program, std::span<const int64_t> inputs,
                std::span<const sparseltProgramBuffer> buffers,
                Driver::Stream stream);

} // namespace sparselt

#endif // SPARSELT_RUNTIME_HOST_BUFFERS_H
