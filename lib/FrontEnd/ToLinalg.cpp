//===- ToLinalg.cpp - A portable meaning for the ops on whole matrices ----===//

#include "FrontEnd/Generics.h"
#include "FrontEnd/MatmulToLinalg.h"
#include "FrontEnd/Rows/Rows.h"
#include "Support/Groups.h"
#include "Support/Quantize.h"
#include "sparselt/Dialect/SparseLt.h"
#include "sparselt/FrontEnd/Passes.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

namespace sparselt {
#define GEN_PASS_DEF_CONVERTTOLINALGPASS
#include "sparselt/FrontEnd/Passes.h.inc"
} // namespace sparselt

using namespace mlir;
using namespace sparselt;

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
    return replaceByOutputs(op, op.getDpsInits(), rewriter);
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
  return replaceByOutputs(op, results, rewriter);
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
    return replaceByOutputs(op, flag, rewriter);
  ShapedType dense = op.getDense().getType();
  Values slices = emitSlices(b, {{op.getDense(), {1, getGroupSize(dense)}}});
  SmallVector<AffineMap> maps(slices.size(),
                              b.getMultiDimIdentityMap(dense.getRank()));
  maps.push_back(maps.back().getSubMap({}));
  auto body = [](Emitter &inner, ValueRange elements) {
    return Values{Int(inner, elements.back()) |
                  emitCheck(inner, elements.drop_back())};
  };
  return replaceByOutputs(op, emitGeneric(b, slices, flag, maps, body),
                          rewriter);
}

static LogicalResult convertQuantize(QuantizeOp op, PatternRewriter &rewriter) {
  Emitter b(op.getLoc(), rewriter);
  Type narrow = op.getOutput().getType().getElementType();
  AffineMap all = b.getMultiDimIdentityMap(op.getInput().getType().getRank());
  AffineMap rows = all.dropResult(all.getNumResults() - 1);
  // The scales hold the largest magnitudes until the rows are rounded.
  Value largest = emitLargest(b, op.getInput(), op.getScales(), rows);
  Value output =
      emitGeneric(b, {op.getInput(), largest}, op.getOutput(), {all, rows, all},
                  [&](Emitter &inner, ValueRange elements) {
                    Scaling scaling({inner, elements[1]}, narrow);
                    return Values{emitQuantized(
                        {inner, elements[0]}, {inner, scaling.factor}, narrow)};
                  })[0];
  Value scales = emitGeneric(
      b, {}, largest, b.getMultiDimIdentityMap(rows.getNumResults()),
      [&](Emitter &inner, ValueRange elements) {
        return Values{Scaling({inner, elements[0]}, narrow).scale};
      })[0];
  return replaceByOutputs(op, {output, scales}, rewriter);
}

void sparselt::populateToLinalgPatterns(RewritePatternSet &patterns) {
  patterns.add(convertPrune);
  patterns.add(convertCheck);
  patterns.add(convertCompress);
  patterns.add(convertDecompress);
  patterns.add(convertQuantize);
  patterns.add(convertMatmul);
  patterns.add(convertSpmm);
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
