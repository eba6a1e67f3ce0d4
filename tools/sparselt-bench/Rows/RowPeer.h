//===- RowPeer.h - cuSPARSE or hipSPARSE ------------------------*- C++ -*-===//

#ifndef SPARSELT_BENCH_ROWS_ROWPEER_H
#define SPARSELT_BENCH_ROWS_ROWPEER_H

#include "Contestants/Contestant.h"
#include "Contestants/Peer.h"
#include "Rows/RowOperands.h"

namespace sparselt::bench {

class RowPeer : public Peer {
public:
  /// Null if it is not installed.
  static std::unique_ptr<RowPeer> open();
  explicit RowPeer(SharedLibrary library);

  Contestant makeBsrmm(const RowOperands &operands) const;

  /// Those of SpMV or SpMM for the problem's format. The first is the default.
  static std::vector<int> listAlgorithms(const Problem &problem);

  /// SpMV or SpMM, with the preprocessing done.
  Contestant makeProduct(const RowOperands &operands, int algorithm,
                         Memory &memory) const;

private:
  /// Frees itself.
  using Descriptor = std::shared_ptr<void>;

  template <typename... Args>
  Descriptor create(const char *name, const char *destroy, Args... args) const;
  Descriptor describe(const sparseltRowMatrix &a, int64_t nonZeros) const;
  Descriptor describe(const sparseltVectors &vectors) const;

  void *handle, *generalMatrix;
};

} // namespace sparselt::bench

#endif // SPARSELT_BENCH_ROWS_ROWPEER_H
