//===- Trigonometry.cpp - Circular functions and their inverses -----------===//

#include "Support/Math/Functions.h"

#include <numbers>

using namespace mlir;
using namespace sparselt;
using std::numbers::pi;

static double alternate(int i) { return i % 2 ? -1 : 1; }

/// The binary digits of 2 / pi, in pieces whose product with an f32 is exact in
/// f64. The largest f32 needs 128 of them just to reach its fraction.
static constexpr int kPieceBits = 28;
static constexpr uint32_t kTwoOverPi[] = {0xA2F9836, 0xE4E4415, 0x29FC275,
                                          0x7D1F534, 0xDDC0DB6, 0x295993C,
                                          0x439041F};

namespace {
/// An f32 angle as quarter turns and a rest of at most pi / 4, both in f64.
class Angle {
public:
  explicit Angle(Real x);

  /// Of the angle plus `quarters` more quarter turns.
  Real getSine(int quarters) const;

private:
  Real turns, rest;
};
} // namespace

/// The remainder of `x` by `divisor`, a power of two, that is nearest to 0.
static Real wrap(Real x, double divisor) {
  return (x * (1 / divisor)).roundEven().fma(-divisor, x);
}

Angle::Angle(Real x) : turns(x), rest(x) {
  Real wide = x.to(x.getEmitter().getF64Type());
  Real fraction = turns = wide.like(0);
  // A sum is rounded only when it is too large for later pieces to cancel it.
  for (auto [index, piece] : llvm::enumerate(kTwoOverPi)) {
    Real term = wrap(wide * std::ldexp(piece, -kPieceBits * int(index + 1)), 4);
    Real whole = (fraction + term).roundEven();
    fraction = fraction + (term - whole);
    turns = turns + whole;
  }
  // The sums have lost the sign of a zero.
  rest = (fraction * (pi / 2)).unless(wide.equals(0), wide);
}

Real Angle::getSine(int quarters) const {
  Real square = rest * rest;
  auto taylor = [&](int firstPower) {
    return square.series(6, [&](int i) {
      return alternate(i) / std::tgamma(2 * i + firstPower + 1);
    });
  };
  Real sine = rest * taylor(1), cosine = taylor(0);
  // One of -2, -1, 0, 1 and 2.
  Real quadrant = wrap(turns + quarters, 4), distance = quadrant.abs();
  sine = sine.unless(distance.equals(2), -sine);
  return sine.unless(distance.equals(1), cosine * quadrant);
}

Real sparselt::emitSin(Real x) { return Angle(x).getSine(0).to(x.getType()); }
Real sparselt::emitCos(Real x) { return Angle(x).getSine(1).to(x.getType()); }

Real sparselt::emitTan(Real x) {
  Angle angle(x);
  return (angle.getSine(0) / angle.getSine(1)).to(x.getType());
}

Real sparselt::emitAtan2(Real y, Real x) {
  Real height = y.abs(), width = x.abs();
  Int isSteep = height > width;
  Real slope = height.unless(isSteep, width) / width.unless(isSteep, height);
  // Two zeros, or two infinities, have no quotient.
  slope = slope.unless(height.equals(width), x.like(1).unless(x.equals(0), 0));

  // Measured from the diagonal where that is nearer, the series is short.
  Int isDiagonal = slope > std::numbers::sqrt2 - 1;
  Real t = slope.unless(isDiagonal, (slope - 1) / (slope + 1)), square = t * t;
  Real tail = square.series(x.isDouble() ? 20 : 8,
                            [](int i) { return -alternate(i) / (2 * i + 3); });
  Real angle = (t * square).fma(tail, t);
  angle = angle.unless(isDiagonal, angle + pi / 4);
  angle = angle.unless(isSteep, -angle + pi / 2);
  return angle.unless(x.hasSignBit(), -angle + pi).withSignOf(y);
}

/// The other leg of a right triangle with the hypotenuse 1.
static Real getOtherLeg(Real x) { return (-x).fma(x, 1).sqrt(); }

Real sparselt::emitAtan(Real x) { return emitAtan2(x, x.like(1)); }
Real sparselt::emitAsin(Real x) { return emitAtan2(x, getOtherLeg(x)); }
Real sparselt::emitAcos(Real x) { return emitAtan2(getOtherLeg(x), x); }
