//===- Patches.cpp - Building the ops on patches --------------------------===//

#include "Transforms/Rows/Patches.h"
#include "Support/Numbers.h"

#include "mlir/IR/TypeUtilities.h"

#include <numeric>

using namespace mlir;
using namespace sparselt;

static int getWidth(const Patch &patch, View view, bool meetsEdge) {
  std::optional<int> axis = getContiguousAxis(view.getType());
  if (!axis)
    return 1;
  int aligned = view.getAlignment() / view.getElementBytes();
  return std::gcd(std::gcd(patch.shape[*axis], patch.multiples[*axis]),
                  std::gcd(aligned, meetsEdge ? view.getMultiple(*axis) : 0));
}

Type Patch::getType(Type element) const {
  if (shape == Coord{1, 1})
    return element;
  return RankedTensorType::get({shape.row, shape.col}, element);
}

Value Patch::load(Emitter &b, Value view, Edge rows, Edge columns,
                  Value mask) const {
  Edge edge = View(view).getFastAxis() == 0 ? rows : columns;
  return PatchLoadOp::create(
      b, getType(getElementTypeOrSelf(view)), view, origin.batch, origin.row,
      origin.col, rows, columns,
      getWidth(*this, View(view), edge != Edge::Inside), mask);
}

void Patch::store(Emitter &b, Value patch, Value view, Int end) const {
  PatchStoreOp::create(b, patch, view, origin.batch, origin.row, origin.col,
                       end, getWidth(*this, View(view), /*meetsEdge=*/true));
}

Value sparselt::loadNumber(Emitter &b, Value view, Int batch, Value mask) {
  Int zero = Int::i32(b, 0);
  return Patch{{batch, zero, zero}, {1, 1}}.load(b, view, Edge::Inside,
                                                 Edge::Inside, mask);
}

Values sparselt::loadNumbers(Emitter &b, Value list, Int first, int count,
                             Value mask) {
  Int zero = Int::i32(b, 0);
  Value patch = Patch{{zero, zero, first}, {1, count}}.load(
      b, list, Edge::Inside, Edge::Inside, mask);
  SmallVector<Type> types(count, getElementTypeOrSelf(list));
  return PatchUnpackOp::create(b, types, patch).getResults();
}

Value sparselt::addPatches(Emitter &b, Value lhs, Value rhs) {
  auto map = PatchMapOp::create(b, lhs.getType(), ValueRange{lhs, rhs});
  Type element = getElementTypeOrSelf(lhs);
  OpBuilder::InsertionGuard guard(b);
  Block *block = b.createBlock(&map.getRegion(), {}, {element, element},
                               {b.getLoc(), b.getLoc()});
  YieldOp::create(
      b, numbers::add(b, block->getArgument(0), block->getArgument(1)));
  return map.getResult(0);
}

Reduction::Reduction(Emitter &b, const Patch &whole, const DepthLanes &lanes,
                     int fastAxis)
    : part(whole), isFirst(lanes.number), distance(lanes.distance) {
  int copies = 0;
  for (int bit = 1; bit < lanes.count; bit *= 2) {
    int axis = part.shape[1 - fastAxis] % 2 ? fastAxis : 1 - fastAxis;
    int &side = axis == 0 ? part.shape.row : part.shape.col;
    int &multiple = axis == 0 ? part.multiples.row : part.multiples.col;
    Int &start = axis == 0 ? part.origin.row : part.origin.col;
    if (side % 2) {
      copies |= bit;
    } else {
      side /= 2;
      multiple = std::gcd(multiple, side);
      start = start + (lanes.number / bit & 1) * side;
    }
    steps.push_back(part);
  }
  isFirst = (lanes.number & copies).equals(Int::i32(b, 0));
}

Value Reduction::emit(Emitter &b, Value patch) const {
  for (auto [index, step] : llvm::enumerate(steps))
    patch = PatchExchangeOp::create(
        b, step.getType(getElementTypeOrSelf(patch)), patch, distance << index);
  return patch;
}
