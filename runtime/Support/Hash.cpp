//===- Hash.cpp - Hashes for tables and for files -------------------------===//

#include "Support/Hash.h"

#include <cinttypes>
#include <cstdio>

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t sparselt::hashBytes(const void *data, size_t size) {
  return XXH3_64bits(data, size);
}

std::string sparselt::getDigest(std::string_view data) {
  XXH128_hash_t hash = XXH3_128bits(data.data(), data.size());
  char text[kDigestLength + 1];
  std::snprintf(text, sizeof text, "%016" PRIx64 "%016" PRIx64, hash.high64,
                hash.low64);
  return text;
}
