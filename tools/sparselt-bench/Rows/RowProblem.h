//===- RowProblem.h - A product with a matrix stored by rows ----*- C++ -*-===//

#ifndef SPARSELT_BENCH_ROWS_ROWPROBLEM_H
#define SPARSELT_BENCH_ROWS_ROWPROBLEM_H

#include "Reference/Rows.h"
#include "sparselt.h"

namespace sparselt::bench {

struct Problem;

/// What such a problem has beyond a matmul's sizes, layouts and scalars.
struct RowProblem {
  enum class Kind { Uniform, Banded, PowerLaw, Stencil7, Stencil27 };

  /// Whether it is called as hipSPARSE's bsrmm is: with no workspace, and with
  /// nothing known of its rows.
  bool isBsrmm = false;
  sparseltRowFormat format = SPARSELT_CSR;
  reference::NumberFormat number;
  Kind kind = Kind::Uniform;
  int64_t blockSize = 1, meanLength = 16;
  /// Known once the pattern has been drawn.
  int64_t entries = 0;

  /// Makes the matrix square, of whole blocks, and for a stencil a cube.
  static void settle(Problem &problem);

  reference::Pattern drawPattern(int64_t blockRows) const;
  sparseltType getType() const;
  const char *getTypeName() const;

  static double getFlops(const Problem &problem);
  static double getTraffic(const Problem &problem);
  static std::string describe(const Problem &problem);
};

} // namespace sparselt::bench

#endif // SPARSELT_BENCH_ROWS_ROWPROBLEM_H
