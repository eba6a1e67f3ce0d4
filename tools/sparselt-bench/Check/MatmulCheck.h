//===- MatmulCheck.h - D against sums in f64 --------------------*- C++ -*-===//

#ifndef SPARSELT_BENCH_CHECK_MATMULCHECK_H
#define SPARSELT_BENCH_CHECK_MATMULCHECK_H

#include "Check/Verdict.h"
#include "Data/Operands.h"
#include "Input/Options.h"

namespace sparselt::bench {

/// What a contestant promises.
struct Accuracy {
  bool hasFastSums = false;
  /// A peer may round twice, or approximate an activation otherwise.
  bool isPeer = false;
};

/// Sums once, on all cores, and then judges any number of results. It checks
/// all of a small D, and a grid of rows and columns of a large one.
class MatmulCheck {
public:
  explicit MatmulCheck(const Operands &operands);

  /// Of what the device holds in D now.
  Verdict judge(Accuracy accuracy, const Tolerances &tolerances) const;

  double getMicroseconds() const { return microseconds; }
  double getFlops() const { return 2.0 * sums.size() * operands.problem.k; }

private:
  void sum();
  double applyEpilogue(double sum, size_t index) const;

  const Operands &operands;
  Sample sample;
  /// Each has an element for each of the sample's, or none if it is absent.
  std::vector<double> sums, c, gate, bias, alphas;
  /// The root mean square of the sums.
  double typicalSum = 0;
  double microseconds = 0;
};

} // namespace sparselt::bench

#endif // SPARSELT_BENCH_CHECK_MATMULCHECK_H
