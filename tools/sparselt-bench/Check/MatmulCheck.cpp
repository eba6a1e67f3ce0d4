//===- MatmulCheck.cpp - D against sums in f64 ----------------------------===//

#include "Check/MatmulCheck.h"

#include "Data/Weight.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Parallel.h"

#include <chrono>
#include <cmath>
#include <numeric>

namespace sparselt::bench {
namespace {

Sample chooseSample(const Problem &problem) {
  if (problem.getFlops() <= 0x1p28 && problem.d.shape.getCount() <= 1 << 18)
    return {pickIndices(problem.batch, problem.batch),
            pickIndices(problem.m, problem.m),
            pickIndices(problem.n, problem.n)};
  // Each line of D costs a copy, but the elements within it are free.
  constexpr int64_t kBatches = 3, kLines = 24, kPerLine = 256;
  bool linesAreColumns = problem.d.hasContiguousColumns();
  return {pickIndices(problem.batch, kBatches),
          pickIndices(problem.m, linesAreColumns ? kPerLine : kLines),
          pickIndices(problem.n, linesAreColumns ? kLines : kPerLine)};
}

std::vector<double> decodeAll(const reference::Matrix &matrix) {
  std::vector<double> values(matrix.bits.size());
  llvm::transform(matrix.bits, values.begin(),
                  [&](uint32_t bits) { return decode(matrix.format, bits); });
  return values;
}

reference::Activation getActivation(const Problem &problem) {
  using enum reference::Activation::Kind;
  // In the order of sparseltActivation.
  constexpr reference::Activation::Kind kinds[] = {
      None, Relu, Relu, LeakyRelu, Gelu, Gelu, Sigmoid, Tanh, Abs};
  return {kinds[problem.activation], problem.activationArguments[0],
          problem.activationArguments[1]};
}

/// How far a sum may be off, as a part of a typical sum. One missing product
/// among 30,000 is off by about 0.008.
double getSumTolerance(Format input, Accuracy accuracy) {
  // Integer sums are exact until the epilogue turns them into f32.
  if (isInteger(input))
    return 1e-6;
  if (isFp8(input))
    return accuracy.hasFastSums ? 5e-2 : 5e-3;
  // F32 operands are cut to TF32.
  return input == Format::F32 ? 1e-2 : 1e-3;
}

/// Numbers the values of a format in order.
int64_t getOrdinal(Format format, uint32_t bits) {
  if (isInteger(format))
    return decode(format, bits);
  int64_t sign = int64_t{1} << (8 * getBytes(format) - 1);
  return bits & sign ? sign - bits : bits;
}

} // namespace

MatmulCheck::MatmulCheck(const Operands &operands)
    : operands(operands), sample(chooseSample(operands.problem)) {
  auto start = std::chrono::steady_clock::now();
  sum();
  auto gather = [&](Input input, const sparseltMatrix &matrix) {
    return matrix.type == SPARSELT_NONE
               ? std::vector<double>()
               : decodeAll(operands.gather(input, matrix, sample));
  };
  c = gather(Input::C, operands.c);
  gate = gather(Input::Gate, operands.gate);
  bias = gather(Input::Bias, operands.bias);
  alphas = gather(Input::Alphas, operands.alphas);
  microseconds = std::chrono::duration<double, std::micro>(
                     std::chrono::steady_clock::now() - start)
                     .count();
}

void MatmulCheck::sum() {
  const Problem &problem = operands.problem;
  const Indices &rows = problem.isSparseB ? sample.cols : sample.rows;
  const Indices &tokens = problem.isSparseB ? sample.rows : sample.cols;
  Indices depth = pickIndices(problem.k, problem.k);
  sparseltMatrix weight = problem.viewWeight();
  const Pool &weights = operands.getPool(weight);
  const Pool &inputs = operands.getPool(operands.dense);
  // A row's tiles depend on its neighbours.
  int64_t run = problem.pruneMethod == SPARSELT_PRUNE_TILE ? 4 : 1;

  sums.resize(sample.getShape().getCount());
  double *out = sums.data();
  std::vector<std::vector<double>> columns(tokens.size());
  for (int64_t batch : sample.batches) {
    llvm::parallelFor(0, tokens.size(), [&](size_t token) {
      columns[token] =
          decodeAll(inputs.gather(operands.getDenseInput(), operands.dense,
                                  {{batch}, depth, {tokens[token]}}));
    });
    llvm::parallelFor(0, rows.size(), [&](size_t row) {
      Indices neighbours(run);
      std::iota(neighbours.begin(), neighbours.end(), rows[row] / run * run);
      std::vector<double> pruned = decodeAll(
          prune(problem, weights.gather(getWeightInput(problem), weight,
                                        {{batch}, neighbours, depth})));
      const double *values = &pruned[rows[row] % run * problem.k];
      for (auto [token, column] : llvm::enumerate(columns))
        out[problem.isSparseB ? token * rows.size() + row
                              : row * tokens.size() + token] =
            std::transform_reduce(column.begin(), column.end(), values, 0.0);
    });
    out += rows.size() * tokens.size();
  }
  typicalSum = std::sqrt(
      std::transform_reduce(sums.begin(), sums.end(), sums.begin(), 0.0) /
      sums.size());
}

double MatmulCheck::applyEpilogue(double sum, size_t index) const {
  const Problem &problem = operands.problem;
  auto read = [&](const std::vector<double> &values, double absent) {
    return values.empty() ? absent : values[index];
  };
  double y =
      getActivation(problem).apply(read(alphas, problem.alpha) * sum +
                                   problem.beta * read(c, 0) + read(bias, 0));
  return gate.empty() ? y : gate[index] * (y + 1);
}

Verdict MatmulCheck::judge(Accuracy accuracy,
                           const Tolerances &tolerances) const {
  // For the epilogue's f32 arithmetic, and its approximate exp2 and reciprocal.
  constexpr double kEpilogueError = 1e-5;
  reference::Matrix d = download(operands.d, sample);
  double spread =
      typicalSum * getSumTolerance(operands.problem.a.format, accuracy);
  auto getPlace = [&](double value) {
    return getOrdinal(d.format, encode(d.format, value));
  };

  std::string firstMistake;
  size_t index = 0, wrong = 0;
  int64_t ulps = 0;
  double errorSquares = 0, squares = 0;
  forEachIndex(d.shape, [&](int64_t batch, int64_t row, int64_t col) {
    double exact = applyEpilogue(sums[index], index);
    auto [low, high] =
        std::minmax({exact, applyEpilogue(sums[index] - spread, index),
                     applyEpilogue(sums[index] + spread, index)});
    double slack = kEpilogueError + tolerances.absolute +
                   (kEpilogueError + tolerances.relative) * std::abs(exact);
    double expected = roundTo(d.format, exact), found = d.get(batch, row, col);
    int64_t place = getOrdinal(d.format, d.bits[index++]);
    ulps = std::max(ulps, std::abs(place - getPlace(exact)));
    errorSquares += found == expected ? 0 : std::pow(found - expected, 2);
    squares += expected * expected;

    bool isClose = !std::isnan(found) &&
                   place >= getPlace(low - slack) - accuracy.isPeer &&
                   place <= getPlace(high + slack) + accuracy.isPeer;
    if (!isClose && wrong++ == 0)
      firstMistake = llvm::formatv("D[{0}][{1}][{2}] is {3:e5}, not {4:e5}",
                                   sample.batches[batch], sample.rows[row],
                                   sample.cols[col], found, expected);
  });

  Verdict verdict{.kind = Verdict::Kind::Wrong,
                  .normError =
                      errorSquares == 0 ? 0 : std::sqrt(errorSquares / squares),
                  .ulps = ulps};
  if (wrong)
    verdict.message = llvm::formatv("{0} of {1} checked elements are off; {2}",
                                    wrong, index, firstMistake);
  else if (tolerances.norm >= 0 && *verdict.normError > tolerances.norm)
    verdict.message = "the error is above --max_norm_error";
  else if (tolerances.ulps >= 0 && ulps > tolerances.ulps)
    verdict.message = "the error is above --max_ulps";
  else
    verdict.kind = Verdict::Kind::Right;
  return verdict;
}

} // namespace sparselt::bench
