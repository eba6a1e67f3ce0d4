//===- Problem.h - One thing to measure -------------------------*- C++ -*-===//

#ifndef SPARSELT_BENCH_INPUT_PROBLEM_H
#define SPARSELT_BENCH_INPUT_PROBLEM_H

#include "Reference/Matmul.h"
#include "Rows/RowProblem.h"
#include "sparselt.h"

#include <string>
#include <vector>

namespace sparselt::bench {

using reference::Format;

sparseltType toType(Format format);
Format toFormat(sparseltType type);
sparseltMatrix transpose(sparseltMatrix matrix);

enum class Function { Matmul, Prune, Check, Compress, Rows };
enum class Initialization { Normal, Hpl, Integers, Trigonometric };

/// How a batch of matrices is stored, in hipSPARSELt's terms.
struct Storage {
  Format format = Format::F16;
  bool isRowMajor = false, isTransposed = false;
  /// In elements. `resize` raises values that are too small.
  int64_t ld = -1, stride = -1;
  /// After the transpose.
  reference::Shape shape;

  void resize(reference::Shape newShape);

  /// Whether a column, after the transpose, is contiguous.
  bool hasContiguousColumns() const { return isRowMajor == isTransposed; }
  /// From the first element to the end of the last line.
  size_t getBytes() const;
  sparseltMatrix view(void *data = nullptr) const;

  bool operator==(const Storage &) const = default;
};

/// D = gate * (activation(alpha * A * B + beta * C + bias) + 1), or one step of
/// packing its sparse operand, the weight.
struct Problem {
  std::string name, label;
  Function function = Function::Matmul;
  /// As the user spelled it, such as "spmm_batched".
  std::string functionName = "spmm";
  int64_t m = 128, n = 128, k = 128, batch = 1;
  bool isSparseB = false;
  Storage a, b, c, d, gate;

  float alpha = 1, beta = 0;
  bool hasAlphaVector = false, hasBias = false, hasGate = false;
  /// The bias and the alphas have a value for each row of D, unless a peer has
  /// them only for each column.
  bool hasColumnVectors = false;
  Format biasFormat = Format::F16;
  int64_t biasStride = 0;
  sparseltActivation activation = SPARSELT_IDENTITY;
  float activationArguments[2] = {};

  sparseltPruneMethod pruneMethod = SPARSELT_PRUNE_STRIP;
  Initialization initialization = Initialization::Normal;
  int32_t scheduleIndex = 0;
  std::vector<std::string> schedules;
  /// For Function::Rows.
  RowProblem rows;

  /// Brings the operands in line with the sizes.
  void resize();

  const Storage &getWeight() const { return isSparseB ? b : a; }
  sparseltShape getWeightShape() const { return {batch, isSparseB ? n : m, k}; }
  /// The weight as rows x k.
  sparseltMatrix viewWeight(void *data = nullptr) const;

  int64_t getTokens() const { return isSparseB ? m : n; }
  Problem padTokens(int64_t multiple) const;

  int64_t getVectorLength() const { return hasColumnVectors ? n : m; }

  /// Of the dense product, as every vendor counts them.
  double getFlops() const;
  /// The least that the function must read and write.
  double getTraffic() const;

  /// Such as "bf16-4096x16x4096-TN-bias".
  std::string describe() const;
};

} // namespace sparselt::bench

#endif // SPARSELT_BENCH_INPUT_PROBLEM_H
