//===- Numbers.h - Small floats and saturating arithmetic -------*- C++ -*-===//
//
// Written out instead of using APFloat, because these run once per lane.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_SIM_SUPPORT_NUMBERS_H
#define SPARSELT_SIM_SUPPORT_NUMBERS_H

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace sparselt::sim {

// Spelled as in the mnemonics, which keeps the opcode tables readable.
using U8 = uint8_t;
using U16 = uint16_t;
using U32 = uint32_t;
using U64 = uint64_t;
using I16 = int16_t;
using I32 = int32_t;
using I64 = int64_t;
using F16 = _Float16;
using F32 = float;
using F64 = double;

struct BF16 {
  U16 bits;

  F32 toFloat() const { return std::bit_cast<F32>(U32(bits) << 16); }

  static BF16 round(F32 value) {
    U32 wide = std::bit_cast<U32>(value);
    if (std::isnan(value))
      return {U16(wide >> 16 | 0x40)};
    return {U16((wide + 0x7FFF + (wide >> 16 & 1)) >> 16)};
  }
};

/// The unsigned integer that is as wide as `T`.
template <typename T>
using BitsOf = std::conditional_t<
    sizeof(T) == 8, U64,
    std::conditional_t<sizeof(T) == 4, U32,
                       std::conditional_t<sizeof(T) == 2, U16, U8>>>;

template <typename T>
BitsOf<T> toBits(T value) {
  return std::bit_cast<BitsOf<T>>(value);
}

/// Reads the low bits of `bits` as a `T`.
template <typename T, typename Wide>
T fromBits(Wide bits) {
  if constexpr (std::is_same_v<T, bool>)
    return bits != 0;
  else
    return std::bit_cast<T>(BitsOf<T>(bits));
}

template <typename T>
U32 pack(T low, T high) {
  return U32(toBits(low)) | U32(toBits(high)) << (8 * sizeof(T));
}

constexpr U64 lowBits(unsigned count) {
  return count >= 64 ? ~U64(0) : (U64(1) << count) - 1;
}

/// `width` bits from `offset`, with the sign extended if `T` has one.
template <typename T>
T extractBits(T value, unsigned offset, unsigned width) {
  constexpr unsigned bits = 8 * sizeof(T);
  if (width == 0)
    return 0;
  unsigned unused = bits - std::min(width, bits);
  return T(BitsOf<T>(value >> offset) << unused) >> unused;
}

/// These bit searches give -1 if they find nothing.
template <typename T>
I32 firstOneFromLow(T value) {
  return value ? std::countr_zero(value) : -1;
}
template <typename T>
I32 firstOneFromHigh(T value) {
  return value ? std::countl_zero(value) : -1;
}
template <typename T>
I32 firstChangeFromSign(T value) {
  return firstOneFromHigh(BitsOf<T>(value < 0 ? ~value : value));
}

template <typename T>
T saturate(I64 value) {
  return T(std::clamp<I64>(value, std::numeric_limits<T>::min(),
                           std::numeric_limits<T>::max()));
}

/// Rounds towards zero and saturates; NaN gives 0.
template <typename T>
T toInteger(F64 value) {
  if (std::isnan(value))
    return 0;
  return T(std::clamp<F64>(value, std::numeric_limits<T>::min(),
                           std::numeric_limits<T>::max()));
}

inline F32 flushDenormal(F32 value) {
  return std::fabs(value) < std::numeric_limits<F32>::min()
             ? std::copysign(0.0F, value)
             : value;
}

template <typename T>
bool isNaN(T value) {
  return std::isnan(std::conditional_t<sizeof(T) == 8, F64, F32>(value));
}

/// These two return the other operand of a NaN, and order -0 below +0.
template <typename T>
T minNumber(T a, T b) {
  if (a == b)
    return fromBits<T>(toBits(a) | toBits(b));
  return a < b || isNaN(b) ? a : b;
}
template <typename T>
T maxNumber(T a, T b) {
  if (a == b)
    return fromBits<T>(toBits(a) & toBits(b));
  return a > b || isNaN(b) ? a : b;
}

/// These two propagate NaN.
template <typename T>
T minimum(T a, T b) {
  return isNaN(a) || isNaN(b) ? T(a + b) : minNumber(a, b);
}
template <typename T>
T maximum(T a, T b) {
  return isNaN(a) || isNaN(b) ? T(a + b) : maxNumber(a, b);
}

/// A double holds the product exactly.
inline F16 fmaHalf(F16 a, F16 b, F16 c) {
  return F16(F64(a) * F64(b) + F64(c));
}

inline F16 toHalfTowardsZero(F32 value) {
  F16 nearest = F16(value);
  bool grew = std::fabs(F32(nearest)) > std::fabs(value);
  return fromBits<F16>(toBits(nearest) - grew);
}

/// One of the four 8-bit float encodings.
class Float8Format {
public:
  /// The mnemonics call E4M3 "fp8" and E5M2 "bf8".
  enum Kind { E4M3, E5M2 };

  static const Float8Format &get(Kind kind, bool isFnuz);

  F32 decode(U8 bits) const { return values[bits]; }
  /// Rounds to nearest even. Overflow gives infinity if there is one, or NaN.
  U8 encode(F64 value) const;

private:
  Float8Format(Kind kind, bool isFnuz);

  bool isFnuz;
  int mantissaBits;
  int bias;
  U8 largestFinite;
  std::array<F32, 256> values;
};

} // namespace sparselt::sim

#endif // SPARSELT_SIM_SUPPORT_NUMBERS_H
