//===- Matmul.h - The results that a right matmul may give ------*- C++ -*-===//
//
// Kernels sum in f32, in any order. So the reference sums in f64 and carries a
// bound on the kernel's error through the epilogue. The bound is zero where f32
// is exact, and then only one result is right.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_REFERENCE_MATMUL_H
#define SPARSELT_REFERENCE_MATMUL_H

#include "Reference/Matrix.h"

#include <optional>
#include <string>

namespace sparselt::reference {

struct Activation {
  enum class Kind { None, Relu, Gelu, Abs, LeakyRelu, Sigmoid, Tanh };

  Kind kind = Kind::None;
  /// Relu: the threshold and the upper bound. Gelu: a factor. LeakyRelu: the
  /// slope. Tanh: a factor before and a factor after.
  float first = 0, second = 0;

  double apply(double x) const;
};

/// D = gate * (activation(alpha * A * B^T + beta * C + bias) + 1).
/// Everything but A and B is broadcast to the shape of D.
struct Matmul {
  /// M x K and N x K. Either may be the sparse one.
  Matrix a, b;
  Shape shape;
  Format output;
  Matrix alpha{Format::F32, {}, 1}, beta{Format::F32, {}, 0};
  std::optional<Matrix> c, bias;
  Activation activation;
  std::optional<Matrix> gate;
};

/// Describes the first few wrong elements of `d`, if there are any. A large
/// problem is sampled, to stay within about `budget` multiplications.
std::optional<std::string> findErrors(const Matmul &matmul, const Matrix &d,
                                      int64_t budget = 100'000'000);

/// The largest relative error of `d` as the plain product, on a sample of it.
double getRelativeError(const Matmul &matmul, const Matrix &d,
                        int64_t budget = 100'000'000);

} // namespace sparselt::reference

#endif // SPARSELT_REFERENCE_MATMUL_H
