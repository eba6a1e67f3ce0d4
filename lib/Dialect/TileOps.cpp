//===- TileOps.cpp - Rules of the tile and Hopper ops ---------------------===//

#include "Verifiers.h"
#include "sparselt/Model/TileLayouts.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace sparselt;

static LogicalResult require(Operation *op, bool condition, const Twine &rule) {
  return condition ? success() : op->emitOpError("expected " + rule);
}

static LogicalResult verifyView(Operation *op, Value view, ValueRange origin) {
  if (origin.size() != 3 && origin.size() != 4)
    return op->emitOpError("expected an origin of batch, row and column");
  return require(op, cast<MemRefType>(view.getType()).isStrided(),
                 "a strided view");
}

static LogicalResult verifyGlobalAccess(Operation *op, Value view,
                                        ValueRange origin, Type element) {
  if (getElementTypeOrSelf(view) != element)
    return op->emitOpError() << "expected a view of " << element;
  return verifyView(op, view, origin);
}

static LogicalResult verifySharedAccess(Operation *op, TileType tile,
                                        SharedType buffer) {
  return require(op,
                 tile.getElementType() == buffer.getElementType() &&
                     tile.getRows() <= buffer.getRows() &&
                     tile.getCols() == buffer.getCols(),
                 "the tile to have the slot's type and columns, and to fit it");
}

/// For a tile of `rows` that comes from the two halves of a view.
template <typename OpT>
static LogicalResult verifyInterleave(OpT op, int rows) {
  int64_t run = op.getInterleave();
  return require(op,
                 !run || (llvm::isPowerOf2_64(run) && rows % (2 * run) == 0),
                 "to interleave a power of two of rows");
}

LogicalResult TileLoadOp::verify() {
  return failure(failed(verifyGlobalAccess(*this, getView(), getOrigin(),
                                           getType().getElementType())) ||
                 failed(verifyInterleave(*this, getType().getRows())));
}

LogicalResult TileStoreOp::verify() {
  return verifyGlobalAccess(*this, getView(), getOrigin(),
                            getTile().getType().getElementType());
}

LogicalResult TileFlagOp::verify() {
  return require(*this,
                 getTile().getType().getElementType().isInteger(32) &&
                     getElementTypeOrSelf(getView()).isInteger(32),
                 "a tile and a view of i32");
}

LogicalResult TileLargestOp::verify() {
  constexpr int kSmallestWave = 32;
  TileType tile = getTile().getType();
  SharedType scratch = getScratch().getType();
  return require(*this,
                 tile.getElementType().isF32() &&
                     scratch.getElementType().isF32() &&
                     scratch.getRows() * scratch.getCols() * kSmallestWave >=
                         1 << tile.getLayout().thread.size(),
                 "a tile of f32, and an f32 of scratch for each 32 threads");
}

LogicalResult TileKeepLargestOp::verify() {
  TileType tile = getTile().getType(), largest = getType();
  size_t threads = tile.getLayout().thread.size();
  if (!tile.getElementType().isF32() || !largest.getElementType().isF32() ||
      largest.getLayout().thread.size() != threads ||
      largest.getRows() * largest.getCols() != 1 << threads)
    return emitOpError(
        "expected tiles of f32, the second with one in each thread");
  return verifyView(*this, getBounds(), getOrigin());
}

LogicalResult TileMaximizeOp::verify() {
  return require(*this,
                 getTile().getType().getElementType().isF32() &&
                     getElementTypeOrSelf(getView()).isF32(),
                 "a tile and a view of f32");
}

LogicalResult TileFindGroupOp::verify() {
  return require(*this, getCounts().getType().isStrided(), "a strided view");
}

LogicalResult TileWriteOp::verify() {
  return verifySharedAccess(*this, getTile().getType(), getBuffer().getType());
}

LogicalResult TileReadOp::verify() {
  return verifySharedAccess(*this, getType(), getBuffer().getType());
}

TileType TileCopyAsyncOp::getTileType() {
  SharedType buffer = getBuffer().getType();
  return TileType::getChecked([&] { return emitOpError(); }, getContext(),
                              buffer.getRows(), buffer.getCols(),
                              buffer.getElementType(), getLayout());
}

LogicalResult TileCopyAsyncOp::verify() {
  TileType tile = getTileType();
  return failure(!tile ||
                 failed(verifyGlobalAccess(*this, getView(), getOrigin(),
                                           tile.getElementType())) ||
                 failed(verifyInterleave(*this, tile.getRows())));
}

LogicalResult BarrierOp::verify() {
  return require(*this, bool(getId()) == getThreads().has_value(),
                 "both an id and threads, or neither");
}

LogicalResult TileSliceOp::verify() {
  TileType source = getSource().getType(), tile = getType();
  Coord atom = source.getLayout().getAtomShape();
  bool isInside = source.withShape(tile.getShape()) == tile;
  for (auto [axis, start] : llvm::enumerate(getOrigin()))
    isInside &= start >= 0 && start % atom[axis] == 0 &&
                start <= source.getShape()[axis] - tile.getShape()[axis];
  return require(*this, isInside, "whole atoms of the source, in its layout");
}

static LogicalResult verifyUnzippable(Operation *op, TileType type, int rows) {
  return require(op, llvm::is_contained(type.getLayout().element, row(rows)),
                 "a thread to hold rows that are " + Twine(rows) + " apart");
}

TileType TileUnzipOp::getHalfType(TileType source, int rows) {
  Layout layout = source.getLayout();
  std::erase(layout.element, row(rows));
  for (Steps *steps : {&layout.element, &layout.thread})
    for (Coord &step : *steps)
      step.row >>= step.row > rows;
  return TileType::get({source.getRows() / 2, source.getCols()},
                       source.getElementType(), layout);
}

LogicalResult TileUnzipOp::verify() {
  TileType source = getSource().getType();
  if (failed(verifyUnzippable(*this, source, getRows())))
    return failure();
  if (TileType half = getHalfType(source, getRows());
      getFirst().getType() != half)
    return emitOpError() << "expected results of type " << half;
  return success();
}

/// Checks the shapes and types of a product of `m` rows.
static LogicalResult verifyProduct(Operation *op, Type element, Coord values,
                                   Type denseElement, Coord dense,
                                   TileType positions, TileType sums) {
  bool sumsInI32 = sums.getElementType().isInteger(32);
  if (element != denseElement || !positions.getElementType().isInteger(8) ||
      (element.isInteger() ? !sumsInI32 : !sums.getElementType().isF32()))
    return op->emitOpError(
        "expected factors of one type, i8 positions, and f32 or i32 sums");
  if (failed(verifyFactorType(op, element)))
    return failure();
  return require(op,
                 values == Coord{sums.getRows(), dense.col / 2} &&
                     positions.getRows() == sums.getRows() &&
                     dense.row == sums.getCols(),
                 "m x k/2 values, n x k dense elements and m x n sums");
}

LogicalResult TileMmaOp::verify() {
  TileType values = getValues().getType(), dense = getDense().getType();
  TileType positions = getPositions().getType(), sums = getType();
  if (failed(verifyProduct(*this, values.getElementType(), values.getShape(),
                           dense.getElementType(), dense.getShape(), positions,
                           sums)))
    return failure();
  const Instruction *instruction = lookupInstruction(getInstruction());
  if (!instruction || instruction->elementBytes != values.getElementBytes())
    return emitOpError() << "cannot multiply " << values.getElementType()
                         << " by " << getInstructionAttr();

  Coord atom = sums.getLayout().getAtomShape();
  int perByte = getColumnsPerPositionByte(instruction->elementBytes);
  int k = dense.getLayout().getAtomShape().col;
  if (atom.row < instruction->m || atom.col < instruction->n ||
      k < instruction->k || positions.getCols() * perByte != dense.getCols())
    return emitOpError("expected tiles of whole instructions");
  FragmentLayouts expected = getFragmentLayouts(
      *instruction, atom.row / instruction->m, atom.col / instruction->n, k);
  return require(*this,
                 expected == FragmentLayouts{values.getLayout(),
                                             positions.getLayout(),
                                             dense.getLayout(),
                                             sums.getLayout(), expected.sets},
                 "the layouts of " + getInstruction());
}

LogicalResult TileMapOp::verify() {
  if (getResults().empty() || getGrid()[0] < 1 || getGrid()[1] < 1)
    return emitOpError("expected results, and a grid of at least one block");
  std::optional<Steps> threadBlocks;
  for (Type type : llvm::concat<Type>(llvm::to_vector(getOperandTypes()),
                                      llvm::to_vector(getResultTypes()))) {
    auto tile = dyn_cast<TileType>(type);
    if (!tile)
      continue;
    Coord block = getBlockShape(tile);
    Layout layout = tile.getLayout();
    for (int axis : {0, 1})
      if (block[axis] * getGrid()[axis] != tile.getShape()[axis] ||
          layout.getRunLength(axis) % block[axis])
        return emitOpError("expected whole blocks, each within one thread");
    for (Coord &step : layout.thread)
      step = {step.row / block.row, step.col / block.col};
    if (threadBlocks.value_or(layout.thread) != layout.thread)
      return emitOpError(
          "expected a thread to hold the same blocks of all tiles");
    threadBlocks = layout.thread;
  }
  return success();
}

SmallVector<Type> TileMapOp::getScalarTypes(TypeRange types) {
  SmallVector<Type> scalars;
  for (Type type : types) {
    auto tile = dyn_cast<TileType>(type);
    Coord block = tile ? getBlockShape(tile) : Coord{1, 1};
    scalars.append(block.row * block.col, tile ? tile.getElementType() : type);
  }
  return scalars;
}

LogicalResult TileMapOp::verifyRegions() {
  return verifyElementwiseRegion(getRegion(), getScalarTypes(getOperandTypes()),
                                 getScalarTypes(getResultTypes()));
}

LogicalResult TileEpilogueOp::verify() {
  for (Value operand : getOperands())
    if (isa<MemRefType>(operand.getType()) &&
        failed(verifyView(*this, operand, getOrigin())))
      return failure();
  if (getInterleave() &&
      failed(verifyUnzippable(*this, getSums().getType(), getInterleave())))
    return failure();
  return require(*this, !getOutputs().empty(), "at least one output");
}

LogicalResult TileEpilogueOp::verifyRegions() {
  SmallVector<Type> sums(getInterleave() ? 2 : 1,
                         getSums().getType().getElementType());
  return verifyEpilogue(getRegion(), sums, getInputs(), getGuards(),
                        getOutputs());
}

//===----------------------------------------------------------------------===//
// Hopper
//===----------------------------------------------------------------------===//

LogicalResult HopperTensorMapOp::verify() {
  MemRefType view = getView().getType();
  std::optional<int> axis = getContiguousAxis(view);
  if (!axis)
    return emitOpError("expected a view with a stride of 1");
  if (getInterleave() && axis == 0)
    return emitOpError("expected to interleave rows that are each contiguous");
  if (failed(verifyInterleave(*this, getBox()[0])))
    return failure();
  int64_t bytes = int64_t(getBox()[*axis]) * view.getElementTypeBitWidth() / 8;
  return require(*this,
                 llvm::is_contained({16, 32, 64, 128}, bytes) &&
                     getBox()[1 - *axis] <= 256,
                 "a box of at most 256 lines of 16, 32, 64 or 128 bytes");
}

LogicalResult HopperArriveOp::verify() {
  return require(*this,
                 bool(getRank()) + bool(getExpect()) + getAfterCopies() < 2,
                 "at most one of at, expect and after_copies");
}

static LogicalResult verifyBoxOrigin(Operation *op, ValueRange origin) {
  return require(op, origin.size() >= 2 && origin.size() <= 5,
                 "an origin of two to five coordinates");
}

LogicalResult HopperLoadOp::verify() {
  return verifyBoxOrigin(*this, getOrigin());
}

LogicalResult HopperStoreOp::verify() {
  return verifyBoxOrigin(*this, getOrigin());
}

LogicalResult HopperBorrowOp::verify() {
  return require(*this,
                 getType().getSlots() * getType().getBytes() <=
                     getBuffer().getType().getBytes(),
                 "the result to fit one slot");
}

LogicalResult HopperMmaOp::verify() {
  SharedType values = getValues().getType(), dense = getDense().getType();
  TileType positions = getPositions().getType(), sums = getType();
  if (failed(verifyProduct(
          *this, values.getElementType(), {sums.getRows(), dense.getCols() / 2},
          dense.getElementType(), dense.getShape(), positions, sums)))
    return failure();
  const Instruction &instruction =
      getWarpGroupInstruction(values.getElementBytes());
  if (positions.getLayout() != instruction.positions ||
      sums.getLayout() != instruction.accumulator)
    return emitOpError() << "expected the layouts of " << instruction.name;
  int64_t perByte = getColumnsPerPositionByte(instruction.elementBytes);
  return require(
      *this,
      sums.getCols() <= 256 && dense.getCols() % instruction.k == 0 &&
          (int64_t(getStep()) + 1) * dense.getCols() <=
              std::min<int64_t>(positions.getCols() * perByte,
                                2 * values.getCols()),
      "at most 256 columns of sums, and a sparse factor for the step");
}
