//===- Ours.h - sparselt as a contestant ------------------------*- C++ -*-===//

#ifndef SPARSELT_BENCH_CONTESTANTS_OURS_H
#define SPARSELT_BENCH_CONTESTANTS_OURS_H

#include "Contestants/Contestant.h"
#include "Data/Operands.h"
#include "Data/Weight.h"

namespace sparselt::bench {

/// Which of our kernels for a problem.
struct Variant {
  bool hasFastSums = false;
  int32_t index = 0;
  /// If not empty, this overrides the index.
  std::string schedule;
};

/// The result points into `variant`. Operands without data serve for compiling.
sparseltProblem translate(const Operands &operands, const Variant &variant,
                          void *weight = nullptr);

/// Nothing if the library refuses the variant; sparseltGetLastError says why.
std::optional<std::string> findSchedule(const Operands &operands,
                                        const Variant &variant);

Contestant makeOurMatmul(const Operands &operands, const Variant &variant,
                         Weight &weight, Memory &memory);

Contestant makeOurPacking(const Problem &problem, Copies input, void *output);

} // namespace sparselt::bench

#endif // SPARSELT_BENCH_CONTESTANTS_OURS_H
