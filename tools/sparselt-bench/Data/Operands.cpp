//===- Operands.cpp - A matmul's dense operands ---------------------------===//

#include "Data/Operands.h"

namespace sparselt::bench {

Operands::Operands(const Problem &problem) : problem(problem) {
  auto makeVector = [&](Format format, int64_t batchStride) {
    sparseltMatrix vector{nullptr, toType(format), 1, 0, batchStride};
    return problem.hasColumnVectors ? transpose(vector) : vector;
  };
  dense = problem.isSparseB ? transpose(problem.a.view()) : problem.b.view();
  d = problem.d.view();
  if (problem.beta != 0)
    c = problem.c.view();
  if (problem.hasGate)
    gate = problem.gate.view();
  if (problem.hasBias)
    bias = makeVector(problem.biasFormat, problem.biasStride);
  if (problem.hasAlphaVector)
    alphas = makeVector(Format::F32, 0);
}

void Operands::upload(Memory &memory, const std::string &prefix) {
  auto fill = [&](Input input, const char *name, sparseltMatrix &matrix,
                  size_t bytes) {
    if (matrix.type == SPARSELT_NONE)
      return;
    char *data = memory.reserve(prefix + name, bytes);
    getPool(matrix).fill(input, data, bytes);
    matrix.data = data;
  };
  int64_t length = problem.getVectorLength();
  fill(getDenseInput(), "dense", dense,
       (problem.isSparseB ? problem.a : problem.b).getBytes());
  fill(Input::C, "c", c, problem.c.getBytes());
  fill(Input::Gate, "gate", gate, problem.gate.getBytes());
  fill(Input::Bias, "bias", bias,
       ((problem.batch - 1) * problem.biasStride + length) *
           getBytes(problem.biasFormat));
  fill(Input::Alphas, "alphas", alphas, length * sizeof(float));
  d.data = memory.reserve(prefix + "d", problem.d.getBytes());
}

} // namespace sparselt::bench
