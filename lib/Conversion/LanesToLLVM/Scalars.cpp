//===- Scalars.cpp - Make an epilogue's arithmetic compilable -------------===//
//
// A back end that meets an op which it cannot select aborts the process, so
// everything outside a known set is expanded or refused here.
//
//===----------------------------------------------------------------------===//

#include "Conversion/LanesToLLVM/Patterns.h"

#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace sparselt;

/// Whether both back ends select this `math` op.
static bool isNative(Operation *op) {
  if (isa<math::Exp2Op>(op))
    return op->getResult(0).getType().isF32();
  return isa<math::AbsFOp, math::AbsIOp, math::CeilOp, math::CopySignOp,
             math::CountLeadingZerosOp, math::CountTrailingZerosOp,
             math::CtPopOp, math::FloorOp, math::FmaOp, math::IsFiniteOp,
             math::IsNaNOp, math::RoundEvenOp, math::RoundOp, math::RsqrtOp,
             math::SqrtOp, math::TruncOp>(op);
}

static bool needsExpansion(Operation *op) {
  return (isa<math::MathDialect>(op->getDialect()) && !isNative(op)) ||
         isa<arith::CeilDivSIOp, arith::CeilDivUIOp, arith::FloorDivSIOp>(op);
}

static void expand(gpu::GPUFuncOp kernel) {
  SmallVector<Operation *> ops;
  kernel.walk([&](Operation *op) {
    if (needsExpansion(op))
      ops.push_back(op);
  });
  if (ops.empty())
    return;

  // The polynomials that hold for every argument.
  auto isApproximated = [](StringRef name) {
    return llvm::is_contained<StringRef>(
        {"math.atan", "math.erf", "math.erfc", "math.exp", "math.expm1",
         "math.log", "math.log1p", "math.log2", "math.tanh"},
        name);
  };
  RewritePatternSet patterns(kernel.getContext());
  populateMathF32ExpansionPatterns(patterns, isApproximated);
  populateMathPolynomialApproximationPatterns(patterns, isApproximated);
  arith::populateCeilFloorDivExpandOpsPatterns(patterns);
  (void)applyOpPatternsGreedily(
      ops, std::move(patterns),
      GreedyRewriteConfig().setStrictness(
          GreedyRewriteStrictness::ExistingAndNewOps));
}

static bool supportsType(Operation *op, Type type, const Target &target) {
  type = getElementTypeOrSelf(type);
  if (auto integer = dyn_cast<IntegerType>(type))
    return integer.getWidth() > 0 && integer.getWidth() <= 64;
  if (!isa<FloatType>(type) ||
      isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(type))
    return true;
  if (!isa<Float8E4M3FNType, Float8E5M2Type, Float8E4M3FNUZType,
           Float8E5M2FNUZType>(type))
    return false;
  // 8-bit floats can be moved, and converted to and from f32.
  if (isa<arith::ExtFOp, arith::TruncFOp>(op))
    return target.converts(toElementType(type)) &&
           (op->getOperand(0).getType().isF32() ||
            op->getResult(0).getType().isF32());
  return isa<arith::BitcastOp, arith::ConstantOp, arith::SelectOp>(op);
}

LogicalResult sparselt::legalizeScalars(gpu::GPUFuncOp kernel,
                                        const Target &target) {
  expand(kernel);
  WalkResult result = kernel.walk([&](Operation *op) -> WalkResult {
    if (!isa<arith::ArithDialect, math::MathDialect>(op->getDialect()))
      return WalkResult::advance();
    auto isSupported = [&](Type type) {
      return supportsType(op, type, target);
    };
    auto truncate = dyn_cast<arith::TruncFOp>(op);
    if (needsExpansion(op) ||
        isa<arith::ScalingExtFOp, arith::ScalingTruncFOp>(op) ||
        (truncate && truncate.getRoundingmode()) ||
        !llvm::all_of(op->getOperandTypes(), isSupported) ||
        !llvm::all_of(op->getResultTypes(), isSupported))
      return op->emitOpError()
             << "from (" << op->getOperandTypes() << ") to ("
             << op->getResultTypes() << ") is not available on " << target.name;
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}
