//===- TileOrder.cpp - Which tile of a matmul a workgroup takes -----------===//

#include "Transforms/Tile/TileOrder.h"

using namespace mlir;
using namespace sparselt;

Int TileOrder::countWorkgroups(KernelBuilder &kernel) {
  HostOperand result = HostOperand::get(op, op.getOutputsMutable()[0]);
  if (!op.isGrouped())
    return kernel.countTiles(result, clusterTile) * getClusterSize();

  // At worst, each group has one token in its last column of tiles.
  Emitter &host = kernel.host;
  Int groups = HostOperand::get(op, op.getCounts()).emitSize(host, 0);
  Int tokens = result.emitSize(host, 2);
  Int across = (groups * (tile.col - 1) + tokens)
                   .ceilDiv(tile.col)
                   .minUnsigned(tokens * groups.minUnsigned(1));
  return result.emitSize(host, 1).ceilDiv(clusterTile.row) * across *
         getClusterSize();
}

std::pair<Int, Int> TileOrder::findInBands(Int index, Int down,
                                           Int across) const {
  Int bandSize = across * schedule.band;
  Int top = index / bandSize * schedule.band;
  Int inBand = index % bandSize;
  Int height = (down - top).min(schedule.band);
  return {top + inBand % height, inBand / height};
}

Work TileOrder::findWork(Emitter &b, Value result, ValueRange inputs) {
  Int batches = emitSize(b, result, 0);
  Int down = emitSize(b, result, 1).ceilDiv(clusterTile.row);
  Int tokens = emitSize(b, result, 2);
  Int across = tokens.ceilDiv(clusterTile.col);

  // Chiplets take workgroups in turn. Give each a run of neighbouring tiles
  // instead, whose operands meet in its cache. Of groups, the last would get
  // the idle ones.
  Int rest = Int::blockId(b);
  if (int chiplets = target.chiplets; chiplets > 1 && !op.isGrouped()) {
    Int total = batches * down * across * schedule.splitK;
    Int chiplet = rest % chiplets;
    rest = chiplet * (total / chiplets) + chiplet.min(total % chiplets) +
           rest / chiplets;
  }
  auto take = [&](Int::Operand count) {
    return std::exchange(rest, rest / count) % count;
  };
  Int part = take(schedule.splitK);
  Int rankM = take(schedule.clusterM);
  Int rankN = take(schedule.clusterN);
  auto locate = [&](Int batch, Int index, Int columns) {
    auto [row, col] = findInBands(index, down, columns);
    return Origin{batch, (row * schedule.clusterM + rankM) * tile.row,
                  (col * schedule.clusterN + rankN) * tile.col};
  };
  if (!op.isGrouped()) {
    bool isBatched = View(result).isBatched();
    Int index = isBatched ? take(down * across) : rest;
    return {locate(isBatched ? rest : Int::i32(b, 0), index, across), part};
  }

  auto group =
      TileFindGroupOp::create(b, SmallVector<Type>(4, b.getI32Type()),
                              rest / down, inputs[op.getGroupedBy()], tile.col);
  Int start = tokens.min(group.getStart()), end = tokens.min(group.getEnd());
  across = (end - start).ceilDiv(tile.col);
  Int index = rest - Int(b, group.getFirst()) * down;
  Int isIdle = index + 1 > down * across;
  Origin origin =
      locate({b, group.getBatch()}, isIdle.select(0, index), across.max(1))
          .shift(0, start);
  origin.end = isIdle.select(0, end);
  return {origin, part, isIdle};
}
