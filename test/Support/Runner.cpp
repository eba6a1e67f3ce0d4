//===- Runner.cpp - A case on the device, ready to launch -----------------===//

#include "test/Support/Runner.h"

#include "test/Support/HipSparseLtRunner.h"
#include "test/Support/SparseLtRunner.h"
#include "test/Support/TestTable.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace sparselt::test {
namespace {

bool skipIfUnsuited(Runner &runner) {
  auto *own = dynamic_cast<SparseLtRunner *>(&runner);
  sparseltScheduleInfo info;
  if (!own || !getForcedSchedule() ||
      sparseltGetSchedule(&own->problem, &info) == SPARSELT_SUCCESS)
    return false;
  [] { GTEST_SKIP() << sparseltGetLastError(); }();
  return true;
}

} // namespace

std::unique_ptr<Runner> Runner::create(const Case &testCase, Matmul operands) {
  if (testCase.api == Api::SparseLt)
    return std::make_unique<SparseLtRunner>(testCase, std::move(operands));
  return std::make_unique<HipSparseLtRunner>(testCase, std::move(operands));
}

Runner::Runner(const Case &testCase, Matmul operands)
    : testCase(testCase), expected(std::move(operands)) {
  Guard guard = testCase.guard;
  if (testCase.sparseB)
    dense.emplace(expected.a, testCase.a, guard);
  else
    dense.emplace(expected.b, testCase.b, guard);
  d.emplace(makePoison(expected.output, expected.shape), testCase.d,
            Guard::Pattern);
  if (!testCase.cIsD)
    c.emplace(*expected.c, testCase.c, guard);
  if (expected.gate)
    gate.emplace(*expected.gate, testCase.gatePlacement, guard);

  auto uploadVector = [&](std::optional<DeviceMatrix> &to, const Matrix &from,
                          Per per, Placement placement) {
    placement.columnMajor = per == Per::Row;
    if (per != Per::None)
      to.emplace(from, placement, guard);
  };
  Placement shared{.offset = testCase.biasPlacement.offset, .broadcast = true};
  uploadVector(alpha, expected.alpha, testCase.alphaVector, shared);
  uploadVector(beta, expected.beta, testCase.betaVector, shared);
  if (expected.bias)
    uploadVector(bias, *expected.bias, testCase.bias, testCase.biasPlacement);
}

std::vector<int> Runner::orderByWorkspace() {
  std::vector<int> schedules(countSchedules());
  std::iota(schedules.begin(), schedules.end(), 0);
  std::ranges::sort(schedules, {},
                    [&](int schedule) { return plan(schedule); });
  return schedules;
}

void Runner::prepare(int schedule) {
  workspace.emplace(plan(schedule), testCase.workspaceOffset);
}

void Runner::reset() {
  // NaN catches a sum that is not cleared, and a small number a counter.
  workspace->poison(resets++ % 2 == 0 ? 0xff : 0x01);
  d->write(testCase.cIsD ? *expected.c
                         : makePoison(expected.output, expected.shape));
}

Matrix Runner::check() {
  Driver::get().synchronize();
  const std::pair<const char *, const std::optional<DeviceMatrix> &> inputs[] =
      {{"the sparse operand", sparse},
       {"the positions", positions},
       {"the dense operand", dense},
       {"C", c},
       {"alpha", alpha},
       {"beta", beta},
       {"the bias", bias},
       {"the gate", gate}};
  for (const auto &[name, input] : inputs)
    if (input)
      input->expectUnchanged(name);
  workspace->expectIntactGuards();

  Matrix result = d->read("D");
  if (std::optional<std::string> errors = findErrors(expected, result))
    ADD_FAILURE() << "with " << describeSchedule() << ", " << *errors;
  return result;
}

Matrix Runner::run(hipStream_t stream) {
  reset();
  launch(stream);
  return check();
}

const char *getForcedSchedule() {
  return std::getenv("SPARSELT_TEST_SCHEDULE");
}

std::optional<Matrix> expectRight(const Case &testCase, Matmul operands) {
  std::optional<Matrix> result;
  runTraced(toString(testCase), [&] {
    auto runner = Runner::create(testCase, std::move(operands));
    if (skipIfUnsuited(*runner))
      return;
    runner->prepare(testCase.schedule % runner->countSchedules());
    runTraced(runner->describeSchedule(), [&] { result = runner->run(); });
  });
  return result;
}

} // namespace sparselt::test
