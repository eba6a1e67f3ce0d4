//===- Boxes.cpp - Cutting tiles into the copy engine's boxes -------------===//

#include "Transforms/Hopper/Boxes.h"
#include "sparselt/Model/Resources.h"
#include "sparselt/Model/TileLayouts.h"

using namespace mlir;
using namespace sparselt;

Value KernelSignature::getHostValue(Value argument) {
  return launch.getKernelOperand(cast<BlockArgument>(argument).getArgNumber());
}

Value KernelSignature::pass(Value hostValue) {
  (void)kernel.insertArgument(kernel.getNumArguments(), hostValue.getType(), {},
                              kernel.getLoc());
  launch.getKernelOperandsMutable().append(hostValue);
  return kernel.getArguments().back();
}

Boxes::Boxes(KernelSignature &signature, Value memref, Coord tile, int parts,
             int interleave)
    : memref(memref), view(memref), tile(tile), axis(view.getFastAxis()),
      width(std::min(getPowerOfTwoPart(tile[axis]),
                     128 / view.getElementBytes())),
      partLines(tile[1 - axis] / parts), interleave(interleave) {
  map = addMap(signature, /*isLast=*/false);
}

Value Boxes::addMap(KernelSignature &signature, bool isLast) const {
  Emitter host(signature.launch.getLoc(), signature.launch);
  Coord box = along(axis, width) ^ along(1 - axis, partLines);
  return signature.pass(HopperTensorMapOp::create(
      host, host.getType<TensorMapType>(), signature.getHostValue(memref),
      ArrayRef{box.row, box.col}, isLast, interleave));
}

void Boxes::omitMissingRows(KernelSignature &signature) {
  if (axis == 1 && partLines == tile.row && view.getMultiple(0) % tile.row)
    lastMap = addMap(signature, /*isLast=*/true);
}

std::pair<Value, Int> Boxes::choose(Emitter &b, const Origin &origin) const {
  int rowBytes = tile.col * view.getElementBytes();
  if (!lastMap)
    return {map, Int::i32(b, tile.row * rowBytes)};
  Int rows = emitSize(b, memref, 1);
  Int isLast = rows - origin.row < tile.row;
  return {isLast.select(lastMap, map),
          isLast.select((rows - 1) % tile.row + 1, tile.row) * rowBytes};
}

bool Boxes::canCarry(Value view) {
  // A store past a line's end is dropped in units of 16 bytes only.
  View facts(view);
  int64_t line =
      facts.getMultiple(facts.getFastAxis()) * facts.getElementBytes();
  return facts.getAlignment() >= kMinTensorMapRowBytes &&
         line % kMinTensorMapRowBytes == 0;
}

SharedType Boxes::getBufferType(int slots) const {
  // Atoms repeat down the rows first, and a box's lines have to be adjacent.
  int atomLines = axis == 1 ? 8 : tile.col;
  return SharedType::get(
      slots, tile, view.getType().getElementType(),
      getTensorMapLayout(view.getElementBytes(), axis, width, atomLines));
}

void Boxes::forEach(Emitter &b, const Origin &origin, Int part,
                    function_ref<void(ValueRange, Int)> move) const {
  Int line = part * partLines;
  auto [fast, slow] = axis == 1 ? std::pair(origin.col, origin.row)
                                : std::pair(origin.row, origin.col);
  for (int box = 0; box < tile[axis] / width; ++box) {
    Values coordinates{fast + box * width};
    if (interleave) {
      coordinates.append(2, Int::i32(b, 0));
      coordinates.push_back((slow + line / 2) / interleave);
    } else {
      coordinates.push_back(slow + line);
    }
    if (view.isBatched())
      coordinates.push_back(origin.batch);
    move(coordinates,
         (line + box * tile[1 - axis]) * (width * view.getElementBytes()));
  }
}
