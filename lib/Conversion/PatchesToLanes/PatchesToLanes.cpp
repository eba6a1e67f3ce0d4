//===- PatchesToLanes.cpp - Unroll the ops on patches ---------------------===//
//
// A patch becomes its elements, row by row.
//
//===----------------------------------------------------------------------===//

#include "Support/Intrinsics.h"
#include "Support/Lowering.h"
#include "Support/Numbers.h"
#include "Support/View.h"
#include "sparselt/Conversion/Passes.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/Transforms/Patterns.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"

namespace sparselt {
#define GEN_PASS_DEF_CONVERTPATCHESTOLANESPASS
#include "sparselt/Conversion/Passes.h.inc"
} // namespace sparselt

using namespace mlir;
using namespace sparselt;

static int countElements(Type patch) {
  return getPatchShape(patch).row * getPatchShape(patch).col;
}

//===----------------------------------------------------------------------===//
// Words
//===----------------------------------------------------------------------===//

static Values toWords(Emitter &b, Value element) {
  Values words;
  for (Value part : numbers::getParts(b, element)) {
    int bytes = getByteWidth(part.getType());
    Type integer = b.getIntegerType(8 * bytes);
    Int bits = part.getType().isIndex()
                   ? Int(b, part).to(integer)
                   : Int(b, b.createOrFold<arith::BitcastOp>(integer, part));
    for (int shift = 0; shift < 8 * bytes; shift += 32)
      words.push_back((bits >> shift).to(b.getI32Type()));
  }
  return words;
}

static Value fromWords(Emitter &b, ValueRange words, Type element) {
  Type part = getPartType(element);
  int count = getByteWidth(part) / 4;
  Values parts;
  for (; !words.empty(); words = words.drop_front(count)) {
    Int bits(b, words[0]);
    // Back ends see through this, but not always through shifts.
    if (count == 2)
      bits = {b, unpack(b, vector::BitCastOp::create(
                               b, VectorType::get(1, b.getI64Type()),
                               packVector(b, words.take_front(2))))[0]};
    parts.push_back(part.isIndex()
                        ? Value(bits.to(part))
                        : b.createOrFold<arith::BitcastOp>(part, bits));
  }
  return numbers::fromParts(b, parts);
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

namespace {
/// Neighbours in memory that are loaded or stored at once.
struct Access {
  /// Of the first, within the patch.
  Coord place;
  /// Their numbers in the patch.
  SmallVector<int> elements;
  /// In bytes. The base has the clamped axes, which seldom change in a loop.
  Int base, offset;
};
} // namespace

template <typename OpT>
static SmallVector<Access> getAccesses(Lowering &b, OpT op,
                                       std::array<Edge, 2> edges) {
  Value view = op.getView();
  Type wide = b.getI64Type();
  Coord shape = getPatchShape(op.getPatch().getType());
  int fast = View(view).getFastAxis(), width = op.getWidth();
  Coord run = fast == 0 ? Coord{width, 1} : Coord{1, width};
  Int origin[] = {b.getInt(op.getRow()), b.getInt(op.getColumn())};
  Int strides[] = {emitByteStride(b, view, 1), emitByteStride(b, view, 2)};
  Int start = b.getInt(op.getBatch()).to(wide) * emitByteStride(b, view, 0);
  for (int axis : {0, 1})
    if (edges[axis] == Edge::Inside)
      start = start + origin[axis].to(wide) * strides[axis];

  SmallVector<Access> accesses;
  for (int row = 0; row < shape.row; row += run.row)
    for (int column = 0; column < shape.col; column += run.col) {
      Access access{{row, column}, {}, Int::constant(b, 0, wide), start};
      for (int axis : {0, 1}) {
        int step = access.place[axis];
        if (edges[axis] == Edge::Inside) {
          access.offset = access.offset + strides[axis] * step;
          continue;
        }
        Int last = emitSize(b, view, axis + 1) - run[axis];
        Int place = (origin[axis] + step).min(last);
        access.base = access.base + place.to(wide) * strides[axis];
      }
      for (int next : llvm::seq(width))
        access.elements.push_back(row * shape.col + column +
                                  next * (fast == 0 ? shape.col : 1));
      accesses.push_back(access);
    }
  return accesses;
}

static Values lowerPatchLoad(Lowering &b, PatchLoadOp op) {
  Type element = getElementTypeOrSelf(op.getType());
  int perElement = getByteWidth(element) / 4;
  int count = op.getWidth() * perElement;
  Values elements(countElements(op.getType()));
  for (const Access &access :
       getAccesses(b, op, {op.getRowEdge(), op.getColumnEdge()})) {
    Values words =
        unpack(b, LaneLoadOp::create(b, VectorType::get(count, b.getI32Type()),
                                     op.getView(), access.base, access.offset,
                                     4 * count, b.get(op.getMask()), Value()));
    for (auto [index, number] : llvm::enumerate(access.elements))
      elements[number] = fromWords(
          b, ArrayRef(words).slice(index * perElement, perElement), element);
  }
  return elements;
}

static void lowerPatchStore(Lowering &b, PatchStoreOp op) {
  Int rows = b.getInt(op.getEnd()) - b.get(op.getRow());
  Int columns = emitSize(b, op.getView(), 2) - b.get(op.getColumn());
  for (const Access &access :
       getAccesses(b, op, {Edge::Inside, Edge::Inside})) {
    Values words;
    for (int number : access.elements)
      words.append(toWords(b, b.getAll(op.getPatch())[number]));
    Int isAbove = rows > access.place.row;
    Value mask = isAbove & (columns > access.place.col);
    LaneStoreOp::create(b, packVector(b, words), op.getView(), access.base,
                        access.offset, 4 * words.size(), mask);
  }
}

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

static Values lowerPatchZero(Lowering &b, PatchZeroOp op) {
  return Values(countElements(op.getType()),
                numbers::zero(b, getElementTypeOrSelf(op.getType())));
}

static SmallVector<Values> lowerUnpack(Lowering &b, PatchUnpackOp op) {
  return llvm::map_to_vector(b.getAll(op.getPatch()),
                             [](Value element) { return Values{element}; });
}

static Values lowerMultiply(Lowering &b, PatchMultiplyOp op) {
  auto [depth, columns] = getPatchShape(op.getRhs().getType());
  ValueRange lhs = b.getAll(op.getLhs()), rhs = b.getAll(op.getRhs());
  Values sums = b.getAll(op.getAccumulator());
  for (int k : llvm::seq(depth))
    for (auto [index, sum] : llvm::enumerate(sums))
      sum = numbers::multiplyAdd(b, lhs[index / columns * depth + k],
                                 rhs[k * columns + index % columns], sum);
  return sums;
}

static Values lowerExchange(Lowering &b, PatchExchangeOp op) {
  Coord whole = getPatchShape(op.getPatch().getType());
  Coord kept = getPatchShape(op.getType());
  int secondHalf = (whole.row - kept.row) * whole.col + whole.col - kept.col;
  ValueRange elements = b.getAll(op.getPatch());
  Int isUpper = (Int::threadId(b) & op.getDistance()).differs(0);
  Values sums;
  for (int row : llvm::seq(kept.row))
    for (int column : llvm::seq(kept.col)) {
      Value first = elements[row * whole.col + column];
      Value second = elements[row * whole.col + column + secondHalf];
      Values words = toWords(b, isUpper.select(first, second));
      for (Value &word : words)
        word = gpu::ShuffleOp::create(b, word, op.getDistance(),
                                      b.target.waveSize, gpu::ShuffleMode::XOR)
                   .getShuffleResult();
      Value own = isUpper.select(second, first);
      sums.push_back(numbers::add(b, own, fromWords(b, words, own.getType())));
    }
  return sums;
}

static SmallVector<Values> lowerPatchMap(Lowering &b, PatchMapOp op) {
  Block &body = op.getRegion().front();
  SmallVector<Values> results(op.getNumResults());
  for (int index : llvm::seq(countElements(op.getType(0)))) {
    IRMapping mapping;
    for (auto [argument, input] :
         llvm::zip(body.getArguments(), op.getInputs()))
      mapping.map(argument, b.getAll(input)[index % b.getAll(input).size()]);
    for (Operation &scalar : body.without_terminator())
      b.clone(scalar, mapping);
    for (auto [result, yielded] : llvm::zip(results, body.back().getOperands()))
      result.push_back(mapping.lookup(yielded));
  }
  return results;
}

static bool isPatchOp(Operation *op) {
  return op->getName().getStringRef().starts_with("sparselt.patch.");
}

static LogicalResult convertPatches(gpu::GPUFuncOp kernel,
                                    const Target &target) {
  TypeConverter converter;
  converter.addConversion([](Type type) { return type; });
  converter.addConversion([](RankedTensorType type, SmallVectorImpl<Type> &to) {
    if (type.getRank() != 2 || !type.hasStaticShape())
      return failure();
    to.append(type.getNumElements(), type.getElementType());
    return success();
  });
  ConversionTarget legal(*kernel.getContext());
  legal.markUnknownOpDynamicallyLegal(
      [&](Operation *op) { return converter.isLegal(op) && !isPatchOp(op); });
  RewritePatternSet patterns(kernel.getContext());
  scf::populateSCFStructuralTypeConversionsAndLegality(converter, patterns,
                                                       legal);
  Lowerings(patterns, converter, target)
      .add(lowerPatchLoad, lowerPatchStore, lowerPatchZero, lowerUnpack,
           lowerMultiply, lowerExchange, lowerPatchMap);
  return applyFullConversion(kernel, legal, std::move(patterns));
}

namespace {
struct ConvertPatchesToLanesPass
    : sparselt::impl::ConvertPatchesToLanesPassBase<ConvertPatchesToLanesPass> {
  void runOnOperation() override {
    SetVector<gpu::GPUFuncOp> kernels;
    getOperation().walk([&](Operation *op) {
      if (auto kernel = op->getParentOfType<gpu::GPUFuncOp>();
          kernel && isPatchOp(op))
        kernels.insert(kernel);
    });
    for (gpu::GPUFuncOp kernel : kernels) {
      const Target *target = findTarget(kernel);
      if (!target || failed(convertPatches(kernel, *target)))
        return signalPassFailure();
    }
  }
};
} // namespace
