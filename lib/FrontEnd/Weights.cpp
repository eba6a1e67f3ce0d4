//===- Weights.cpp - Factors that are known to be 2:4 ---------------------===//

#include "FrontEnd/Weights.h"
#include "Dialect/Constants.h"

#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace sparselt;

SmallVector<unsigned> sparselt::getStructuredOrder(Type type) {
  auto encoding = sparse_tensor::getSparseTensorEncoding(type);
  if (!encoding || !encoding.getDimToLvl() || encoding.isSlice() ||
      encoding.getExplicitVal() ||
      !sparse_tensor::isValidNOutOfMLT(encoding.getLvlTypes().back(), 2, 4))
    return {};
  // The levels must be (..., k floordiv 4, k mod 4), the others plain.
  ArrayRef<AffineExpr> levels = encoding.getDimToLvl().getResults();
  auto inner = dyn_cast<AffineBinaryOpExpr>(levels.back());
  auto k = inner ? dyn_cast<AffineDimExpr>(inner.getLHS()) : nullptr;
  if (!k || inner != k % 4 || !llvm::is_contained(levels, k.floorDiv(4)))
    return {};
  SmallVector<unsigned> order;
  for (AffineExpr level : levels)
    if (auto dimension = dyn_cast<AffineDimExpr>(level))
      order.push_back(dimension.getPosition());
  order.push_back(k.getPosition());
  if (!std::ranges::is_permutation(
          order, llvm::to_vector(
                     llvm::seq<unsigned>(cast<ShapedType>(type).getRank()))))
    return {};
  return order;
}

Weight Weight::find(Access factor, unsigned k) {
  Weight weight;
  while (true) {
    weight.source = factor = lookThroughCopies(factor);
    Type type = factor.value.getType();
    SmallVector<unsigned> order = getStructuredOrder(type);
    weight.isEncoded |= bool(sparse_tensor::getSparseTensorEncoding(type));
    weight.isPromised |=
        !order.empty() && factor.map.getResult(order.back()) ==
                              getAffineDimExpr(k, type.getContext());
    auto convert = factor.value.getDefiningOp<sparse_tensor::ConvertOp>();
    if (!convert ||
        getElementTypeOrSelf(convert.getSource()) != getElementTypeOrSelf(type))
      return weight;
    factor.value = convert.getSource();
  }
}

bool Weight::isCandidate() const {
  return isEncoded || isa_and_present<arith::ConstantOp, PruneOp, DecompressOp>(
                          source.value.getDefiningOp());
}

/// `map` with its axes in the order b, m, k.
static AffineMap getUsualLayout(AffineMap map) {
  SmallVector<unsigned> axes;
  for (unsigned axis : llvm::seq(map.getNumDims()))
    if (map.isFunctionOfDim(axis))
      axes.push_back(axis);
  return AffineMap::getMultiDimMapWithTargets(map.getNumDims(), axes,
                                              map.getContext());
}

/// For each dimension of `to`, the one of `from` that has the same axis.
static SmallVector<unsigned> getOrder(AffineMap from, AffineMap to) {
  return llvm::map_to_vector(to.getResults(), [&](AffineExpr axis) {
    return *from.getResultPosition(axis);
  });
}

Weights::Constant Weights::pack(Attribute attr, ArrayRef<unsigned> order) {
  std::scoped_lock lock(mutex);
  auto [entry, isNew] = cache.try_emplace(
      {attr, AffineMap::getPermutationMap(order, attr.getContext())});
  Constant &packed = entry->second;
  if (!isNew)
    return packed;
  std::optional<ConstantMatrix> matrix = ConstantMatrix::get(attr, order);
  if (!matrix)
    packed.problem = "the elements of its weight are not at hand";
  else if (auto indices = matrix->findBrokenGroup())
    packed.problem = llvm::formatv(
        "its weight is not 2:4: more than two of the four elements from [{0}] "
        "along dimension {1} are not zero",
        llvm::make_range(indices->begin(), indices->end()), order.back());
  else
    std::tie(packed.values, packed.positions) = matrix->compress();
  return packed;
}

llvm::Error Weights::check(const Weight &weight) {
  auto [value, map] = weight.source;
  SmallVector<unsigned> order = getOrder(map, getUsualLayout(map));
  int64_t k = cast<ShapedType>(value.getType()).getDimSize(order.back());
  if (ShapedType::isStatic(k) && k % kColumnsPerByte)
    return refuse("it sums {0} products, which is not a multiple of {1}", k,
                  kColumnsPerByte);
  if (auto constant = value.getDefiningOp<arith::ConstantOp>()) {
    std::string problem = pack(constant.getValue(), order).problem;
    return problem.empty() ? llvm::Error::success() : refuse("{0}", problem);
  }
  if (weight.isPromised ||
      (isa_and_present<PruneOp, DecompressOp>(value.getDefiningOp()) &&
       order.back() == order.size() - 1))
    return llvm::Error::success();
  return refuse("its weight is not structured[2, 4] along the sum");
}

Value sparselt::emitTranspose(Emitter &b, Value tensor,
                              ArrayRef<unsigned> order) {
  if (llvm::is_sorted(order))
    return tensor;
  SmallVector<OpFoldResult> sizes;
  for (unsigned dimension : order)
    sizes.push_back(tensor::getMixedSize(b, b.getLoc(), tensor, dimension));
  Value empty = tensor::EmptyOp::create(b, sizes, getElementTypeOrSelf(tensor));
  return linalg::TransposeOp::create(b, tensor, empty,
                                     llvm::to_vector_of<int64_t>(order))
      ->getResult(0);
}

Value sparselt::emitEmptyLike(Emitter &b, Value like, Type element, int times,
                              int over) {
  SmallVector<OpFoldResult> sizes = tensor::getMixedSizes(b, b.getLoc(), like);
  if (auto last = dyn_cast<Value>(sizes.back()))
    sizes.back() =
        Value(times > 1 ? Int(b, last) * times : Int(b, last) / over);
  else
    sizes.back() =
        b.getIndexAttr(*getConstantIntValue(sizes.back()) * times / over);
  return tensor::EmptyOp::create(b, sizes, element);
}

Weights::Packed Weights::emit(Emitter &b, const Weight &weight, AffineMap map) {
  auto [value, sourceMap] = weight.source;
  auto expand = value.getDefiningOp<DecompressOp>();
  bool endsInK = sourceMap.getResults().back().isFunctionOfDim(MatmulOp::K);
  if (expand && endsInK && (!map || map == sourceMap))
    return {expand.getValues(), expand.getPositions(), sourceMap};

  if (!map)
    map = getUsualLayout(sourceMap);
  SmallVector<unsigned> order = getOrder(sourceMap, map);
  if (auto constant = value.getDefiningOp<arith::ConstantOp>()) {
    Constant packed = pack(constant.getValue(), order);
    return {arith::ConstantOp::create(b, packed.values),
            arith::ConstantOp::create(b, packed.positions), map};
  }

  auto type = cast<RankedTensorType>(value.getType());
  if (auto convert = value.getDefiningOp<sparse_tensor::ConvertOp>();
      convert && convert.getSource().getType() == type.dropEncoding())
    value = convert.getSource();
  else if (type.getEncoding())
    value = sparse_tensor::ConvertOp::create(b, type.dropEncoding(), value);
  value = emitTranspose(b, value, order);
  Value values = emitEmptyLike(b, value, type.getElementType(), 1, 2);
  Value positions = emitEmptyLike(b, value, b.getI8Type(), 1, kColumnsPerByte);
  auto packed = CompressOp::create(b, {values.getType(), positions.getType()},
                                   value, values, positions);
  return {packed.getResult(0), packed.getResult(1), map};
}
