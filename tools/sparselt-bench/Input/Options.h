//===- Options.h - The command line -----------------------------*- C++ -*-===//

#ifndef SPARSELT_BENCH_INPUT_OPTIONS_H
#define SPARSELT_BENCH_INPUT_OPTIONS_H

#include "Input/Fields.h"

#include <optional>

namespace sparselt::bench {

/// The part that a contestant plays.
enum class Role {
  Ours,
  /// Ours with exact sums, where Ours has fp8's fast ones.
  Exact,
  /// Ours without the problem's bias and activation, to show what they cost.
  Plain,
  /// Ours without the longest row, which a check of the indices tells.
  Unchecked,
  /// The fastest Candidate, timed again.
  Searched,
  Sparse,
  SparseSearched,
  Dense,
  /// A copy that moves as many bytes as a packing function must.
  Copy,
  /// One listed or forced schedule.
  Candidate,
};

llvm::StringRef getName(Role role);

/// When a contestant has been timed enough. Times are in milliseconds.
struct Budget {
  unsigned minReplays = 9, maxReplays = 27;
  double warmupTime = 0, minTime = 0, maxTime = 1000;
  /// The median deviation from the median, over the median.
  double noise = 0.03;
};

struct Tolerances {
  /// Widen the allclose check.
  double absolute = 0, relative = 0;
  /// Further checks, which are off if negative.
  double norm = -1, ulps = -1;
};

struct Options {
  /// One for each problem.
  std::vector<Settings> problems;
  bool isSuite = false;
  std::string filter, functionFilter;
  bool onlyLists = false;
  int device = 0;

  std::vector<Role> roles;
  bool searches = false, showsCandidates = false, hasExactFp8 = false;
  unsigned peerSearchIterations = 0;
  std::string sparseLibrary, denseLibrary;

  unsigned launches = 12, coldLaunches = 1;
  unsigned rotatingMegabytes = 200;
  bool flushes = false, usesHostTimer = false;
  Budget budget;
  double candidateTime = 20;

  bool verifies = true;
  Tolerances tolerances;

  std::string csv;
  bool printsVerification = false, printsFunction = false;

  bool wants(Role role) const { return llvm::is_contained(roles, role); }
};

/// Exits after --help, --version or a flag that is not known.
Options parseOptions(int argc, char **argv);

} // namespace sparselt::bench

#endif // SPARSELT_BENCH_INPUT_OPTIONS_H
