//===- VectorFloat.cpp - Floating-point arithmetic ------------------------===//
//
// The hardware's approximations (exp, log, rcp, rsq, sqrt, sin, cos) are good
// to about 1 ulp. Here they are the host's functions.
//
//===----------------------------------------------------------------------===//

#include "Isa/LaneFunction.h"

#include <numbers>

using namespace sparselt::sim;

/// What the host computes a `T` in.
template <typename T>
using Wide = std::conditional_t<sizeof(T) == 8, F64, F32>;

template <typename T>
static T fuse(T a, T b, T c) {
  if constexpr (std::is_same_v<T, F16>)
    return fmaHalf(a, b, c);
  else
    return std::fma(a, b, c);
}

/// The f32 approximations know no denormals, whatever the mode.
template <typename T, typename Function>
static T approximate(T value, Function function) {
  if constexpr (std::is_same_v<T, F32>)
    return flushDenormal(function(flushDenormal(value)));
  else
    return T(function(Wide<T>(value)));
}

template <typename T>
static T median(T a, T b, T c) {
  if (isNaN(a) || isNaN(b) || isNaN(c))
    return minNumber(minNumber(a, b), c);
  return maxNumber(minNumber(a, b), minNumber(maxNumber(a, b), c));
}

template <typename T>
static T fraction(T value) {
  T result = value - T(std::floor(Wide<T>(value)));
  return result == 1 ? fromBits<T>(toBits(result) - 1) : result;
}

template <typename T>
static std::pair<T, I32> splitExponent(T value) {
  int exponent = 0;
  T mantissa = T(std::frexp(Wide<T>(value), &exponent));
  return {mantissa, std::isfinite(Wide<T>(value)) ? exponent : 0};
}

namespace {
/// The three steps around the Newton iteration of an IEEE division.
template <typename T>
struct Division {
  using Limits = std::numeric_limits<T>;
  static constexpr int shift = sizeof(T) == 4 ? 64 : 128;

  static int exponent(T value) {
    return toBits(std::fabs(value)) >> (Limits::digits - 1);
  }

  /// Moves `value`, which is one of the other two, away from the ends of the
  /// range. The flag says that the quotient will need scaling back.
  static WithFlag<T> scale(T value, T denominator, T numerator) {
    auto isTiny = [](long double x) { return std::fabs(x) < Limits::min(); };
    T up = std::ldexp(value, shift), down = std::ldexp(value, -shift);
    if (numerator == 0 || denominator == 0)
      return {Limits::quiet_NaN(), false};
    if (exponent(numerator) - exponent(denominator) >=
        Limits::max_exponent * 3 / 4)
      return {value == denominator ? up : value, true};
    if (isTiny(denominator))
      return {up, false};
    bool tinyReciprocal = isTiny(1.0L / denominator);
    bool tinyQuotient =
        isTiny(static_cast<long double>(numerator) / denominator);
    if (tinyReciprocal)
      return {tinyQuotient && value != denominator ? value : down,
              tinyQuotient};
    if (tinyQuotient)
      return {value == numerator ? up : value, true};
    return {exponent(numerator) <= Limits::digits ? up : value, false};
  }

  static T fuseAndUnscale(T a, T b, T c, bool isScaled) {
    if (!isScaled)
      return std::fma(a, b, c);
    // The extra width keeps a denormal quotient from being rounded twice.
    return T(
        std::ldexp(std::fmal(a, b, c), std::fabs(c) >= 1 ? shift : -shift));
  }

  static T fixUp(T quotient, T denominator, T numerator) {
    T exact = numerator / denominator;
    bool isSpecial = !std::isfinite(numerator) || !std::isfinite(denominator) ||
                     numerator == 0 || denominator == 0;
    bool underflows = exponent(numerator) - exponent(denominator) <
                      Limits::min_exponent - Limits::digits - 1;
    if (isSpecial || underflows)
      return exact;
    return std::copysign(
        std::isfinite(quotient) ? quotient : Limits::infinity(), exact);
  }
};
} // namespace

/// The mnemonics of the next three tables lack their type.
template <typename T>
static constexpr LaneRow arithmeticRows[] = {
    {"v_add", [](T a, T b) { return T(a + b); }},
    {"v_sub", [](T a, T b) { return T(a - b); }},
    {"v_subrev", [](T a, T b) { return T(b - a); }},
    {"v_mul", [](T a, T b) { return T(a * b); }},
    {"v_fma v_fmac v_fmaak v_fmamk v_fma_legacy",
     [](T a, T b, T c) { return fuse(a, b, c); }},
    {"v_min v_min_num", [](T a, T b) { return minNumber(a, b); }},
    {"v_max v_max_num", [](T a, T b) { return maxNumber(a, b); }},
    {"v_minimum", [](T a, T b) { return minimum(a, b); }},
    {"v_maximum", [](T a, T b) { return maximum(a, b); }},
    {"v_trunc", [](T a) { return T(std::trunc(Wide<T>(a))); }},
    {"v_floor", [](T a) { return T(std::floor(Wide<T>(a))); }},
    {"v_ceil", [](T a) { return T(std::ceil(Wide<T>(a))); }},
    {"v_rndne", [](T a) { return T(std::nearbyint(Wide<T>(a))); }},
    {"v_fract", [](T a) { return fraction(a); }},
    {"v_frexp_mant", [](T a) { return splitExponent(a).first; }},
    {"v_rcp v_rcp_iflag v_s_rcp",
     [](T a) { return approximate(a, [](auto x) { return 1 / x; }); }},
    {"v_sqrt v_s_sqrt",
     [](T a) { return approximate(a, [](auto x) { return std::sqrt(x); }); }},
    {"v_rsq v_s_rsq",
     [](T a) {
       return approximate(a, [](F64 x) { return 1 / std::sqrt(x); });
     }},
};

template <typename T>
static constexpr LaneRow narrowRows[] = {
    {"v_min3 v_min3_num",
     [](T a, T b, T c) { return minNumber(minNumber(a, b), c); }},
    {"v_max3 v_max3_num",
     [](T a, T b, T c) { return maxNumber(maxNumber(a, b), c); }},
    {"v_minmax_num",
     [](T a, T b, T c) { return maxNumber(minNumber(a, b), c); }},
    {"v_maxmin_num",
     [](T a, T b, T c) { return minNumber(maxNumber(a, b), c); }},
    {"v_minimum3", [](T a, T b, T c) { return minimum(minimum(a, b), c); }},
    {"v_maximum3", [](T a, T b, T c) { return maximum(maximum(a, b), c); }},
    {"v_minimummaximum",
     [](T a, T b, T c) { return maximum(minimum(a, b), c); }},
    {"v_maximumminimum",
     [](T a, T b, T c) { return minimum(maximum(a, b), c); }},
    {"v_med3 v_med3_num", [](T a, T b, T c) { return median(a, b, c); }},
    {"v_exp v_s_exp", [](T a) { return approximate(a, exp2f); }},
    {"v_log v_s_log", [](T a) { return approximate(a, log2f); }},
    {"v_sin", [](T a) { return T(std::sin(2 * std::numbers::pi * F64(a))); }},
    {"v_cos", [](T a) { return T(std::cos(2 * std::numbers::pi * F64(a))); }},
};

template <typename T>
static constexpr LaneRow wideRows[] = {
    {"v_ldexp", [](T a, I32 n) { return std::ldexp(a, n); }},
    {"v_frexp_exp_i32", [](T a) { return splitExponent(a).second; }},
    {"v_div_scale", [](T a, T b, T c) { return Division<T>::scale(a, b, c); }},
    {"v_div_fmas",
     [](T a, T b, T c, bool isScaled) {
       return Division<T>::fuseAndUnscale(a, b, c, isScaled);
     }},
    {"v_div_fixup", [](T a, T b, T c) { return Division<T>::fixUp(a, b, c); }},
};

static constexpr LaneRow otherRows[] = {
    {"v_fma_mix_f32", [](F32 a, F32 b, F32 c) { return std::fma(a, b, c); }},
    {"v_fma_mixlo_f16 v_fma_mixhi_f16",
     [](F32 a, F32 b, F32 c) { return F16(std::fma(a, b, c)); }},
    {"v_mul_legacy_f32 v_mul_dx9_zero_f32",
     [](F32 a, F32 b) { return a == 0 || b == 0 ? 0 : a * b; }},
    {"v_ldexp_f16", [](F16 a, I16 n) { return F16(std::ldexp(F32(a), n)); }},
    {"v_frexp_exp_i16_f16", [](F16 a) { return I16(splitExponent(a).second); }},
    {"v_div_fixup_f16 v_div_fixup_legacy_f16",
     [](F16 a, F16 b, F16 c) { return F16(Division<F32>::fixUp(a, b, c)); }},
};

void sparselt::sim::addVectorFloat(OpcodeTable &table) {
  addLaneRows(table, arithmeticRows<F16>, "_f16");
  addLaneRows(table, arithmeticRows<F32>, "_f32");
  addLaneRows(table, arithmeticRows<F64>, "_f64");
  addLaneRows(table, narrowRows<F16>, "_f16");
  addLaneRows(table, narrowRows<F32>, "_f32");
  addLaneRows(table, wideRows<F32>, "_f32");
  addLaneRows(table, wideRows<F64>, "_f64");
  addLaneRows(table, otherRows);
}
