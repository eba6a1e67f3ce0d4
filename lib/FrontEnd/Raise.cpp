//===- Raise.cpp - From linalg contractions to sparselt.matmul ------------===//

#include "FrontEnd/Contraction.h"
#include "FrontEnd/Rows/Rows.h"
#include "sparselt/FrontEnd/Passes.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/IR/TypeUtilities.h"

namespace sparselt {
#define GEN_PASS_DEF_RAISEPASS
#include "sparselt/FrontEnd/Passes.h.inc"
} // namespace sparselt

using namespace mlir;
using namespace sparselt;
using linalg::LinalgOp;

/// Between the type of the sum and that of the result, either way.
static Value emitConversion(Emitter &b, Value value, Type type) {
  if (value.getType() == type)
    return value;
  bool widens = type.getIntOrFloatBitWidth() == 32;
  if (type.isInteger())
    return widens ? Value(arith::ExtSIOp::create(b, type, value))
                  : arith::TruncIOp::create(b, type, value);
  return widens ? Value(arith::ExtFOp::create(b, type, value))
                : arith::TruncFOp::create(b, type, value);
}

static void raise(LinalgOp op, const Contraction &contraction, Weights &weights,
                  PatternRewriter &rewriter) {
  auto [weight, dense, init] = contraction;
  Emitter b(op.getLoc(), rewriter);
  Weights::Packed packed = weights.emit(b, weight);
  Value destination = emitDestination(b, init.value);
  auto matmul = MatmulOp::create(
      b, destination.getType(), packed.values, packed.positions, dense.value,
      ValueRange(), destination,
      b.getAffineMapArrayAttr({packed.map, packed.map, dense.map, init.map}),
      b.getDenseI32ArrayAttr({}), /*fast_accumulation=*/nullptr,
      op->getAttrOfType<ScheduleAttr>(SparseLtDialect::kScheduleAttrName));

  Type result = getElementTypeOrSelf(destination);
  Type wide = result.isInteger() ? Type(b.getI32Type()) : b.getF32Type();
  Value sum = b.createBlock(&matmul.getEpilogue(), {}, wide, op.getLoc())
                  ->getArgument(0);
  auto yield = YieldOp::create(b, sum);

  rewriter.setInsertionPoint(matmul);
  EpilogueBuilder epilogue(rewriter, matmul);
  if (!startsAfresh(init)) {
    Value start = emitConversion(epilogue.b, epilogue.read(init), wide);
    sum = wide.isInteger() ? Value(Int(epilogue.b, sum) + start)
                           : arith::AddFOp::create(epilogue.b, sum, start);
  }
  yield->setOperands(emitConversion(epilogue.b, sum, result));
  rewriter.replaceAllOpUsesWith(op, matmul);
  eraseWithProducers(rewriter, op.getOperation());
}

namespace {
struct RaiseContraction : OpInterfaceRewritePattern<LinalgOp> {
  using Base::Base;

  LogicalResult matchAndRewrite(LinalgOp op,
                                PatternRewriter &rewriter) const override {
    if (!isContraction(op))
      return rewriter.notifyMatchFailure(op, "not a contraction of tensors");
    llvm::Expected<Contraction> contraction = Contraction::match(op, weights);
    if (!contraction)
      return rewriter.notifyMatchFailure(op, toString(contraction.takeError()));
    raise(op, *contraction, weights, rewriter);
    return success();
  }

  mutable Weights weights;
};

struct RaisePass : sparselt::impl::RaisePassBase<RaisePass> {
  SmallVector<Operation *> getContractions() {
    SmallVector<Operation *> contractions;
    getOperation().walk([&](Operation *op) {
      if (isContraction(op) && !isCompressedProduct(op))
        contractions.push_back(op);
    });
    return contractions;
  }

  void runOnOperation() override {
    raiseCompressedProducts(getOperation());
    splitEncodedArguments(getOperation());
    RewritePatternSet patterns(&getContext());
    populateRaisePatterns(patterns);
    rewriteOnly(getContractions(), std::move(patterns));

    Weights weights;
    for (Operation *op : getContractions())
      if (llvm::Error error =
              Contraction::match(cast<LinalgOp>(op), weights).takeError())
        remarkNotRaised(op, std::move(error));
  }
};
} // namespace

void sparselt::populateRaisePatterns(RewritePatternSet &patterns) {
  patterns.add<RaiseContraction>(patterns.getContext());
}
