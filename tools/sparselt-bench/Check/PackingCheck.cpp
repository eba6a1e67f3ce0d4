//===- PackingCheck.cpp - Prune, check and compress against the host ------===//

#include "Check/PackingCheck.h"

#include "Data/Weight.h"
#include "Reference/Sparsity.h"

#include <cmath>

using sparselt::reference::Matrix;

namespace sparselt::bench {

static Verdict expect(bool isRight, const char *otherwise) {
  return isRight ? Verdict{Verdict::Kind::Right}
                 : Verdict{Verdict::Kind::Wrong, otherwise};
}

/// Whether `found` zeroes half of `input`, and keeps nearly as much as `best`.
static bool isGoodPruning(const Matrix &input, const Matrix &found,
                          const Matrix &best) {
  int group = getGroupSize(input.format);
  bool isLegal = true;
  double kept = 0, most = 0;
  auto visitGroup = [&](int64_t batch, int64_t row, int64_t first) {
    int nonZeros = 0;
    for (int64_t col = first; col < first + group; ++col) {
      double value = found.get(batch, row, col);
      nonZeros += value != 0;
      isLegal &= value == 0 || value == input.get(batch, row, col);
      kept += std::abs(value);
      most += std::abs(best.get(batch, row, col));
    }
    isLegal &= nonZeros <= group / 2;
  };
  forEachIndex(input.shape, visitGroup, group);
  return isLegal && kept >= 0.95 * most;
}

/// The same part of a matrix with one column for every `ratio`.
static Sample narrow(Sample sample, int64_t ratio) {
  std::erase_if(sample.cols, [&](int64_t col) { return col % ratio; });
  for (int64_t &col : sample.cols)
    col /= ratio;
  return sample;
}

Verdict judgeCheck(void *flag, llvm::function_ref<void()> checkUnpruned) {
  auto read = [&] {
    int32_t value;
    Driver::get().copy(&value, flag, sizeof value);
    return value;
  };
  if (int32_t value = read())
    return {Verdict::Kind::Wrong,
            "the flag of a pruned weight is " + std::to_string(value)};
  checkUnpruned();
  bool isFlagged = read();
  Driver::get().fill(flag, 0, sizeof(int32_t));
  return expect(isFlagged, "a weight that is not pruned passed");
}

Verdict judgePacking(const Problem &problem, void *output, bool isPeer) {
  if (problem.function == Function::Compress && isPeer)
    return {};

  auto [batch, rows, k] = problem.getWeightShape();
  Sample sample{pickIndices(batch, 3), pickIndices(rows, 128, 4),
                pickIndices(k, 512, 8)};
  Matrix input =
      Pool::get(problem.getWeight().format, problem.initialization)
          .gather(getWeightInput(problem), problem.viewWeight(), sample);
  Matrix pruned = prune(problem, input);
  if (problem.function == Function::Prune) {
    Matrix found = download(problem.viewWeight(output), sample);
    return expect(isPeer ? isGoodPruning(input, found, pruned)
                         : found == pruned,
                  "the pruned weight differs from the reference");
  }

  auto [values, positions] = compress(pruned);
  sparseltSparseMatrix found = layOutCompressed(problem, output);
  Sample bytes = narrow(sample, pruned.shape.cols / positions.shape.cols);
  return expect(download(found.values, narrow(sample, 2)) == values &&
                    download(found.positions, bytes) == positions,
                "the compressed weight differs from the reference");
}

} // namespace sparselt::bench
