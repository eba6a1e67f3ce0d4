//===- ToLinalg.cpp - A portable meaning for the ops on whole matrices ----===//

#include "Support/Groups.h"
#include "Support/Math/Functions.h"
#include "sparselt/Dialect/SparseLt.h"
#include "sparselt/FrontEnd/Passes.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

namespace sparselt {
#define GEN_PASS_DEF_CONVERTTOLINALGPASS
#include "sparselt/FrontEnd/Passes.h.inc"
} // namespace sparselt

using namespace mlir;
using namespace sparselt;
using utils::IteratorType;

static bool isTensor(Value value) { return isa<TensorType>(value.getType()); }

static Value emitZero(Emitter &b, Type type) {
  return arith::ConstantOp::create(b, b.getZeroAttr(type));
}

/// Returns the filled tensor, or the same memref.
static Value emitClear(Emitter &b, Value shaped) {
  auto fill = linalg::FillOp::create(
      b, emitZero(b, getElementTypeOrSelf(shaped)), shaped);
  return isTensor(shaped) ? fill.getResult(0) : shaped;
}

static bool isFloat8(Type type) {
  return isa<Float8E4M3FNType, Float8E5M2Type, Float8E4M3FNUZType,
             Float8E5M2FNUZType>(type);
}

/// Upstream cannot lower conversions of 8-bit floats for a CPU.
static void expandFloat8(Emitter &b, Block &body) {
  IRRewriter rewriter(b);
  for (Operation &op : llvm::make_early_inc_range(body)) {
    if (!isa<arith::ExtFOp, arith::TruncFOp>(op))
      continue;
    Emitter inner(op.getLoc(), &op, b.getListener());
    Real in(inner, op.getOperand(0));
    auto out = cast<FloatType>(op.getResult(0).getType());
    if (::isFloat8(in.getType()))
      rewriter.replaceOp(&op, Value(emitFloat8ToF32(in).to(out)));
    else if (::isFloat8(out) && !in.isDouble())
      rewriter.replaceOp(&op,
                         Value(emitF32ToFloat8(in.to(b.getF32Type()), out)));
  }
}

/// The loops that no output runs along are reductions. `body` gets an element
/// of each input and output. Returns the new tensors, or the same memrefs.
static Values emitGeneric(Emitter &b, ValueRange inputs, ValueRange outputs,
                          ArrayRef<AffineMap> maps,
                          function_ref<Values(Emitter &, ValueRange)> body) {
  SmallVector<IteratorType> loops;
  for (unsigned loop : llvm::seq(maps.back().getNumDims()))
    loops.push_back(maps.back().isFunctionOfDim(loop)
                        ? IteratorType::parallel
                        : IteratorType::reduction);
  bool hasResults = isTensor(outputs.front());
  auto op = linalg::GenericOp::create(
      b, hasResults ? TypeRange(outputs) : TypeRange(), inputs, outputs, maps,
      loops, [&](OpBuilder &builder, Location loc, ValueRange elements) {
        Emitter inner(loc, builder);
        linalg::YieldOp::create(inner, body(inner, elements));
      });
  expandFloat8(b, *op.getBody());
  return hasResults ? Values(op.getResults()) : Values(outputs);
}

static LogicalResult replace(Operation *op, ValueRange outputs,
                             PatternRewriter &rewriter) {
  rewriter.replaceOp(op, outputs.take_front(op->getNumResults()));
  return success();
}

//===----------------------------------------------------------------------===//
// Packing
//===----------------------------------------------------------------------===//

namespace {
/// A matrix that is worked on in blocks.
struct Blocked {
  Value matrix;
  Coord block;

  /// For each place in a block, row by row: that element of all blocks.
  SmallVector<SmallVector<Range>> getSlices(Emitter &b) const;
};
} // namespace

SmallVector<SmallVector<Range>> Blocked::getSlices(Emitter &b) const {
  auto type = cast<ShapedType>(matrix.getType());
  SmallVector<Range> ranges;
  for (int dimension : llvm::seq(type.getRank())) {
    int after = type.getRank() - 1 - dimension;
    int step = after == 0 ? block.col : after == 1 ? block.row : 1;
    Value size = linalg::createOrFoldDimOp(b, b.getLoc(), matrix, dimension);
    ranges.push_back({b.getIndexAttr(0),
                      getAsOpFoldResult(Value(Int(b, size) / step)),
                      b.getIndexAttr(step)});
  }
  SmallVector<SmallVector<Range>> slices;
  for (int place : llvm::seq(block.row * block.col)) {
    ranges.end()[-2].offset = b.getIndexAttr(place / block.col);
    ranges.back().offset = b.getIndexAttr(place % block.col);
    slices.push_back(ranges);
  }
  return slices;
}

static Values emitSlices(Emitter &b, ArrayRef<Blocked> matrices) {
  Values slices;
  for (const Blocked &blocked : matrices)
    for (ArrayRef<Range> ranges : blocked.getSlices(b)) {
      auto [offsets, sizes, strides] = getOffsetsSizesAndStrides(ranges);
      slices.push_back(isTensor(blocked.matrix)
                           ? Value(tensor::ExtractSliceOp::create(
                                 b, blocked.matrix, offsets, sizes, strides))
                           : memref::SubViewOp::create(
                                 b, blocked.matrix, offsets, sizes, strides));
    }
  return slices;
}

/// Whether an operand has no elements, and so no slices to take.
static bool isEmpty(Operation *op) {
  return llvm::any_of(op->getOperandTypes(), [](Type type) {
    return llvm::is_contained(cast<ShapedType>(type).getShape(), 0);
  });
}

/// Replaces `op` by `function`, from one block of each input to one of each
/// output.
static LogicalResult mapBlocks(DestinationStyleOpInterface op,
                               ArrayRef<Blocked> inputs,
                               ArrayRef<Blocked> outputs,
                               Values (*function)(Emitter &, ValueRange),
                               PatternRewriter &rewriter) {
  if (isEmpty(op))
    return replace(op, op.getDpsInits(), rewriter);
  Emitter b(op.getLoc(), rewriter);
  Values read = emitSlices(b, inputs), written = emitSlices(b, outputs);
  SmallVector<AffineMap> maps(
      read.size() + written.size(),
      b.getMultiDimIdentityMap(cast<ShapedType>(read[0].getType()).getRank()));
  written = emitGeneric(
      b, read, written, maps, [&](Emitter &inner, ValueRange elements) {
        return function(inner, elements.take_front(read.size()));
      });

  Values results;
  Value *slice = written.begin();
  for (const Blocked &output : outputs.take_front(op->getNumResults())) {
    Value &result = results.emplace_back(output.matrix);
    for (ArrayRef<Range> ranges : output.getSlices(b))
      result = tensor::InsertSliceOp::create(b, *slice++, result, ranges);
  }
  return replace(op, results, rewriter);
}

/// The elements along k of which half are kept.
static int getGroupSize(ShapedType matrix) {
  return getColumnsPerPositionByte(matrix.getElementTypeBitWidth() / 8) / 2;
}

static LogicalResult convertPrune(PruneOp op, PatternRewriter &rewriter) {
  int group = getGroupSize(op.getDense().getType());
  bool isStrip = op.getMethod() == PruneMethod::Strip;
  Coord block{isStrip ? 1 : group, group};
  return mapBlocks(op, {{op.getDense(), block}}, {{op.getPruned(), block}},
                   isStrip ? emitPruneStrip : emitPruneTile, rewriter);
}

static LogicalResult convertCompress(CompressOp op, PatternRewriter &rewriter) {
  int group = getGroupSize(op.getDense().getType());
  return mapBlocks(op, {{op.getDense(), {1, 2 * group}}},
                   {{op.getValues(), {1, group}}, {op.getPositions(), {1, 1}}},
                   emitCompress, rewriter);
}

static LogicalResult convertDecompress(DecompressOp op,
                                       PatternRewriter &rewriter) {
  int group = getGroupSize(op.getDense().getType());
  return mapBlocks(op,
                   {{op.getValues(), {1, group}}, {op.getPositions(), {1, 1}}},
                   {{op.getDense(), {1, 2 * group}}}, emitDecompress, rewriter);
}

static LogicalResult convertCheck(CheckOp op, PatternRewriter &rewriter) {
  Emitter b(op.getLoc(), rewriter);
  Value flag = emitClear(b, op.getInvalid());
  if (isEmpty(op))
    return replace(op, flag, rewriter);
  ShapedType dense = op.getDense().getType();
  Values slices = emitSlices(b, {{op.getDense(), {1, getGroupSize(dense)}}});
  SmallVector<AffineMap> maps(slices.size(),
                              b.getMultiDimIdentityMap(dense.getRank()));
  maps.push_back(maps.back().getSubMap({}));
  auto body = [](Emitter &inner, ValueRange elements) {
    return Values{Int(inner, elements.back()) |
                  emitCheck(inner, elements.drop_back())};
  };
  return replace(op, emitGeneric(b, slices, flag, maps, body), rewriter);
}

//===----------------------------------------------------------------------===//
// Matmul
//===----------------------------------------------------------------------===//

/// The map of `operand`, from the loops [b,] m, n and, if `hasK`, k.
static AffineMap getLoopMap(MatmulOp op, OpOperand &operand, bool hasK) {
  llvm::SmallBitVector unused(4);
  unused[MatmulOp::B] =
      !op.getDimension(op.getOutputsMutable()[0], MatmulOp::B);
  unused[MatmulOp::K] = !hasK;
  return compressDims(op.getMap(operand), unused);
}

/// Within a generic op: the current indices into `operand`, but `k` along that
/// axis.
static Values emitIndices(Emitter &b, MatmulOp op, OpOperand &operand,
                          Value k = {}) {
  AffineMap axes = op.getMap(operand), loops = getLoopMap(op, operand, true);
  Values indices;
  for (unsigned dimension : llvm::seq(axes.getNumResults()))
    indices.push_back(
        axes.getDimPosition(dimension) == MatmulOp::K
            ? k
            : linalg::IndexOp::create(b, loops.getDimPosition(dimension)));
  return indices;
}

static Value emitLoad(Emitter &b, Value shaped, ValueRange indices) {
  if (isTensor(shaped))
    return tensor::ExtractOp::create(b, shaped, indices);
  return memref::LoadOp::create(b, shaped, indices);
}

static Value emitElement(Emitter &b, MatmulOp op, OpOperand &factor, Value k) {
  return emitLoad(b, factor.get(), emitIndices(b, op, factor, k));
}

/// The column of the dense matrix that meets the kept value number `slot`.
static Value emitColumn(Emitter &b, MatmulOp op, Int slot) {
  int group = getGroupSize(op.getValues().getType());
  Int byte(b, emitElement(b, op, op.getPositionsMutable(), slot / group));
  Int position = byte.to(b.getIndexType()) >> slot % group * (8 / group) & 3;
  // The position of an f32 is that of its first half.
  return group == 4 ? slot / 2 * 4 + position : slot * 2 + position.min(1);
}

/// Only kept values are multiplied, so that an infinity opposite a dropped one
/// does no harm, as in hardware.
static Value emitSums(Emitter &b, MatmulOp op, Value room) {
  Type wide = getElementTypeOrSelf(room);
  AffineMap result = getLoopMap(op, op.getOutputsMutable()[0], true);
  auto body = [&](Emitter &inner, ValueRange elements) {
    Int slot(inner, linalg::IndexOp::create(inner, result.getNumDims() - 1));
    Value factors[] = {elements[0], emitElement(inner, op, op.getDenseMutable(),
                                                emitColumn(inner, op, slot))};
    for (Value &factor : factors)
      factor = convertScalarToDtype(inner, inner.getLoc(), factor, wide,
                                    /*isUnsignedCast=*/false);
    if (wide.isInteger())
      return Values{Int(inner, factors[0]) * factors[1] + elements[1]};
    Value product = arith::MulFOp::create(inner, factors[0], factors[1]);
    return Values{arith::AddFOp::create(inner, elements[1], product)};
  };
  return emitGeneric(b, op.getValues(), emitClear(b, room),
                     {getLoopMap(op, op.getValuesMutable(), true), result},
                     body)[0];
}

static Value emitGuardedElement(Emitter &b, MatmulOp op, OpOperand &input,
                                Value guard) {
  Values indices = emitIndices(b, op, input);
  auto branch = scf::IfOp::create(b, getElementTypeOrSelf(input.get()),
                                  isNonZero(b, guard), /*withElseRegion=*/true);
  auto read = Emitter::atBlockBegin(b.getLoc(), branch.thenBlock());
  scf::YieldOp::create(read, emitLoad(read, input.get(), indices));
  auto skip = Emitter::atBlockBegin(b.getLoc(), branch.elseBlock());
  scf::YieldOp::create(skip, emitZero(skip, branch.getType(0)));
  return branch.getResult(0);
}

/// `sums` is null if the region does not use them.
static Values emitEpilogue(Emitter &b, MatmulOp op, Value sums) {
  Block &region = op.getEpilogue().front();
  Values inputs, arguments;
  SmallVector<AffineMap> maps;
  auto addInput = [&](Value input, OpOperand &like, Value argument) {
    inputs.push_back(input);
    maps.push_back(getLoopMap(op, like, false));
    arguments.push_back(argument);
  };
  if (sums)
    addInput(sums, op.getOutputsMutable()[0], region.getArgument(0));
  for (auto [index, input] : llvm::enumerate(op.getInputsMutable()))
    if (op.getGuards()[index] < 0)
      addInput(input.get(), input, region.getArgument(index + 1));
  for (OpOperand &output : op.getOutputsMutable())
    maps.push_back(getLoopMap(op, output, false));

  auto body = [&](Emitter &inner, ValueRange elements) {
    IRMapping mapping;
    mapping.map(arguments, elements);
    for (auto [index, guard] : llvm::enumerate(op.getGuards()))
      if (guard >= 0)
        mapping.map(region.getArgument(index + 1),
                    emitGuardedElement(inner, op, op.getInputsMutable()[index],
                                       op.getInputs()[guard]));
    for (Operation &scalar : region.without_terminator())
      inner.clone(scalar, mapping);
    return llvm::map_to_vector(op.getYield()->getOperands(), [&](Value value) {
      return mapping.lookup(value);
    });
  };
  return emitGeneric(b, inputs, op.getOutputs(), maps, body);
}

static LogicalResult convertMatmul(MatmulOp op, PatternRewriter &rewriter) {
  Emitter b(op.getLoc(), rewriter);
  if (!op.usesSum())
    return replace(op, emitEpilogue(b, op, Value()), rewriter);
  Type wide = op.getEpilogue().getArgument(0).getType();
  Value like = op.getOutputs().front();
  Value room = isTensor(like)
                   ? Value(tensor::EmptyOp::create(
                         b, tensor::getMixedSizes(b, b.getLoc(), like), wide))
                   : memref::AllocOp::create(
                         b, memref::getMixedSizes(b, b.getLoc(), like), wide);
  Values outputs = emitEpilogue(b, op, emitSums(b, op, room));
  if (!isTensor(room))
    memref::DeallocOp::create(b, room);
  return replace(op, outputs, rewriter);
}

void sparselt::populateToLinalgPatterns(RewritePatternSet &patterns) {
  patterns.add(convertPrune);
  patterns.add(convertCheck);
  patterns.add(convertCompress);
  patterns.add(convertDecompress);
  patterns.add(convertMatmul);
}

namespace {
struct ConvertToLinalgPass
    : sparselt::impl::ConvertToLinalgPassBase<ConvertToLinalgPass> {
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    populateToLinalgPatterns(patterns);
    walkAndApplyPatterns(getOperation(), std::move(patterns));
  }
};
} // namespace
