//===- RegionWriter.cpp - Arithmetic in f32, as the ops of a region -------===//

#include "IR/RegionWriter.h"

using namespace sparselt;

using Value = RegionWriter::Value;

std::string RegionWriter::finish(const Strings &arguments,
                                 const Strings &results,
                                 const Strings &types) const {
  return concat("{\n  ^bb0(", join(arguments), "):\n", body,
                "    sparselt.yield ", join(results), " : ", join(types),
                "\n  }");
}

Value RegionWriter::emit(const std::string &op) {
  Value result = concat("%", numValues++);
  body += concat("    ", result, " = ", op, "\n");
  return result;
}

Value RegionWriter::apply(std::string_view op, const Strings &operands,
                          const char *flags) {
  return emit(concat(op, " ", join(operands), flags, " : f32"));
}

Value RegionWriter::select(const Value &condition, const Value &ifTrue,
                           const Value &ifFalse, const char *type) {
  return emit(
      concat("arith.select ", join({condition, ifTrue, ifFalse}), " : ", type));
}

Value RegionWriter::series(const Value &x,
                           std::initializer_list<const char *> coefficients) {
  Value sum;
  for (const char *coefficient : coefficients) {
    Value term = constant(coefficient);
    sum = sum.empty() ? term : fma(sum, x, term);
  }
  return sum;
}

Value RegionWriter::timesSigmoid(const Value &factor, const Value &x) {
  return divideByOnePlusExp2(factor, multiply(x, constant("-1.44269504")));
}

/// relu(x) - |x| * P(-|x|), where P is the normal distribution. Its logarithm
/// is so smooth that this fit leaves an error below 1e-7, for a single exp2.
Value RegionWriter::geluByErf(const Value &x) {
  Value magnitude = apply("math.absf", {x});
  Value t = apply("arith.minnumf", {magnitude, constant("14.0")});
  Value exponent =
      series(t, {"-7.86661246e-07", "1.45173844e-05", "-6.74108596e-05",
                 "-0.000423375866", "0.00743419351", "-0.0527476035",
                 "-0.459128797", "-1.15111351", "-1.0"});
  Value tail = apply("math.exp2", {exponent}, " fastmath<afn>");
  Value positive = relu(x);
  return fma(apply("arith.negf", {t}), tail, positive);
}

Value RegionWriter::relu(const Value &x) {
  Value zero = constant("0.0");
  return select(compare("olt", x, zero), zero, x);
}

/// 1 - 2 / (1 + e^(2x)) cancels near zero, where a short series takes over.
Value RegionWriter::tanh(const Value &x) {
  Value exponent = multiply(x, constant("2.88539008"));
  Value quotient = divideByOnePlusExp2(constant("-2.0"), exponent);
  Value far = apply("arith.addf", {quotient, constant("1.0")});

  Value square = multiply(x, x);
  Value near = multiply(
      series(square, {"-0.053968254", "0.13333333", "-0.33333333", "1.0"}), x);
  return select(compare("olt", square, constant("0.0625")), near, far);
}

/// x/2 * (1 + tanh(u)) is x / (1 + e^(-2u)), and u is a cubic in x.
Value RegionWriter::geluByTanh(const Value &x) {
  Value slope =
      fma(multiply(x, x), constant("-0.10294324"), constant("-2.3022082"));
  return divideByOnePlusExp2(x, multiply(x, slope));
}

Value RegionWriter::divideByOnePlusExp2(const Value &dividend,
                                        const Value &exponent) {
  Value power = apply("math.exp2", {exponent}, " fastmath<afn>");
  Value divisor = apply("arith.addf", {power, constant("1.0")});
  return apply("arith.divf", {dividend, divisor}, " fastmath<afn>");
}

Value RegionWriter::widen(const Value &x, ElementType type) {
  if (type == ElementType::F32)
    return x;
  return emit(concat(isInteger(type) ? "arith.sitofp " : "arith.extf ", x,
                     " : ", getName(type), " to f32"));
}

Value RegionWriter::narrow(Value x, ElementType type) {
  using enum ElementType;
  switch (type) {
  case F32:
    return x;
  case I8:
    return toInteger(apply("math.roundeven", {x}), type, "-128.0", "127.0");
  case I32: {
    // No float equals the largest i32, so clamping cannot reach it.
    Value overflows = compare("oge", x, constant("2147483648.0"));
    Value largest = emit("arith.constant 2147483647 : i32");
    return select(overflows, largest,
                  toInteger(x, type, "-2147483648.0", "2147483520.0"), "i32");
  }
  case E4M3:
    x = saturate(x, "448.0");
    break;
  case E4M3FNUZ:
    x = saturate(x, "240.0");
    break;
  case E5M2:
  case E5M2FNUZ:
    x = saturate(x, "57344.0");
    break;
  default:
    break;
  }
  return emit(concat("arith.truncf ", x, " : f32 to ", getName(type)));
}

/// Clamps, and turns NaN into 0.
Value RegionWriter::toInteger(Value x, ElementType type, const char *lowest,
                              const char *highest) {
  Value isNumber = compare("ord", x, x);
  x = select(isNumber, x, constant("0.0"));
  x = apply("arith.maxnumf", {x, constant(lowest)});
  x = apply("arith.minnumf", {x, constant(highest)});
  return emit(concat("arith.fptosi ", x, " : f32 to ", getName(type)));
}

/// Clamps, and keeps NaN.
Value RegionWriter::saturate(Value x, const char *largest) {
  x = apply("arith.maximumf", {x, constant(concat("-", largest))});
  return apply("arith.minimumf", {x, constant(largest)});
}
