//===- RowProblem.cpp - A product with a matrix stored by rows ------------===//

#include "Input/Problem.h"
#include "Support/Error.h"

#include "llvm/Support/FormatVariadic.h"

#include <cmath>

namespace sparselt::bench {

static int getSide(int64_t cells) { return std::lround(std::cbrt(cells)); }

void RowProblem::settle(Problem &problem) {
  RowProblem &rows = problem.rows;
  if (rows.isBsrmm && !problem.d.hasContiguousColumns())
    fail(SPARSELT_INVALID_ARGUMENT, "bsrmm has a column-major result");
  if (rows.isBsrmm || (rows.format == SPARSELT_CSR && rows.blockSize > 1))
    rows.format = SPARSELT_BSR;
  if (rows.format != SPARSELT_BSR && rows.blockSize > 1)
    fail(SPARSELT_INVALID_ARGUMENT, "only BSR has blocks");
  int64_t blockRows = std::max<int64_t>(problem.m / rows.blockSize, 1);
  if (rows.kind >= Kind::Stencil7)
    blockRows = std::pow(getSide(blockRows), 3);
  // The random lengths need some room above their mean.
  if (blockRows * std::max<int64_t>(rows.meanLength, 27) > 1 << 30)
    fail(SPARSELT_INVALID_ARGUMENT, "the matrix has too many entries");
  problem.m = problem.k = blockRows * rows.blockSize;
}

reference::Pattern RowProblem::drawPattern(int64_t blockRows) const {
  if (kind >= Kind::Stencil7)
    return reference::makeStencil(getSide(blockRows),
                                  kind == Kind::Stencil7 ? 7 : 27);
  reference::Random random(1);
  int64_t band = kind == Kind::Banded ? 8 * meanLength : blockRows;
  return makePattern(random, blockRows, blockRows, band, [&](int64_t) {
    if (kind == Kind::PowerLaw)
      return drawPowerLaw(random, meanLength);
    return meanLength + random.between(-meanLength / 2, meanLength / 2);
  });
}

sparseltType RowProblem::getType() const {
  if (number.isComplex)
    return number.isDouble ? SPARSELT_COMPLEX_F64 : SPARSELT_COMPLEX_F32;
  return number.isDouble ? SPARSELT_F64 : SPARSELT_F32;
}

const char *RowProblem::getTypeName() const {
  constexpr const char *names[2][2] = {{"f32", "f64"}, {"c32", "c64"}};
  return names[number.isComplex][number.isDouble];
}

double RowProblem::getFlops(const Problem &problem) {
  const RowProblem &rows = problem.rows;
  return (rows.number.isComplex ? 8.0 : 2.0) * rows.entries * rows.blockSize *
         rows.blockSize * problem.n;
}

double RowProblem::getTraffic(const Problem &problem) {
  const RowProblem &rows = problem.rows;
  double numbers = double(rows.entries) * rows.blockSize * rows.blockSize +
                   (problem.beta != 0 ? 3.0 : 2.0) * problem.m * problem.n;
  int64_t offsets =
      rows.format <= SPARSELT_BSR ? problem.m / rows.blockSize : 0;
  return numbers * rows.number.getBytes() + 4.0 * (rows.entries + offsets);
}

std::string RowProblem::describe(const Problem &problem) {
  constexpr const char *formats[] = {"csr", "bsr", "ell", "sell"};
  constexpr const char *kinds[] = {"uniform", "banded", "powerlaw", "stencil7",
                                   "stencil27"};
  const RowProblem &rows = problem.rows;
  auto numberIf = [](bool condition, int64_t number) {
    return condition ? std::to_string(number) : "";
  };
  return llvm::formatv("{0}-{1}{2}-{3}{4}-{5}x{6}{7}{8}{9}", rows.getTypeName(),
                       rows.isBsrmm ? "bsrmm" : formats[rows.format],
                       numberIf(rows.format == SPARSELT_BSR, rows.blockSize),
                       kinds[int(rows.kind)],
                       numberIf(rows.kind < Kind::Stencil7, rows.meanLength),
                       problem.m, problem.n,
                       problem.b.hasContiguousColumns() ? "" : "-T",
                       problem.d.hasContiguousColumns() ? "" : "-R",
                       problem.beta != 0 ? "-beta" : "");
}

} // namespace sparselt::bench
