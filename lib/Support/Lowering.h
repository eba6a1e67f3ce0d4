//===- Lowering.h - Conversion patterns from plain functions ----*- C++ -*-===//

#ifndef SPARSELT_LIB_SUPPORT_LOWERING_H
#define SPARSELT_LIB_SUPPORT_LOWERING_H

#include "Support/Int.h"
#include "sparselt/Model/Target.h"

#include "mlir/Transforms/DialectConversion.h"

namespace sparselt {

/// What a lowering function works with: an emitter placed at the op, the chip,
/// and what the op's operands have become.
class Lowering : public Emitter {
public:
  Lowering(mlir::Operation *op, llvm::ArrayRef<mlir::ValueRange> operands,
           mlir::ConversionPatternRewriter &rewriter,
           const mlir::TypeConverter &converter, const Target &target)
      : Emitter(op->getLoc(), rewriter), target(target), converter(converter),
        op(op), operands(operands) {}

  /// The values that stand for `operand` of the op.
  mlir::ValueRange getAll(mlir::Value operand) const {
    auto original = op->getOperands();
    return operands[llvm::find(original, operand) - original.begin()];
  }
  /// The same where there is one; an absent operand stays null.
  mlir::Value get(mlir::Value operand) const {
    return operand ? getAll(operand).front() : mlir::Value();
  }
  Values get(mlir::OperandRange list) const {
    return llvm::map_to_vector(list, [&](mlir::Value one) { return get(one); });
  }
  Int getInt(mlir::Value operand) { return {*this, get(operand)}; }

  const Target &target;
  const mlir::TypeConverter &converter;

private:
  mlir::Operation *op;
  llvm::ArrayRef<mlir::ValueRange> operands;
};

/// Collects functions `Result(Lowering &, Op)` as patterns. `Result` is what
/// replaces the op: void, a `Value`, the `Values` of its one result, or those
/// of each result. A null `Value` leaves the op to other patterns.
class Lowerings {
public:
  Lowerings(mlir::RewritePatternSet &patterns,
            const mlir::TypeConverter &converter, const Target &target)
      : patterns(patterns), converter(converter), target(target) {}

  template <typename... Functions>
  void add(Functions... functions) {
    (addOne(functions), ...);
  }

private:
  using Replacements = llvm::SmallVector<Values>;
  using Function =
      std::function<std::optional<Replacements>(Lowering &, mlir::Operation *)>;

  template <typename Result, typename OpT>
  void addOne(Result (*function)(Lowering &, OpT)) {
    addPattern(OpT::getOperationName(),
               [function](Lowering &b,
                          mlir::Operation *op) -> std::optional<Replacements> {
                 if constexpr (std::is_void_v<Result>) {
                   function(b, llvm::cast<OpT>(op));
                   return Replacements();
                 } else {
                   return wrap(function(b, llvm::cast<OpT>(op)));
                 }
               });
  }

  static std::optional<Replacements> wrap(mlir::Value value) {
    return value ? std::optional(Replacements{Values{value}}) : std::nullopt;
  }
  static Replacements wrap(const Values &values) { return {values}; }
  static Replacements wrap(const Replacements &all) { return all; }

  void addPattern(llvm::StringRef opName, Function function);

  mlir::RewritePatternSet &patterns;
  const mlir::TypeConverter &converter;
  const Target &target;
};

} // namespace sparselt

#endif // SPARSELT_LIB_SUPPORT_LOWERING_H
