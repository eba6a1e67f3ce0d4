//===- Real.h - Float arithmetic written as expressions ---------*- C++ -*-===//

#ifndef SPARSELT_LIB_SUPPORT_MATH_REAL_H
#define SPARSELT_LIB_SUPPORT_MATH_REAL_H

#include "Support/Int.h"

#include "mlir/Dialect/Math/IR/Math.h"

namespace sparselt {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

/// The counterpart of `Int` for floats. Comparisons treat NaN as C++ does.
class Real {
public:
  /// A value, or a constant of the other side's type.
  struct Operand {
    Operand(Real other) : value(other.value) {}
    Operand(double constant) : constant(constant) {}

    mlir::Value value;
    double constant = 0;
  };

  Real(Emitter &b, mlir::Value value) : b(&b), value(value) {}

  operator mlir::Value() const { return value; }
  Emitter &getEmitter() const { return *b; }
  mlir::FloatType getType() const {
    return llvm::cast<mlir::FloatType>(value.getType());
  }
  bool isDouble() const { return getType().isF64(); }
  /// Those that are stored, so without the leading one.
  int getFractionBits() const { return getType().getFPMantissaWidth() - 1; }
  int getExponentBias() const;

  /// `operand` in the type of this value.
  Real like(Operand operand) const;
  Real likeBits(Int bits) const;
  Int getBits() const;
  /// Widens or rounds.
  Real to(mlir::Type type) const;

  Real operator+(Operand rhs) const { return apply<mlir::arith::AddFOp>(rhs); }
  Real operator-(Operand rhs) const { return apply<mlir::arith::SubFOp>(rhs); }
  Real operator*(Operand rhs) const { return apply<mlir::arith::MulFOp>(rhs); }
  Real operator/(Operand rhs) const { return apply<mlir::arith::DivFOp>(rhs); }
  Real operator-() const { return apply<mlir::arith::NegFOp>(); }
  Real fma(Operand factor, Operand term) const {
    return apply<mlir::math::FmaOp>(factor, term);
  }
  Real abs() const { return apply<mlir::math::AbsFOp>(); }
  Real sqrt() const { return apply<mlir::math::SqrtOp>(); }
  Real roundEven() const { return apply<mlir::math::RoundEvenOp>(); }
  Real withSignOf(Real other) const {
    return apply<mlir::math::CopySignOp>(other);
  }

  Int operator<(Operand rhs) const { return compare(Predicate::OLT, rhs); }
  Int operator>(Operand rhs) const { return compare(Predicate::OGT, rhs); }
  Int equals(Operand rhs) const { return compare(Predicate::OEQ, rhs); }
  Int differs(Operand rhs) const { return compare(Predicate::UNE, rhs); }
  Int hasSignBit() const { return getBits() < 0; }

  /// This value, but `other` where `condition` holds.
  Real unless(Int condition, Operand other) const {
    return {*b, condition.select(mlir::Value(like(other)), value)};
  }

  /// The sum of `coefficient(i)` times this to the power of `i`, for `terms`
  /// values of `i` from 0.
  Real series(int terms, llvm::function_ref<double(int)> coefficient) const;

private:
  using Predicate = mlir::arith::CmpFPredicate;

  Int compare(Predicate predicate, Operand rhs) const;

  template <typename OpT, typename... Operands>
  Real apply(Operands... others) const {
    // In braces, so that constants are emitted in order.
    Values operands{value, like(others)...};
    return {*b, OpT::create(*b, value.getType(), operands)};
  }

  Emitter *b;
  mlir::Value value;
};

} // namespace sparselt

#endif // SPARSELT_LIB_SUPPORT_MATH_REAL_H
