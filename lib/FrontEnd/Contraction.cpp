//===- Contraction.cpp - Linalg ops that are sparse matmuls ---------------===//

#include "FrontEnd/Contraction.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace sparselt;
using linalg::LinalgOp;

bool sparselt::isContraction(Operation *op) {
  auto linalgOp = dyn_cast<LinalgOp>(op);
  return linalgOp && linalgOp.hasPureTensorSemantics() &&
         linalgOp.getNumDpsInputs() == 2 && linalgOp.getNumDpsInits() == 1 &&
         linalgOp.getNumReductionLoops() &&
         linalgOp.getBlock()->getNumArguments() == 3 &&
         !isa<linalg::ConvolutionOpInterface>(op) &&
         mayHaveSSADominance(*op->getParentRegion()) &&
         llvm::any_of(*linalgOp.getBlock(),
                      llvm::IsaPred<arith::MulFOp, arith::MulIOp>);
}

/// The value before any conversions that keep its number.
static Value skipWidening(Value value) {
  while (isa_and_present<arith::ExtFOp, arith::ExtSIOp>(value.getDefiningOp()))
    value = value.getDefiningOp()->getOperand(0);
  return value;
}

/// Whether the body is `init + lhs * rhs`, where only widening is on the way.
static bool addsProducts(Block &body) {
  Operation *sum = body.back().getOperand(0).getDefiningOp();
  Value init = body.getArgument(2);
  if (!isa_and_present<arith::AddFOp, arith::AddIOp>(sum) ||
      !llvm::is_contained(sum->getOperands(), init) ||
      !llvm::all_of(body.without_terminator(),
                    [](Operation &op) { return isScalarArithmetic(op); }))
    return false;
  Value term = sum->getOperand(sum->getOperand(0) == init);
  // An integer product that is widened afterwards may have wrapped.
  if (isa<arith::AddFOp>(sum))
    term = skipWidening(term);
  Operation *product = term.getDefiningOp();
  if (!isa_and_present<arith::MulFOp, arith::MulIOp>(product))
    return false;
  Value factors[] = {skipWidening(product->getOperand(0)),
                     skipWidening(product->getOperand(1))};
  return llvm::is_contained(factors, body.getArgument(0)) &&
         llvm::is_contained(factors, body.getArgument(1));
}

static llvm::Error checkArithmetic(LinalgOp op) {
  Type lhs = getElementTypeOrSelf(op->getOperand(0));
  Type rhs = getElementTypeOrSelf(op->getOperand(1));
  if (lhs != rhs)
    return refuse("its factors are {0} and {1}, but must have one type", lhs,
                  rhs);
  if (lhs.isF32())
    return refuse("sparse instructions round f32 factors to tf32");
  if (!isStorable(RankedTensorType::get({}, lhs)) || lhs.isInteger(32))
    return refuse("there is no sparse instruction for {0}", lhs);
  if (!addsProducts(*op.getBlock()))
    return refuse("it does more than widen its factors, with their signs, and "
                  "add up their products");
  if (Type result = op->getResult(0).getType(); !isStorable(result))
    return refuse("a matmul cannot write {0}", result);
  return llvm::Error::success();
}

/// The map from the axes of a matmul to the loops of the accesses.
static llvm::Expected<AffineMap> assignAxes(AffineMap weight, AffineMap dense,
                                            AffineMap result, unsigned k) {
  SmallVector<unsigned> rows, columns, batches;
  for (unsigned dimension : llvm::seq(result.getNumResults())) {
    unsigned loop = result.getDimPosition(dimension);
    bool inWeight = weight.isFunctionOfDim(loop);
    if (inWeight == dense.isFunctionOfDim(loop))
      batches.push_back(loop);
    else
      (inWeight ? rows : columns).push_back(loop);
  }
  if (rows.empty() || columns.empty() || result.getNumResults() > 3)
    return refuse("it needs a dimension of each factor in its result, and at "
                  "most one more");

  // A second dimension of one factor is a batch that shares the other factor.
  for (int spare : {0, 1}) {
    SmallVector<unsigned> axes(result.getNumDims(), MatmulOp::B);
    axes[k] = MatmulOp::K;
    axes[spare ? rows.front() : rows.back()] = MatmulOp::M;
    axes[spare ? columns.front() : columns.back()] = MatmulOp::N;
    auto toLoops =
        AffineMap::getMultiDimMapWithTargets(4, axes, result.getContext());
    if (isAddressable(dense.compose(toLoops)) &&
        isAddressable(result.compose(toLoops)))
      return toLoops;
  }
  return refuse("its batch is an innermost dimension");
}

static llvm::Expected<Contraction>
matchWithWeight(LinalgOp op, unsigned side, unsigned k, Weights &weights) {
  auto loops =
      AffineMap::getMultiDimIdentityMap(op.getNumLoops(), op.getContext());
  Weight weight = Weight::find(getAccess(op->getOpOperand(side), loops), k);
  Access dense = lookThroughCopies(getAccess(op->getOpOperand(!side), loops));
  Access init = getAccess(op->getOpOperand(2), loops);
  for (AffineMap map : {weight.source.map, dense.map})
    if (!map.isProjectedPermutation() || !map.isFunctionOfDim(k))
      return refuse("a factor does not vary along the sum, or has a dimension "
                    "that is not a loop");
  if (!isStorable(dense.value.getType()))
    return refuse("its other factor has an encoding too");
  if (!countInputs(init))
    return refuse("a matmul cannot read its initial value");

  llvm::Expected<AffineMap> toLoops =
      assignAxes(weight.source.map, dense.map, init.map, k);
  if (!toLoops)
    return toLoops.takeError();
  for (Access *access : {&weight.source, &dense, &init})
    access->map = access->map.compose(*toLoops);
  if (llvm::Error error = weights.check(weight))
    return error;
  return Contraction{weight, dense, init};
}

llvm::Expected<Contraction> Contraction::match(LinalgOp op, Weights &weights) {
  SmallVector<unsigned> sums, sides;
  op.getReductionDims(sums);
  for (unsigned side : {1, 0})
    if (Weight::find({op->getOperand(side),
                      op.getMatchingIndexingMap(&op->getOpOperand(side))},
                     sums.front())
            .isCandidate())
      sides.push_back(side);
  if (sides.empty())
    return refuse("neither factor is a constant or has a sparse encoding");
  if (llvm::Error error = checkArithmetic(op))
    return error;
  AffineMap result = op.getMatchingIndexingMap(op.getDpsInitOperand(0));
  if (sums.size() != 1 || !result.isProjectedPermutation() ||
      result.isFunctionOfDim(sums.front()) ||
      result.getNumResults() != op.getNumParallelLoops())
    return refuse("it must sum along exactly one dimension");

  llvm::Expected<Contraction> first =
      matchWithWeight(op, sides.front(), sums.front(), weights);
  if (first || sides.size() == 1)
    return first;
  llvm::consumeError(first.takeError());
  return matchWithWeight(op, sides.back(), sums.front(), weights);
}
