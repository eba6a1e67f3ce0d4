//===- Real.cpp - Float arithmetic written as expressions -----------------===//

#include "Support/Math/Real.h"

using namespace mlir;
using namespace sparselt;

int Real::getExponentBias() const {
  return 1 - APFloat::semanticsMinExponent(getType().getFloatSemantics());
}

Real Real::like(Operand operand) const {
  if (operand.value)
    return {*b, operand.value};
  return {*b, arith::ConstantOp::create(
                  *b, b->getFloatAttr(getType(), operand.constant))};
}

Real Real::likeBits(Int bits) const {
  return {*b, arith::BitcastOp::create(*b, getType(), bits)};
}

Int Real::getBits() const {
  return {*b, b->createOrFold<arith::BitcastOp>(
                  b->getIntegerType(getType().getWidth()), value)};
}

Real Real::to(Type type) const {
  if (type == getType())
    return *this;
  if (type.getIntOrFloatBitWidth() > getType().getWidth())
    return {*b, arith::ExtFOp::create(*b, type, value)};
  return {*b, arith::TruncFOp::create(*b, type, value)};
}

Real Real::series(int terms, function_ref<double(int)> coefficient) const {
  Real sum = like(coefficient(terms - 1));
  for (int power = terms - 2; power >= 0; --power)
    sum = fma(sum, coefficient(power));
  return sum;
}

Int Real::compare(Predicate predicate, Operand rhs) const {
  return {*b, arith::CmpFOp::create(*b, predicate, value, like(rhs))};
}
