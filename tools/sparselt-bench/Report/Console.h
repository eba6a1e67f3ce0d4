//===- Console.h - One problem's results, for a reader ----------*- C++ -*-===//

#ifndef SPARSELT_BENCH_REPORT_CONSOLE_H
#define SPARSELT_BENCH_REPORT_CONSOLE_H

#include "Measure/Result.h"

#include "llvm/Support/raw_ostream.h"

namespace sparselt::bench {

const Result *findResult(llvm::ArrayRef<Result> results, Role role);

/// A line of times, and a line for each candidate, count and mistake.
void printResults(llvm::raw_ostream &out, const Options &options,
                  llvm::ArrayRef<Result> results);

/// hipsparselt-bench's line of names and line of values.
void printColumns(llvm::raw_ostream &out, const Options &options,
                  const Problem &problem, const Result &result);

} // namespace sparselt::bench

#endif // SPARSELT_BENCH_REPORT_CONSOLE_H
