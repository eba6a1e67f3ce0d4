//===- Ours.cpp - sparselt as a contestant --------------------------------===//

#include "Contestants/Ours.h"

namespace sparselt::bench {

sparseltProblem translate(const Operands &operands, const Variant &variant,
                          void *weight) {
  const Problem &problem = operands.problem;
  // Sparse B is the transposed problem.
  auto orient = [&](const sparseltMatrix &matrix) {
    return problem.isSparseB ? transpose(matrix) : matrix;
  };
  return {
      .structSize = sizeof(sparseltProblem),
      .batch = problem.batch,
      .m = problem.getWeightShape().rows,
      .n = problem.getTokens(),
      .k = problem.k,
      .a = layOutCompressed(problem, weight),
      .b = operands.dense,
      .d = orient(operands.d),
      .alpha = problem.alpha,
      .beta = problem.beta,
      .c = orient(operands.c),
      .alphaVector = orient(operands.alphas),
      .bias = orient(operands.bias),
      .gate = orient(operands.gate),
      .activation = problem.activation,
      .activationParameters = {problem.activationArguments[0],
                               problem.activationArguments[1]},
      .flags = variant.hasFastSums ? SPARSELT_FAST_ACCUMULATION : 0,
      .scheduleIndex = std::max(variant.index, 0),
      .schedule = variant.schedule.empty() ? nullptr : variant.schedule.c_str(),
  };
}

std::optional<std::string> findSchedule(const Operands &operands,
                                        const Variant &variant) {
  sparseltProblem problem = translate(operands, variant);
  sparseltScheduleInfo info;
  if (sparseltGetSchedule(&problem, &info) != SPARSELT_SUCCESS)
    return std::nullopt;
  return info.text;
}

Contestant makeOurMatmul(const Operands &operands, const Variant &variant,
                         Weight &weight, Memory &memory) {
  sparseltProblem problem = translate(operands, variant);
  size_t bytes;
  require(sparseltPrepareMatmul(&problem, &bytes));
  // All variants share the workspace, so a later one may yet move it.
  memory.reserve("workspace", bytes);
  Copies copies = weight.getCompressed();
  auto launch = [=, &operands, &memory](int launch, Driver::Stream stream) {
    sparseltProblem problem = translate(operands, variant, copies.get(launch));
    require(sparseltMatmul(&problem, memory.get("workspace"), bytes, stream));
  };
  return {launch, copies.count, *findSchedule(operands, variant)};
}

Contestant makeOurPacking(const Problem &problem, Copies input, void *output) {
  auto launch = [=, &problem](int launch, Driver::Stream stream) {
    sparseltShape shape = problem.getWeightShape();
    sparseltMatrix in = problem.viewWeight(input.get(launch));
    if (problem.function == Function::Prune) {
      sparseltMatrix out = problem.viewWeight(output);
      require(sparseltPrune(shape, &in, &out, problem.pruneMethod, stream));
    } else if (problem.function == Function::Check) {
      require(
          sparseltCheck(shape, &in, static_cast<int32_t *>(output), stream));
    } else {
      sparseltSparseMatrix out = layOutCompressed(problem, output);
      require(sparseltCompress(shape, &in, &out, stream));
    }
  };
  return {launch, input.count};
}

} // namespace sparselt::bench
