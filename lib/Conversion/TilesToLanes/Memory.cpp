//===- Memory.cpp - Lower the tile ops that move data ---------------------===//

#include "Conversion/TilesToLanes/Addressing.h"
#include "Conversion/TilesToLanes/Patterns.h"
#include "Support/Intrinsics.h"
#include "sparselt/Model/TileLayouts.h"

using namespace mlir;
using namespace sparselt;

static Values lowerTileLoad(Lowering &b, TileLoadOp op) {
  LaneTile tile(b, op.getType());
  GlobalAddressing global(b, op.getView(), b.get(op.getOrigin()), op.getType(),
                          {op.getRowEdge(), op.getColEdge()},
                          op.getInterleave());
  DenseMap<std::pair<int, int>, Value> loaded;
  for (Coord corner : tile.getCorners(global.run)) {
    Coord source = global.dropBroadcast(corner);
    SmallVector<Coord> places = getPlaces(corner, global.run);
    Value &words = loaded[{source.row, source.col}];
    if (!words) {
      auto [offset, mask] = global.locate(source);
      words = LaneLoadOp::create(b, tile.getWordsType(places.size()),
                                 op.getView(), global.base, offset,
                                 global.bytes, mask, b.get(op.getEnable()));
    }
    tile.putWords(places, words);
  }
  return tile.getPieces();
}

static void lowerTileStore(Lowering &b, TileStoreOp op) {
  TileType type = op.getTile().getType();
  LaneTile tile(b, type, b.getAll(op.getTile()));
  GlobalAddressing global(b, op.getView(), b.get(op.getOrigin()), type,
                          {Edge::Zero, Edge::Zero});
  Value isOwner = emitIsOwner(b, type.getLayout());
  for (Coord corner : tile.getCorners(global.run)) {
    auto [offset, mask] = global.locate(corner);
    Value words = tile.takeWords(getPlaces(corner, global.run));
    LaneStoreOp::create(b, words, op.getView(), global.base, offset,
                        global.bytes, both(b, mask, isOwner));
  }
}

static void lowerFlag(Lowering &b, TileFlagOp op) {
  Int any = Int::i32(b, 0);
  for (Value piece : b.getAll(op.getTile()))
    for (Value word : unpack(b, piece))
      any = any | word;
  Value one = packVector(b, Value(Int::i32(b, 1)));
  Value base = Int::constant(b, 0, b.getI64Type());
  Value offset = Int::i32(b, 0);
  LaneStoreOp::create(b, one, op.getView(), base, offset, 4, any.differs(0));
}

/// The bytes that each thread copies at once.
static int getCopyBytes(TileCopyAsyncOp op) {
  TileType type = op.getTileType();
  return View(op.getView()).getAccessWidth(type.getLayout()) *
         type.getElementBytes();
}

LogicalResult sparselt::verifyAmdCopy(TileCopyAsyncOp op,
                                      const Target &target) {
  if (target.generation != Generation::CDNA4)
    return op.emitOpError() << "is not available on " << target.name;
  View view(op.getView());
  SharedType buffer = op.getBuffer().getType();
  Layout shared = buffer.getLayout();
  int bytes = getCopyBytes(op), run = bytes / buffer.getElementBytes();
  int threads = 1 << op.getLayout().getThread().size();
  if ((bytes != 4 && bytes != kMaxAccessBytes) ||
      getUnswizzledRun(shared, view.getFastAxis()) < run ||
      shared.getNumElements() < threads * run ||
      !view.hasNarrowOffsets(buffer.getShape()))
    return op.emitOpError(
        "needs a run of 4 or 16 bytes for every thread, "
        "which the slot keeps whole, and a view with small strides");
  return success();
}

/// A wave's runs land side by side, so the swizzle goes into their sources.
static void lowerAmdCopy(Lowering &b, TileCopyAsyncOp op) {
  SharedType buffer = op.getBuffer().getType();
  Layout shared = buffer.getLayout();
  int bytes = getCopyBytes(op);
  auto firstThread =
      shared.element.begin() + llvm::Log2_32(bytes / buffer.getElementBytes());
  auto firstRound = firstThread + op.getLayout().getThread().size();
  Layout round{.element = Steps(shared.element.begin(), firstThread),
               .thread = Steps(firstThread, firstRound)};
  GlobalAddressing global(
      b, op.getView(), b.get(op.getOrigin()), buffer.getShape(), round,
      {op.getRowEdge(), op.getColEdge()}, op.getInterleave());

  Int start = emitSlotAddress(b, op.getBuffer(), op.getSlot()) +
              Int(b, LaneWaveIdOp::create(b)) * (b.target.waveSize * bytes);
  int done = 0;
  for (Coord origin : shared.getAtomOrigins(buffer.getShape()))
    for (Coord corner :
         getPlaces(origin, Steps(firstRound, shared.element.end()))) {
      auto [offset, mask] = global.locate(corner);
      LaneCopyAsyncOp::create(b, op.getView(), global.base, offset, bytes, mask,
                              b.get(op.getEnable()), start + done);
      done += bytes << round.thread.size();
    }
}

static void lowerTileCopyAsync(Lowering &b, TileCopyAsyncOp op) {
  if (b.target.isAmd())
    return lowerAmdCopy(b, op);
  TileType type = op.getTileType();
  Layout layout = type.getLayout();
  GlobalAddressing global(b, op.getView(), b.get(op.getOrigin()), type,
                          {op.getRowEdge(), op.getColEdge()},
                          op.getInterleave());
  SharedAddressing shared(b, op.getBuffer(), op.getSlot(), /*row=*/nullptr,
                          layout.thread);
  emitIf(b, emitIsOwner(b, layout), [&] {
    for (Coord corner : LaneTile(b, type).getCorners(global.run)) {
      auto [offset, mask] = global.locate(corner);
      LaneCopyAsyncOp::create(b, op.getView(), global.base, offset,
                              global.bytes, mask, b.get(op.getEnable()),
                              shared.locate(corner));
    }
  });
}

namespace {
/// The accesses by which a thread moves its share of a tile to or from a
/// buffer.
struct SharedTransfer {
  SharedTransfer(const Target &target, TileType tile, SharedType buffer,
                 bool isWrite, bool allowMatrices);

  /// The places that each access covers.
  SmallVector<SmallVector<Coord>> accesses;
  Steps thread;
  int bytes;
  std::optional<MatrixAccess> matrix;
};
} // namespace

SharedTransfer::SharedTransfer(const Target &target, TileType tile,
                               SharedType buffer, bool isWrite,
                               bool allowMatrices) {
  Layout layout = tile.getLayout();
  int axis = getFastAxis(buffer), elementBytes = tile.getElementBytes();
  int whole = getUnswizzledRun(buffer.getLayout(), axis) * elementBytes;

  // Neighbouring atoms count as elements too, so that a matrix access can take
  // its four blocks from several.
  Layout wide = layout;
  Coord atom = layout.getAtomShape();
  if (isWrite)
    wide.element =
        wide.element + getSteps(1, atom.col, getPowerOfTwoPart(tile.getCols()));
  if (allowMatrices)
    matrix = getMatrixAccess(target, wide, elementBytes, axis, isWrite);
  if (matrix && matrix->bytes > whole)
    matrix.reset();

  bytes = std::min(whole,
                   getVectorAccess(layout, elementBytes, axis, isWrite).bytes);
  thread = matrix ? matrix->addresses : layout.thread;
  Steps covered = matrix ? matrix->word + matrix->blocks
                         : getSteps(axis, 1, bytes / elementBytes);
  Coord inner = combine(covered, -1u);
  for (Coord origin : layout.getAtomOrigins(tile.getShape()))
    for (Coord place : getPlaces(origin, layout.element))
      if (!(place.row & inner.row) && !(place.col & inner.col))
        accesses.push_back(getPlaces(place, covered));
}

static void lowerTileWrite(Lowering &b, TileWriteOp op) {
  TileType type = op.getTile().getType();
  SharedTransfer transfer(b.target, type, op.getBuffer().getType(),
                          /*isWrite=*/true, /*allowMatrices=*/true);
  SharedAddressing shared(b, op.getBuffer(), op.getSlot(), /*row=*/nullptr,
                          transfer.thread);
  emitIf(b, emitIsOwner(b, type.getLayout()), [&] {
    LaneTile tile(b, type, b.getAll(op.getTile()));
    for (ArrayRef<Coord> places : transfer.accesses) {
      Value words = tile.takeWords(places);
      Value address = shared.locate(places.front());
      if (transfer.matrix)
        LaneWriteMatrixOp::create(b, words, address,
                                  transfer.matrix->transposed);
      else
        LaneWriteOp::create(b, words, address, transfer.bytes);
    }
  });
}

static Values lowerTileRead(Lowering &b, TileReadOp op) {
  LaneTile tile(b, op.getType());
  SharedTransfer transfer(b.target, op.getType(), op.getBuffer().getType(),
                          /*isWrite=*/false, /*allowMatrices=*/!op.getRank());
  SharedAddressing shared(b, op.getBuffer(), op.getSlot(), op.getRow(),
                          transfer.thread);
  for (ArrayRef<Coord> places : transfer.accesses) {
    Type type = tile.getWordsType(places.size());
    Value address = shared.locate(places.front());
    if (transfer.matrix && transfer.matrix->transposed)
      tile.putWords(places, LaneReadTransposedOp::create(b, type, address));
    else if (transfer.matrix)
      tile.putWords(places, LaneReadMatrixOp::create(b, type, address));
    else
      tile.putWords(places, LaneReadOp::create(b, type, address, transfer.bytes,
                                               b.get(op.getRank())));
  }
  return tile.getPieces();
}

static Value lowerAlloc(Lowering &b, TileAllocOp op) {
  return emitPlacedAddress(b, op);
}

void sparselt::addMemoryLowerings(Lowerings &lowerings) {
  lowerings.add(lowerTileLoad, lowerTileStore, lowerFlag, lowerTileCopyAsync,
                lowerTileWrite, lowerTileRead, lowerAlloc);
}
