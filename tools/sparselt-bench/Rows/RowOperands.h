//===- RowOperands.h - The data of a row problem, and its check -*- C++ -*-===//

#ifndef SPARSELT_BENCH_ROWS_ROWOPERANDS_H
#define SPARSELT_BENCH_ROWS_ROWOPERANDS_H

#include "Check/Verdict.h"
#include "Data/Memory.h"
#include "Input/Problem.h"

namespace sparselt::bench {

class RowOperands {
public:
  /// Uploads copies of the matrix that total at least `rotatingBytes`.
  RowOperands(const Problem &problem, const reference::Pattern &pattern,
              Memory &memory, double rotatingBytes);

  int countCopies() const { return matrices.count; }
  /// The problem on the copy of the matrix that this launch takes.
  sparseltSpmmProblem get(int launch) const;

  std::span<char> getOutput() const;
  void resetOutput() const;
  /// Compares a sample of y with the host's sums.
  Verdict judge() const;

  const Problem &problem;
  const reference::Pattern &pattern;

private:
  /// Random numbers that repeat, with a period that divides no stride.
  struct Numbers {
    Numbers(reference::NumberFormat format, size_t period);
    reference::Number operator[](int64_t index) const;
    void upload(void *to, size_t count) const;

    reference::NumberFormat format;
    std::vector<char> bytes;
  };
  struct Sample {
    int64_t row, column;
    reference::RowProduct::Element expected;
  };

  void uploadMatrix(Memory &memory, double rotatingBytes);
  void drawSamples();

  Numbers a, x, y;
  /// Where each entry of the pattern is stored, unless that is in its order.
  std::vector<int32_t> places;
  Copies matrices;
  sparseltSpmmProblem first;
  std::vector<Sample> samples;
};

} // namespace sparselt::bench

#endif // SPARSELT_BENCH_ROWS_ROWOPERANDS_H
