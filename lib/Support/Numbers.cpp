//===- Numbers.cpp - Arithmetic on real and complex numbers alike ---------===//

#include "Support/Numbers.h"
#include "sparselt/Dialect/SparseLt.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace sparselt;

Values numbers::getParts(Emitter &b, Value number) {
  if (!isa<ComplexType>(number.getType()))
    return {number};
  return {b.createOrFold<complex::ReOp>(number),
          b.createOrFold<complex::ImOp>(number)};
}

Value numbers::fromParts(Emitter &b, ValueRange parts) {
  if (parts.size() == 1)
    return parts[0];
  return complex::CreateOp::create(b, ComplexType::get(parts[0].getType()),
                                   parts[0], parts[1]);
}

Value numbers::zero(Emitter &b, Type type) {
  Value part = arith::ConstantOp::create(b, b.getZeroAttr(getPartType(type)));
  return fromParts(b, Values(isa<ComplexType>(type) ? 2 : 1, part));
}

Value numbers::add(Emitter &b, Value lhs, Value rhs) {
  if (lhs.getType().isInteger())
    return Int(b, lhs) + rhs;
  if (isa<ComplexType>(lhs.getType()))
    return complex::AddOp::create(b, lhs, rhs);
  return arith::AddFOp::create(b, lhs, rhs);
}

Value numbers::multiply(Emitter &b, Value lhs, Value rhs) {
  if (isa<ComplexType>(lhs.getType()))
    return complex::MulOp::create(b, lhs, rhs);
  return arith::MulFOp::create(b, lhs, rhs);
}

Value numbers::multiplyAdd(Emitter &b, Value lhs, Value rhs, Value sum) {
  auto fma = [&](Value x, Value y, Value z) -> Value {
    return math::FmaOp::create(b, x, y, z);
  };
  if (!isa<ComplexType>(sum.getType()))
    return fma(lhs, rhs, sum);
  Values x = getParts(b, lhs), y = getParts(b, rhs), z = getParts(b, sum);
  Value negated = arith::NegFOp::create(b, x[1]);
  return fromParts(b, {fma(negated, y[1], fma(x[0], y[0], z[0])),
                       fma(x[1], y[0], fma(x[0], y[1], z[1]))});
}

Value numbers::isNonZero(Emitter &b, Value number) {
  if (number.getType().isInteger())
    return Int(b, number).differs(0);
  Int any = Int::constant(b, 0, b.getI1Type());
  for (Value part : getParts(b, number)) {
    Value nothing = zero(b, part.getType());
    any = any | Value(arith::CmpFOp::create(b, arith::CmpFPredicate::UNE, part,
                                            nothing));
  }
  return any;
}
