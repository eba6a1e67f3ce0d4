//===- SparseLtRunner.h - A case through sparselt.h -------------*- C++ -*-===//

#ifndef SPARSELT_TEST_SUPPORT_SPARSELTRUNNER_H
#define SPARSELT_TEST_SUPPORT_SPARSELTRUNNER_H

#include "test/Support/Runner.h"

namespace sparselt::test {

/// Positions are padded and offset like their values, but always row-major.
inline Placement getPositionsPlacement(Placement values) {
  values.columnMajor = false;
  return values;
}

inline sparseltShape getSparseLtShape(const Shape &shape) {
  return {shape.batches, shape.rows, shape.cols};
}

/// The schedules of a real layer with so many tokens, as far as the problem
/// allows them.
std::vector<std::string> borrowSchedules(sparseltProblem problem,
                                         int64_t tokens);

class SparseLtRunner : public Runner {
public:
  SparseLtRunner(const Case &testCase, Matmul operands);
  explicit SparseLtRunner(const Case &testCase = {.api = Api::SparseLt})
      : SparseLtRunner(testCase, drawOperands(testCase)) {}

  int countSchedules() override;
  size_t plan(int schedule) override;
  std::string describeSchedule() override;
  void launch(hipStream_t stream) override;
  int search(hipStream_t stream) override;

  sparseltProblem problem;

private:
  /// Stands in for the problem's own list, unless it is empty.
  std::vector<std::string> borrowedSchedules;
};

} // namespace sparselt::test

#endif // SPARSELT_TEST_SUPPORT_SPARSELTRUNNER_H
