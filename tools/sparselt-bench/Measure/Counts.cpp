//===- Counts.cpp - What the simulator counted ----------------------------===//

#include "Measure/Counts.h"

#include "Support/SharedLibrary.h"

namespace sparselt::bench {

static decltype(sparseltSimLastCounts) *findCounter() {
  auto hip = SharedLibrary::open("libamdhip64.so.7", RTLD_NOLOAD);
  return hip ? hip->find<decltype(sparseltSimLastCounts)>(
                   "sparseltSimLastCounts")
             : nullptr;
}

bool isSimulated() { return findCounter(); }

sparseltSimCounts getLastCounts() {
  sparseltSimCounts counts;
  if (findCounter()(&counts) != 0)
    fail(SPARSELT_INTERNAL_ERROR, "the simulator has run no kernel");
  return counts;
}

static double countConflicts(const sparseltSimCounts &counts) {
  return counts.ldsReadConflictCycles + counts.ldsWriteConflictCycles;
}

static Counts addResources(Counts counts, const sparseltSimCounts &launch) {
  counts.insert(counts.end(), {{"code_bytes", double(launch.codeBytes)},
                               {"vgprs", double(launch.vgprs)},
                               {"agprs", double(launch.agprs)},
                               {"lds_bytes", double(launch.ldsBytes)},
                               {"scratch_bytes", double(launch.scratchBytes)}});
  return counts;
}

Counts describeLaunch(const sparseltSimCounts &launch) {
  return addResources({{"workgroups", double(launch.workgroups)},
                       {"instructions", double(launch.totalInstructions)},
                       {"bytes_read", double(launch.globalBytesRead)},
                       {"bytes_written", double(launch.globalBytesWritten)},
                       {"lds_conflicts", countConflicts(launch)}},
                      launch);
}

Counts describeLoop(const sparseltSimCounts &shorter,
                    const sparseltSimCounts &longer, double flops,
                    double steps) {
  double matrix = longer.instructions.matrix - shorter.instructions.matrix;
  double all = longer.totalInstructions - shorter.totalInstructions;
  double bytes = longer.globalBytesRead - shorter.globalBytesRead;
  double moves = longer.instructions.accumulatorMove -
                 shorter.instructions.accumulatorMove;
  double conflicts = countConflicts(longer) - countConflicts(shorter);
  double inFlight = (longer.loadsInFlight - shorter.loadsInFlight) / matrix;
  double loadsPerStep =
      (longer.instructions.globalLoad - shorter.instructions.globalLoad) /
      (steps * longer.waves);
  return addResources({{"other_per_matrix", (all - matrix) / matrix},
                       {"bytes_per_kflop", 1000 * bytes / flops},
                       {"moves_per_matrix", moves / matrix},
                       {"conflicts_per_matrix", conflicts / matrix},
                       {"steps_ahead", inFlight / loadsPerStep}},
                      longer);
}

} // namespace sparselt::bench
