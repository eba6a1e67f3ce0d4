//===- KernelCache.h - The process's loaded kernels -------------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_CORE_KERNELCACHE_H
#define SPARSELT_RUNTIME_CORE_KERNELCACHE_H

#include "Jit/Loader.h"
#include "Support/Hash.h"

#include <shared_mutex>
#include <unordered_map>

namespace sparselt {

/// The kernel for the current context, which stays loaded for ever. Threads
/// that miss the same kernel wait for one of them to build it; others go on.
///
/// A signature has a `hash`, and overloads `getName` and `writeKernelSource`.
template <typename SignatureT>
const Program &getKernel(Driver &driver, const SignatureT &signature) {
  struct Key {
    uint64_t context;
    SignatureT signature;

    uint64_t hash() const { return signature.hash() + context; }
    bool operator==(const Key &) const = default;
  };
  struct Entry {
    std::mutex buildMutex;
    /// Stays null after a failure, so that the next call tries again.
    std::atomic<const Program *> program;
  };
  // Never destroyed: clients call the library from their own exit handlers.
  static auto &mutex = *new std::shared_mutex;
  static auto &entries = *new std::unordered_map<Key, Entry, MemberHash>;
  auto findOrAdd = [](const Key &key) -> Entry & {
    {
      std::shared_lock lock(mutex);
      if (auto found = entries.find(key); found != entries.end())
        return found->second;
    }
    std::lock_guard lock(mutex);
    return entries[key];
  };

  Entry &entry = findOrAdd({driver.getContextId(), signature});
  if (const Program *program = entry.program.load(std::memory_order_acquire))
    return *program;
  std::lock_guard lock(entry.buildMutex);
  if (!entry.program)
    entry.program =
        loadProgram(driver, getName(signature), writeKernelSource(signature))
            .release();
  return *entry.program;
}

} // namespace sparselt

#endif // SPARSELT_RUNTIME_CORE_KERNELCACHE_H
