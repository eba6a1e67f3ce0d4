//===- Sparsity.h - Prune and compress on the host --------------*- C++ -*-===//
//
// Every matrix here is R x K, with its groups along the rows.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_REFERENCE_SPARSITY_H
#define SPARSELT_REFERENCE_SPARSITY_H

#include "Reference/Matrix.h"

namespace sparselt::reference {

/// Half of each group may be non-zero: 1:2 for F32, and 2:4 otherwise.
inline int getGroupSize(Format format) { return format == Format::F32 ? 2 : 4; }

/// Keeps the half of each group with the highest sum of magnitudes.
Matrix pruneStrips(Matrix matrix);

/// Keeps half of each row and each column of every square of groups, with the
/// highest sum of magnitudes. Ties are broken as hipSPARSELt breaks them.
Matrix pruneTiles(Matrix matrix);

struct Compressed {
  /// R x K/2.
  Matrix values;
  /// A nibble for each group, in bytes of format I8.
  Matrix positions;

  /// The bytes of hipSPARSELt's buffer, as one row: values, then positions.
  Matrix pack(bool kIsContiguous) const;
};

/// Non-zeros that do not fit are dropped.
Compressed compress(const Matrix &matrix);

} // namespace sparselt::reference

#endif // SPARSELT_REFERENCE_SPARSITY_H
