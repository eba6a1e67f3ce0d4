//===- Addressing.cpp - From places in a tile to addresses ----------------===//

#include "Conversion/TilesToLanes/Addressing.h"

using namespace mlir;
using namespace sparselt;

GlobalAddressing::GlobalAddressing(Emitter &b, Value memref, ValueRange origin,
                                   Coord shape, const Layout &layout,
                                   std::array<Edge, 2> edges, int interleave)
    : b(b), view(memref), edges(edges), interleave(interleave) {
  if (interleave)
    half = emitSize(b, memref, 1) / 2;
  Value ends[] = {half, origin.size() > 3 ? origin[3] : nullptr};
  int width = view.getAccessWidth(layout);
  run = getRunShape(view.getFastAxis(), width);
  bytes = width * view.getElementBytes();

  Type wide = b.getI64Type();
  Type offsetType = view.hasNarrowOffsets(shape) ? b.getI32Type() : wide;
  Int start = Int(b, origin[0]).to(wide) * emitByteStride(b, memref, 0);
  for (int axis : {0, 1}) {
    Int stride = emitByteStride(b, memref, axis + 1);
    start = start + Int(b, origin[axis + 1]).to(wide) * stride;
    strides[axis] = stride.to(offsetType);
    places[axis] = emitThreadOffset(b, layout.thread, [&](Coord step) {
      threadBits[axis] |= step[axis];
      return step[axis];
    });
    if (view.isBroadcastAlong(axis))
      this->edges[axis] = Edge::Inside;
    else if (edges[axis] != Edge::Inside)
      remaining[axis] =
          (ends[axis] ? Int(b, ends[axis]) : emitSize(b, memref, axis + 1)) -
          origin[axis + 1];
  }
  base = start;
}

GlobalAddressing::Location GlobalAddressing::locate(Coord corner) {
  Type offsetType = strides[0].getType();
  Int offset = Int::constant(b, 0, offsetType);
  Value mask;
  for (int axis : {0, 1}) {
    Int place = (Int(b, places[axis]) ^ (corner[axis] & threadBits[axis])) +
                (corner[axis] & ~threadBits[axis]);
    Value skipped;
    if (axis == 0 && interleave) {
      skipped = (place & interleave).differs(0).select(half, 0);
      place = place / (2 * interleave) * interleave + place % interleave;
    }
    if (edges[axis] == Edge::Clamp)
      place = place.min(Int(b, remaining[axis]) - run[axis]);
    if (edges[axis] == Edge::Zero)
      mask = both(b, mask, place < remaining[axis]);
    if (skipped)
      place = place + skipped;
    offset = offset + place.to(offsetType) * strides[axis];
  }
  return {offset, mask};
}

Coord GlobalAddressing::dropBroadcast(Coord place) const {
  return {view.isBroadcastAlong(0) ? 0 : place.row,
          view.isBroadcastAlong(1) ? 0 : place.col};
}

int sparselt::getFastAxis(SharedType buffer) {
  return buffer.getLayoutAttr().getElement().front().col ? 1 : 0;
}

Int sparselt::emitSlotAddress(Lowering &b, Value buffer, Value slot) {
  return b.getInt(slot) * cast<SharedType>(buffer.getType()).getBytes() +
         b.get(buffer);
}

SharedAddressing::SharedAddressing(Lowering &b, Value buffer, Value slot,
                                   Value row, const Steps &thread)
    : b(b), type(cast<SharedType>(buffer.getType())), layout(type.getLayout()),
      atom(layout.getAtomShape()) {
  threadInAtom = emitThreadOffset(b, thread, [&](Coord step) {
    threadBits |= getWithinAtom(step);
    return getWithinAtom(step);
  });
  Int address = emitSlotAddress(b, buffer, slot);
  if (row)
    address = address + b.getInt(row) / atom.row * getAtomStride(0);
  for (int axis : {0, 1}) {
    Int atoms = emitThreadOffset(
        b, thread, [&](Coord step) { return step[axis] / atom[axis]; });
    address = address + atoms * getAtomStride(axis);
  }
  start = address;
}

int SharedAddressing::getWithinAtom(Coord place) const {
  return layout.find({place.row % atom.row, place.col % atom.col}) *
         type.getElementBytes();
}

int SharedAddressing::getAtomStride(int axis) const {
  return (axis == 0 ? atom.row : type.getRows()) * atom.col *
         type.getElementBytes();
}

Int SharedAddressing::locate(Coord place) {
  // Bits that no thread touches can be added, and so become an immediate.
  int within = getWithinAtom(place);
  int immediate = within & ~threadBits;
  for (int axis : {0, 1})
    immediate += place[axis] / atom[axis] * getAtomStride(axis);
  return (Int(b, threadInAtom) ^ (within & threadBits)) + start + immediate;
}
