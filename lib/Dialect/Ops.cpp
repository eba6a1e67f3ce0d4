//===- Ops.cpp - Generated op definitions, and checks that ops share ------===//

#include "Verifiers.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace sparselt;

static void
getMatrixOpEffects(DestinationStyleOpInterface op,
                   SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  for (OpOperand &operand : op->getOpOperands()) {
    if (!isa<MemRefType>(operand.get().getType()))
      continue;
    if (op.isDpsInit(&operand))
      effects.emplace_back(MemoryEffects::Write::get(), &operand);
    else
      effects.emplace_back(MemoryEffects::Read::get(), &operand);
  }
}

#define GET_OP_CLASSES
#include "sparselt/Dialect/Ops.cpp.inc"

bool sparselt::isScalarArithmetic(Operation &op) {
  StringRef dialect = op.getName().getDialectNamespace();
  auto isScalar = [](Type type) { return type.isIntOrFloat(); };
  return (dialect == "arith" || dialect == "math") && isMemoryEffectFree(&op) &&
         llvm::all_of(op.getOperandTypes(), isScalar) &&
         llvm::all_of(op.getResultTypes(), isScalar);
}

LogicalResult
sparselt::verifyElementwiseRegion(Region &region, TypeRange arguments,
                                  TypeRange results,
                                  bool (*isArithmetic)(Operation &)) {
  Operation *parent = region.getParentOp();
  Block &block = region.front();
  if (block.getArgumentTypes() != arguments)
    return parent->emitOpError()
           << "expected the region to take (" << arguments
           << "), but it takes (" << block.getArgumentTypes() << ")";
  auto yield = dyn_cast<YieldOp>(block.back());
  if (!yield)
    return parent->emitOpError("expected the region to end in sparselt.yield");
  if (yield.getOperandTypes() != results)
    return yield.emitOpError()
           << "expected to yield (" << results << "), but got ("
           << yield.getOperandTypes() << ")";

  for (Operation &op : block.without_terminator())
    if (!isArithmetic(op))
      return op.emitOpError("is not a scalar op of the arith or math dialect");
  return success();
}

LogicalResult sparselt::verifyEpilogue(Region &region, TypeRange sums,
                                       ValueRange inputs,
                                       ArrayRef<int32_t> guards,
                                       ValueRange outputs) {
  Operation *op = region.getParentOp();
  if (guards.size() != inputs.size())
    return op->emitOpError("expected one entry of guards for each input");
  auto isScalar = [&](size_t index) {
    return index < inputs.size() && inputs[index].getType().isIntOrFloat();
  };
  for (auto [index, guard] : llvm::enumerate(guards))
    if (guard != -1 && (isScalar(index) || !isScalar(guard)))
      return op->emitOpError()
             << "expected input " << index
             << " to be shaped, and its guard to be a scalar input";

  SmallVector<Type> arguments(sums), results;
  for (Value input : inputs)
    arguments.push_back(getElementTypeOrSelf(input));
  for (Value output : outputs)
    results.push_back(getElementTypeOrSelf(output));
  return verifyElementwiseRegion(region, arguments, results);
}

LogicalResult sparselt::verifyDestinations(DestinationStyleOpInterface op) {
  if (op.getNumDpsInits() == 0)
    return op->emitOpError("expected at least one output");
  if (!op.hasPureBufferSemantics() && !op.hasPureTensorSemantics())
    return op->emitOpError("expected either tensors or memrefs, not both");
  for (Type type : op->getOperandTypes())
    if (auto tensor = dyn_cast<RankedTensorType>(type);
        tensor && tensor.getEncoding())
      return op->emitOpError() << "expected no encoding, but got " << type;
  TypeRange expected;
  if (op.hasPureTensorSemantics())
    expected = ValueRange(op.getDpsInits()).getTypes();
  if (op->getResultTypes() != expected)
    return op->emitOpError() << "expected the results (" << expected << ")";
  return success();
}

LogicalResult sparselt::verifyFactorType(Operation *op, Type element) {
  if (element.isInteger(32))
    return op->emitOpError("cannot have a sparse matrix of i32");
  return success();
}
