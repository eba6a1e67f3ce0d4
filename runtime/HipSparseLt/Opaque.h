//===- Opaque.h - State inside the caller's structs -------------*- C++ -*-===//
//
// The caller's struct has 512 bytes or more, any alignment, and at first any
// content. It holds a tag and then the state, which is copied in and out. So
// garbage is detected before anything is followed, and structs are values.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_RUNTIME_HIPSPARSELT_OPAQUE_H
#define SPARSELT_RUNTIME_HIPSPARSELT_OPAQUE_H

#include "HipSparseLt/Status.h"

#include <cstring>
#include <type_traits>

namespace sparselt::dropin {

using Tag = uint64_t;

inline constexpr size_t kOpaqueBytes = 512;

/// "sparse" and then a letter for the kind of struct.
constexpr Tag makeTag(char kind) { return 0x9e'73'70'61'72'73'65'00 | kind; }

template <typename State>
inline constexpr size_t kStoredBytes = sizeof(Tag) + sizeof(State);

template <typename State>
bool holds(const void *opaque) {
  return opaque && std::memcmp(opaque, &State::kTag, sizeof(Tag)) == 0;
}

template <typename State>
State load(const void *opaque) {
  require(holds<State>(opaque), State::kInvalid);
  State state;
  std::memcpy(&state, static_cast<const char *>(opaque) + sizeof(Tag),
              sizeof state);
  return state;
}

template <typename State>
void store(void *opaque, const State &state) {
  static_assert(std::is_trivially_copyable_v<State> &&
                kStoredBytes<State> <= kOpaqueBytes);
  std::memcpy(opaque, &State::kTag, sizeof(Tag));
  std::memcpy(static_cast<char *>(opaque) + sizeof(Tag), &state, sizeof state);
}

/// The API's destroy functions take pointers to const.
template <typename State>
void destroy(const void *opaque) {
  require(holds<State>(opaque), State::kInvalid);
  std::memset(const_cast<void *>(opaque), 0, sizeof(Tag));
}

/// The buffer of a SetAttribute call.
struct AttributeSource {
  const void *data;
  size_t size;

  template <typename T>
  T read() const {
    require(std::is_pointer_v<T> ? size >= sizeof(T) : size == sizeof(T),
            "dataSize is not the size of the attribute");
    T value;
    std::memcpy(static_cast<void *>(&value), data, sizeof(T));
    return value;
  }
};

/// The buffer of a GetAttribute call.
struct AttributeSink {
  void *data;
  size_t size;

  template <typename T>
  void write(T value) const {
    require(size >= sizeof(T), "dataSize is less than the attribute's size");
    std::memcpy(data, static_cast<const void *>(&value), sizeof(T));
  }
};

} // namespace sparselt::dropin

#endif // SPARSELT_RUNTIME_HIPSPARSELT_OPAQUE_H
