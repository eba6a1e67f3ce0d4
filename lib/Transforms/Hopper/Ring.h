//===- Ring.h - The slots that producer and consumers share -----*- C++ -*-===//

#ifndef SPARSELT_LIB_TRANSFORMS_HOPPER_RING_H
#define SPARSELT_LIB_TRANSFORMS_HOPPER_RING_H

#include "Transforms/Hopper/Boxes.h"
#include "Transforms/Hopper/WarpGroup.h"
#include "Transforms/KLoop.h"

namespace sparselt {

/// A place in the ring.
struct Cursor {
  /// The step's slot of signals and of the dense factor, and how often the ring
  /// has wrapped, modulo 2.
  Int slot, parity;
  /// The slot of the values and positions, which may serve several steps.
  Int sparseSlot;

  static Cursor get(Emitter &b, mlir::ValueRange values) {
    return {{b, values[0]}, {b, values[1]}, {b, values[2]}};
  }
  Values getValues() const { return {slot, parity, sparseSlot}; }
};

/// The producer waits until a slot is `empty` and fills it; the consumers wait
/// until it is `full`, multiply and release it. Both go by spans: the steps
/// that one load of the sparse factor serves.
class Ring {
public:
  Ring(Emitter &b, const KLoop &kLoop, KernelSignature &signature,
       WarpGroup group);

  int getSpan() const { return span; }
  Values getMaps() const;

  /// Whether all producers fill the ring, rather than their first warp.
  bool needsWholeGroup() const { return !positions.boxes; }

  /// Fetches the span that starts at `step`.
  Cursor fill(const Replay &inTile, Int step, Cursor cursor);

  /// Adds the products of a span to `sums`, the tile's rows from `row` on. The
  /// last step's slot is released only if `releasesLast`.
  Cursor multiply(mlir::Value &sums, Int row, Cursor cursor,
                  mlir::Value releasesLast);

  /// After a tile, given the cursor that follows it: the group's own values in
  /// the unreleased slot as a buffer of another type, and that slot's release.
  mlir::Value borrow(SharedType type, Int row, Cursor next);
  void giveBack(Cursor next);

private:
  /// One operand's tiles on their way to shared memory.
  struct Stream {
    TileLoadOp load;
    /// The workgroups that share each tile, and the distance of their ranks.
    int sharers, rankStride;
    /// Absent for positions that the copy engine cannot carry.
    std::optional<Boxes> boxes;
    mlir::TypedValue<SharedType> buffer;
  };

  void open(Stream &stream, int steps, int slots, KernelSignature &signature);
  Int getTokensPerWeight();
  void fetch(const Stream &stream, mlir::Value map, const Origin &origin,
             Int slot, Int signal);
  void copyPositions(Origin origin, Cursor cursor);
  void release(Int slot);
  Cursor advance(Cursor cursor, bool endsSpan);
  int getSharers() const { return values.sharers * dense.sharers; }

  Emitter &b;
  KLoop kLoop;
  WarpGroup group;
  int stages, span;
  Stream values, positions, dense;
  mlir::Value full, empty;
};

} // namespace sparselt

#endif // SPARSELT_LIB_TRANSFORMS_HOPPER_RING_H
