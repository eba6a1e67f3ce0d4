//===- Reductions.cpp - Lower the tile ops in which lanes meet ------------===//

#include "Conversion/TilesToLanes/Addressing.h"
#include "Conversion/TilesToLanes/Patterns.h"
#include "Support/Intrinsics.h"
#include "Support/Quantize.h"
#include "Support/Wave.h"

using namespace mlir;
using namespace sparselt;

static constexpr int kWordBytes = 4;

static Type getWordType(Builder &b) {
  return VectorType::get(1, b.getI32Type());
}

//===----------------------------------------------------------------------===//
// Magnitudes
//===----------------------------------------------------------------------===//

static Int getLargestBits(Emitter &b, LaneTile &tile, ArrayRef<Coord> places) {
  Int bits = Int::i32(b, 0);
  for (Coord place : places)
    bits = bits.maxUnsigned(emitMagnitudeBits(b, tile.takeScalar(place)));
  return bits;
}

static Int getLargestInWave(Lowering &b, TypedValue<TileType> value) {
  LaneTile tile(b, value.getType(), b.getAll(value));
  return Wave(b, b.target)
      .getLargest(getLargestBits(b, tile, tile.getCorners({1, 1})));
}

static Value lowerLargest(Lowering &b, TileLargestOp op) {
  TileType type = op.getTile().getType();
  Wave wave(b, b.target);
  Int bits = getLargestInWave(b, op.getTile());
  if (int waves = (1 << type.getLayout().thread.size()) / b.target.waveSize;
      waves > 1) {
    auto locate = [&](Int index) {
      return index * kWordBytes + b.get(op.getScratch());
    };
    emitIf(b, wave.getLane().equals(0), [&] {
      Value word = packVector(b, Value(bits));
      LaneWriteOp::create(b, word, locate(Int::threadId(b) / b.target.waveSize),
                          kWordBytes);
    });
    BarrierOp::create(b);
    Value word =
        LaneReadOp::create(b, getWordType(b), locate(wave.getLane() % waves),
                           kWordBytes, /*rank=*/nullptr);
    bits = wave.getLargest({b, unpack(b, word).front()}, waves);
  }
  return arith::BitcastOp::create(b, op.getType(), bits);
}

static Values lowerKeepLargest(Lowering &b, TileKeepLargestOp op) {
  TileType type = op.getTile().getType();
  LaneTile tile(b, type, b.getAll(op.getTile()));
  LaneTile largest(b, op.getType(), b.getAll(op.getLargest()));
  GlobalAddressing bounds(b, op.getBounds(), b.get(op.getOrigin()), type,
                          {Edge::Zero, Edge::Zero});
  Int bits = Real(b, largest.takeScalar({})).getBits();
  for (Coord corner : tile.getCorners(bounds.run)) {
    Int run = getLargestBits(b, tile, getPlaces(corner, bounds.run));
    if (Value isInside = bounds.locate(corner).mask)
      run = Int(b, isInside).select(run, 0);
    bits = bits.maxUnsigned(run);
  }
  largest.putScalar({}, arith::BitcastOp::create(b, b.getF32Type(), bits));
  return largest.getPieces();
}

static void lowerTileMaximize(Lowering &b, TileMaximizeOp op) {
  Value bits = getLargestInWave(b, op.getTile());
  emitIf(b, Wave(b, b.target).getLane().equals(0),
         [&] { LaneMaximizeOp::create(b, bits, op.getView()); });
}

//===----------------------------------------------------------------------===//
// Groups
//===----------------------------------------------------------------------===//

/// Each lane adds up a run of the groups, learns what lies before its run, and
/// then walks the run again. One lane, at most, comes upon the column.
static SmallVector<Values> lowerFindGroup(Lowering &b, TileFindGroupOp op) {
  constexpr int kMaxTokens = 1 << 30;
  auto add = [](Int lhs, Int rhs) {
    return (lhs + rhs).minUnsigned(kMaxTokens);
  };
  Wave wave(b, b.target);
  Value counts = op.getCounts();
  Int groups = emitSize(b, counts, 0), stride = emitByteStride(b, counts, 0);
  Int share = groups.ceilDiv(b.target.waveSize);
  Int first = wave.getLane() * share, zero = Int::i32(b, 0);
  Value base = Int::constant(b, 0, b.getI64Type());

  // A state is the columns and the tokens so far, and then what was found.
  auto step = [&](Int index, ValueRange state) {
    Int group = first + index;
    Value offset = group.min(groups - 1).to(b.getI64Type()) * stride;
    Value word =
        LaneLoadOp::create(b, getWordType(b), counts, base, offset, kWordBytes,
                           /*mask=*/nullptr, /*enable=*/nullptr);
    Int count =
        (group < groups).select(Int(b, unpack(b, word).front()).max(0), 0);
    count = count.min(kMaxTokens);
    Int column(b, state[0]), start(b, state[1]);
    Int nextColumn = add(column, count.ceilDiv(op.getWidth())),
        end = add(start, count);
    Int number = b.getInt(op.getNumber());
    Int isHere = (number < nextColumn) & (number + 1 > column);
    Values next{nextColumn, end};
    for (auto [here, earlier] :
         llvm::zip(Values{group, column, start, end}, state.drop_front(2)))
      next.push_back(isHere.select(here, earlier));
    return next;
  };
  Values state;
  for (Value total :
       emitFor(b, zero, share, 1, Values(2, zero), step)->getResults())
    state.push_back(wave.scan({b, total}, add));
  state.append(op.getNumResults(), zero);

  SmallVector<Values> results;
  for (Value found :
       emitFor(b, zero, share, 1, state, step)->getResults().drop_front(2))
    results.push_back({wave.markUniform(wave.getLargest({b, found}))});
  return results;
}

void sparselt::addReductionLowerings(Lowerings &lowerings) {
  lowerings.add(lowerLargest, lowerKeepLargest, lowerTileMaximize,
                lowerFindGroup);
}
