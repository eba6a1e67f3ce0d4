//===- Elementwise.cpp - Linalg ops as parts of an epilogue ---------------===//

#include "FrontEnd/Elementwise.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace sparselt;
using linalg::LinalgOp;

/// How many ops before an input are computed again inside the epilogue.
static constexpr int kMaxDepth = 4;
/// And how many inputs those may need in its place.
static constexpr unsigned kMaxProducerInputs = 3;

static bool hasEncoding(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && tensor.getEncoding();
}

static bool isMatrixElement(Type type) {
  return type.isSignlessInteger(8) || type.isSignlessInteger(32) ||
         isa<Float16Type, BFloat16Type, Float32Type, Float8E4M3FNType,
             Float8E5M2Type, Float8E4M3FNUZType, Float8E5M2FNUZType>(type);
}

bool sparselt::isStorable(Type type) {
  if (auto tensor = dyn_cast<RankedTensorType>(type))
    return !tensor.getEncoding() && isMatrixElement(tensor.getElementType());
  return isMatrixElement(type) || type.isSignlessInteger(1) ||
         type.isSignlessInteger(16) || type.isSignlessInteger(64);
}

bool sparselt::isAddressable(AffineMap map) {
  return map.getDimPosition(map.getNumResults() - 1) != MatmulOp::B;
}

LinalgOp sparselt::matchElementwise(Operation *op) {
  auto linalgOp = dyn_cast_if_present<LinalgOp>(op);
  if (!linalgOp || !linalgOp.hasPureTensorSemantics() ||
      linalgOp.getNumReductionLoops() ||
      llvm::any_of(op->getResultTypes(), hasEncoding))
    return {};
  for (OpOperand &operand : op->getOpOperands()) {
    AffineMap map = linalgOp.getMatchingIndexingMap(&operand);
    if (linalgOp.isDpsInit(&operand)
            ? !map.isPermutation()
            : !map.isProjectedPermutation(/*allowZeroInResults=*/true))
      return {};
  }
  return llvm::all_of(
             linalgOp.getBlock()->without_terminator(),
             [](Operation &inner) { return isScalarArithmetic(inner); })
             ? linalgOp
             : LinalgOp();
}

AffineMap sparselt::mapToLoops(OpOperand &operand, AffineMap map) {
  auto op = cast<LinalgOp>(operand.getOwner());
  if (op.getNumLoops() == 0)
    return map;
  return inversePermutation(op.getMatchingIndexingMap(&operand)).compose(map);
}

Access sparselt::getAccess(OpOperand &operand, AffineMap toLoops) {
  auto op = cast<LinalgOp>(operand.getOwner());
  return {operand.get(), op.getMatchingIndexingMap(&operand).compose(toLoops)};
}

/// From the loops of `access` to those of `producer`, which defines its value.
static AffineMap mapToProducer(LinalgOp producer, Access access) {
  unsigned number = cast<OpResult>(access.value).getResultNumber();
  return mapToLoops(*producer.getDpsInitOperand(number), access.map);
}

Access sparselt::lookThroughCopies(Access access) {
  while (LinalgOp copy = matchElementwise(access.value.getDefiningOp())) {
    auto source = dyn_cast<BlockArgument>(copy.getBlock()->back().getOperand(
        cast<OpResult>(access.value).getResultNumber()));
    if (!source || source.getOwner() != copy.getBlock())
      break;
    access = getAccess(*copy.getMatchingOpOperand(source),
                       mapToProducer(copy, access));
  }
  return access;
}

bool sparselt::startsAfresh(Access init) {
  Value source = lookThroughCopies(init).value;
  return source.getDefiningOp<tensor::EmptyOp>() ||
         matchPattern(source, m_Zero()) ||
         matchPattern(source, m_AnyZeroFloat());
}

SmallVector<std::pair<Access, Value>> sparselt::getReads(LinalgOp op,
                                                         AffineMap toLoops) {
  SmallVector<std::pair<Access, Value>> reads;
  for (auto [operand, argument] : llvm::zip(op.getOpOperandsMatchingBBargs(),
                                            op.getBlock()->getArguments()))
    if (!argument.use_empty())
      reads.emplace_back(getAccess(*operand, toLoops), argument);
  SetVector<Value> captured;
  getUsedValuesDefinedAbove(op->getRegions(), captured);
  for (Value scalar : captured)
    reads.emplace_back(Access{scalar, toLoops.getSubMap({})}, scalar);
  return reads;
}

/// Whether `value` comes from a matmul, which had better compute it itself.
static bool followsMatmul(Value value, int depth) {
  if (value.getDefiningOp<MatmulOp>())
    return true;
  LinalgOp producer = matchElementwise(value.getDefiningOp());
  return producer && depth < kMaxDepth &&
         llvm::any_of(
             producer->getOperands(),
             [&](Value operand) { return followsMatmul(operand, depth + 1); });
}

static std::optional<unsigned> countInputs(Access access, int depth);

/// The inputs needed to compute `access` in the epilogue instead of reading it.
/// That is only done if it leaves the producer dead, or reads no tensor.
static std::optional<unsigned> countProducerInputs(Access access, int depth) {
  LinalgOp producer = matchElementwise(access.value.getDefiningOp());
  if (!producer || depth >= kMaxDepth || followsMatmul(access.value, 0))
    return std::nullopt;
  bool isShared = !llvm::all_equal(producer->getUsers());
  unsigned total = 0;
  for (auto [read, scalar] :
       getReads(producer, mapToProducer(producer, access))) {
    std::optional<unsigned> count = countInputs(read, depth + 1);
    if (!count || (isShared && isa<TensorType>(read.value.getType())))
      return std::nullopt;
    total += *count;
  }
  return total <= kMaxProducerInputs ? std::optional(total) : std::nullopt;
}

/// The dimensions that a map pins at index 0.
static llvm::SmallBitVector getPinnedDimensions(AffineMap map) {
  llvm::SmallBitVector pinned(map.getNumResults());
  for (auto [dimension, result] : llvm::enumerate(map.getResults()))
    pinned[dimension] = isa<AffineConstantExpr>(result);
  return pinned;
}

static std::optional<unsigned> countInputs(Access access, int depth) {
  access = lookThroughCopies(access);
  if (getUniformValue(access.value))
    return 0;
  if (std::optional<unsigned> count = countProducerInputs(access, depth))
    return count;
  if (!isStorable(access.value.getType()))
    return std::nullopt;
  llvm::SmallBitVector pinned = getPinnedDimensions(access.map);
  for (unsigned dimension : pinned.set_bits())
    if (cast<ShapedType>(access.value.getType()).getDimSize(dimension) != 1)
      return std::nullopt;
  return 1;
}

std::optional<unsigned> sparselt::countInputs(Access access) {
  return ::countInputs(access, 0);
}

Value sparselt::emitDestination(OpBuilder &builder, Value init,
                                Operation *replaced) {
  while (auto writer = init.getDefiningOp<DestinationStyleOpInterface>()) {
    if (writer != replaced && !matchElementwise(writer))
      break;
    init = writer.getTiedOpOperand(cast<OpResult>(init))->get();
  }
  // Bufferization is fastest, and copies least, if no two ops share one.
  if (auto empty = init.getDefiningOp<tensor::EmptyOp>())
    return builder.clone(*empty)->getResult(0);
  if (init.getDefiningOp<arith::ConstantOp>())
    return tensor::EmptyOp::create(builder, init.getLoc(), init.getType(),
                                   ValueRange());
  return init;
}

//===----------------------------------------------------------------------===//
// EpilogueBuilder
//===----------------------------------------------------------------------===//

EpilogueBuilder::EpilogueBuilder(RewriterBase &rewriter, MatmulOp matmul)
    : b(matmul.getLoc(), matmul.getYield(), rewriter.getListener()),
      rewriter(rewriter), matmul(matmul) {}

Value EpilogueBuilder::read(Access access, int depth) {
  if (Value element = elements.lookup(access.value))
    return element;
  access = lookThroughCopies(access);
  if (TypedAttr constant = getUniformValue(access.value))
    return arith::ConstantOp::create(b, constant);
  if (!countProducerInputs(access, depth))
    return readInput(access);
  auto result = cast<OpResult>(access.value);
  auto producer = cast<LinalgOp>(result.getOwner());
  return compute(producer, mapToProducer(producer, access),
                 depth + 1)[result.getResultNumber()];
}

Value EpilogueBuilder::readInput(Access access) {
  if (llvm::SmallBitVector pinned = getPinnedDimensions(access.map);
      pinned.any()) {
    // Each pinned dimension joins the next free one, or the last.
    SmallVector<ReassociationIndices> groups(pinned.size() - pinned.count());
    for (size_t dimension = 0, group = 0;
         dimension < pinned.size() && !groups.empty(); ++dimension) {
      groups[std::min(group, groups.size() - 1)].push_back(dimension);
      group += !pinned[dimension];
    }
    access = {rewriter.createOrFold<tensor::CollapseShapeOp>(
                  access.value.getLoc(), access.value, groups),
              access.map.dropResults(pinned)};
  }
  for (auto [index, input] : llvm::enumerate(matmul.getInputsMutable()))
    if (input.get() == access.value && matmul.getMap(input) == access.map &&
        matmul.getGuards()[index] < 0)
      return matmul.getElement(index);
  Value element;
  rewriter.modifyOpInPlace(
      matmul, [&] { element = matmul.appendInput(access.value, access.map); });
  return element;
}

Values EpilogueBuilder::compute(LinalgOp op, AffineMap toLoops, int depth) {
  IRMapping mapping;
  for (auto [access, scalar] : getReads(op, toLoops))
    mapping.map(scalar, read(access, depth));
  for (Operation &inner : op.getBlock()->without_terminator())
    b.clone(inner, mapping);
  return llvm::map_to_vector(
      op.getBlock()->back().getOperands(),
      [&](Value yielded) { return mapping.lookup(yielded); });
}
