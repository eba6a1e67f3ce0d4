//===- SparseLtRunner.cpp - A case through sparselt.h ---------------------===//

#include "test/Support/SparseLtRunner.h"

#include <cmath>

namespace sparselt::test {
namespace {

sparseltActivation getActivation(const Activation &activation) {
  switch (activation.kind) {
  case Activation::Kind::None:
    break;
  case Activation::Kind::Relu:
    return activation.first == 0 && activation.second == INFINITY
               ? SPARSELT_RELU
               : SPARSELT_CLIPPED_RELU;
  case Activation::Kind::Gelu:
    return activation.first == 1 ? SPARSELT_GELU : SPARSELT_SCALED_GELU;
  case Activation::Kind::Abs:
    return SPARSELT_ABS;
  case Activation::Kind::LeakyRelu:
    return SPARSELT_LEAKY_RELU;
  case Activation::Kind::Sigmoid:
    return SPARSELT_SIGMOID;
  case Activation::Kind::Tanh:
    return SPARSELT_TANH;
  }
  return SPARSELT_IDENTITY;
}

sparseltMatrix viewVector(const std::optional<DeviceMatrix> &vector, Per per) {
  if (!vector)
    return {};
  sparseltMatrix view = vector->getView();
  (per == Per::Row ? view.columnStride : view.rowStride) = 0;
  return view;
}

/// The same types, orders and alignments at the size of a real layer.
sparseltProblem enlarge(const sparseltProblem &problem, int64_t tokens) {
  sparseltProblem layer;
  sparseltInitProblem(&layer);
  layer.m = 8192;
  layer.n = tokens;
  layer.k = 8192 + problem.k;
  layer.a = problem.a;
  layer.b = problem.b;
  layer.d = problem.d;
  layer.splitK = problem.splitK;
  for (sparseltMatrix *matrix :
       {&layer.a.values, &layer.a.positions, &layer.b, &layer.d})
    (matrix->columnStride == 1 ? matrix->rowStride : matrix->columnStride) +=
        1 << 16;
  return layer;
}

} // namespace

std::vector<std::string> borrowSchedules(sparseltProblem problem,
                                         int64_t tokens) {
  sparseltProblem layer = enlarge(problem, tokens);
  int32_t count;
  REQUIRE(sparseltCountSchedules(&layer, &count));
  std::vector<std::string> texts;
  for (; layer.scheduleIndex < count; ++layer.scheduleIndex) {
    sparseltScheduleInfo theirs, ours;
    REQUIRE(sparseltGetSchedule(&layer, &theirs));
    problem.schedule = theirs.text;
    if (sparseltGetSchedule(&problem, &ours) == SPARSELT_SUCCESS)
      texts.emplace_back(theirs.text);
  }
  return texts;
}

SparseLtRunner::SparseLtRunner(const Case &testCase, Matmul operands)
    : Runner(testCase, std::move(operands)) {
  Compressed compressed = compress(expected.a);
  sparse.emplace(compressed.values, testCase.a, testCase.guard);
  positions.emplace(compressed.positions, getPositionsPlacement(testCase.a),
                    testCase.guard);

  sparseltInitProblem(&problem);
  problem.batch = testCase.batch;
  problem.m = testCase.m;
  problem.n = testCase.n;
  problem.k = testCase.k;
  problem.a = {sparse->getView(), positions->getView()};
  problem.b = dense->getView();
  std::swap(problem.b.rowStride, problem.b.columnStride);
  problem.d = d->getView();

  problem.alpha = testCase.alpha;
  problem.beta = testCase.beta;
  if (testCase.beta != 0 || testCase.cIsD)
    problem.c = getC().getView();
  problem.alphaVector = viewVector(alpha, testCase.alphaVector);
  problem.betaVector = viewVector(beta, testCase.betaVector);
  problem.bias = viewVector(bias, testCase.bias);
  if (gate)
    problem.gate = gate->getView();
  problem.activation = getActivation(testCase.activation);
  problem.activationParameters[0] = testCase.activation.first;
  problem.activationParameters[1] = testCase.activation.second;

  problem.splitK = testCase.splitK;
  problem.schedule = getForcedSchedule();
  if (testCase.layerTokens != 0 && !problem.schedule)
    borrowedSchedules = borrowSchedules(problem, testCase.layerTokens);
}

int SparseLtRunner::countSchedules() {
  if (!borrowedSchedules.empty())
    return borrowedSchedules.size();
  int32_t count;
  REQUIRE(sparseltCountSchedules(&problem, &count));
  return count;
}

size_t SparseLtRunner::plan(int schedule) {
  if (borrowedSchedules.empty())
    problem.scheduleIndex = schedule;
  else
    problem.schedule = borrowedSchedules[schedule].c_str();
  size_t bytes;
  REQUIRE(sparseltPrepareMatmul(&problem, &bytes));
  return bytes;
}

std::string SparseLtRunner::describeSchedule() {
  sparseltScheduleInfo info;
  REQUIRE(sparseltGetSchedule(&problem, &info));
  return info.text;
}

void SparseLtRunner::launch(hipStream_t stream) {
  REQUIRE(sparseltMatmul(&problem, workspace->getData(), workspace->getSize(),
                         stream));
}

int SparseLtRunner::search(hipStream_t stream) {
  int32_t fastest;
  REQUIRE(sparseltSearchMatmul(&problem, workspace->getData(),
                               workspace->getSize(), stream, 1, &fastest));
  return problem.scheduleIndex = fastest;
}

} // namespace sparselt::test
