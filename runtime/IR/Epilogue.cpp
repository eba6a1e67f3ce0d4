//===- Epilogue.cpp - The region that turns a sum into a result -----------===//

#include "IR/Epilogue.h"

#include "IR/RegionWriter.h"

#include <algorithm>
#include <utility>

using namespace sparselt;

namespace {

class EpilogueWriter : RegionWriter {
public:
  explicit EpilogueWriter(const Signature &signature)
      : signature(signature),
        sumType(getAccumulatorType(signature.operands[kValues].element)),
        resultType(signature.operands[kResult].element) {}

  Epilogue write() && {
    if (signature.has(kCounts))
      epilogue.inputs.push_back(kCounts);
    Value y = activate(writeLinearPart());
    if (Value gate = read(kGate); !gate.empty())
      y = fma(gate, y, gate);
    Value result = narrow(y, resultType);
    if (canBeExact())
      result = select(isPlainProduct(), "%sum", result, "i32");

    Strings arguments = {concat("%sum: ", getName(sumType))};
    for (Scalar scalar : epilogue.scalars)
      arguments.push_back(getName(scalar) + ": f32");
    for (Role role : epilogue.inputs)
      arguments.push_back(concat(getName(role), ": ",
                                 getName(signature.operands[role].element)));
    epilogue.region =
        finish(arguments, {result}, {concat(getName(resultType))});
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
      return geluByTanh(x);
    case SPARSELT_SCALED_GELU: {
      Value y = geluByTanh(x);
      return multiply(read(kParameter0), y);
    }
    case SPARSELT_SIGMOID:
      return timesSigmoid(constant("1.0"), x);
    case SPARSELT_TANH: {
      Value y = tanh(multiply(read(kParameter0), x));
      return multiply(read(kParameter1), y);
    }
    case SPARSELT_ABS:
      return apply("math.absf", {x});
    }
    std::unreachable();
  }

  Value keepAbove(const Value &x, const Value &threshold) {
    Value isAbove = compare("ogt", x, threshold);
    return select(isAbove, x, constant("0.0"));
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
    if (!std::ranges::contains(epilogue.scalars, scalar))
      epilogue.scalars.push_back(scalar);
    return getName(scalar);
  }

  Value read(Role role) {
    if (!signature.has(role))
      return {};
    epilogue.inputs.push_back(role);
    return widen(getName(role), signature.operands[role].element);
  }

  const Signature &signature;
  ElementType sumType, resultType;
  Epilogue epilogue;
};

} // namespace

Epilogue sparselt::writeEpilogue(const Signature &signature) {
  return signature.formula ? writeFormula(signature)
                           : EpilogueWriter(signature).write();
}
