//===- Harness.h - What the problems of a run share -------------*- C++ -*-===//

#ifndef SPARSELT_BENCH_RUN_HARNESS_H
#define SPARSELT_BENCH_RUN_HARNESS_H

#include "Contestants/DensePeer.h"
#include "Contestants/SparsePeer.h"
#include "Measure/Race.h"

namespace sparselt::bench {

/// Receives results as soon as they are final.
using ResultSink = llvm::function_ref<void(llvm::ArrayRef<Result>)>;

struct Harness {
  /// Opens the peers that the options ask for.
  explicit Harness(const Options &options);

  /// An entry whose contestant `make` completes. If that fails, its result says
  /// why. `peer` is null for ours.
  static Entry enter(Role role, const Peer *peer,
                     llvm::function_ref<void(Entry &)> make);

  /// Races `candidates` briefly, and adds the winner to `entries` in `role`. It
  /// runs again there, lest it be credited with its luck.
  void enterFastest(std::vector<Entry> &candidates, Role role,
                    std::vector<Entry> &entries);

  const Options &options;
  Memory memory;
  Weight weight;
  Race race;
  std::unique_ptr<SparsePeer> sparsePeer;
  std::unique_ptr<DensePeer> densePeer;
};

/// The vendor's own copy between device buffers.
Contestant makeCopy(Copies input, char *output, size_t bytes);

std::vector<Result> getResults(llvm::ArrayRef<Entry> entries);

/// Compiles the matmul kernels of all the problems, on every core.
void compileAhead(const Options &options, llvm::ArrayRef<Problem> problems);

void runMatmul(Harness &harness, const Problem &problem, ResultSink report);
void runPacking(Harness &harness, const Problem &problem, ResultSink report);

} // namespace sparselt::bench

#endif // SPARSELT_BENCH_RUN_HARNESS_H
