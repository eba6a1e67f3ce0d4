//===- Addressing.h - From places in a tile to addresses --------*- C++ -*-===//

#ifndef SPARSELT_LIB_CONVERSION_TILESTOLANES_ADDRESSING_H
#define SPARSELT_LIB_CONVERSION_TILESTOLANES_ADDRESSING_H

#include "Conversion/TilesToLanes/LaneTile.h"
#include "Support/View.h"

namespace sparselt {

/// Finds a thread's runs of a tile in global memory.
class GlobalAddressing {
public:
  GlobalAddressing(Emitter &b, mlir::Value memref, mlir::ValueRange origin,
                   TileType tile, std::array<Edge, 2> edges, int interleave = 0)
      : GlobalAddressing(b, memref, origin, tile.getShape(), tile.getLayout(),
                         edges, interleave) {}
  /// The layout may be swizzled.
  GlobalAddressing(Emitter &b, mlir::Value memref, mlir::ValueRange origin,
                   Coord shape, const Layout &layout, std::array<Edge, 2> edges,
                   int interleave);

  struct Location {
    mlir::Value offset;
    /// Null if the run is always within the view.
    mlir::Value mask;
  };
  Location locate(Coord corner);

  /// The same for all places that are one element of the view.
  Coord dropBroadcast(Coord place) const;

  /// The elements of one access, and their bytes.
  Coord run;
  int bytes;
  mlir::Value base;

private:
  Emitter &b;
  View view;
  std::array<Edge, 2> edges;
  /// As in `tile.load`, and the rows of a half.
  int interleave;
  mlir::Value half;
  /// Along each axis: the thread's own place, the bytes between neighbours, and
  /// the view's elements from the origin on.
  std::array<mlir::Value, 2> places, strides, remaining;
  /// The bits of a place that differ among threads.
  std::array<int, 2> threadBits = {};
};

/// Finds a thread's places of a tile in a slot of shared memory.
class SharedAddressing {
public:
  /// The tile starts at `row`, if there is one.
  SharedAddressing(Lowering &b, mlir::Value buffer, mlir::Value slot,
                   mlir::Value row, const Steps &thread);

  Int locate(Coord place);

private:
  /// An address is the sum of a swizzled one within an atom and the atom's.
  int getWithinAtom(Coord place) const;
  int getAtomStride(int axis) const;

  Emitter &b;
  SharedType type;
  Layout layout;
  Coord atom;
  mlir::Value threadInAtom, start;
  /// The address bits that differ among threads.
  int threadBits = 0;
};

/// The axis along which a buffer is contiguous.
int getFastAxis(SharedType buffer);

/// The address of a slot.
Int emitSlotAddress(Lowering &b, mlir::Value buffer, mlir::Value slot);

} // namespace sparselt

#endif // SPARSELT_LIB_CONVERSION_TILESTOLANES_ADDRESSING_H
