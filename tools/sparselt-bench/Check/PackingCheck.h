//===- PackingCheck.h - Prune, check and compress against the host -*- C++
//-*-===//

#ifndef SPARSELT_BENCH_CHECK_PACKINGCHECK_H
#define SPARSELT_BENCH_CHECK_PACKINGCHECK_H

#include "Check/Verdict.h"
#include "Input/Problem.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace sparselt::bench {

/// `flag` holds the answer for a pruned weight. `checkUnpruned` must raise it.
Verdict judgeCheck(void *flag, llvm::function_ref<void()> checkUnpruned);

/// Judges a sample of the `output` of prune or compress. Ours must have
/// the reference's bits. A peer may break ties otherwise, and has its own
/// compressed format, which only its matmul can check.
Verdict judgePacking(const Problem &problem, void *output, bool isPeer);

} // namespace sparselt::bench

#endif // SPARSELT_BENCH_CHECK_PACKINGCHECK_H
