//===- Int.cpp - Integer arithmetic written as expressions ----------------===//

#include "Support/Int.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace sparselt;

Int Int::constant(Emitter &b, int64_t number, Type type) {
  unsigned width = type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
  return {b,
          arith::ConstantOp::create(
              b, b.getIntegerAttr(type, APInt(64, number).sextOrTrunc(width)))};
}

Int Int::threadId(Emitter &b) {
  return Int(b, gpu::ThreadIdOp::create(b, gpu::Dimension::x))
      .to(b.getI32Type());
}

Int Int::blockId(Emitter &b) {
  return Int(b, gpu::BlockIdOp::create(b, gpu::Dimension::x))
      .to(b.getI32Type());
}

Int Int::to(Type type) const {
  if (type == getType())
    return *this;
  if (type.isIndex() || getType().isIndex())
    return {*b, b->createOrFold<arith::IndexCastUIOp>(type, value)};
  if (type.getIntOrFloatBitWidth() > getType().getIntOrFloatBitWidth())
    return {*b, b->createOrFold<arith::ExtUIOp>(type, value)};
  return {*b, b->createOrFold<arith::TruncIOp>(type, value)};
}

Int Int::ceilDiv(Operand rhs) const {
  // The host's sizes keep the op, which a launch description has too.
  if (getType().isIndex())
    return apply<arith::CeilDivUIOp>(rhs);
  Int divisor(*b, materialize(rhs, getType()));
  return (*this + (divisor - 1)) / divisor;
}

Int Int::select(Operand ifTrue, Operand ifFalse) const {
  Value typed = ifTrue.value ? ifTrue.value : ifFalse.value;
  Type type = typed ? typed.getType() : b->getI32Type();
  Value onTrue = materialize(ifTrue, type);
  return {*b, b->createOrFold<arith::SelectOp>(value, onTrue,
                                               materialize(ifFalse, type))};
}

Value Int::materialize(Operand operand, Type type) const {
  return operand.value ? operand.value
                       : Value(constant(*b, operand.constant, type));
}

Int Int::compare(Predicate predicate, Operand rhs) const {
  return {*b, b->createOrFold<arith::CmpIOp>(predicate, value,
                                             materialize(rhs, getType()))};
}

Value sparselt::both(Emitter &b, Value lhs, Value rhs) {
  if (lhs && rhs)
    return Int(b, lhs) & rhs;
  return lhs ? lhs : rhs;
}

void sparselt::emitIf(Emitter &b, Value condition, function_ref<void()> body) {
  if (!condition)
    return body();
  auto branch = scf::IfOp::create(b, condition, /*withElseRegion=*/false);
  b.setInsertionPoint(branch.thenYield());
  body();
  b.setInsertionPointAfter(branch);
}

Values sparselt::emitIfElse(Emitter &b, Value condition, ValueRange otherwise,
                            function_ref<Values()> body) {
  auto branch = scf::IfOp::create(b, otherwise.getTypes(), condition,
                                  /*withElseRegion=*/true);
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToEnd(branch.thenBlock());
  scf::YieldOp::create(b, body());
  b.setInsertionPointToEnd(branch.elseBlock());
  scf::YieldOp::create(b, otherwise);
  return branch.getResults();
}

ValueRange sparselt::emitSwitch(Emitter &b, Int which, int count,
                                TypeRange results,
                                function_ref<Values(int)> body) {
  auto cases = llvm::to_vector(llvm::seq<int64_t>(1, count));
  auto choice = scf::IndexSwitchOp::create(
      b, results, which.to(b.getIndexType()), cases, cases.size());
  OpBuilder::InsertionGuard guard(b);
  for (auto [number, region] : llvm::enumerate(choice->getRegions())) {
    b.createBlock(&region);
    scf::YieldOp::create(b, body(number));
  }
  return choice.getResults();
}

Operation *sparselt::emitFor(Emitter &b, Value first, Value end,
                             Int::Operand step, ValueRange carried,
                             function_ref<Values(Int, ValueRange)> body) {
  Value stride = step.value ? step.value : Value(Int::i32(b, step.constant));
  auto loop =
      scf::ForOp::create(b, first, end, stride, carried,
                         [](OpBuilder &, Location, Value, ValueRange) {});
  b.setInsertionPointToEnd(loop.getBody());
  scf::YieldOp::create(
      b, body(Int(b, loop.getInductionVar()), loop.getRegionIterArgs()));
  b.setInsertionPointAfter(loop);
  return loop;
}
