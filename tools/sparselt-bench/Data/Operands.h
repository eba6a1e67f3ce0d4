//===- Operands.h - A matmul's dense operands -------------------*- C++ -*-===//

#ifndef SPARSELT_BENCH_DATA_OPERANDS_H
#define SPARSELT_BENCH_DATA_OPERANDS_H

#include "Data/Pool.h"

namespace sparselt::bench {

/// The matrices of a matmul, but for its weight. Absent ones have no type.
struct Operands {
  /// Without data.
  explicit Operands(const Problem &problem);

  /// Gives each matrix a buffer whose name starts with `prefix`, and its data.
  void upload(Memory &memory, const std::string &prefix);

  /// The values that `upload` gives to a sample of one of the matrices.
  reference::Matrix gather(Input input, const sparseltMatrix &matrix,
                           const Sample &sample) const {
    return getPool(matrix).gather(input, matrix, sample);
  }
  const Pool &getPool(const sparseltMatrix &matrix) const {
    return Pool::get(toFormat(matrix.type), problem.initialization);
  }

  Input getDenseInput() const {
    return problem.isSparseB ? Input::A : Input::B;
  }

  Problem problem;
  /// Whichever of A and B is dense, as k x tokens.
  sparseltMatrix dense{};
  /// Each of these is m x n.
  sparseltMatrix c{}, d{}, gate{}, bias{}, alphas{};
};

} // namespace sparselt::bench

#endif // SPARSELT_BENCH_DATA_OPERANDS_H
