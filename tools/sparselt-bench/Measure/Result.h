//===- Result.h - What is known of one contestant ---------------*- C++ -*-===//

#ifndef SPARSELT_BENCH_MEASURE_RESULT_H
#define SPARSELT_BENCH_MEASURE_RESULT_H

#include "Check/Verdict.h"
#include "Input/Options.h"
#include "Measure/Counts.h"

namespace sparselt::bench {

struct Result {
  Role role;
  std::string library, schedule;
  /// In our list for the problem, or -1 for a forced schedule.
  int32_t scheduleIndex = 0;
  Verdict verdict;

  /// The median for one launch. The simulator has counts instead.
  std::optional<double> microseconds;
  double noise = 0;
  int replays = 0;
  Counts counts;

  /// What the host's check cost.
  double referenceFlops = 0, referenceMicroseconds = 0;

  /// Whether the time may be compared with others.
  bool isRanked() const { return microseconds && !verdict.isBad(); }
};

} // namespace sparselt::bench

#endif // SPARSELT_BENCH_MEASURE_RESULT_H
