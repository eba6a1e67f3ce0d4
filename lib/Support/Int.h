//===- Int.h - Integer arithmetic written as expressions --------*- C++ -*-===//

#ifndef SPARSELT_LIB_SUPPORT_INT_H
#define SPARSELT_LIB_SUPPORT_INT_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Builders.h"

namespace sparselt {

using Emitter = mlir::ImplicitLocOpBuilder;

/// An integer value whose operators emit `arith` ops at the emitter's current
/// position. Division is unsigned, and order is signed.
class Int {
public:
  /// A value, or a constant of the other side's type.
  struct Operand {
    Operand(Int other) : value(other.value) {}
    Operand(mlir::Value value) : value(value) {}
    Operand(std::integral auto constant) : constant(constant) {}

    mlir::Value value;
    int64_t constant = 0;
  };

  Int(Emitter &b, mlir::Value value) : b(&b), value(value) {}

  static Int constant(Emitter &b, int64_t number, mlir::Type type);
  static Int i32(Emitter &b, int64_t number) {
    return constant(b, number, b.getI32Type());
  }
  /// The x of `gpu.thread_id` and of `gpu.block_id`, as i32.
  static Int threadId(Emitter &b);
  static Int blockId(Emitter &b);

  operator mlir::Value() const { return value; }
  mlir::Type getType() const { return value.getType(); }

  /// Zero-extends or truncates, also from and to `index`.
  Int to(mlir::Type type) const;

  Int operator+(Operand rhs) const { return apply<mlir::arith::AddIOp>(rhs); }
  Int operator-(Operand rhs) const { return apply<mlir::arith::SubIOp>(rhs); }
  Int operator*(Operand rhs) const { return apply<mlir::arith::MulIOp>(rhs); }
  Int operator/(Operand rhs) const { return apply<mlir::arith::DivUIOp>(rhs); }
  Int operator%(Operand rhs) const { return apply<mlir::arith::RemUIOp>(rhs); }
  Int operator&(Operand rhs) const { return apply<mlir::arith::AndIOp>(rhs); }
  Int operator|(Operand rhs) const { return apply<mlir::arith::OrIOp>(rhs); }
  Int operator^(Operand rhs) const { return apply<mlir::arith::XOrIOp>(rhs); }
  Int operator<<(Operand rhs) const { return apply<mlir::arith::ShLIOp>(rhs); }
  Int operator>>(Operand rhs) const { return apply<mlir::arith::ShRUIOp>(rhs); }
  Int min(Operand rhs) const { return apply<mlir::arith::MinSIOp>(rhs); }
  Int max(Operand rhs) const { return apply<mlir::arith::MaxSIOp>(rhs); }
  Int minUnsigned(Operand rhs) const {
    return apply<mlir::arith::MinUIOp>(rhs);
  }
  Int maxUnsigned(Operand rhs) const {
    return apply<mlir::arith::MaxUIOp>(rhs);
  }
  Int ceilDiv(Operand rhs) const;

  Int operator<(Operand rhs) const { return compare(Predicate::slt, rhs); }
  Int operator>(Operand rhs) const { return compare(Predicate::sgt, rhs); }
  Int equals(Operand rhs) const { return compare(Predicate::eq, rhs); }
  Int differs(Operand rhs) const { return compare(Predicate::ne, rhs); }

  /// On an i1. If both sides are constants, the result is i32.
  Int select(Operand ifTrue, Operand ifFalse) const;

private:
  using Predicate = mlir::arith::CmpIPredicate;

  mlir::Value materialize(Operand operand, mlir::Type type) const;
  Int compare(Predicate predicate, Operand rhs) const;

  template <typename OpT>
  Int apply(Operand rhs) const {
    return {*b, b->createOrFold<OpT>(value, materialize(rhs, getType()))};
  }

  Emitter *b;
  mlir::Value value;
};

/// The conjunction of two conditions, of which null stands for true.
mlir::Value both(Emitter &b, mlir::Value lhs, mlir::Value rhs);

/// Emits `body` under `condition`, or plainly if that is null.
void emitIf(Emitter &b, mlir::Value condition, llvm::function_ref<void()> body);

/// What `body` returns under `condition`, and `otherwise` without it.
llvm::SmallVector<mlir::Value>
emitIfElse(Emitter &b, mlir::Value condition, mlir::ValueRange otherwise,
           llvm::function_ref<llvm::SmallVector<mlir::Value>()> body);

/// Emits a branch for each value below `count` that `which` may have. This is
/// how a loop reaches registers, which have no run-time index.
mlir::ValueRange
emitSwitch(Emitter &b, Int which, int count, mlir::TypeRange results,
           llvm::function_ref<llvm::SmallVector<mlir::Value>(int)> body);

/// Emits `scf.for`. `body` gets the counter and the carried values, and returns
/// the next ones.
using Values = llvm::SmallVector<mlir::Value>;
mlir::Operation *
emitFor(Emitter &b, mlir::Value first, mlir::Value end, Int::Operand step,
        mlir::ValueRange carried,
        llvm::function_ref<Values(Int, mlir::ValueRange)> body);

} // namespace sparselt

#endif // SPARSELT_LIB_SUPPORT_INT_H
