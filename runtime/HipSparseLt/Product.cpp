//===- Product.cpp - A matmul in hipSPARSELt's terms ----------------------===//

#include "HipSparseLt/Product.h"

#include "HipSparseLt/Library.h"

#include <utility>

using namespace sparselt;
using namespace sparselt::dropin;

static bool areTypesSupported(sparseltType input, sparseltType c,
                              sparseltType d,
                              hipsparseLtComputetype_t compute) {
  if (compute == HIPSPARSELT_COMPUTE_16F)
    return input == SPARSELT_F16 && c == input && d == input;
  if (input == SPARSELT_I8)
    return compute == HIPSPARSELT_COMPUTE_32I && c == d &&
           (d == SPARSELT_I8 || d == SPARSELT_I32 || isFloat16(d));
  if (compute != HIPSPARSELT_COMPUTE_32F || input == SPARSELT_I32)
    return false;
  if (input == SPARSELT_F32)
    return c == input && d == input && DeviceInfo().multiplies(input);
  if (isFloat8(input) && d == input)
    return isFloat16(c) && DeviceInfo().isNvidia();
  return c == d &&
         (d == input || d == SPARSELT_F32 || (isFloat8(input) && isFloat16(d)));
}

void Product::verify(hipsparseLtComputetype_t computeType) const {
  require(a.columns == b.rows, "op(A) and op(B) must agree on K");
  require(c.rows == a.rows && c.columns == b.columns && d.rows == a.rows &&
              d.columns == b.columns,
          "C and D must be M x N");
  requireSupport(a.type == b.type &&
                     areTypesSupported(a.type, c.type, d.type, computeType),
                 "this combination of types is not supported");
  requireSupport(a.isStructured != b.isStructured,
                 "exactly one of A and B must be structured");
  require(!c.isStructured && !d.isStructured, "C and D must be dense");
  require(c.isRowMajor == d.isRowMajor, "C and D must have the same order");
}

void Product::verifyForPlan() const {
  require(a.batches == d.batches && b.batches == d.batches &&
              c.batches == d.batches,
          "A, B, C and D must have the same batch count");
  if (!attributes.gate)
    return;
  require(gate.rows == d.rows && gate.columns == d.columns,
          "a gate needs a descriptor with the shape of D");
  require(gate.batches == 1 || gate.batches == d.batches || !gate.batchStride,
          "the gate must have one batch, or as many as D");
}

static void setActivation(const Attributes &attributes,
                          sparseltProblem &problem) {
  auto set = [&](sparseltActivation activation, float p0 = 0, float p1 = 0) {
    problem.activation = activation;
    problem.activationParameters[0] = p0;
    problem.activationParameters[1] = p1;
  };
  constexpr Attributes defaults{};
  switch (attributes.activation) {
  case SPARSELT_RELU:
    if (attributes.reluThreshold == defaults.reluThreshold &&
        attributes.reluUpperBound == defaults.reluUpperBound)
      return set(SPARSELT_RELU);
    return set(SPARSELT_CLIPPED_RELU, attributes.reluThreshold,
               attributes.reluUpperBound);
  case SPARSELT_GELU:
    if (attributes.geluScaling == defaults.geluScaling)
      return set(SPARSELT_GELU);
    return set(SPARSELT_SCALED_GELU, attributes.geluScaling);
  case SPARSELT_LEAKY_RELU:
    return set(SPARSELT_LEAKY_RELU, attributes.leakyReluAlpha);
  case SPARSELT_TANH:
    return set(SPARSELT_TANH, attributes.tanhAlpha, attributes.tanhBeta);
  default:
    return set(attributes.activation);
  }
}

/// One value for each row of D.
static sparseltMatrix getVector(const void *data, sparseltType type,
                                int64_t batchStride = 0) {
  return {.data = const_cast<void *>(data),
          .type = type,
          .rowStride = 1,
          .batchStride = batchStride};
}

sparseltProblem Product::getProblem(const Operands &operands) const {
  sparseltProblem problem;
  sparseltInitProblem(&problem);
  // Batches that share D would race to write it. The first one wins.
  problem.batch = d.batchStride ? d.batches : 1;
  problem.m = d.rows;
  problem.n = d.columns;
  problem.k = a.columns;
  problem.flags = flags;
  problem.c = c.getMatrix(operands.c);
  problem.d = d.getMatrix(operands.d);

  if (attributes.hasAlphaVector || attributes.hasBetaVector)
    problem.alphaVector = getVector(operands.alpha, SPARSELT_F32);
  else if (operands.alpha)
    std::memcpy(&problem.alpha, operands.alpha, sizeof problem.alpha);
  if (attributes.hasBetaVector)
    problem.betaVector = getVector(operands.beta, SPARSELT_F32);
  else if (operands.beta)
    std::memcpy(&problem.beta, operands.beta, sizeof problem.beta);
  if (attributes.bias)
    problem.bias =
        getVector(attributes.bias, translateType(attributes.biasType),
                  attributes.biasStride);
  if (attributes.gate && gate.rows) {
    problem.gate = gate.getMatrix(attributes.gate);
    if (gate.batches == 1)
      problem.gate.batchStride = 0;
  }
  setActivation(attributes, problem);

  if (a.isStructured) {
    problem.a = a.getCompressed(operands.a);
    problem.b = b.getMatrix(operands.b);
    return problem;
  }
  problem.a = getSparse().getCompressed(operands.b);
  problem.b = a.getMatrix(operands.a);
  std::swap(problem.m, problem.n);
  for (sparseltMatrix *matrix :
       {&problem.b, &problem.c, &problem.d, &problem.alphaVector,
        &problem.betaVector, &problem.bias, &problem.gate})
    std::swap(matrix->rowStride, matrix->columnStride);
  return problem;
}
