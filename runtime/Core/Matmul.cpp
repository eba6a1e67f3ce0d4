//===- Matmul.cpp - A matmul problem, checked and scheduled ---------------===//

#include "Core/Matmul.h"

#include "Aot/Recorder.h"
#include "sparselt/Target/Limits.h"

#include <algorithm>
#include <bit>

using namespace sparselt;

static bool isGiven(const sparseltMatrix &matrix) {
  return matrix.type != SPARSELT_NONE || matrix.data;
}

static void describePairs(Operand &factor) {
  Axis outer = factor.type.contiguous == kRows ? kColumns : kRows;
  if (double(factor.sizes[outer]) * factor.strides[outer] *
          getBytes(factor.type.element) >=
      kMaxPairedBytes)
    fail(SPARSELT_UNSUPPORTED, "a paired weight must span less than 2 GiB");
  factor.dropAlignmentAlong(kRows);
  factor.type.log2Multiples[kRows] =
      std::countr_zero(uint64_t(factor.sizes[kRows] | 2 * kMaxPairMultiple));
}

Matmul::Matmul(const sparseltProblem &problem, const Context &context)
    : context(context), problem(problem) {
  if (problem.activation < SPARSELT_IDENTITY ||
      problem.activation > SPARSELT_ABS)
    fail(SPARSELT_INVALID_ARGUMENT, "%d is not an activation",
         problem.activation);
  if (problem.flags &
      ~(SPARSELT_FAST_ACCUMULATION | SPARSELT_PAIRED | SPARSELT_GROUPED))
    fail(SPARSELT_INVALID_ARGUMENT, "the flags %#x have an unknown bit",
         problem.flags);
  if (problem.splitK < 0)
    fail(SPARSELT_INVALID_ARGUMENT, "splitK must not be negative");
  describeFactors();
  if (problem.epilogue)
    describeNamedOperands();
  else
    describeFixedEpilogue();
  schedule();
}

void Matmul::describeFactors() {
  sparseltShape weight{problem.batch, problem.m, problem.k};
  checkShape(weight);
  checkSize("n", problem.n);
  if (isPaired())
    checkSize("twice m", weight.rows *= 2);

  auto [values, positions] =
      describeOperand(problem.a, weight, false, isGrouped());
  if (isPaired())
    for (Operand *factor : {&values, &positions})
      describePairs(*factor);
  operands[kValues] = values;
  operands[kPositions] = positions;

  sparseltMatrix transposedB = problem.b;
  std::swap(transposedB.rowStride, transposedB.columnStride);
  operands[kDense] = describeOperand(
      transposedB, {isGrouped() ? 1 : problem.batch, problem.n, problem.k},
      {"B", Use::Dense});
  if (problem.b.type != problem.a.values.type)
    fail(SPARSELT_INVALID_ARGUMENT, "A and B must have the same type");
  context.requireInputType(values.type.element);
  operands[kResult] =
      describeResultLike(problem.d, {.name = "D", .isWritten = true});

  if (isGrouped()) {
    operands[kDense].dropAlignmentAlong(kRows);
    operands[kCounts] =
        describeOperand({.data = const_cast<int32_t *>(problem.tokenCounts),
                         .type = SPARSELT_I32,
                         .batchStride = 1},
                        {problem.batch, 1, 1},
                        {.name = "the token counts",
                         .columns = Use::Tokens,
                         .broadcasts = true,
                         .isPerGroup = true});
    operands[kCounts].dropAlignmentAlong(kNumAxes);
  } else if (problem.tokenCounts) {
    fail(SPARSELT_INVALID_ARGUMENT,
         "token counts need the flag SPARSELT_GROUPED");
  }
}

Operand Matmul::describeResultLike(const sparseltMatrix &matrix,
                                   Use use) const {
  use.columns = Use::Tokens;
  int64_t batch = isGrouped() && use.isWritten ? 1 : problem.batch;
  Operand operand = describeOperand(matrix, {batch, problem.m, problem.n}, use);
  if (isGrouped())
    operand.dropAlignmentAlong(kColumns);
  if (!context.target.converts(operand.type.element))
    fail(SPARSELT_UNSUPPORTED, "%s has the type %s, which %s lacks",
         operand.name, std::string(getName(operand.type.element)).c_str(),
         context.device.target.c_str());
  return operand;
}

void Matmul::describeNamedOperands() {
  if (problem.alpha != 1 || problem.beta != 0 ||
      problem.activation != SPARSELT_IDENTITY ||
      std::ranges::any_of(
          std::array{&problem.c, &problem.alphaVector, &problem.betaVector,
                     &problem.bias, &problem.gate},
          [](const sparseltMatrix *matrix) { return isGiven(*matrix); }))
    fail(SPARSELT_INVALID_ARGUMENT,
         "an epilogue replaces alpha, beta, C, their vectors, the bias, the "
         "gate and the activation, which must stay unset");
  formula = &getFormula(problem.epilogue);
  Bindings bindings = bind(*formula, problem);
  formulaReadsProduct = bindings.readsProduct;
  named.reserve(bindings.operands.size());
  for (Binding binding : bindings.operands) {
    Operand &operand = named.emplace_back(Named{binding}).operand;
    const auto &[name, matrix, scalar] = *binding.operand;
    switch (formula->variables[binding.variable].kind) {
    case Variable::Input:
      if (isGiven(matrix))
        operand =
            describeResultLike(matrix, {.name = name, .broadcasts = true});
      break;
    case Variable::Assigned:
      operand = describeResultLike(matrix, {.name = name, .isWritten = true});
      break;
    case Variable::Maximum:
      if (matrix.type != SPARSELT_F32 || matrix.rowStride ||
          matrix.columnStride || (problem.batch > 1 && matrix.batchStride))
        fail(SPARSELT_INVALID_ARGUMENT,
             "%s is an amax, so it must be one F32 with strides of 0", name);
      operand = describeOperand(
          matrix, {1, 1, 1},
          {.name = name, .columns = Use::Tokens, .broadcasts = true});
      break;
    }
    // One kernel serves a lone number at any address.
    if (operand.type.isPresent)
      operand.dropAlignmentAlong(kNumAxes);
  }
  for (const Named &maximum : named)
    if (isMaximum(maximum) && maximum.operand.address)
      for (const Named &other : named)
        if (&other != &maximum &&
            other.operand.address == maximum.operand.address)
          fail(SPARSELT_INVALID_ARGUMENT,
               "the amax %s is cleared first, so it cannot also be %s",
               maximum.operand.name, other.operand.name);
}

void Matmul::describeFixedEpilogue() {
  if (isPaired() || problem.numOperands)
    fail(SPARSELT_INVALID_ARGUMENT,
         "a paired weight and named operands need an epilogue");
  auto describeOptional = [&](Role role, const char *name,
                              const sparseltMatrix &matrix) {
    if (isGiven(matrix))
      operands[role] =
          describeResultLike(matrix, {.name = name, .broadcasts = true});
  };
  describeOptional(kC, "C", problem.c);
  describeOptional(kAlphaVector, "the alpha vector", problem.alphaVector);
  describeOptional(kBetaVector, "the beta vector", problem.betaVector);
  describeOptional(kBias, "the bias", problem.bias);
  describeOptional(kGate, "the gate", problem.gate);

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
          .m = std::max<int64_t>(operands[kValues].sizes[kRows], 1),
          .n = std::max<int64_t>(problem.n, 1),
          .k = k,
          .values = describe(kValues),
          .positions = describe(kPositions),
          .dense = describe(kDense),
          .result = describe(kResult),
          .fastAccumulation = (problem.flags & SPARSELT_FAST_ACCUMULATION) &&
                              isFloat8(input) && !context.target.isAmd(),
          .pairMultiple =
              isPaired()
                  ? 1 << (operands[kValues].type.log2Multiples[kRows] - 1)
                  : 0,
          .isGrouped = isGrouped()};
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
  if (formula)
    return problem.k && formulaReadsProduct;
  return problem.k &&
         (problem.alpha != 0 || operands[kAlphaVector].type.isPresent);
}

Invocation Matmul::getInvocation(const Schedule &schedule,
                                 bool withPointers) const {
  Invocation invocation(Operation::Matmul);
  Signature &signature = invocation.signature;
  auto add = [&](int role, Operand operand) {
    if (!withPointers)
      operand.type.alignment = operand.strideAlignment;
    invocation.add(Role(role), operand);
  };
  for (int role = 0; role < kFirstNamed; ++role)
    if (operands[role].type.isPresent)
      add(role, operands[role]);
  for (const auto &[binding, operand] : named) {
    if (operand.type.isPresent)
      add(signature.getNumRoles(), operand);
    signature.variables[signature.numNamed++] = binding.variable;
  }
  for (const auto &[binding, operand] : named)
    if (!operand.type.isPresent)
      invocation.add(binding.operand->scalar);
  if (!formula)
    for (float scalar :
         {problem.alpha, problem.beta, problem.activationParameters[0],
          problem.activationParameters[1]})
      invocation.add(scalar);

  signature.formula = formula;
  signature.isPaired = isPaired();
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
  if (problem.k && (!formula || formulaReadsProduct) &&
      used != choice.planned && needsWorkspace(choice.planned))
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
    return getInvocation(needsProduct() ? choice.actual : Schedule{}, true)
        .run(stream, workspace, workspaceBytes);
  for (const Named &maximum : named)
    if (isMaximum(maximum) && maximum.operand.address)
      Driver::get().fill(maximum.binding.operand->matrix.data, 0, sizeof(float),
                         stream);
}
