//===- ToLinalg.cpp - A portable meaning for an spmm ----------------------===//

#include "FrontEnd/Generics.h"
#include "FrontEnd/Rows/Rows.h"
#include "Support/Numbers.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace sparselt;

static Value emitEither(Emitter &b, Value condition, function_ref<Value()> then,
                        Value otherwise) {
  if (!condition)
    return then();
  auto branch = scf::IfOp::create(b, otherwise.getType(), condition,
                                  /*withElseRegion=*/true);
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(branch.thenBlock());
  scf::YieldOp::create(b, then());
  b.setInsertionPointToStart(branch.elseBlock());
  scf::YieldOp::create(b, otherwise);
  return branch.getResult(0);
}

/// The sum for the element of the result at `place`.
static Value emitSum(Emitter &b, SpmmOp op, ValueRange place) {
  Type index = b.getIndexType();
  auto constant = [&](int64_t n) { return Int::constant(b, n, index); };
  auto getSize = [&](Value shaped) {
    return Int(b, linalg::createOrFoldDimOp(b, b.getLoc(), shaped, 0));
  };
  auto loadIndex = [&](Value indices, Value at) {
    Value stored = emitLoad(b, indices, at);
    if (!stored.getType().isIndex())
      stored = arith::IndexCastOp::create(b, index, stored);
    return Int(b, stored) - op.getBase();
  };

  int64_t block = op.getBlockSize();
  Int row = Int(b, place[0]) / block, rowInBlock = Int(b, place[0]) % block;
  Value offsets = op.getOffsets();
  Int height =
      offsets ? constant(op.getSlice()) : getSize(op.getOutputs()[0]) / block;
  Int first = offsets ? loadIndex(offsets, row / height) + row % height : row;
  Int end =
      offsets ? loadIndex(offsets, row / height + 1) : getSize(op.getColumns());

  auto addEntry = [&](Int entry, ValueRange before) {
    Int column = loadIndex(op.getColumns(), entry);
    auto addProduct = [&](Int k, ValueRange sum) {
      Values inValues{entry, rowInBlock, k}, inDense(place);
      if (op.getColumnMajorBlocks())
        std::swap(inValues[1], inValues[2]);
      inValues.truncate(op.getValues().getType().getRank());
      inDense[0] = column * block + k;
      Value lhs = emitLoad(b, op.getValues(), inValues);
      Value rhs = emitLoad(b, op.getDense(), inDense);
      return Values{numbers::add(b, sum[0], numbers::multiply(b, lhs, rhs))};
    };
    auto addBlock = [&]() -> Value {
      Value zero = constant(0), one = constant(1);
      return emitFor(b, zero, constant(block), one, before, addProduct)
          ->getResult(0);
    };
    return Values{emitEither(b, op.isPadded() ? Value(column > -1) : Value(),
                             addBlock, before[0])};
  };
  return emitFor(b, first, end, height, numbers::zero(b, op.getElementType()),
                 addEntry)
      ->getResult(0);
}

/// The element of each input at `place`.
static Values emitInputs(Emitter &b, SpmmOp op, ValueRange place) {
  Values inputs(op.getInputs());
  for (Value &input : inputs)
    if (isa<ShapedType>(input.getType()) && isOneNumber(input))
      input = emitLoad(b, input, {});
  for (size_t i : llvm::seq(inputs.size())) {
    Value matrix = inputs[i];
    if (!isa<ShapedType>(matrix.getType()))
      continue;
    int guard = op.getGuards()[i];
    Value zero = numbers::zero(b, getElementTypeOrSelf(matrix));
    inputs[i] = emitEither(
        b, guard < 0 ? Value() : numbers::isNonZero(b, inputs[guard]),
        [&] { return emitLoad(b, matrix, place); }, zero);
  }
  return inputs;
}

LogicalResult sparselt::convertSpmm(SpmmOp op, PatternRewriter &rewriter) {
  unsigned rank = op.getDense().getType().getRank();
  auto body = [&](Emitter &b, ValueRange) {
    Values place;
    for (unsigned dimension : llvm::seq(rank))
      place.push_back(linalg::IndexOp::create(b, dimension));
    Block &region = op.getEpilogue().front();
    IRMapping mapping;
    mapping.map(region.getArgument(0), emitSum(b, op, place));
    mapping.map(region.getArguments().drop_front(), emitInputs(b, op, place));
    for (Operation &scalar : region.without_terminator())
      b.clone(scalar, mapping);
    return llvm::map_to_vector(region.back().getOperands(), [&](Value value) {
      return mapping.lookup(value);
    });
  };
  Emitter b(op.getLoc(), rewriter);
  SmallVector<AffineMap> maps(op.getOutputs().size(),
                              b.getMultiDimIdentityMap(rank));
  return replaceByOutputs(op, emitGeneric(b, {}, op.getOutputs(), maps, body),
                          rewriter);
}
