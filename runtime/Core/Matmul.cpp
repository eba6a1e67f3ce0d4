//===- Matmul.cpp - A matmul problem, checked and scheduled ---------------===//

#include "Core/Matmul.h"

#include "Aot/Recorder.h"

#include <algorithm>

using namespace sparselt;

Matmul::Matmul(const sparseltProblem &problem, const Context &context)
    : context(context), problem(problem) {
  if (problem.activation < SPARSELT_IDENTITY ||
      problem.activation > SPARSELT_ABS)
    fail(SPARSELT_INVALID_ARGUMENT, "%d is not an activation",
         problem.activation);
  if (problem.flags & ~SPARSELT_FAST_ACCUMULATION)
    fail(SPARSELT_INVALID_ARGUMENT, "the flags %#x have an unknown bit",
         problem.flags);
  if (problem.splitK < 0)
    fail(SPARSELT_INVALID_ARGUMENT, "splitK must not be negative");
  describeOperands();
  schedule();
}

void Matmul::describeOperands() {
  sparseltShape weight{problem.batch, problem.m, problem.k};
  checkShape(weight);
  checkSize("n", problem.n);

  auto [values, positions] = describeOperand(problem.a, weight, false);
  operands[kValues] = values;
  operands[kPositions] = positions;

  sparseltMatrix transposedB = problem.b;
  std::swap(transposedB.rowStride, transposedB.columnStride);
  operands[kDense] = describeOperand(
      transposedB, {problem.batch, problem.n, problem.k}, {"B", Use::Dense});
  if (problem.b.type != problem.a.values.type)
    fail(SPARSELT_INVALID_ARGUMENT, "A and B must have the same type");
  context.requireInputType(values.type.element);

  sparseltShape result{problem.batch, problem.m, problem.n};
  operands[kResult] =
      describeOperand(problem.d, result,
                      {.name = "D", .columns = Use::Tokens, .isWritten = true});
  auto describeOptional = [&](Role role, const char *name,
                              const sparseltMatrix &matrix) {
    if (matrix.type == SPARSELT_NONE && !matrix.data)
      return;
    operands[role] = describeOperand(
        matrix, result,
        {.name = name, .columns = Use::Tokens, .broadcasts = true});
  };
  describeOptional(kC, "C", problem.c);
  describeOptional(kAlphaVector, "the alpha vector", problem.alphaVector);
  describeOptional(kBetaVector, "the beta vector", problem.betaVector);
  describeOptional(kBias, "the bias", problem.bias);
  describeOptional(kGate, "the gate", problem.gate);

  for (const Operand &operand : operands)
    if (!context.target.converts(operand.type.element))
      fail(SPARSELT_UNSUPPORTED, "%s has the type %s, which %s lacks",
           operand.name, std::string(getName(operand.type.element)).c_str(),
           context.device.target.c_str());
  for (const Operand *vector :
       {&operands[kAlphaVector], &operands[kBetaVector]})
    if (vector->type.isPresent && vector->type.element != ElementType::F32)
      fail(SPARSELT_INVALID_ARGUMENT, "%s must have the type F32",
           vector->name);
  if (!operands[kC].type.isPresent &&
      (problem.beta != 0 || operands[kBetaVector].type.isPresent))
    fail(SPARSELT_INVALID_ARGUMENT, "without C, beta must be the scalar 0");
}

MatmulShape Matmul::getShape(bool withPointers) const {
  auto describe = [&](Role role) {
    const Operand &operand = operands[role];
    return MatmulShape::Operand{
        .rowsAreContiguous = operand.type.contiguous == kRows,
        .alignment =
            withPointers ? operand.type.alignment : operand.strideAlignment,
        .lineMultiple =
            std::min(getBytes(operand.type.element)
                         << operand.type.log2Multiples[operand.type.contiguous],
                     OperandType::kMaxAlignment),
        .hasSmallStrides = operand.type.hasSmallStrides};
  };
  // An empty problem has the schedules of the smallest one, and runs none.
  ElementType input = operands[kValues].type.element;
  int64_t k = std::max<int64_t>(problem.k, 8);
  return {.input = input,
          .output = operands[kResult].type.element,
          .batch = std::max<int64_t>(problem.batch, 1),
          .m = std::max<int64_t>(problem.m, 1),
          .n = std::max<int64_t>(problem.n, 1),
          .k = k,
          .values = describe(kValues),
          .positions = describe(kPositions),
          .dense = describe(kDense),
          .result = describe(kResult),
          .fastAccumulation = (problem.flags & SPARSELT_FAST_ACCUMULATION) &&
                              isFloat8(input) && !context.target.isAmd()};
}

void Matmul::schedule() {
  if (!problem.schedule) {
    choice = chooseSchedule(context, {.planned = getShape(false),
                                      .actual = getShape(true),
                                      .index = problem.scheduleIndex,
                                      .splitK = problem.splitK});
    return;
  }
  Schedule forced = forceSchedule(context, getShape(true), problem.schedule);
  choice = {.planned = forced, .actual = forced, .count = 1};
}

bool Matmul::needsProduct() const {
  return problem.k &&
         (problem.alpha != 0 || operands[kAlphaVector].type.isPresent);
}

Invocation Matmul::getInvocation(const Schedule &schedule,
                                 bool withPointers) const {
  Invocation invocation(Operation::Matmul);
  for (int role = 0; role < kNumRoles; ++role) {
    if (!operands[role].type.isPresent)
      continue;
    Operand operand = operands[role];
    if (!withPointers)
      operand.type.alignment = operand.strideAlignment;
    invocation.add(Role(role), operand);
  }
  for (float scalar :
       {problem.alpha, problem.beta, problem.activationParameters[0],
        problem.activationParameters[1]})
    invocation.add(scalar);

  Signature &signature = invocation.signature;
  signature.activation = problem.activation;
  signature.schedule = schedule;
  signature.fastAccumulation =
      signature.multiplies() && getShape(false).fastAccumulation;
  return invocation;
}

template <typename Visit>
void Matmul::forEachKernel(Visit visit) const {
  if (isEmpty())
    return;
  Schedule used = needsProduct() ? choice.actual : Schedule{};
  visit(getInvocation(used, true));
  // Better pointers, or another alpha, would bring the planned schedule back.
  if (problem.k && used != choice.planned && needsWorkspace(choice.planned))
    visit(getInvocation(choice.planned, false));
}

size_t Matmul::prepare() const {
  record(problem, context.device);
  size_t bytes = 0;
  forEachKernel([&](const Invocation &kernel) { bytes = kernel.prepare(); });
  return bytes;
}

std::vector<Signature> Matmul::listKernels() const {
  std::vector<Signature> signatures;
  forEachKernel([&](const Invocation &kernel) {
    signatures.push_back(kernel.signature);
  });
  return signatures;
}

void Matmul::run(void *workspace, size_t workspaceBytes,
                 Driver::Stream stream) const {
  record(problem, context.device);
  if (!isEmpty())
    getInvocation(needsProduct() ? choice.actual : Schedule{}, true)
        .run(stream, workspace, workspaceBytes);
}
