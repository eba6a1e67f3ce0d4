//===- Ring.cpp - The slots that producer and consumers share -------------===//

#include "Transforms/Hopper/Ring.h"
#include "sparselt/Model/TileLayouts.h"

using namespace mlir;
using namespace sparselt;

Ring::Ring(Emitter &b, const KLoop &loop, KernelSignature &signature,
           WarpGroup group)
    : b(b), kLoop(loop), group(group), stages(loop.schedule.stages),
      span(getSparseSpan(loop.schedule)),
      values{loop.loads[0], loop.schedule.clusterN, loop.schedule.clusterM},
      positions{loop.loads[1], loop.schedule.clusterN, loop.schedule.clusterM},
      dense{loop.loads[2], loop.schedule.clusterM, 1} {
  open(dense, 1, stages, signature);
  if (!loop.isGrouped)
    dense.boxes->omitMissingRows(signature);
  open(values, span, getSparseSlots(loop.schedule), signature);
  open(positions, span, getSparseSlots(loop.schedule), signature);

  auto type = b.getType<SignalsType>();
  int copiers = positions.boxes ? 0 : kWarpGroupThreads;
  full = HopperSignalsOp::create(b, type, stages, 1 + copiers);
  empty = HopperSignalsOp::create(b, type, stages,
                                  loop.schedule.getWaves() * getSharers());
}

void Ring::open(Stream &stream, int steps, int slots,
                KernelSignature &signature) {
  Coord shape = stream.load.getType().getShape();
  shape.col *= steps;
  if (&stream != &positions || Boxes::canCarry(stream.load.getView()))
    stream.boxes.emplace(signature, stream.load.getView(), shape,
                         stream.sharers, stream.load.getInterleave());
  SharedType type =
      stream.boxes ? stream.boxes->getBufferType(slots)
                   : SharedType::get(slots, shape, b.getI8Type(),
                                     getTensorMapLayout(1, 1, shape.col, 8));
  stream.buffer = TileAllocOp::create(b, type).getBuffer();
}

Values Ring::getMaps() const {
  Values maps;
  for (const Stream *stream : {&values, &positions, &dense})
    if (stream->boxes)
      maps.push_back(stream->boxes->map);
  if (dense.boxes->lastMap)
    maps.push_back(dense.boxes->lastMap);
  return maps;
}

Cursor Ring::advance(Cursor cursor, bool endsSpan) {
  Int slot = getNextSlot(cursor.slot, stages);
  if (endsSpan)
    cursor.sparseSlot = span == 1
                            ? slot
                            : getNextSlot(cursor.sparseSlot,
                                          values.buffer.getType().getSlots());
  return {slot, cursor.parity ^ slot.equals(0).to(b.getI32Type()),
          cursor.sparseSlot};
}

//===----------------------------------------------------------------------===//
// The producer
//===----------------------------------------------------------------------===//

Int Ring::getTokensPerWeight() {
  Int tokens = emitSize(b, dense.load.getView(), 1);
  return kLoop.isGrouped ? tokens / emitSize(b, values.load.getView(), 0)
                         : tokens;
}

void Ring::fetch(const Stream &stream, Value map, const Origin &origin,
                 Int slot, Int signal) {
  Int rank = Int::blockId(b) % getSharers();
  Int part = rank / stream.rankStride % stream.sharers;
  Value multicast;
  if (stream.sharers > 1) {
    int mask = 0;
    for (int sharer = 0; sharer < stream.sharers; ++sharer)
      mask |= 1 << sharer * stream.rankStride;
    multicast = Int::i32(b, mask) << (rank - part * stream.rankStride);
  }
  // Weights that no other tile needs should not push anything out of L2. Short
  // rows of positions must stay, since later steps need the rest of their line.
  constexpr int kLongRow = 64;
  Value isStreamed;
  if (&stream == &values ||
      (&stream == &positions && stream.buffer.getType().getCols() >= kLongRow))
    isStreamed =
        getTokensPerWeight() < kLoop.schedule.tileN * stream.sharers + 1;
  stream.boxes->forEach(b, origin, part, [&](ValueRange box, Int offset) {
    HopperLoadOp::create(b, map, box, stream.buffer, slot, offset, full, signal,
                         multicast, isStreamed);
  });
}

void Ring::copyPositions(Origin origin, Cursor cursor) {
  // A cluster's last tile may lie wholly past the matrix.
  Value view = positions.load.getView();
  Coord shape = positions.buffer.getType().getShape();
  int interleave = positions.load.getInterleave();
  origin.row = origin.row.min((emitSize(b, view, 1) - 1) / shape.row *
                              (interleave ? shape.row / 2 : shape.row));
  Layout layout = getCoalescedLayout(shape, 1, 1, kWarpGroupThreads);
  TileCopyAsyncOp::create(b, view, origin.getValues(), Edge::Clamp, Edge::Clamp,
                          /*enable=*/nullptr, positions.buffer,
                          cursor.sparseSlot,
                          LayoutAttr::get(b.getContext(), layout), interleave);
}

Cursor Ring::fill(const Replay &inTile, Int step, Cursor cursor) {
  for (int i = 0; i < span; cursor = advance(cursor, ++i == span)) {
    Replay replay = inTile.with(kLoop.loop.getInductionVar(), step + i);
    SmallVector<std::tuple<const Stream *, Value, Origin>, 3> boxed;
    Int bytes = Int::i32(b, 0);
    for (Stream *stream : {&values, &positions, &dense})
      if (stream->boxes && (i == 0 || stream == &dense)) {
        Origin origin = replay(stream->load.getOrigin());
        auto [map, brought] = stream->boxes->choose(b, origin);
        boxed.emplace_back(stream, map, origin);
        bytes = bytes + brought;
      }
    auto fetchAll = [&] {
      HopperArriveOp::create(b, full, cursor.slot, /*rank=*/nullptr, bytes);
      for (auto [stream, map, origin] : boxed)
        fetch(*stream, map, origin,
              stream == &dense ? cursor.slot : cursor.sparseSlot, cursor.slot);
    };

    HopperWaitOp::create(b, empty, cursor.slot, cursor.parity ^ 1);
    group.asLeader(b, fetchAll);
    if (positions.boxes)
      continue;
    if (i == 0)
      copyPositions(replay(positions.load.getOrigin()), cursor);
    HopperArriveOp::create(b, full, cursor.slot, /*rank=*/nullptr,
                           /*expect=*/nullptr,
                           /*after_copies=*/true);
  }
  return cursor;
}

//===----------------------------------------------------------------------===//
// The consumers
//===----------------------------------------------------------------------===//

/// Each warp frees the slot in every workgroup that may write to it.
void Ring::release(Int slot) {
  Int lane = Int::threadId(b) % kWarpThreads;
  emitIf(b, lane < getSharers(), [&] {
    HopperArriveOp::create(b, empty, slot,
                           getSharers() > 1 ? Value(lane) : Value(),
                           /*expect=*/nullptr);
  });
}

Cursor Ring::multiply(Value &sums, Int row, Cursor cursor, Value releasesLast) {
  auto heldType =
      TileType::get({cast<TileType>(sums.getType()).getRows(),
                     positions.buffer.getType().getCols()},
                    b.getI8Type(), kLoop.schedule.instruction->positions);
  Value held;
  for (int i = 0; i < span; cursor = advance(cursor, ++i == span)) {
    HopperWaitOp::create(b, full, cursor.slot, cursor.parity);
    if (i == 0)
      held = TileReadOp::create(b, heldType, positions.buffer,
                                cursor.sparseSlot, row,
                                /*rank=*/nullptr);
    sums = HopperMmaOp::create(b, values.buffer, cursor.sparseSlot, row, held,
                               i, dense.buffer, cursor.slot, sums,
                               kLoop.mma.getPromote());
    emitIf(b, i + 1 == span ? releasesLast : Value(),
           [&] { release(cursor.slot); });
  }
  return cursor;
}

static Int getPreviousSlot(Int slot, int slots) {
  return slot.equals(0).select(slots, slot) - 1;
}

Value Ring::borrow(SharedType type, Int row, Cursor next) {
  Int slot =
      getPreviousSlot(next.sparseSlot, values.buffer.getType().getSlots());
  return HopperBorrowOp::create(b, type, values.buffer, slot, row);
}

void Ring::giveBack(Cursor next) {
  NVVM::SyncWarpOp::create(b, Int::i32(b, -1));
  release(getPreviousSlot(next.slot, stages));
}
