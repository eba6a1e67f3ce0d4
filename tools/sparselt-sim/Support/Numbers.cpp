//===- Numbers.cpp - The 8-bit float encodings ----------------------------===//

#include "Support/Numbers.h"

using namespace sparselt::sim;

const Float8Format &Float8Format::get(Kind kind, bool isFnuz) {
  static const Float8Format formats[2][2] = {{{E4M3, false}, {E4M3, true}},
                                             {{E5M2, false}, {E5M2, true}}};
  return formats[kind][isFnuz];
}

Float8Format::Float8Format(Kind kind, bool isFnuz)
    : isFnuz(isFnuz), mantissaBits(kind == E4M3 ? 3 : 2),
      bias((kind == E4M3 ? 7 : 15) + isFnuz),
      largestFinite(kind == E4M3 ? 0x7E : 0x7B) {
  if (isFnuz)
    largestFinite = 0x7F;
  for (int code = 0; code < 0x80; ++code) {
    int exponent = code >> mantissaBits;
    int significand = code & lowBits(mantissaBits);
    if (exponent != 0)
      significand += 1 << mantissaBits;
    F32 value = std::ldexp(F32(significand),
                           std::max(exponent, 1) - bias - mantissaBits);
    if (code > largestFinite)
      value = code == 0x7C ? INFINITY : NAN;
    values[code] = value;
    values[code | 0x80] = -value;
  }
  if (isFnuz)
    values[0x80] = NAN;
}

U8 Float8Format::encode(F64 value) const {
  U8 sign = std::signbit(value) ? 0x80 : 0;
  if (std::isnan(value))
    return isFnuz ? 0x80 : sign | 0x7F;

  // Codes rise with the magnitude, so a carry out of the mantissa is right.
  F64 magnitude = std::min(std::fabs(value), 0x1p20);
  int exponent = std::max(std::ilogb(magnitude), 1 - bias);
  int code =
      int(std::nearbyint(std::ldexp(magnitude, mantissaBits - exponent))) +
      ((exponent + bias - 1) << mantissaBits);
  if (code > largestFinite)
    return isFnuz ? 0x80 : sign | (largestFinite + 1);
  return code == 0 && isFnuz ? 0 : sign | code;
}
