//===- Buffers.cpp - The memory of compiled programs ----------------------===//

#include "Host/Buffers.h"

#include "Core/Operand.h"

#include <algorithm>
#include <cinttypes>
#include <fcntl.h>
#include <map>
#include <unistd.h>

using namespace sparselt;

void DeviceDeleter::operator()(void *pointer) const noexcept try {
  if (stream)
    Driver::get().free(pointer, *stream);
  else
    Driver::get().free(pointer);
} catch (...) { // NOLINT(bugprone-empty-catch): the next call will fail too.
}

DeviceMemory sparselt::upload(const void *data, size_t bytes) {
  DeviceMemory memory(Driver::get().allocate(bytes));
  Driver::get().copy(memory.get(), data, bytes);
  return memory;
}

void *sparselt::allocateOnStream(size_t bytes, Driver::Stream stream) {
  static auto &mutex = *new std::mutex;
  static auto &pools = *new std::map<uint64_t, Driver::Pool>;
  if (bytes == 0)
    return nullptr;
  Driver &driver = Driver::get();
  std::unique_lock lock(mutex);
  Driver::Pool &pool = pools[driver.getContextId()];
  if (!pool)
    pool = driver.createPool();
  lock.unlock();
  return driver.allocate(bytes, pool, stream);
}

/// Has the operating system read the byte, which gives an error instead of a
/// signal.
static bool isReadableByHost(const void *pointer) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return false;
  bool isReadable = write(ends[1], pointer, 1) == 1;
  close(ends[0]);
  close(ends[1]);
  return isReadable;
}

/// Fails if it is, during a capture: a graph cannot wait for the stream.
static bool isPlainHostMemory(const void *pointer, Driver::Stream stream) {
  Driver &driver = Driver::get();
  if (driver.getBytesLeft(pointer))
    return false;
  if (!driver.isCapturing(stream))
    return true;
  // The driver does not know a graph's own allocations either, until it is
  // launched. But those are only reserved addresses to the host.
  if (isReadableByHost(pointer))
    fail(SPARSELT_INVALID_ARGUMENT,
         "a program cannot be captured in a graph with plain host memory, such "
         "as that at %p; use device, managed or pinned memory",
         pointer);
  return false;
}

void sparselt::copyOnStream(void *to, const void *from, size_t bytes,
                            Driver::Stream stream) {
  Driver &driver = Driver::get();
  if (!isPlainHostMemory(to, stream) && !isPlainHostMemory(from, stream))
    return driver.enqueueCopy(to, from, bytes, stream);
  driver.synchronize(stream);
  driver.copy(to, from, bytes);
}

namespace {

/// The bytes from a buffer's lowest element to its highest.
struct Span {
  char *begin, *end;
  const sparseltProgramBuffer *buffer;
};

/// Stands in for the buffers that lie in plain host memory.
class Staging {
public:
  void add(const Span &span) { spans.push_back(span); }
  bool isEmpty() const { return spans.empty(); }

  /// Copies the buffers to the device, and points `inputs` at the copies.
  void copyIn(std::span<int64_t> inputs);
  void copyOut() const;

private:
  std::vector<Span> spans;
  std::vector<DeviceMemory> copies;
  /// For each span, how far away its copy lies.
  std::vector<int64_t> shifts;
};

} // namespace

void Staging::copyIn(std::span<int64_t> inputs) {
  // Buffers that overlap, such as two halves of each row, share one copy.
  std::ranges::sort(spans, {}, &Span::begin);
  for (auto span = spans.begin(); span != spans.end();) {
    auto first = span;
    char *begin = span->begin, *end = span->end;
    for (; span != spans.end() && span->begin < end; ++span)
      end = std::max(end, span->end);
    copies.push_back(upload(begin, end - begin));
    int64_t shift = intptr_t(copies.back().get()) - intptr_t(begin);
    for (; first != span; ++first) {
      inputs[first->buffer->input] += shift;
      shifts.push_back(shift);
    }
  }
}

void Staging::copyOut() const {
  for (size_t i = 0; i < spans.size(); ++i)
    if (auto [begin, end, buffer] = spans[i]; buffer->isWritten)
      Driver::get().copy(begin,
                         reinterpret_cast<void *>(intptr_t(begin) + shifts[i]),
                         end - begin);
}

static bool isEmpty(const sparseltProgramBuffer &buffer) {
  return std::ranges::contains(buffer.sizes, 0);
}

static int64_t getFirstAddress(const sparseltProgramBuffer &buffer,
                               std::span<const int64_t> inputs) {
  return inputs[buffer.input] + buffer.offset * buffer.elementBytes;
}

static Span getSpan(const sparseltProgramBuffer &buffer,
                    std::span<const int64_t> inputs) {
  int64_t begin = getFirstAddress(buffer, inputs);
  int64_t end = begin + buffer.elementBytes;
  for (int axis = 0; axis < 3; ++axis) {
    int64_t reach =
        (buffer.sizes[axis] - 1) * buffer.strides[axis] * buffer.elementBytes;
    (reach < 0 ? begin : end) += reach;
  }
  return {reinterpret_cast<char *>(begin), reinterpret_cast<char *>(end),
          &buffer};
}

static void launch(const Program &program, std::span<const int64_t> inputs,
                   std::span<const sparseltProgramBuffer> buffers,
                   Driver::Stream stream) {
  for (const sparseltProgramBuffer &buffer : buffers)
    if (int64_t address = getFirstAddress(buffer, inputs);
        !isEmpty(buffer) && address % buffer.alignment)
      fail(SPARSELT_INVALID_ARGUMENT,
           "memref %td of a program must be aligned to %" PRId64
           " bytes, but is at %#" PRIx64
           "; sparselt.facts on the argument can allow less",
           &buffer - buffers.data(), buffer.alignment, address);
  size_t bytes = program.getWorkspaceBytes(inputs);
  DeviceMemory workspace(allocateOnStream(bytes, stream), {stream});
  program.run(inputs, workspace.get(), bytes, stream);
}

void sparselt::runProgram(const Program &program,
                          std::span<const int64_t> inputs,
                          std::span<const sparseltProgramBuffer> buffers,
                          Driver::Stream stream) {
  Staging staging;
  bool writes = false;
  for (const sparseltProgramBuffer &buffer : buffers) {
    if (size_t(buffer.input) >= inputs.size() || buffer.alignment < 1)
      fail(SPARSELT_INVALID_ARGUMENT, "a program's buffer is malformed");
    for (int64_t size : buffer.sizes)
      checkSize("the size of a memref", size);
    if (isEmpty(buffer))
      continue;
    if (!inputs[buffer.input])
      fail(SPARSELT_INVALID_ARGUMENT,
           "memref %td of a program must not be NULL",
           &buffer - buffers.data());
    writes |= buffer.isWritten;
    if (Span span = getSpan(buffer, inputs);
        isPlainHostMemory(span.begin, stream))
      staging.add(span);
  }
  if (!writes)
    return;
  if (staging.isEmpty())
    return launch(program, inputs, buffers, stream);

  std::vector<int64_t> staged(inputs.begin(), inputs.end());
  staging.copyIn(staged);
  launch(program, staged, buffers, stream);
  Driver::get().synchronize(stream);
  staging.copyOut();
}
