//===- Entries.cpp - How a kernel finds the entries of a row --------------===//

#include "Transforms/Rows/Entries.h"
#include "Transforms/Rows/Spmm.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace sparselt;

Entries::Entries(SpmmOp op, KernelBuilder &kernel, Int blockRows)
    : b(kernel.b),
      columns(kernel.pass(getRowOperand(op, op.getColumnsMutable()))),
      blockRows(blockRows),
      height(op.getOffsets() ? Int::i32(b, op.getSlice()) : blockRows),
      base(op.getBase()), isPadded(op.isPadded()) {
  if (op.getOffsets())
    offsets = kernel.pass(getRowOperand(op, op.getOffsetsMutable()[0]));
}

Int Entries::loadPosition(Int slice) const {
  Int offset(b, loadNumber(b, offsets, slice));
  return dropBase(offset.to(b.getI32Type())) / height;
}

Positions Entries::findPositions(Int slice) const {
  if (!offsets)
    return {Int::i32(b, 0), emitSize(b, columns, 0) / height};
  Int first = loadPosition(slice);
  return {first, loadPosition(slice + 1) - first};
}

Int Entries::findSlice(Int position, int team) const {
  // Each round waits for memory, so it finds several bits of the answer.
  int probes = std::max(team, std::min(4 * team, 16));
  int bits = llvm::Log2_32(probes);
  DepthLanes lanes{team, /*distance=*/1, Int::threadId(b) % team};
  Int zero = Int::i32(b, 0), slices = blockRows.ceilDiv(height);
  Int leading(b, math::CountLeadingZerosOp::create(b, slices));
  Int rounds = (Int::i32(b, 32) - leading).ceilDiv(bits);
  Reduction reduction(b, {{zero, zero, zero}, {1, 1}}, lanes, /*fastAxis=*/0);

  auto narrow = [&](Int round, ValueRange carried) {
    Int low(b, carried[0]), shift = (rounds - round - 1) * bits;
    Int last = (slices - 1 - low) >> shift, passed = zero;
    for (int first = 0; first < probes; first += lanes.count) {
      Int probe = (lanes.number + first).min(last);
      Int isPast = loadPosition(low + (probe << shift)) > position;
      passed = passed + isPast.select(0, 1);
    }
    Int best = Int(b, reduction.emit(b, passed)) - 1;
    return Values{low + (best.min(last).max(0) << shift)};
  };
  return {b, emitFor(b, zero, rounds, 1, Value(zero), narrow)->getResult(0)};
}

Int Entries::isCut(Positions slice, int piece) const {
  Int isLong = slice.count > piece;
  return isLong &
         (emitSize(b, columns, 0) / height > slice.first + slice.count - 1);
}

Int Entries::loadColumn(Int entry, Value mask) const {
  return Int(b, loadNumber(b, columns, entry, mask)).to(b.getI32Type());
}

Value Entries::isPresent(Int column) const {
  return isPadded ? Value(column > base - 1) : Value();
}
