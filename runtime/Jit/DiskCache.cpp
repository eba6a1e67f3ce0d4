//===- DiskCache.cpp - Kernels that outlive the process -------------------===//

#include "Jit/DiskCache.h"

#include "Support/Environment.h"
#include "Support/File.h"
#include "Support/Hash.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <ctime>
#include <dirent.h>
#include <fcntl.h>
#include <memory>
#include <sys/stat.h>
#include <unistd.h>
#include <vector>

using namespace sparselt;

static constexpr std::string_view kSuffix = ".sparselt-kernel";
static constexpr uint32_t kDefaultMegabytes = 256;
/// A temporary file of this age was left by a process that died.
static constexpr time_t kAbandonedSeconds = 3600;

DiskCache::DiskCache(std::string folder, uint64_t maxBytes)
    : folder(std::move(folder)), maxBytes(maxBytes) {}

DiskCache DiskCache::fromEnvironment() {
  std::string folder;
  if (const char *chosen = getEnvironment("SPARSELT_CACHE_DIR"))
    folder = chosen;
  else if (const char *caches = getEnvironment("XDG_CACHE_HOME"))
    folder = std::string(caches) + "/sparselt";
  else if (const char *home = getEnvironment("HOME"))
    folder = std::string(home) + "/.cache/sparselt";

  uint32_t megabytes = kDefaultMegabytes;
  if (const char *limit = getEnvironment("SPARSELT_CACHE_MB"))
    std::from_chars(limit, limit + std::strlen(limit), megabytes);
  return {folder, uint64_t{megabytes} << 20};
}

std::string DiskCache::getPath(const std::string &key) const {
  return (folder + '/' + key).append(kSuffix);
}

// An entry is the digest, the launch description, a zero byte and the code.

static std::string encode(const std::string &key,
                          const CompiledKernel &kernel) {
  std::string body = kernel.launch + '\0' + kernel.code;
  return getDigest(key + body) + body;
}

std::optional<CompiledKernel> DiskCache::load(const std::string &key) const {
  if (isOff())
    return std::nullopt;
  std::string path = getPath(key);
  std::optional<std::string> entry = readTrustedFile(path, maxBytes);
  if (!entry || entry->size() < kDigestLength)
    return std::nullopt;
  std::string body = entry->substr(kDigestLength);
  size_t separator = body.find('\0');
  if (separator == std::string::npos ||
      !entry->starts_with(getDigest(key + body)))
    return std::nullopt;

  // The modification time records the last use.
  utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
  return CompiledKernel{.code = body.substr(separator + 1),
                        .launch = body.substr(0, separator)};
}

void DiskCache::store(const std::string &key,
                      const CompiledKernel &kernel) const {
  if (isOff())
    return;
  createFolders(folder);
  writeFileAtomically(getPath(key), encode(key, kernel));
  trim();
}

bool DiskCache::publish(const std::string &key,
                        const CompiledKernel &kernel) const {
  createFolders(folder, Readers::Everyone);
  return writeFileAtomically(getPath(key), encode(key, kernel),
                             Readers::Everyone);
}

std::string DiskCache::explainMiss(const std::string &key) const {
  if (isOff())
    return "The disk cache is off";
  std::string path = getPath(key);
  if (access(path.c_str(), R_OK) != 0)
    return "Cannot read " + path + ": " + std::strerror(errno);
  if (!readTrustedFile(path, UINT64_MAX))
    return "Someone other than this user and root can write " + path;
  return path + " is damaged, or larger than SPARSELT_CACHE_MB";
}

void DiskCache::trim() const {
  std::unique_ptr<DIR, int (*)(DIR *)> listing(opendir(folder.c_str()),
                                               closedir);
  if (!listing)
    return;
  int descriptor = dirfd(listing.get());

  struct Entry {
    std::pair<time_t, long> lastUse;
    uint64_t bytes;
    std::string name;
  };
  std::vector<Entry> entries;
  uint64_t total = 0;
  // The folder is the user's choice, and may hold files that are not ours.
  while (const dirent *file = readdir(listing.get())) {
    std::string_view name = file->d_name;
    struct stat status;
    if (!name.contains(kSuffix) ||
        fstatat(descriptor, file->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
      continue;
    if (name.ends_with(kSuffix)) {
      entries.push_back({{status.st_mtim.tv_sec, status.st_mtim.tv_nsec},
                         uint64_t(status.st_size),
                         std::string(name)});
      total += status.st_size;
    } else if (isTemporaryFile(name) &&
               status.st_mtime + kAbandonedSeconds < std::time(nullptr)) {
      unlinkat(descriptor, file->d_name, 0);
    }
  }

  std::ranges::sort(entries, {}, &Entry::lastUse);
  for (const Entry &entry : entries) {
    if (total <= maxBytes)
      break;
    unlinkat(descriptor, entry.name.c_str(), 0);
    total -= entry.bytes;
  }
}
