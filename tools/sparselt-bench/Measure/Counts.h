//===- Counts.h - What the simulator counted --------------------*- C++ -*-===//

#ifndef SPARSELT_BENCH_MEASURE_COUNTS_H
#define SPARSELT_BENCH_MEASURE_COUNTS_H

#include "sparselt-sim.h"

#include <vector>

namespace sparselt::bench {

/// Whether the driver is sparselt-sim's.
bool isSimulated();

/// Of this thread's latest launch.
sparseltSimCounts getLastCounts();

struct Count {
  const char *name;
  double value;
};
using Counts = std::vector<Count>;

/// Describes a whole launch.
Counts describeLaunch(const sparseltSimCounts &launch);

/// Describes a main loop, from two launches that differ only in how often it
/// ran. The longer one did `flops` more, in `steps` more steps.
Counts describeLoop(const sparseltSimCounts &shorter,
                    const sparseltSimCounts &longer, double flops,
                    double steps);

} // namespace sparselt::bench

#endif // SPARSELT_BENCH_MEASURE_COUNTS_H
