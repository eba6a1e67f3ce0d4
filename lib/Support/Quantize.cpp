//===- Quantize.cpp - The scalar logic of scales and maxima ---------------===//

#include "Support/Quantize.h"

using namespace mlir;
using namespace sparselt;

Int sparselt::emitMagnitudeBits(Emitter &b, Value number) {
  return Real(b, number).to(b.getF32Type()).getBits() & INT32_MAX;
}

Value sparselt::emitLargestMagnitude(Emitter &b, ValueRange numbers) {
  Int bits = emitMagnitudeBits(b, numbers.front());
  for (Value number : numbers.drop_front())
    bits = bits.maxUnsigned(emitMagnitudeBits(b, number));
  return arith::BitcastOp::create(b, b.getF32Type(), bits);
}

Scaling::Scaling(Real largest, Type type) {
  // Keeps the factor finite, and the scale normal.
  constexpr double kFloor = 0x1p-100;
  auto real = dyn_cast<FloatType>(type);
  double top =
      real ? APFloat::getLargest(real.getFloatSemantics()).convertToDouble()
           : INT8_MAX;
  largest = largest.unless(largest < kFloor, kFloor);
  factor = largest.like(top) / largest;
  scale = largest / top;
}

Value sparselt::emitQuantized(Real number, Real factor, Type type) {
  Emitter &b = number.getEmitter();
  Real scaled = number.to(factor.getType()) * factor;
  if (!type.isInteger())
    return arith::TruncFOp::create(b, type, scaled);
  // Only a NaN is out of range, but NVIDIA has one instruction for all of this.
  Real rounded = scaled.roundEven();
  Int isNumber(
      b, arith::CmpFOp::create(b, arith::CmpFPredicate::ORD, rounded, rounded));
  Value kept = isNumber.select(Value(rounded), Value(rounded.like(0)));
  kept = arith::MaxNumFOp::create(b, kept, rounded.like(INT8_MIN));
  kept = arith::MinNumFOp::create(b, kept, rounded.like(INT8_MAX));
  return arith::FPToSIOp::create(b, type, kept);
}
