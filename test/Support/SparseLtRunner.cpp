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

} // namespace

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
}

int SparseLtRunner::countSchedules() {
  int32_t count;
  REQUIRE(sparseltCountSchedules(&problem, &count));
  return count;
}

size_t SparseLtRunner::plan(int schedule) {
  problem.scheduleIndex = schedule;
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
