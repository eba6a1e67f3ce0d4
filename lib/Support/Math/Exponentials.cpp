//===- Exponentials.cpp - Exponentials, logarithms and their kin ----------===//

#include "Support/Math/Functions.h"

#include "mlir/IR/Matchers.h"

#include <numbers>

using namespace mlir;
using namespace sparselt;
using std::numbers::ln2;
using std::numbers::log10e;
using std::numbers::log2e;

//===----------------------------------------------------------------------===//
// Exponentials
//===----------------------------------------------------------------------===//

namespace {
/// e^x or 2^x as 2^n * (1 + rest).
class Power {
public:
  explicit Power(Real x, bool isBase2 = false) : n(x.getBits()), rest(x) {
    // Beyond these, results are 0 or infinite. NaN passes, and ends up in rest.
    double limit =
        (x.getExponentBias() + x.getFractionBits() + 4) * (isBase2 ? 1 : ln2);
    x = x.unless(x > limit, limit);
    x = x.unless(x < -limit, -limit);

    // Adding this leaves the nearest integer in the low bits.
    Real shifter = x.like(std::ldexp(1.5, x.getFractionBits()));
    Real shifted = x.fma(isBase2 ? 1 : log2e, shifter);
    Int bits = shifted.getBits();
    n = bits - shifter.getBits();
    Real whole = shifted - shifter;

    double ln2Error = x.isDouble() ? 2.3190468138462996e-17 : ln2 - float(ln2);
    Real r =
        isBase2 ? (x - whole) * ln2 : whole.fma(-ln2Error, whole.fma(-ln2, x));
    Real tail = r.series(x.isDouble() ? 12 : 6,
                         [](int i) { return 1 / std::tgamma(i + 3); });
    rest = (r * r).fma(tail, r);
  }

  /// Times 2^shift. Two factors reach both subnormals and infinity.
  Real get(int shift = 0) const {
    Emitter &b = rest.getEmitter();
    Int exponent = n + shift;
    Int half(b, arith::ShRSIOp::create(b, exponent,
                                       Int::constant(b, 1, n.getType())));
    Real first = twoTo(half);
    Real partial = rest.fma(first, first);
    return partial * twoTo(exponent - half);
  }

  Real getMinusOne() const {
    Real far = get() - 1, scale = twoTo(n);
    Int isNear = n < 64;
    isNear = isNear & (n > -64);
    return far.unless(isNear, rest.fma(scale, scale - 1));
  }

private:
  Real twoTo(Int exponent) const {
    return rest.likeBits((exponent + rest.getExponentBias())
                         << rest.getFractionBits());
  }

  Int n;
  Real rest;
};
} // namespace

Real sparselt::emitExp(Real x) { return Power(x).get(); }
Real sparselt::emitExp2(Real x) { return Power(x, /*isBase2=*/true).get(); }
Real sparselt::emitExpM1(Real x) {
  return Power(x).getMinusOne().withSignOf(x);
}

/// From here on, e^-x is lost beside e^x.
static constexpr double kOneSided = 20;

Real sparselt::emitSinh(Real x) {
  Power power(x.abs());
  Real less = power.getMinusOne();
  Real near = (less + less / (less + 1)) * 0.5, far = power.get(/*shift=*/-1);
  return near.unless(x.abs() > kOneSided, far).withSignOf(x);
}

Real sparselt::emitCosh(Real x) {
  Real half = Power(x.abs()).get(/*shift=*/-1);
  return half + x.like(0.25) / half;
}

Real sparselt::emitTanh(Real x) {
  Real less = Power(x.abs() * 2).getMinusOne();
  return (less / (less + 2)).unless(x.abs() > kOneSided, 1).withSignOf(x);
}

//===----------------------------------------------------------------------===//
// Logarithms
//===----------------------------------------------------------------------===//

/// With x = 2^n * m, and m near 1: n * `ofTwo` + ln(m) * `ofE`.
static Real emitLogarithm(Real x, double ofTwo, double ofE) {
  Emitter &b = x.getEmitter();
  int fraction = x.getFractionBits(), bias = x.getExponentBias();
  Int isSubnormal = x < std::ldexp(1, 1 - bias);
  Int bits = x.unless(isSubnormal, x * std::ldexp(1, fraction)).getBits();
  // The offset puts m between the roots of 1/2 and of 2.
  Int least = x.like(std::numbers::sqrt2 / 2).getBits();
  bits = bits + (x.like(1).getBits() - least);
  Real m = x.likeBits((bits & llvm::maxUIntN(fraction)) + least);
  Int exponent = (bits >> fraction).to(b.getI32Type());
  exponent = exponent - isSubnormal.select(bias + fraction, bias);
  Real n(b, arith::SIToFPOp::create(b, x.getType(), exponent));

  // ln(m) = 2 atanh(s), arranged so that the rounding of s hardly shows.
  Real f = m - 1, s = f / (f + 2), square = s * s;
  Real tail = square * square.series(x.isDouble() ? 10 : 4,
                                     [](int i) { return 2.0 / (2 * i + 3); });
  Real result = n.fma(ofTwo, s.fma(tail - f, f) * ofE);
  result = x.unless(x < kInfinity, result);
  result = result.unless(x.equals(0), -kInfinity);
  return result.unless(x < 0, kNaN);
}

Real sparselt::emitLog(Real x) { return emitLogarithm(x, ln2, 1); }
Real sparselt::emitLog2(Real x) { return emitLogarithm(x, 1, log2e); }
Real sparselt::emitLog10(Real x) {
  return emitLogarithm(x, std::log10(2), log10e);
}

Real sparselt::emitLog1p(Real x) {
  Real sum = x + 1, log = emitLog(sum);
  // Makes up for the rounding of the sum.
  Real corrected = (log + (x - (sum - 1)) / sum).withSignOf(x);
  return log.unless(log.abs() < kInfinity, corrected);
}

/// ln(1 + `small`), or for an `x` whose square might overflow, ln(2x).
static Real emitAreaFunction(Real x, Real small) {
  Int isHuge = x > 0x1p60;
  Real log = emitLog1p(small.unless(isHuge, x));
  return log.unless(isHuge, log + ln2);
}

Real sparselt::emitAsinh(Real x) {
  Real size = x.abs(), square = x * x;
  return emitAreaFunction(size, size + square / ((square + 1).sqrt() + 1))
      .withSignOf(x);
}

Real sparselt::emitAcosh(Real x) {
  Real excess = x - 1;
  return emitAreaFunction(x, excess + (excess * (x + 1)).sqrt())
      .unless(x < 1, kNaN);
}

Real sparselt::emitAtanh(Real x) {
  Real size = x.abs(), twice = size * 2;
  return (emitLog1p(twice / (-size + 1)) * 0.5).withSignOf(x);
}

//===----------------------------------------------------------------------===//
// Powers
//===----------------------------------------------------------------------===//

Real sparselt::emitCbrt(Real x) {
  Real size = x.abs(), guess = emitExp(emitLog(size) * (1.0 / 3));
  // A step of Newton's method removes what the exponential has magnified.
  Real root = (size / (guess * guess) - guess).fma(1.0 / 3, guess);
  Int isFixed = size.equals(0);
  isFixed = isFixed | size.equals(kInfinity);
  return root.withSignOf(x).unless(isFixed, x);
}

/// `one` times `x` to the power of the unsigned `exponent`, by squaring.
template <typename Number>
static Number multiplyOut(Emitter &b, Number one, Number x, Int exponent) {
  APInt constant;
  int bits = matchPattern(Value(exponent), m_ConstantInt(&constant))
                 ? constant.getActiveBits()
                 : exponent.getType().getIntOrFloatBitWidth();
  Number product = one;
  for (int bit = 0; bit < bits; ++bit, x = x * x) {
    Value next = product * x;
    product = {
        b, (exponent >> bit).to(b.getI1Type()).select(next, Value(product))};
  }
  return product;
}

static Int emitAbs(Emitter &b, Int x) {
  return {b, b.createOrFold<math::AbsIOp>(x)};
}

Real sparselt::emitPowI(Real x, Int exponent) {
  Emitter &b = x.getEmitter();
  // Each squaring doubles the error.
  Real wide = x.to(b.getF64Type()), one = wide.like(1);
  Real power = multiplyOut(b, one, wide, emitAbs(b, exponent));
  Real inverse = one / power;
  return power.unless(exponent < 0, inverse).to(x.getType());
}

Int sparselt::emitPowI(Emitter &b, Int x, Int exponent) {
  Int one = Int::constant(b, 1, x.getType());
  Int power = multiplyOut(b, one, x, emitAbs(b, exponent));
  // Only 1 and -1 have whole inverses.
  Int vanishes = exponent < 0;
  vanishes = vanishes & emitAbs(b, x).differs(1);
  return vanishes.select(0, power);
}

Real sparselt::emitPow(Real x, Real y) {
  Emitter &b = x.getEmitter();
  APFloat constant(0.0F);
  if (matchPattern(Value(y), m_ConstantFloat(&constant)) &&
      constant.isInteger() && std::abs(constant.convertToFloat()) < 1024)
    return emitPowI(x, Int::i32(b, int(constant.convertToFloat())));

  Real log = emitLog(x.abs().to(b.getF64Type()));
  Real exponent = log * y.to(b.getF64Type());
  // The result is 1 even if the other operand is infinite or NaN.
  exponent = exponent.unless(log.equals(0), 0);
  exponent = exponent.unless(y.equals(0), 0);
  Real size = emitExp(exponent).to(x.getType());

  Real half = y * 0.5;
  Int isWhole = y.roundEven().equals(y);
  Int isOdd = isWhole & half.roundEven().differs(half);
  Int isComplex = x < 0;
  isComplex = isComplex & (x > -kInfinity);
  isComplex = isComplex & isWhole.equals(0);
  return size.unless(isOdd, size.withSignOf(x)).unless(isComplex, kNaN);
}
