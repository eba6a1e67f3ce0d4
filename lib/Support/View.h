//===- View.h - A kernel's picture of a matrix in global memory -*- C++ -*-===//

#ifndef SPARSELT_LIB_SUPPORT_VIEW_H
#define SPARSELT_LIB_SUPPORT_VIEW_H

#include "Support/Int.h"
#include "sparselt/Dialect/SparseLt.h"

namespace sparselt {

/// What is known of a memref of batches x rows x columns, from its type and
/// from the facts that come with it. An axis is 0 for rows and 1 for columns.
class View {
public:
  View(mlir::MemRefType type, FactsAttr facts) : type(type), facts(facts) {}

  /// Of a function's argument.
  explicit View(mlir::Value memref);

  mlir::MemRefType getType() const { return type; }
  FactsAttr getFacts() const { return facts; }
  int getElementBytes() const { return getByteWidth(type.getElementType()); }
  bool isBatched() const { return !isBroadcast(type, 0); }
  bool isBroadcastAlong(int axis) const { return isBroadcast(type, axis + 1); }

  /// The axis of stride 1; columns if there is none.
  int getFastAxis() const { return getContiguousAxis(type).value_or(1); }

  /// Bytes, at most 16, that divide the address of every line along the fast
  /// axis.
  int getAlignment() const;

  /// A divisor of the size along `axis`.
  int64_t getMultiple(int axis) const;

  /// `inside` if tiles of `side` fit the axis evenly, and otherwise `ragged`.
  Edge getEdge(int axis, int side, Edge ragged) const {
    return getMultiple(axis) % side == 0 ? Edge::Inside : ragged;
  }

  /// The elements that one access can take for a tile in `layout`.
  int getAccessWidth(const Layout &layout) const;

  /// Whether byte offsets within a tile of this shape fit 31 bits.
  bool hasNarrowOffsets(Coord shape) const;

  /// What a schedule needs to know of it.
  MatmulShape::Operand describe() const;

private:
  mlir::MemRefType type;
  FactsAttr facts;
};

/// The facts of a function's argument, or null.
FactsAttr lookupFacts(mlir::Value memref);

/// A dimension's size as i32, and its stride in bytes as i64.
Int emitSize(Emitter &b, mlir::Value view, int dimension);
Int emitByteStride(Emitter &b, mlir::Value view, int dimension);

} // namespace sparselt

#endif // SPARSELT_LIB_SUPPORT_VIEW_H
