//===- Entries.h - How a kernel finds the entries of a row ------*- C++ -*-===//
//
// This is all that differs between the formats. The rows of a slice take its
// entries in turn, so dividing an entry's number by the slice's height gives a
// position, at which every row of the slice has one entry.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_LIB_TRANSFORMS_ROWS_ENTRIES_H
#define SPARSELT_LIB_TRANSFORMS_ROWS_ENTRIES_H

#include "Transforms/Rows/Patches.h"
#include "Transforms/Tile/KernelBuilder.h"

namespace sparselt {

struct Positions {
  Int first, count;
};

class Entries {
public:
  /// Passes the indices of `op` to `kernel`, where the matrix has `blockRows`.
  Entries(SpmmOp op, KernelBuilder &kernel, Int blockRows);

  /// The rows of a slice.
  Int getHeight() const { return height; }

  Positions findPositions(Int slice) const;

  /// The slice that has `position`, or if none has it the last before it. All
  /// threads of a wave take part, and each `team` of neighbours has one
  /// position.
  Int findSlice(Int position, int team) const;

  /// Whether a slice is cut into pieces of this length. One that ends past the
  /// entries is not, since the workspace has no room for them.
  Int isCut(Positions slice, int piece) const;

  Int getEntry(Int position, Int rowInSlice) const {
    return position * height + rowInSlice;
  }

  /// The column as it is stored, and then as counted from 0.
  Int loadColumn(Int entry, mlir::Value mask) const;
  Int dropBase(Int index) const { return index - base; }

  /// Whether an entry in this column is no padding; null if none is.
  mlir::Value isPresent(Int column) const;

private:
  Int loadPosition(Int slice) const;

  Emitter &b;
  mlir::Value columns, offsets;
  Int blockRows, height;
  int base;
  bool isPadded;
};

} // namespace sparselt

#endif // SPARSELT_LIB_TRANSFORMS_ROWS_ENTRIES_H
