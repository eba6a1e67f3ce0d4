//===- Generics.cpp - Linalg ops on tensors or memrefs alike --------------===//

#include "FrontEnd/Generics.h"
#include "Support/Math/Functions.h"
#include "Support/Quantize.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace sparselt;
using utils::IteratorType;

Value sparselt::emitZero(Emitter &b, Type type) {
  return arith::ConstantOp::create(b, b.getZeroAttr(type));
}

Value sparselt::emitClear(Emitter &b, Value shaped) {
  auto fill = linalg::FillOp::create(
      b, emitZero(b, getElementTypeOrSelf(shaped)), shaped);
  return isTensor(shaped) ? fill.getResult(0) : shaped;
}

Value sparselt::emitLoad(Emitter &b, Value shaped, ValueRange indices) {
  if (isTensor(shaped))
    return tensor::ExtractOp::create(b, shaped, indices);
  return memref::LoadOp::create(b, shaped, indices);
}

static bool isByteFloat(Type type) {
  return isa<Float8E4M3FNType, Float8E5M2Type, Float8E4M3FNUZType,
             Float8E5M2FNUZType>(type);
}

/// Upstream cannot lower conversions of 8-bit floats for a CPU.
static void expandFloat8(Emitter &b, Block &body) {
  IRRewriter rewriter(b);
  body.walk([&](Operation *op) {
    if (!isa<arith::ExtFOp, arith::TruncFOp>(op))
      return;
    Emitter inner(op->getLoc(), op, b.getListener());
    Real in(inner, op->getOperand(0));
    auto out = cast<FloatType>(op->getResult(0).getType());
    if (isByteFloat(in.getType()))
      rewriter.replaceOp(op, Value(emitFloat8ToF32(in).to(out)));
    else if (isByteFloat(out) && !in.isDouble())
      rewriter.replaceOp(op,
                         Value(emitF32ToFloat8(in.to(b.getF32Type()), out)));
  });
}

Values sparselt::emitGeneric(Emitter &b, ValueRange inputs, ValueRange outputs,
                             ArrayRef<AffineMap> maps,
                             function_ref<Values(Emitter &, ValueRange)> body) {
  SmallVector<IteratorType> loops;
  for (unsigned loop : llvm::seq(maps.back().getNumDims()))
    loops.push_back(maps.back().isFunctionOfDim(loop)
                        ? IteratorType::parallel
                        : IteratorType::reduction);
  bool hasResults = isTensor(outputs.front());
  auto op = linalg::GenericOp::create(
      b, hasResults ? TypeRange(outputs) : TypeRange(), inputs, outputs, maps,
      loops, [&](OpBuilder &builder, Location loc, ValueRange elements) {
        Emitter inner(loc, builder);
        linalg::YieldOp::create(inner, body(inner, elements));
      });
  expandFloat8(b, *op.getBody());
  return hasResults ? Values(op.getResults()) : Values(outputs);
}

Value sparselt::emitLargest(Emitter &b, Value input, Value output,
                            AffineMap kept) {
  return emitGeneric(b, input, emitClear(b, output),
                     {b.getMultiDimIdentityMap(kept.getNumDims()), kept},
                     [](Emitter &inner, ValueRange elements) {
                       return Values{emitLargestMagnitude(inner, elements)};
                     })[0];
}

LogicalResult sparselt::replaceByOutputs(Operation *op, ValueRange outputs,
                                         PatternRewriter &rewriter) {
  rewriter.replaceOp(op, outputs.take_front(op->getNumResults()));
  return success();
}
