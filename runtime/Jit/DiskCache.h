//===- DiskCache.h - Kernels that outlive the process -----------*- C++ -*-===//
//
// One file for each kernel, written under a temporary name and then renamed, so
// that processes need no lock. A file begins with a digest of its key and its
// content. Whatever goes wrong with the disk is a miss, never a failure.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_RUNTIME_JIT_DISKCACHE_H
#define SPARSELT_RUNTIME_JIT_DISKCACHE_H

#include "Jit/Compiler.h"

#include <cstdint>
#include <optional>

namespace sparselt {

class DiskCache {
public:
  /// An empty folder name or a limit of 0 turns the cache off.
  DiskCache(std::string folder, uint64_t maxBytes);

  /// As SPARSELT_CACHE_DIR and SPARSELT_CACHE_MB ask.
  static DiskCache fromEnvironment();

  /// `key` is part of a file name.
  std::optional<CompiledKernel> load(const std::string &key) const;

  /// Makes room by removing the entries that were used longest ago.
  void store(const std::string &key, const CompiledKernel &kernel) const;

  /// Stores an entry that others may read, and removes none. On failure, errno
  /// says why.
  bool publish(const std::string &key, const CompiledKernel &kernel) const;

  /// A sentence on why `load` found nothing.
  std::string explainMiss(const std::string &key) const;

private:
  bool isOff() const { return folder.empty() || maxBytes == 0; }
  std::string getPath(const std::string &key) const;
  void trim() const;

  std::string folder;
  uint64_t maxBytes;
};

} // namespace sparselt

#endif // SPARSELT_RUNTIME_JIT_DISKCACHE_H
