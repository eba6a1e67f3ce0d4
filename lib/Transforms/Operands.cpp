//===- Operands.cpp - Matrix operands as the views of a kernel ------------===//

#include "Transforms/Operands.h"
#include "sparselt/Target/Limits.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

#include <numeric>

using namespace mlir;
using namespace sparselt;

/// Kernels count rows and columns in 32 bits.
static constexpr int64_t kMaxSize = 1 << 30;

HostOperand HostOperand::get(MatmulOp op, OpOperand &operand) {
  auto find = [&](MatmulOp::Axis axis) {
    return op.getDimension(operand, axis);
  };
  using enum MatmulOp::Axis;
  std::optional<unsigned> ragged = op.isGrouped() ? find(N) : std::nullopt;
  if (op.getPaired() && find(M) && find(K))
    ragged = find(M);
  if (!find(K))
    return {operand.get(), {find(B), find(M), find(N)}, ragged};
  return {
      operand.get(), {find(B), find(M) ? find(M) : find(N), find(K)}, ragged};
}

HostOperand HostOperand::get(Value memref) {
  HostOperand operand{memref};
  unsigned rank = cast<MemRefType>(memref.getType()).getRank();
  for (unsigned dimension = 0; dimension < rank; ++dimension)
    operand.dimensions[3 - rank + dimension] = dimension;
  return operand;
}

View HostOperand::getView() const {
  auto type = cast<MemRefType>(memref.getType());
  MLIRContext *context = type.getContext();
  auto [hostStrides, offset] = type.getStridesAndOffset();
  FactsAttr facts = lookupFacts(memref);
  bool hasMultiples = facts && !facts.getMultiples().empty();

  SmallVector<int64_t> sizes, strides, multiples;
  for (std::optional<unsigned> dimension : dimensions) {
    sizes.push_back(dimension ? type.getDimSize(*dimension) : 1);
    strides.push_back(dimension ? hostStrides[*dimension] : 0);
    if (hasMultiples)
      multiples.push_back(dimension ? facts.getMultiples()[*dimension] : 1);
  }
  bool isAligned = !ragged || hostStrides[*ragged] != 1;
  if (facts)
    facts = FactsAttr::get(context, isAligned ? facts.getAlign() : 1, multiples,
                           facts.getMaxStride());
  return {MemRefType::get(
              sizes, type.getElementType(),
              StridedLayoutAttr::get(context, offset, strides),
              gpu::AddressSpaceAttr::get(context, gpu::AddressSpace::Global)),
          facts};
}

Value HostOperand::emitView(Emitter &b) const {
  MemRefType type = getView().getType();
  auto metadata = memref::ExtractStridedMetadataOp::create(b, memref);
  auto pick = [&](int64_t known, Value dynamic) -> OpFoldResult {
    if (ShapedType::isStatic(known))
      return b.getIndexAttr(known);
    return dynamic;
  };
  auto [knownStrides, knownOffset] = type.getStridesAndOffset();
  SmallVector<OpFoldResult> sizes, strides;
  for (auto [index, dimension] : llvm::enumerate(dimensions)) {
    sizes.push_back(
        pick(type.getDimSize(index),
             dimension ? metadata.getSizes()[*dimension] : Value()));
    strides.push_back(
        pick(knownStrides[index],
             dimension ? metadata.getStrides()[*dimension] : Value()));
  }
  Attribute space = cast<MemRefType>(memref.getType()).getMemorySpace();
  Value view = memref::ReinterpretCastOp::create(
      b, MemRefType(MemRefType::Builder(type).setMemorySpace(space)), memref,
      pick(knownOffset, metadata.getOffset()), sizes, strides);
  return b.createOrFold<memref::MemorySpaceCastOp>(type, view);
}

Int HostOperand::emitSize(Emitter &b, int dimension) const {
  if (!dimensions[dimension])
    return Int::constant(b, 1, b.getIndexType());
  return {b, b.createOrFold<memref::DimOp>(memref, *dimensions[dimension])};
}

SmallVector<DestinationStyleOpInterface>
sparselt::getMatrixOps(Operation *root) {
  SmallVector<DestinationStyleOpInterface> ops;
  root->walk([&](DestinationStyleOpInterface op) {
    if (isa<SparseLtDialect>(op->getDialect()))
      ops.push_back(op);
  });
  return ops;
}

LogicalResult sparselt::verifyOnHost(Operation *op, Operation *module) {
  if (SymbolTable::getNearestSymbolTable(op) != module ||
      op->getParentOp() == module || op->getParentOfType<gpu::LaunchOp>())
    return op->emitOpError("must be in a host function of the top module");
  return success();
}

/// A lane reaches both halves by one 32-bit offset.
static LogicalResult verifyPairs(MatmulOp op) {
  for (OpOperand *factor :
       {&op.getValuesMutable(), &op.getPositionsMutable()}) {
    View view = HostOperand::get(op, *factor).getView();
    SmallVector<int64_t> strides = view.getType().getStridesAndOffset().first;
    for (int dimension : {1, 2})
      if (int64_t size = view.getType().getDimSize(dimension);
          ShapedType::isStatic(size) &&
          ShapedType::isStatic(strides[dimension]) &&
          double(size) * strides[dimension] * view.getElementBytes() >=
              kMaxPairedBytes)
        return op.emitOpError(
            "expected a paired factor to span less than 2 GiB");
  }
  return success();
}

/// Whether kernels take `operand` element by element, with any strides.
static bool mayHaveAnyStrides(DestinationStyleOpInterface op,
                              OpOperand &operand) {
  if (auto matmul = dyn_cast<MatmulOp>(*op))
    return !op.isDpsInit(&operand) &&
           !matmul.getDimension(operand, MatmulOp::K);
  if (isa<SpmmOp>(*op))
    return true;
  auto quantize = dyn_cast<QuantizeOp>(*op);
  return quantize && &operand == &quantize.getScalesMutable();
}

LogicalResult sparselt::verifyAddressable(DestinationStyleOpInterface op) {
  if (!op.hasPureBufferSemantics())
    return op->emitOpError("must work on memrefs to become a kernel");
  auto matmul = dyn_cast<MatmulOp>(*op);
  for (OpOperand &operand : op->getOpOperands()) {
    auto type = dyn_cast<MemRefType>(operand.get().getType());
    if (!type)
      continue;
    auto refuse = [&](const Twine &rule) {
      return op->emitOpError()
             << "expected operand " << operand.getOperandNumber() << " to have "
             << rule << ", but got " << type;
    };
    if (!type.isStrided())
      return refuse("a strided layout");
    if (llvm::any_of(type.getShape(),
                     [](int64_t size) { return size > kMaxSize; }))
      return refuse("sizes of at most 2^30");
    if (type.getRank() == 0 || mayHaveAnyStrides(op, operand))
      continue;
    View view = (matmul ? HostOperand::get(matmul, operand)
                        : HostOperand::get(operand.get()))
                    .getView();
    if (!getContiguousAxis(view.getType()) || view.isBroadcastAlong(0) ||
        view.isBroadcastAlong(1))
      return refuse(
          "a stride of 1 along its rows or its columns, and none of 0");
  }
  return matmul && matmul.getPaired() ? verifyPairs(matmul) : success();
}

MatmulShape sparselt::getMatmulShape(MatmulOp op, int64_t dynamicSize) {
  auto getView = [&](OpOperand &operand) {
    return HostOperand::get(op, operand).getView();
  };
  View values = getView(op.getValuesMutable());
  View positions = getView(op.getPositionsMutable());
  View dense = getView(op.getDenseMutable());
  View result = getView(op.getOutputsMutable()[0]);

  auto getSize = [](View view, int dimension, int64_t otherwise) {
    int64_t size = view.getType().getDimSize(dimension);
    return ShapedType::isStatic(size) ? size : otherwise;
  };
  return {.input = toElementType(values.getType().getElementType()),
          .output = toElementType(result.getType().getElementType()),
          .batch = getSize(op.isGrouped() ? values : result, 0, 1),
          .m = getSize(result, 1, dynamicSize) * op.getNumSums(),
          .n = getSize(result, 2, dynamicSize),
          .k = getSize(dense, 2, dynamicSize),

          .values = values.describe(),
          .positions = positions.describe(),
          .dense = dense.describe(),
          .result = result.describe(),
          .fastAccumulation = op.getFastAccumulation(),
          .pairMultiple =
              op.getPaired()
                  ? int(std::gcd<int64_t>(
                        std::max<int64_t>(values.getMultiple(0) / 2, 1),
                        kMaxPairMultiple))
                  : 0,
          .isGrouped = op.isGrouped()};
}

LogicalResult sparselt::verifySchedule(MatmulOp op, const Target &target) {
  if (!op.getSchedule())
    return op.emitOpError("has no schedule; --sparselt-schedule chooses one");
  if (auto rule = findBrokenRule(target, getMatmulShape(op),
                                 op.getSchedule()->getValue()))
    return op.emitOpError() << "cannot take its schedule: " << *rule;
  return success();
}
