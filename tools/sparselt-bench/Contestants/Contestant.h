//===- Contestant.h - One way to solve a problem ----------------*- C++ -*-===//

#ifndef SPARSELT_BENCH_CONTESTANTS_CONTESTANT_H
#define SPARSELT_BENCH_CONTESTANTS_CONTESTANT_H

#include "Driver/Driver.h"

#include <functional>

namespace sparselt::bench {

/// Ready to run: planned, compiled, and with its weight in place.
struct Contestant {
  /// Queues one launch. Launches are numbered, to rotate over the copies.
  std::function<void(int launch, Driver::Stream)> launch;
  int copies = 1;
  /// The kernel that was chosen, as its library names it.
  std::string schedule;
};

} // namespace sparselt::bench

#endif // SPARSELT_BENCH_CONTESTANTS_CONTESTANT_H
