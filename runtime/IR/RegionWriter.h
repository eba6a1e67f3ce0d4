//===- RegionWriter.h - Arithmetic in f32, as a region's ops ----*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_IR_REGIONWRITER_H
#define SPARSELT_RUNTIME_IR_REGIONWRITER_H

#include "IR/Text.h"

namespace sparselt {

class RegionWriter {
public:
  /// The name of an SSA value, or empty for a term that is absent.
  using Value = std::string;

  /// The region with its braces. An argument is `%name: type`.
  std::string finish(const Strings &arguments, const Strings &results,
                     const Strings &types) const;

  // Single ops.

  Value emit(const std::string &op);
  Value apply(std::string_view op, const Strings &operands,
              const char *flags = "");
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
  Value compare(const std::string &predicate, const Value &lhs,
                const Value &rhs) {
    return apply("arith.cmpf", {predicate, lhs, rhs});
  }
  Value select(const Value &condition, const Value &ifTrue,
               const Value &ifFalse, const char *type = "f32");

  // Activations, on the hardware's exp2 and reciprocal. All keep a NaN.

  Value relu(const Value &x);
  Value timesSigmoid(const Value &factor, const Value &x);
  Value tanh(const Value &x);
  Value geluByTanh(const Value &x);
  Value geluByErf(const Value &x);

  // Conversions from and to f32.

  Value widen(const Value &x, ElementType type);
  Value narrow(Value x, ElementType type);

private:
  /// The coefficient of the highest power comes first.
  Value series(const Value &x,
               std::initializer_list<const char *> coefficients);
  Value divideByOnePlusExp2(const Value &dividend, const Value &exponent);
  Value toInteger(Value x, ElementType type, const char *lowest,
                  const char *highest);
  Value saturate(Value x, const char *largest);

  std::string body;
  int numValues = 0;
};

} // namespace sparselt

#endif // SPARSELT_RUNTIME_IR_REGIONWRITER_H
