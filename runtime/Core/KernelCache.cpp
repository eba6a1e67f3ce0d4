//===- KernelCache.cpp - The process's loaded kernels ---------------------===//

#include "Core/KernelCache.h"

#include "IR/KernelSource.h"
#include "Jit/Loader.h"

#include <shared_mutex>
#include <unordered_map>

using namespace sparselt;

namespace {

struct Key {
  uint64_t context;
  Signature signature;

  uint64_t hash() const { return signature.hash() + context; }
  bool operator==(const Key &) const = default;
};

struct Entry {
  std::mutex buildMutex;
  /// Stays null after a failure, so that the next call tries again.
  std::atomic<const Program *> program;
};

Entry &findOrAdd(const Key &key) {
  // Never destroyed: clients call the library from their own exit handlers.
  static auto &mutex = *new std::shared_mutex;
  static auto &entries = *new std::unordered_map<Key, Entry, MemberHash>;
  {
    std::shared_lock lock(mutex);
    if (auto found = entries.find(key); found != entries.end())
      return found->second;
  }
  std::lock_guard lock(mutex);
  return entries[key];
}

} // namespace

const Program &sparselt::getKernel(Driver &driver, const Signature &signature) {
  Entry &entry = findOrAdd({driver.getContextId(), signature});
  if (const Program *program = entry.program.load(std::memory_order_acquire))
    return *program;

  std::lock_guard lock(entry.buildMutex);
  if (!entry.program)
    entry.program = loadProgram(driver, getName(signature.operation),
                                writeKernelSource(signature))
                        .release();
  return *entry.program;
}
