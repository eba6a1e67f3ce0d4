//===- HostOperations.cpp - Operations.def on the host --------------------===//

#include "HostOperations.h"

#include "Vectors.h"

#include <algorithm>
#include <cmath>

static F32 maximum(F32 a, F32 b) {
  if (std::isnan(a) || std::isnan(b))
    return NAN;
  return a > b || (a == b && std::signbit(b)) ? a : b;
}
static F32 roundToBf16(F32 x) {
  if (!std::isfinite(x) || x == 0)
    return x;
  F64 step = std::ldexp(1.0, std::max(std::ilogb(x), -126) - 7);
  return F32(std::nearbyint(x / step) * step);
}
static F32 exp2Approximately(F32 x) { return std::exp2(x); }
static F32 reciprocal(F32 x) { return 1 / x; }

namespace {
/// The width of the floats in a type, or 0 for integers.
template <typename T>
constexpr unsigned floatBytes = 0;
template <>
constexpr unsigned floatBytes<F16> = 2;
template <>
constexpr unsigned floatBytes<F16x2> = 2;
template <>
constexpr unsigned floatBytes<F32> = 4;
template <>
constexpr unsigned floatBytes<F32x2> = 4;
template <>
constexpr unsigned floatBytes<F64> = 8;
} // namespace

#define DESCRIBE(name, Result, T, tolerance, expression)                       \
  {#name, floatBytes<Result>, floatBytes<T>, tolerance, [](const U64 *in) {    \
     [[maybe_unused]] T a = fromCell<T>(in[0]), b = fromCell<T>(in[1]),        \
                        c = fromCell<T>(in[2]);                                \
     return toCell<Result>(expression);                                        \
   }},
#define OPERATION(name, Result, T, expression)                                 \
  DESCRIBE(name, Result, T, 0, (expression))
#define APPROXIMATION(name, Result, T, expression)                             \
  DESCRIBE(name, Result, T, 1e-6, (expression))
static constexpr Operation operations[] = {
#include "Operations.def"
};

std::span<const Operation> getOperations() { return operations; }
