//===- MatmulToLinalg.cpp - A portable meaning for a matmul ---------------===//
//
// The sums of a plain matmul are a reduction of their own. Where the row of the
// weight is no affine function of the loops, because of pairs or groups, each
// is a loop within the epilogue.
//
//===----------------------------------------------------------------------===//

#include "FrontEnd/MatmulToLinalg.h"
#include "FrontEnd/Generics.h"
#include "Support/Groups.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace sparselt;
using enum MatmulOp::Axis;

/// The map of `operand`, from the loops [b,] m, n and, if `hasK`, k.
static AffineMap getLoopMap(MatmulOp op, OpOperand &operand, bool hasK) {
  llvm::SmallBitVector unused(4);
  unused[B] = !op.getDimension(op.getOutputsMutable()[0], B);
  unused[K] = !hasK;
  return compressDims(op.getMap(operand), unused);
}

static Int emitExtent(Emitter &b, MatmulOp op, OpOperand &operand,
                      MatmulOp::Axis axis) {
  return {b, linalg::createOrFoldDimOp(b, b.getLoc(), operand.get(),
                                       *op.getDimension(operand, axis))};
}

namespace {
/// An index along each axis, within a generic op.
struct Place {
  Place(Emitter &b, MatmulOp op) : b(b), op(op) {
    bool isBatched = op.getDimension(op.getOutputsMutable()[0], B).has_value();
    for (unsigned axis = !isBatched; axis < K; ++axis)
      indices[axis] = linalg::IndexOp::create(b, axis - !isBatched);
  }

  Place with(MatmulOp::Axis axis, Value index) const {
    Place other = *this;
    other.indices[axis] = index;
    return other;
  }
  Value read(OpOperand &operand) {
    return emitLoad(b, operand.get(),
                    applyPermutationMap<Value>(op.getMap(operand), indices));
  }

  Emitter &b;
  MatmulOp op;
  std::array<Value, 4> indices;
};
} // namespace

/// Adds the product of the kept `value` number `slot` to `sum`. Only kept
/// values are multiplied, so that an infinity opposite a dropped one does no
/// harm, as in hardware.
static Value addTerm(Place place, Int slot, Value value, Value sum) {
  auto &[b, op, indices] = place;
  int group = getGroupSize(op.getValues().getType());
  Int byte(b, place.with(K, slot / group).read(op.getPositionsMutable()));
  Int position = byte.to(b.getIndexType()) >> slot % group * (8 / group) & 3;
  // The position of an f32 is that of its first half.
  Int column =
      group == 4 ? slot / 2 * 4 + position : slot * 2 + position.min(1);

  Value factors[] = {value, place.with(K, column).read(op.getDenseMutable())};
  for (Value &factor : factors)
    factor = convertScalarToDtype(b, b.getLoc(), factor, sum.getType(),
                                  /*isUnsignedCast=*/false);
  if (sum.getType().isInteger())
    return Int(b, factors[0]) * factors[1] + sum;
  return arith::AddFOp::create(
      b, sum, arith::MulFOp::create(b, factors[0], factors[1]));
}

static Value emitAllSums(Emitter &b, MatmulOp op, Value room) {
  AffineMap result = getLoopMap(op, op.getOutputsMutable()[0], true);
  auto body = [&](Emitter &inner, ValueRange elements) {
    Int slot(inner, linalg::IndexOp::create(inner, result.getNumDims() - 1));
    return Values{addTerm({inner, op}, slot, elements[0], elements[1])};
  };
  return emitGeneric(b, op.getValues(), room,
                     {getLoopMap(op, op.getValuesMutable(), true), result},
                     body)[0];
}

/// Loops from 0 to an index.
static ValueRange emitLoop(Emitter &b, Int end, ValueRange carried,
                           function_ref<Values(Int, ValueRange)> body) {
  Int zero = Int::constant(b, 0, end.getType());
  return emitFor(b, zero, end, zero + 1, carried, body)->getResults();
}

static Value emitOneSum(Place place, BlockArgument argument) {
  Emitter &b = place.b;
  OpOperand &values = place.op.getValuesMutable();
  Int skipped =
      emitExtent(b, place.op, values, M) / 2 * argument.getArgNumber();
  Place row = place.with(M, skipped + place.indices[M]);
  Value zero = emitZero(b, argument.getType());
  return emitLoop(b, emitExtent(b, place.op, values, K), zero,
                  [&](Int slot, ValueRange sum) {
                    return Values{addTerm(
                        row, slot, row.with(K, slot).read(values), sum[0])};
                  })[0];
}

/// The number of groups that end before the place's token.
static Int emitGroup(Place place) {
  Emitter &b = place.b;
  OpOperand &counts = place.op.getCounts();
  Values zeros(2, Int::constant(b, 0, b.getIndexType()));
  auto step = [&](Int group, ValueRange state) {
    Int count = Int(b, place.with(B, group).read(counts)).max(0);
    Int end = count.to(b.getIndexType()) + state[1];
    return Values{(end > place.indices[N]).select(state[0], group + 1), end};
  };
  return {b, emitLoop(b, emitExtent(b, place.op, counts, B), zeros, step)[0]};
}

/// Runs the region. Those of its arguments that `known` lacks are read here.
static Values emitRegion(Place place, IRMapping known) {
  Emitter &b = place.b;
  MatmulOp op = place.op;
  for (BlockArgument sum : op.getSums())
    if (!known.contains(sum) && !sum.use_empty())
      known.map(sum, emitOneSum(place, sum));
  for (auto [index, guard] : llvm::enumerate(op.getGuards())) {
    BlockArgument element = op.getElement(index);
    auto read = [&, input = &op.getInputsMutable()[index]] {
      return Values{place.read(*input)};
    };
    if (guard >= 0) {
      Value zero = emitZero(b, element.getType());
      known.map(element, emitIfElse(b, isNonZero(b, op.getInputs()[guard]),
                                    zero, read)[0]);
    } else if (!known.contains(element)) {
      known.map(element, read()[0]);
    }
  }
  for (Operation &scalar : op.getEpilogue().front().without_terminator())
    b.clone(scalar, known);
  return llvm::map_to_vector(op.getYield()->getOperands(),
                             [&](Value value) { return known.lookup(value); });
}

/// Writes `outputs`, where one like the first stands for each maximum. `sums`
/// may be null.
static Values emitEpilogue(Emitter &b, MatmulOp op, Value sums,
                           ValueRange outputs) {
  OpOperand &first = op.getOutputsMutable()[0];
  Values inputs, arguments;
  SmallVector<AffineMap> maps;
  auto addInput = [&](Value input, OpOperand &like, Value argument) {
    inputs.push_back(input);
    maps.push_back(getLoopMap(op, like, false));
    arguments.push_back(argument);
  };
  if (sums)
    addInput(sums, first, op.getSums().front());
  for (auto [index, input] : llvm::enumerate(op.getInputsMutable()))
    if (op.getGuards()[index] < 0 &&
        !(op.isGrouped() && op.getDimension(input, B)))
      addInput(input.get(), input, op.getElement(index));
  for (OpOperand &output : op.getOutputsMutable())
    maps.push_back(getLoopMap(
        op, MatmulOp::isMaximum(output.get()) ? first : output, false));

  auto body = [&](Emitter &inner, ValueRange elements) {
    IRMapping known;
    known.map(arguments, elements);
    Place place(inner, op);
    if (!op.isGrouped())
      return emitRegion(place, known);
    Int group = emitGroup(place);
    return emitIfElse(inner, group < emitExtent(inner, op, op.getCounts(), B),
                      elements.take_back(outputs.size()),
                      [&] { return emitRegion(place.with(B, group), known); });
  };
  return emitGeneric(b, inputs, outputs, maps, body);
}

LogicalResult sparselt::convertMatmul(MatmulOp op, PatternRewriter &rewriter) {
  Emitter b(op.getLoc(), rewriter);
  Value first = op.getOutputs().front();
  Values buffers;
  auto takeRoom = [&](Type element) {
    if (isTensor(first))
      return emitClear(
          b, tensor::EmptyOp::create(
                 b, tensor::getMixedSizes(b, b.getLoc(), first), element));
    buffers.push_back(memref::AllocOp::create(
        b, memref::getMixedSizes(b, b.getLoc(), first), element));
    return emitClear(b, buffers.back());
  };

  Value sums;
  if (op.usesSum() && !op.getPaired() && !op.isGrouped())
    sums = emitAllSums(b, op, takeRoom(op.getSums().front().getType()));
  Values outputs = emitEpilogue(
      b, op, sums, llvm::map_to_vector(op.getOutputs(), [&](Value output) {
        return MatmulOp::isMaximum(output) ? takeRoom(b.getF32Type()) : output;
      }));
  AffineMap toOne = AffineMap::get(cast<ShapedType>(first.getType()).getRank(),
                                   0, b.getContext());
  for (auto [output, destination] : llvm::zip_equal(outputs, op.getOutputs()))
    if (MatmulOp::isMaximum(destination))
      output = emitLargest(b, output, destination, toOne);
  for (Value buffer : buffers)
    memref::DeallocOp::create(b, buffer);
  return replaceByOutputs(op, outputs, rewriter);
}
