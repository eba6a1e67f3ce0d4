//===- Weight.h - The sparse operand, in each library's form ----*- C++ -*-===//

#ifndef SPARSELT_BENCH_DATA_WEIGHT_H
#define SPARSELT_BENCH_DATA_WEIGHT_H

#include "Data/Pool.h"

#include <functional>

namespace sparselt::bench {

inline Input getWeightInput(const Problem &problem) {
  return problem.isSparseB ? Input::B : Input::A;
}

/// Prunes on the host as `problem` asks.
reference::Matrix prune(const Problem &problem, reference::Matrix matrix);

/// Lays out our compressed form of the weight at `data`.
sparseltSparseMatrix layOutCompressed(const Problem &problem, void *data,
                                      size_t *bytes = nullptr);

/// Makes each form on first use, and keeps it while problems share the weight.
class Weight {
public:
  Weight(Memory &memory, size_t rotatingBytes)
      : memory(memory), rotatingBytes(rotatingBytes) {}

  void select(const Problem &problem);

  Copies getUnpruned();
  Copies getPruned();
  Copies getCompressed();

  /// The form called `name`, of which `write` makes the first copy.
  Copies getForm(const std::string &name, size_t bytes,
                 const std::function<void(char *)> &write);

private:
  void fill(char *data) const;

  Memory &memory;
  size_t rotatingBytes;
  Problem problem;
  std::map<std::string, Copies> forms;
};

} // namespace sparselt::bench

#endif // SPARSELT_BENCH_DATA_WEIGHT_H
