//===- Summary.h - Ratios over groups of problems ---------------*- C++ -*-===//

#ifndef SPARSELT_BENCH_REPORT_SUMMARY_H
#define SPARSELT_BENCH_REPORT_SUMMARY_H

#include "Measure/Result.h"

#include "llvm/Support/raw_ostream.h"

namespace sparselt::bench {

/// Each contestant's time over ours, as a geometric mean and at its lowest. A
/// label "a b c" counts in the groups "a b c", "b c", "a", "b", "c" and "all".
class Summary {
public:
  void add(const Problem &problem, llvm::ArrayRef<Result> results);

  /// Prints nothing if there was nothing to compare.
  void print(llvm::raw_ostream &out) const;

private:
  struct Row {
    std::string name, label;
    std::map<Role, double> ratios;
  };
  std::vector<Row> rows;
};

} // namespace sparselt::bench

#endif // SPARSELT_BENCH_REPORT_SUMMARY_H
