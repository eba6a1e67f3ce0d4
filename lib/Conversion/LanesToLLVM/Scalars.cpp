//===- Scalars.cpp - Make an epilogue's arithmetic compilable -------------===//
//
// A back end that meets an op which it cannot select aborts the process, so
// everything outside a known set is expanded or refused here.
//
//===----------------------------------------------------------------------===//

#include "Conversion/LanesToLLVM/Patterns.h"
#include "Support/Math/Functions.h"

#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Dialect/Utils/StructuredOpsUtils.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace sparselt;

static bool is16BitFloat(Type type) { return type.isF16() || type.isBF16(); }

/// Whether both back ends select this `math` op.
static bool isNative(Operation *op) {
  if (isa<math::Exp2Op>(op))
    return op->getResult(0).getType().isF32();
  if (isa<math::RsqrtOp>(op))
    return !is16BitFloat(op->getResult(0).getType());
  return isa<math::AbsFOp, math::AbsIOp, math::CeilOp, math::CopySignOp,
             math::CountLeadingZerosOp, math::CountTrailingZerosOp,
             math::CtPopOp, math::FloorOp, math::FmaOp, math::IsFiniteOp,
             math::IsNaNOp, math::RoundEvenOp, math::RoundOp, math::SqrtOp,
             math::TruncOp>(op);
}

/// The `arith` ops that AMD's back end fails on.
static bool needsWidening(Operation *op) {
  return isa<arith::RemFOp, arith::FPToSIOp, arith::FPToUIOp>(op) &&
         op->getOperand(0).getType().isBF16();
}

static bool needsMath(Operation *op) {
  return isa<math::MathDialect>(op->getDialect()) && !isNative(op);
}

static bool needsExpansion(Operation *op) {
  return needsMath(op) || needsWidening(op) ||
         isa<arith::CeilDivSIOp, arith::CeilDivUIOp, arith::FloorDivSIOp>(op);
}

static Value emitWide(Emitter &b, Value narrow) {
  if (narrow.getType().isF16())
    return b.createOrFold<arith::ExtFOp>(b.getF32Type(), narrow);
  // By its bits, or LLVM would narrow the op that follows again.
  return b.createOrFold<arith::BitcastOp>(
      b.getF32Type(), Real(b, narrow).getBits().to(b.getI32Type()) << 16);
}

/// The same op on f32, rounded back.
static Values widen(Emitter &b, Operation *op) {
  auto getWide = [&](Type type) {
    return is16BitFloat(type) ? b.getF32Type() : type;
  };
  Values operands(op->getOperands());
  for (Value &operand : operands)
    if (is16BitFloat(operand.getType()))
      operand = emitWide(b, operand);
  Values results =
      clone(b, op, llvm::map_to_vector(op->getResultTypes(), getWide), operands)
          ->getResults();
  for (auto [result, type] : llvm::zip_equal(results, op->getResultTypes()))
    if (is16BitFloat(type))
      result = Real(b, result).to(type);
  return results;
}

/// The function of `op` on f32 or f64, or null.
static Real (*findFunction(Operation *op, bool isDouble))(Real) {
  return llvm::StringSwitch<Real (*)(Real)>(op->getName().stripDialect())
      .Case("acos", emitAcos)
      .Case("acosh", emitAcosh)
      .Case("asin", emitAsin)
      .Case("asinh", emitAsinh)
      .Case("atan", emitAtan)
      .Case("atanh", emitAtanh)
      .Case("cbrt", emitCbrt)
      .Case("cos", isDouble ? nullptr : emitCos)
      .Case("cosh", emitCosh)
      .Case("exp", emitExp)
      .Case("exp2", emitExp2)
      .Case("expm1", emitExpM1)
      .Case("log", emitLog)
      .Case("log10", emitLog10)
      .Case("log1p", emitLog1p)
      .Case("log2", emitLog2)
      .Case("sin", isDouble ? nullptr : emitSin)
      .Case("sinh", emitSinh)
      .Case("tan", isDouble ? nullptr : emitTan)
      .Case("tanh", isDouble ? emitTanh : nullptr)
      .Default(nullptr);
}

/// What an op that is not native comes to. Empty if unknown.
static Values expandMath(Emitter &b, Operation *op) {
  Type type = op->getOperand(0).getType();
  if (isa<math::IPowIOp>(op) && type.isInteger())
    return {emitPowI(b, {b, op->getOperand(0)}, {b, op->getOperand(1)})};
  if (!is16BitFloat(type) && !type.isF32() && !type.isF64())
    return {};
  Real x(b, op->getOperand(0));
  Value second = op->getOperands().back();
  if (isa<math::IsInfOp>(op))
    return {x.abs().equals(kInfinity)};
  if (isa<math::IsNormalOp>(op)) {
    Int isFinite = x.abs() < kInfinity;
    return {isFinite &
            (x.abs() < std::ldexp(1, 1 - x.getExponentBias())).equals(0)};
  }
  if (is16BitFloat(type))
    return widen(b, op);
  if (auto function = findFunction(op, x.isDouble()))
    return {function(x)};
  // Upstream's polynomial loses the sign of a zero.
  if (isa<math::ErfOp>(op) && !x.isDouble() &&
      !op->getOperand(0).getDefiningOp<math::AbsFOp>())
    return {Real(b, math::ErfOp::create(b, x.abs())).withSignOf(x)};
  if (auto clamp = dyn_cast<math::ClampFOp>(op))
    return {arith::MaximumFOp::create(
        b, arith::MinimumFOp::create(b, x, clamp.getMax()), clamp.getMin())};
  if (isa<math::Atan2Op>(op))
    return {emitAtan2(x, {b, second})};
  if (isa<math::FPowIOp>(op) && second.getType().isInteger())
    return {emitPowI(x, {b, second})};
  if (isa<math::PowFOp>(op) && !x.isDouble())
    return {emitPow(x, {b, second})};
  if (isa<math::SincosOp>(op) && !x.isDouble())
    return {emitSin(x), emitCos(x)};
  return {};
}

namespace {
struct ExpandMath : RewritePattern {
  explicit ExpandMath(MLIRContext *context)
      : RewritePattern(MatchAnyOpTypeTag(), /*benefit=*/2, context) {}

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    if (!needsMath(op) && !needsWidening(op))
      return failure();
    Emitter b(op->getLoc(), rewriter);
    Values results = expandMath(b, op);
    if (results.empty())
      return rewriter.notifyMatchFailure(op, "has no expansion for its type");
    rewriter.replaceOp(op, results);
    return success();
  }
};
} // namespace

/// Given these flags, AMD's back end turns comparisons of bf16 into a minimum
/// or maximum that it then cannot select.
static void dropUnsafeFlags(Operation *op) {
  if (auto fast = dyn_cast<arith::ArithFastMathInterface>(op);
      fast && op->getNumOperands() && op->getOperand(0).getType().isBF16())
    op->setAttr(fast.getFastMathAttrName(),
                arith::FastMathFlagsAttr::get(op->getContext(),
                                              arith::FastMathFlags::none));
}

static void expand(gpu::GPUFuncOp kernel) {
  SmallVector<Operation *> ops;
  kernel.walk([&](Operation *op) {
    dropUnsafeFlags(op);
    if (needsExpansion(op))
      ops.push_back(op);
  });
  if (ops.empty())
    return;

  RewritePatternSet patterns(kernel.getContext());
  patterns.add<ExpandMath>(kernel.getContext());
  // Those of upstream's polynomials that hold for every f32.
  populateMathPolynomialApproximationPatterns(patterns, [](StringRef name) {
    return name == "math.erf" || name == "math.erfc" || name == "math.tanh";
  });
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

static bool isNative(Operation *op, const Target &target) {
  auto isSupported = [&](Type type) { return supportsType(op, type, target); };
  auto truncate = dyn_cast<arith::TruncFOp>(op);
  // NVIDIA's back end takes a remainder from the rounded quotient.
  return !needsExpansion(op) && (target.isAmd() || !isa<arith::RemFOp>(op)) &&
         !isa<arith::ScalingExtFOp, arith::ScalingTruncFOp>(op) &&
         !(truncate && truncate.getRoundingmode()) &&
         llvm::all_of(op->getOperandTypes(), isSupported) &&
         llvm::all_of(op->getResultTypes(), isSupported);
}

LogicalResult sparselt::legalizeScalars(gpu::GPUFuncOp kernel,
                                        const Target &target) {
  expand(kernel);
  // An op of the source has been copied for each element of a thread.
  DenseSet<Location> refused;
  kernel.walk([&](Operation *op) {
    if (isa<arith::ArithDialect, math::MathDialect>(op->getDialect()) &&
        !isNative(op, target) && refused.insert(op->getLoc()).second)
      op->emitOpError() << "from (" << op->getOperandTypes() << ") to ("
                        << op->getResultTypes() << ") is not available on "
                        << target.name;
  });
  return success(refused.empty());
}
