//===- Groups.h - The scalar logic of pruning and packing -------*- C++ -*-===//
//
// A group is the elements along k of which half are kept: four, or two of f32.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_LIB_SUPPORT_GROUPS_H
#define SPARSELT_LIB_SUPPORT_GROUPS_H

#include "Support/Int.h"

namespace sparselt {

/// Both signs of zero are zero; NaN is not.
Int isNonZero(Emitter &b, mlir::Value element);

/// A group with its smaller half zeroed.
Values emitPruneStrip(Emitter &b, mlir::ValueRange group);

/// The same for a square of groups, given row by row, along both axes.
Values emitPruneTile(Emitter &b, mlir::ValueRange square);

/// An i32 that is non-zero if more than half of the group is.
mlir::Value emitCheck(Emitter &b, mlir::ValueRange group);

/// The kept values of two groups, followed by their byte of positions.
Values emitCompress(Emitter &b, mlir::ValueRange groups);
Values emitDecompress(Emitter &b, mlir::ValueRange packed);

} // namespace sparselt

#endif // SPARSELT_LIB_SUPPORT_GROUPS_H
