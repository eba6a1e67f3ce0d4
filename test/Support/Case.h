//===- Case.h - One matmul, described for either API ------------*- C++ -*-===//

#ifndef SPARSELT_TEST_SUPPORT_CASE_H
#define SPARSELT_TEST_SUPPORT_CASE_H

#include "test/Support/Memory.h"

namespace sparselt::test {

enum class Api { HipSparseLt, SparseLt };

/// What an optional vector has one value for. hipSPARSELt knows only rows.
enum class Per { None, Row, Column };

struct Case {
  Api api = Api::HipSparseLt;
  Types types;
  int64_t batch = 1, m = 80, n = 48, k = 144;

  /// Only hipSPARSELt has these three.
  bool sparseB = false, transposeA = false, transposeB = false;
  /// These place op(A) as M x K and op(B) as N x K, whatever the transposes.
  /// So by default, k is contiguous in both.
  Placement a, b;
  Placement c, d;
  bool cIsD = false;

  /// A vector of alphas is random values times `alpha`.
  float alpha = 1, beta = 0;
  Per alphaVector = Per::None, betaVector = Per::None, bias = Per::None;
  Format biasFormat = Format::F32;
  Placement biasPlacement{.broadcast = true};
  Activation activation;
  std::optional<Format> gate;
  Placement gatePlacement;

  /// Taken modulo the number of schedules.
  int schedule = 0;
  /// A small problem is offered only small tiles. If this is positive, the case
  /// borrows the schedules of a real layer with so many tokens. It needs
  /// sparselt.h, which can name a schedule.
  int64_t layerTokens = 0;
  /// 0 leaves it to the schedule.
  int splitK = 0;
  int workspaceOffset = 0;

  Values values = Values::SmallIntegers;
  /// Of the inputs.
  Guard guard = Guard::NaN;
  uint64_t seed = 1;

  MatrixLayout getA() const { return layOut(types.input, m, k, a); }
  MatrixLayout getB() const { return layOut(types.input, n, k, b); }
  MatrixLayout getSparse() const { return sparseB ? getB() : getA(); }
  MatrixLayout getC() const { return layOut(types.c, m, n, cIsD ? d : c); }
  MatrixLayout getD() const { return layOut(types.output, m, n, d); }
  MatrixLayout getGate() const { return layOut(*gate, m, n, gatePlacement); }

  MatrixLayout layOut(Format format, int64_t rows, int64_t cols,
                      Placement placement) const {
    return {format, {placement.broadcast ? 1 : batch, rows, cols}, placement};
  }
};

/// One line, which leaves out what is at its default.
std::string toString(const Case &testCase);
std::string_view getName(Api api);
std::string_view getName(Activation::Kind kind);

/// Random operands for the case. What must not be read is poison.
Matmul drawOperands(const Case &testCase);

} // namespace sparselt::test

#endif // SPARSELT_TEST_SUPPORT_CASE_H
