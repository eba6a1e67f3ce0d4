//===- Lanes.h - Per-lane values and lane masks -----------------*- C++ -*-===//

#ifndef SPARSELT_SIM_MACHINE_LANES_H
#define SPARSELT_SIM_MACHINE_LANES_H

#include "Support/Numbers.h"

namespace sparselt::sim {

inline constexpr unsigned maxLanes = 64;

/// One vector register. Wave32 leaves the upper half unused.
struct alignas(32) Row : std::array<U32, maxLanes> {};

/// What registers and LDS hold before they are written: a NaN as f32, f16, bf16
/// and OCP fp8, an illegal position pair, and a wild offset.
inline constexpr U32 poison = 0x7FFF7FFF;

/// The lanes of a mask, for a range-based for loop.
class LanesOf {
public:
  explicit LanesOf(U64 mask) : mask(mask) {}

  LanesOf begin() const { return *this; }
  static LanesOf end() { return LanesOf(0); }
  unsigned operator*() const { return std::countr_zero(mask); }
  void operator++() { mask &= mask - 1; }
  bool operator==(const LanesOf &) const = default;

private:
  U64 mask;
};

/// Calls `body` with a lane's byte count as a constant where it is a common
/// one, which turns loops and copies over it into a few instructions.
template <typename Body>
auto withConstantSize(unsigned bytes, Body body) {
  switch (bytes) {
  case 2:
    return body(std::integral_constant<unsigned, 2>());
  case 4:
    return body(std::integral_constant<unsigned, 4>());
  case 8:
    return body(std::integral_constant<unsigned, 8>());
  case 16:
    return body(std::integral_constant<unsigned, 16>());
  default:
    return body(bytes);
  }
}

} // namespace sparselt::sim

#endif // SPARSELT_SIM_MACHINE_LANES_H
