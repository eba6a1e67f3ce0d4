//===- Format.cpp - Number formats, bit by bit ----------------------------===//

#include "Reference/Format.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace sparselt::reference {
namespace {

/// Which bit patterns are not ordinary numbers.
enum class Specials {
  Integer,
  /// The top exponent holds infinities and NaNs.
  Ieee,
  /// Only the largest magnitude is NaN.
  Finite,
  /// The pattern of -0 is the only NaN.
  FiniteUnsignedZero,
};

struct Encoding {
  std::string_view name;
  int bytes;
  int fractionBits = 0, bias = 0;
  Specials specials;

  uint32_t getSignBit() const { return 1u << (8 * bytes - 1); }

  uint32_t getLargestFinite() const {
    uint32_t allOnes = getSignBit() - 1;
    if (specials == Specials::Ieee)
      return allOnes - (1u << fractionBits);
    return specials == Specials::Finite ? allOnes - 1 : allOnes;
  }
};

// In the order of Format.
constexpr Encoding kEncodings[] = {
    {"f16", 2, 10, 15, Specials::Ieee},
    {"bf16", 2, 7, 127, Specials::Ieee},
    {"f32", 4, 23, 127, Specials::Ieee},
    {"i8", 1, 0, 0, Specials::Integer},
    {"i32", 4, 0, 0, Specials::Integer},
    {"e4m3", 1, 3, 7, Specials::Finite},
    {"e5m2", 1, 2, 15, Specials::Ieee},
    {"e4m3fnuz", 1, 3, 8, Specials::FiniteUnsignedZero},
    {"e5m2fnuz", 1, 2, 16, Specials::FiniteUnsignedZero},
};

const Encoding &getEncoding(Format format) {
  return kEncodings[static_cast<int>(format)];
}

double powerOfTwo(int exponent) {
  return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52);
}

/// May exceed the largest finite pattern.
uint64_t encodeMagnitude(const Encoding &encoding, double magnitude) {
  magnitude = std::min(magnitude, 0x1p200);
  int lowest = 1 - encoding.bias;
  int exponent =
      magnitude == 0 ? lowest : std::max(std::ilogb(magnitude), lowest);
  double significand =
      std::nearbyint(magnitude * powerOfTwo(encoding.fractionBits - exponent));
  // The significand's leading one, and a carry from rounding, both belong in
  // the exponent field.
  return (static_cast<uint64_t>(exponent - lowest) << encoding.fractionBits) +
         static_cast<uint64_t>(significand);
}

} // namespace

std::string_view getName(Format format) { return getEncoding(format).name; }

int getBytes(Format format) { return getEncoding(format).bytes; }

bool isInteger(Format format) {
  return getEncoding(format).specials == Specials::Integer;
}

bool isFp8(Format format) {
  return getBytes(format) == 1 && !isInteger(format);
}

double decode(Format format, uint32_t bits) {
  if (format == Format::I8)
    return static_cast<int8_t>(bits);
  if (format == Format::I32)
    return static_cast<int32_t>(bits);

  const Encoding &encoding = getEncoding(format);
  uint32_t signBit = encoding.getSignBit();
  if (encoding.specials == Specials::FiniteUnsignedZero && bits == signBit)
    return NAN;
  double sign = bits & signBit ? -1 : 1;
  uint32_t magnitude = bits & ~signBit;
  uint32_t leadingOne = 1u << encoding.fractionBits;
  uint32_t fraction = magnitude % leadingOne;
  if (magnitude > encoding.getLargestFinite())
    return fraction == 0 ? sign * INFINITY : NAN;
  int exponent = magnitude >> encoding.fractionBits;
  return sign * (exponent == 0 ? fraction : leadingOne + fraction) *
         powerOfTwo(std::max(exponent, 1) - encoding.bias -
                    encoding.fractionBits);
}

uint32_t encode(Format format, double value) {
  const Encoding &encoding = getEncoding(format);
  uint32_t signBit = encoding.getSignBit();
  bool unsignedZero = encoding.specials == Specials::FiniteUnsignedZero;
  if (std::isnan(value))
    return isInteger(format) ? 0 : unsignedZero ? signBit : signBit - 1;

  if (isInteger(format)) {
    double whole =
        format == Format::I8 ? std::nearbyint(value) : std::trunc(value);
    double limit = signBit;
    return static_cast<int64_t>(std::clamp(whole, -limit, limit - 1)) &
           (signBit | (signBit - 1));
  }

  uint64_t limit = encoding.getLargestFinite() + (isFp8(format) ? 0 : 1);
  uint32_t bits = std::min(encodeMagnitude(encoding, std::abs(value)), limit);
  bool isNegative = std::signbit(value) && (bits != 0 || !unsignedZero);
  return isNegative ? bits | signBit : bits;
}

} // namespace sparselt::reference
