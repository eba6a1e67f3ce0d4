//===- Float8.cpp - 8-bit floats where no instruction converts them -------===//

#include "Support/Math/Functions.h"

using namespace mlir;
using namespace sparselt;

static constexpr int kSign = 0x80;

static int getCode(const APFloat &number) {
  return number.bitcastToAPInt().getZExtValue();
}

Real sparselt::emitFloat8ToF32(Real x) {
  Emitter &b = x.getEmitter();
  FloatType type = x.getType();
  const llvm::fltSemantics &format = type.getFloatSemantics();
  Real one(b, arith::ConstantOp::create(b, b.getF32FloatAttr(1)));
  Int code = x.getBits().to(b.getI32Type()), size = code & (kSign - 1);
  // With the fractions lined up, only the biases differ, even for subnormals.
  Real result =
      one.likeBits(size << (one.getFractionBits() - x.getFractionBits())) *
      std::ldexp(1, one.getExponentBias() - x.getExponentBias());
  result = result.unless(size > getCode(APFloat::getLargest(format)), kNaN);
  if (APFloat::semanticsHasInf(format))
    result =
        result.unless(size.equals(getCode(APFloat::getInf(format))), kInfinity);
  result = result.unless(code > kSign - 1, -result);
  return result.unless(code.equals(getCode(APFloat::getNaN(format))), kNaN);
}

Real sparselt::emitF32ToFloat8(Real x, FloatType type) {
  Emitter &b = x.getEmitter();
  const llvm::fltSemantics &format = type.getFloatSemantics();
  Real narrow(b, arith::ConstantOp::create(b, b.getZeroAttr(type)));
  int dropped = x.getFractionBits() - narrow.getFractionBits();
  int bias = narrow.getExponentBias(), nan = getCode(APFloat::getNaN(format));

  Real size = x.abs();
  Int bits =
      size.getBits() - ((x.getExponentBias() - bias) << x.getFractionBits());
  Int isOdd = bits >> dropped & 1;
  Int code = (bits + isOdd + llvm::maxUIntN(dropped - 1)) >> dropped;
  // The last place of this sum is the step between subnormals.
  Real shifter = x.like(std::ldexp(1, 1 - bias + dropped));
  Int subnormal = (size + shifter).getBits() - shifter.getBits();
  code = (size < std::ldexp(1, 1 - bias)).select(subnormal, code);

  // One past the largest is infinity, or NaN in a format without.
  code = code.min(getCode(APFloat::getLargest(format)) + 1);
  Int sign = x.hasSignBit().select(kSign, 0);
  if (nan == kSign)
    sign = code.equals(0).select(0, sign);
  code = code | sign;
  return narrow.likeBits(x.differs(x).select(nan, code).to(b.getI8Type()));
}
