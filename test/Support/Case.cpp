//===- Case.cpp - One matmul, described for either API --------------------===//

#include "test/Support/Case.h"

#include <cmath>
#include <sstream>

namespace sparselt::test {
namespace {

std::ostream &operator<<(std::ostream &out, const Placement &placement) {
  out << (placement.columnMajor ? "col" : "row");
  if (placement.padding != 0)
    out << ",ld+" << placement.padding;
  if (placement.batchPadding != 0)
    out << ",stride+" << placement.batchPadding;
  if (placement.offset != 0)
    out << ",offset" << placement.offset;
  return out << (placement.broadcast ? ",broadcast" : "");
}

std::ostream &operator<<(std::ostream &out, Per per) {
  constexpr const char *kSuffixes[] = {"", "/row", "/column"};
  return out << kSuffixes[static_cast<int>(per)];
}

void printEpilogue(std::ostream &out, const Case &testCase) {
  out << " alpha=" << testCase.alpha << testCase.alphaVector
      << " beta=" << testCase.beta << testCase.betaVector;
  if (testCase.bias != Per::None)
    out << " bias=" << getName(testCase.biasFormat) << testCase.bias << ","
        << testCase.biasPlacement;
  if (auto [kind, first, second] = testCase.activation;
      kind != Activation::Kind::None)
    out << " " << getName(kind) << "(" << first << "," << second << ")";
  if (testCase.gate)
    out << " gate=" << getName(*testCase.gate) << "," << testCase.gatePlacement;
}

} // namespace

std::string_view getName(Api api) {
  return api == Api::SparseLt ? "sparselt" : "hipsparselt";
}

std::string_view getName(Activation::Kind kind) {
  constexpr const char *kNames[] = {"identity",  "relu",    "gelu", "abs",
                                    "leakyrelu", "sigmoid", "tanh"};
  return kNames[static_cast<int>(kind)];
}

std::string toString(const Case &testCase) {
  constexpr const char *kValues[] = {"integers", "reals", "positive"};
  constexpr const char *kGuards[] = {"", " infinite-guards", " finite-guards",
                                     " no-guards"};
  std::ostringstream out;
  out << getName(testCase.api) << " " << toString(testCase.types)
      << " batch=" << testCase.batch << " m=" << testCase.m
      << " n=" << testCase.n << " k=" << testCase.k
      << (testCase.sparseB ? " sparseB" : "")
      << (testCase.transposeA ? " opA=T" : "")
      << (testCase.transposeB ? " opB=T" : "") << " a[m,k]=" << testCase.a
      << " b[n,k]=" << testCase.b << " d=" << testCase.d;
  if (testCase.cIsD)
    out << " c=d";
  else
    out << " c=" << testCase.c;
  printEpilogue(out, testCase);
  if (testCase.splitK != 0)
    out << " splitK=" << testCase.splitK;
  if (testCase.workspaceOffset != 0)
    out << " workspace+" << testCase.workspaceOffset;
  out << " " << kValues[static_cast<int>(testCase.values)]
      << kGuards[static_cast<int>(testCase.guard)];
  return out.str();
}

Matmul drawOperands(const Case &testCase) {
  Random random(testCase.seed);
  auto draw = [&](const MatrixLayout &layout, bool isSparse = false) {
    return (isSparse ? makeSparse : makeDense)(random, layout.format,
                                               layout.shape, testCase.values);
  };
  auto drawVector = [&](Format format, Per per, Placement placement) {
    return draw(testCase.layOut(format, per == Per::Row ? testCase.m : 1,
                                per == Per::Column ? testCase.n : 1,
                                placement));
  };
  auto drawFactor = [&](float scalar, Per per) {
    if (per == Per::None)
      return Matrix(Format::F32, {}, scalar);
    Matrix vector = drawVector(Format::F32, per, {.broadcast = true});
    for (uint32_t &bits : vector.bits)
      bits = encode(Format::F32, decode(Format::F32, bits) * scalar);
    return vector;
  };

  Matmul matmul{.a = draw(testCase.getA(), !testCase.sparseB),
                .b = draw(testCase.getB(), testCase.sparseB),
                .shape = testCase.getD().shape,
                .output = testCase.types.output,
                .alpha = drawFactor(testCase.alpha, testCase.alphaVector),
                .beta = drawFactor(testCase.beta, testCase.betaVector),
                .activation = testCase.activation};
  if (testCase.alpha == 0)
    for (Matrix *operand : {&matmul.a, &matmul.b})
      *operand = makePoison(operand->format, operand->shape);
  matmul.c = testCase.beta == 0
                 ? makePoison(testCase.types.c, testCase.getC().shape)
                 : draw(testCase.getC());
  if (testCase.bias != Per::None)
    matmul.bias =
        drawVector(testCase.biasFormat, testCase.bias, testCase.biasPlacement);
  if (testCase.gate)
    matmul.gate = draw(testCase.getGate());
  return matmul;
}

} // namespace sparselt::test
