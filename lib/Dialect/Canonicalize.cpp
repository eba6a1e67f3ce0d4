//===- Canonicalize.cpp - Simplify the ops on whole matrices --------------===//
//
// Every rewrite keeps the bits of the results. That rules out some tempting
// ones: compressing turns -0 into +0, and moves the positions of kept zeros.
//
//===----------------------------------------------------------------------===//

#include "Dialect/Constants.h"
#include "sparselt/Dialect/SparseLt.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace sparselt;

//===----------------------------------------------------------------------===//
// Packing
//===----------------------------------------------------------------------===//

static std::optional<ConstantMatrix> matchConstant(Value matrix) {
  auto constant = matrix.getDefiningOp<arith::ConstantOp>();
  if (!constant || !isa<TensorType>(matrix.getType()))
    return std::nullopt;
  return ConstantMatrix::get(constant.getValue());
}

/// Whether constants can stand for the results of `op`.
static bool hasStaticResults(Operation *op) {
  return op->getNumResults() &&
         llvm::all_of(op->getResultTypes(), [](Type type) {
           return cast<ShapedType>(type).hasStaticShape();
         });
}

static LogicalResult replaceWithConstants(Operation *op,
                                          ArrayRef<TypedAttr> constants,
                                          PatternRewriter &rewriter) {
  SmallVector<Value> results;
  for (TypedAttr constant : constants)
    results.push_back(
        arith::ConstantOp::create(rewriter, op->getLoc(), constant));
  rewriter.replaceOp(op, results);
  return success();
}

LogicalResult PruneOp::canonicalize(PruneOp op, PatternRewriter &rewriter) {
  std::optional<ConstantMatrix> matrix = matchConstant(op.getDense());
  if (!matrix || op.getMethod() != PruneMethod::Strip || !hasStaticResults(op))
    return failure();
  TypedAttr pruned = matrix->prune();
  return pruned ? replaceWithConstants(op, pruned, rewriter) : failure();
}

LogicalResult CheckOp::canonicalize(CheckOp op, PatternRewriter &rewriter) {
  std::optional<ConstantMatrix> matrix = matchConstant(op.getDense());
  if (!matrix &&
      !isa_and_present<PruneOp, DecompressOp>(op.getDense().getDefiningOp()))
    return failure();
  int32_t isBroken = matrix && matrix->findBrokenGroup();
  Attribute flag = DenseElementsAttr::get(op.getInvalid().getType(), isBroken);
  return replaceWithConstants(op, cast<TypedAttr>(flag), rewriter);
}

LogicalResult CompressOp::canonicalize(CompressOp op,
                                       PatternRewriter &rewriter) {
  std::optional<ConstantMatrix> matrix = matchConstant(op.getDense());
  if (!matrix || !hasStaticResults(op))
    return failure();
  auto [values, positions] = matrix->compress();
  return replaceWithConstants(op, {values, positions}, rewriter);
}

/// With all values +0, the positions do not matter.
LogicalResult DecompressOp::canonicalize(DecompressOp op,
                                         PatternRewriter &rewriter) {
  if (!hasStaticResults(op) ||
      !(matchPattern(op.getValues(), m_Zero()) ||
        matchPattern(op.getValues(), m_PosZeroFloat())))
    return failure();
  return replaceWithConstants(op, rewriter.getZeroAttr(op.getType(0)),
                              rewriter);
}

//===----------------------------------------------------------------------===//
// Matmul
//===----------------------------------------------------------------------===//

TypedAttr sparselt::getUniformValue(Value value) {
  auto constant = value.getDefiningOp<arith::ConstantOp>();
  if (!constant)
    return {};
  TypedAttr attr = constant.getValue();
  if (auto splat = dyn_cast<SplatElementsAttr>(attr))
    attr = dyn_cast<TypedAttr>(splat.getSplatValue<Attribute>());
  bool isNumber = isa_and_present<IntegerAttr, FloatAttr>(attr) &&
                  attr.getType().isSignlessIntOrFloat();
  return isNumber && !isa<VectorType>(value.getType()) ? attr : TypedAttr();
}

static void replaceWithConstant(BlockArgument argument, TypedAttr value,
                                PatternRewriter &rewriter) {
  OpBuilder::InsertionGuard guard(rewriter);
  rewriter.setInsertionPointToStart(argument.getOwner());
  rewriter.replaceAllUsesWith(
      argument, arith::ConstantOp::create(rewriter, argument.getLoc(), value));
}

static LogicalResult simplifyInput(MatmulOp op, unsigned index,
                                   PatternRewriter &rewriter) {
  MutableOperandRange inputs = op.getInputsMutable();
  BlockArgument argument = op.getElement(index);
  SmallVector<int32_t> guards(op.getGuards());
  if (argument.use_empty()) {
    if (llvm::is_contained(guards, int32_t(index)) ||
        op.getGroupedBy() == int32_t(index))
      return failure();
    rewriter.modifyOpInPlace(op, [&] { op.eraseInput(index); });
    return success();
  }

  if (guards[index] < 0) {
    if (TypedAttr value = getUniformValue(inputs[index].get())) {
      replaceWithConstant(argument, value, rewriter);
      return success();
    }
  } else if (TypedAttr guard = getUniformValue(inputs[guards[index]].get())) {
    if (matchPattern(guard, m_Zero()) || matchPattern(guard, m_AnyZeroFloat()))
      replaceWithConstant(argument, rewriter.getZeroAttr(argument.getType()),
                          rewriter);
    guards[index] = -1;
    rewriter.modifyOpInPlace(op, [&] { op.setGuards(guards); });
    return success();
  }

  for (unsigned earlier : llvm::seq(index))
    if (inputs[earlier].get() == inputs[index].get() &&
        op.getMap(inputs[earlier]) == op.getMap(inputs[index]) &&
        guards[earlier] == guards[index]) {
      rewriter.replaceAllUsesWith(argument, op.getElement(earlier));
      return success();
    }
  return failure();
}

static LogicalResult dropUnusedResults(MatmulOp op, PatternRewriter &rewriter) {
  SmallVector<MatmulOp::Output> outputs;
  SmallVector<Value> used;
  for (OpResult result : op.getResults())
    if (!result.use_empty()) {
      outputs.push_back(op.getOutput(result.getResultNumber()));
      used.push_back(result);
    }
  // The first output gives the sizes.
  if (used.empty() || used.size() == op.getNumResults() ||
      MatmulOp::isMaximum(used.front()))
    return failure();
  rewriter.replaceAllUsesWith(used,
                              op.withOutputs(rewriter, outputs).getResults());
  rewriter.eraseOp(op);
  return success();
}

LogicalResult MatmulOp::canonicalize(MatmulOp op, PatternRewriter &rewriter) {
  for (unsigned index : llvm::seq(op.getInputs().size()))
    if (succeeded(simplifyInput(op, index, rewriter))) {
      // Tells the driver to come back for what this has made possible.
      rewriter.modifyOpInPlace(op, [] {});
      return success();
    }
  return dropUnusedResults(op, rewriter);
}
