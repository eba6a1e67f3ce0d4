//===- Epilogue.cpp - The region that turns a sum into a result -----------===//

#include "IR/Epilogue.h"

#include "IR/Text.h"

#include <algorithm>

using namespace sparselt;

namespace {

/// The name of an SSA value, or empty for a term that is absent.
using Value = std::string;

class EpilogueWriter {
public:
  explicit EpilogueWriter(const Signature &signature)
      : signature(signature),
        sumType(getAccumulatorType(signature.operands[kValues].element)),
        resultType(signature.operands[kResult].element) {}

  Epilogue write() && {
    Value y = activate(writeLinearPart());
    if (Value gate = read(kGate); !gate.empty())
      y = fma(gate, y, gate);
    Value result = narrow(y);
    if (canBeExact())
      result = select(isPlainProduct(), "%sum", result, "i32");

    Strings arguments = {concat("%sum: ", getName(sumType))};
    for (Scalar scalar : epilogue.scalars)
      arguments.push_back(getName(scalar) + ": f32");
    for (Role role : epilogue.operands)
      arguments.push_back(concat(getName(role), ": ",
                                 getName(signature.operands[role].element)));
    epilogue.region = concat("{\n  ^bb0(", join(arguments), "):\n", body,
                             "    sparselt.yield ", result, " : ",
                             getName(resultType), "\n  }");
    return std::move(epilogue);
  }

private:
  // The arithmetic.

  /// alpha * sum + beta * c + bias, without the terms that are absent.
  Value writeLinearPart() {
    Value x = read(kBias);
    if (Value c = read(kC); !c.empty()) {
      Value beta = read(kBetaVector);
      // The op guards C with a scalar beta; a vector has to be tested here.
      if (beta.empty())
        beta = read(kBeta);
      else
        c = select(compare("une", beta, constant("0.0")), c, constant("0.0"));
      x = fma(beta, c, x);
    }
    if (signature.multiplies()) {
      Value alpha =
          signature.has(kAlphaVector) ? read(kAlphaVector) : read(kAlpha);
      x = fma(alpha, widen("%sum", sumType), x);
    }
    return x.empty() ? constant("0.0") : x;
  }

  Value activate(const Value &x) {
    switch (signature.activation) {
    case SPARSELT_IDENTITY:
      return x;
    case SPARSELT_RELU:
      return keepAbove(x, constant("0.0"));
    case SPARSELT_CLIPPED_RELU: {
      Value kept = keepAbove(x, read(kParameter0));
      return apply("arith.minnumf", {kept, read(kParameter1)});
    }
    case SPARSELT_LEAKY_RELU: {
      Value leak = multiply(read(kParameter0), x);
      return select(compare("ogt", x, constant("0.0")), x, leak);
    }
    case SPARSELT_GELU:
      return gelu(x);
    case SPARSELT_SCALED_GELU: {
      Value y = gelu(x);
      return multiply(read(kParameter0), y);
    }
    case SPARSELT_SIGMOID: {
      Value exponent = multiply(x, constant("-1.44269504"));
      return divideByOnePlusExp2(constant("1.0"), exponent);
    }
    case SPARSELT_TANH: {
      Value y = tanh(multiply(read(kParameter0), x));
      return multiply(read(kParameter1), y);
    }
    case SPARSELT_ABS:
      return apply("math.absf", {x});
    }
    __builtin_unreachable();
  }

  Value keepAbove(const Value &x, const Value &threshold) {
    Value isAbove = compare("ogt", x, threshold);
    return select(isAbove, x, constant("0.0"));
  }

  /// 1 - 2 / (1 + e^(2x)) cancels near zero, where a short series takes over.
  Value tanh(const Value &x) {
    Value exponent = multiply(x, constant("2.88539008"));
    Value quotient = divideByOnePlusExp2(constant("-2.0"), exponent);
    Value far = apply("arith.addf", {quotient, constant("1.0")});

    Value square = multiply(x, x);
    Value series = constant("-0.053968254");
    for (const char *coefficient : {"0.13333333", "-0.33333333", "1.0"})
      series = fma(series, square, constant(coefficient));
    Value near = multiply(series, x);
    return select(compare("olt", square, constant("0.0625")), near, far);
  }

  /// x/2 * (1 + tanh(u)) is x / (1 + e^(-2u)), and u is a cubic in x.
  Value gelu(const Value &x) {
    Value slope =
        fma(multiply(x, x), constant("-0.10294324"), constant("-2.3022082"));
    return divideByOnePlusExp2(x, multiply(x, slope));
  }

  Value divideByOnePlusExp2(const Value &dividend, const Value &exponent) {
    Value power = apply("math.exp2", {exponent}, " fastmath<afn>");
    Value divisor = apply("arith.addf", {power, constant("1.0")});
    return apply("arith.divf", {dividend, divisor}, " fastmath<afn>");
  }

  /// Whether the result is the integer sum itself for some alpha and beta.
  bool canBeExact() const {
    return signature.multiplies() && sumType == ElementType::I32 &&
           resultType == ElementType::I32 &&
           signature.activation == SPARSELT_IDENTITY &&
           std::ranges::none_of(
               std::array{kAlphaVector, kBetaVector, kBias, kGate},
               [&](Role role) { return signature.has(role); });
  }

  Value isPlainProduct() {
    Value alphaIsOne = compare("oeq", read(kAlpha), constant("1.0"));
    if (!signature.has(kC))
      return alphaIsOne;
    Value betaIsZero = compare("oeq", read(kBeta), constant("0.0"));
    return emit(concat("arith.andi ", alphaIsOne, ", ", betaIsZero, " : i1"));
  }

  // Conversions from and to f32.

  Value widen(const Value &x, ElementType type) {
    if (type == ElementType::F32)
      return x;
    return emit(concat(isInteger(type) ? "arith.sitofp " : "arith.extf ", x,
                       " : ", getName(type), " to f32"));
  }

  Value narrow(Value x) {
    using enum ElementType;
    switch (resultType) {
    case F32:
      return x;
    case I8:
      return toInteger(apply("math.roundeven", {x}), "-128.0", "127.0");
    case I32: {
      // No float equals the largest i32, so clamping cannot reach it.
      Value overflows = compare("oge", x, constant("2147483648.0"));
      Value largest = emit("arith.constant 2147483647 : i32");
      return select(overflows, largest,
                    toInteger(x, "-2147483648.0", "2147483520.0"), "i32");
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
    case F16:
    case BF16:
      break;
    }
    return emit(concat("arith.truncf ", x, " : f32 to ", getName(resultType)));
  }

  /// Clamps, and turns NaN into 0.
  Value toInteger(Value x, const char *lowest, const char *highest) {
    Value isNumber = compare("ord", x, x);
    x = select(isNumber, x, constant("0.0"));
    x = apply("arith.maxnumf", {x, constant(lowest)});
    x = apply("arith.minnumf", {x, constant(highest)});
    return emit(concat("arith.fptosi ", x, " : f32 to ", getName(resultType)));
  }

  /// Clamps, and keeps NaN.
  Value saturate(Value x, const char *largest) {
    x = apply("arith.maximumf", {x, constant(concat("-", largest))});
    return apply("arith.minimumf", {x, constant(largest)});
  }

  // The region's arguments, which are added as they are used.

  static Value getName(Scalar scalar) {
    return concat(getArgumentName(scalar), "_in");
  }
  static Value getName(Role role) {
    return concat(getArgumentName(role), "_in");
  }
  static std::string_view getName(ElementType type) {
    return sparselt::getName(type);
  }

  Value read(Scalar scalar) {
    if (std::ranges::count(epilogue.scalars, scalar) == 0)
      epilogue.scalars.push_back(scalar);
    return getName(scalar);
  }

  Value read(Role role) {
    if (!signature.has(role))
      return {};
    epilogue.operands.push_back(role);
    return widen(getName(role), signature.operands[role].element);
  }

  // Single ops.

  Value emit(const std::string &op) {
    Value result = concat("%", numValues++);
    body += concat("    ", result, " = ", op, "\n");
    return result;
  }
  Value apply(const char *op, const Strings &operands, const char *flags = "") {
    return emit(concat(op, " ", join(operands), flags, " : f32"));
  }
  Value constant(const std::string &number) {
    return apply("arith.constant", {number});
  }
  Value multiply(const Value &lhs, const Value &rhs) {
    return apply("arith.mulf", {lhs, rhs});
  }
  Value fma(const Value &lhs, const Value &rhs, const Value &addend) {
    return addend.empty() ? multiply(lhs, rhs)
                          : apply("math.fma", {lhs, rhs, addend});
  }
  Value compare(const char *predicate, const Value &lhs, const Value &rhs) {
    return apply("arith.cmpf", {predicate, lhs, rhs});
  }
  Value select(const Value &condition, const Value &ifTrue,
               const Value &ifFalse, const char *type = "f32") {
    return emit(concat("arith.select ", join({condition, ifTrue, ifFalse}),
                       " : ", type));
  }

  const Signature &signature;
  ElementType sumType, resultType;
  Epilogue epilogue;
  std::string body;
  int numValues = 0;
};

} // namespace

Epilogue sparselt::writeEpilogue(const Signature &signature) {
  return EpilogueWriter(signature).write();
}
