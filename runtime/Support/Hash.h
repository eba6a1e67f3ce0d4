//===- Hash.h - Hashes for tables and for files -----------------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_SUPPORT_HASH_H
#define SPARSELT_RUNTIME_SUPPORT_HASH_H

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace sparselt {

uint64_t hashBytes(const void *data, size_t size);

template <typename T>
  requires std::has_unique_object_representations_v<T>
uint64_t hashBytes(const T &value) {
  return hashBytes(&value, sizeof value);
}

/// Hashes a few numbers.
template <typename... Numbers>
uint64_t hashNumbers(Numbers... numbers) {
  const uint64_t words[] = {static_cast<uint64_t>(numbers)...};
  return hashBytes(words);
}

/// For the keys of an unordered_map, which have a member `hash`.
struct MemberHash {
  size_t operator()(const auto &key) const { return key.hash(); }
};

inline constexpr size_t kDigestLength = 32;

/// 128 bits in hexadecimal, the same in every process.
std::string getDigest(std::string_view data);

} // namespace sparselt

#endif // SPARSELT_RUNTIME_SUPPORT_HASH_H
