//===- Race.h - Checks and times contestants in turn ------------*- C++ -*-===//
//
// A GPU's clock follows the power that it has just drawn, so times compare only
// if they were taken alternately.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_BENCH_MEASURE_RACE_H
#define SPARSELT_BENCH_MEASURE_RACE_H

#include "Contestants/Contestant.h"
#include "Data/Memory.h"
#include "Measure/Result.h"

namespace sparselt::bench {

struct Entry {
  Result result;
  /// Has no `launch` if the result already says why.
  Contestant contestant;
  std::span<char> output;
  /// Judges the output. May be empty.
  std::function<Verdict()> judge;
};

class Race {
public:
  Race(const Options &options, Memory &memory);

  /// Fills in the results. The simulator runs each entry once, and untimed.
  void run(std::span<Entry> entries, const Budget &budget, bool usesGraphs);

private:
  class Lane;

  const Options &options;
  Memory &memory;
  Driver::Stream stream;
};

} // namespace sparselt::bench

#endif // SPARSELT_BENCH_MEASURE_RACE_H
