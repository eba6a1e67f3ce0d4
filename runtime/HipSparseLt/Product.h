//===- Product.h - A matmul in hipSPARSELt's terms --------------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_HIPSPARSELT_PRODUCT_H
#define SPARSELT_RUNTIME_HIPSPARSELT_PRODUCT_H

#include "HipSparseLt/MatrixDescriptor.h"

#include <limits>

namespace sparselt::dropin {

/// What the attributes of a matmul descriptor have set.
struct Attributes {
  /// Neither CLIPPED_RELU nor SCALED_GELU, which the parameters decide.
  sparseltActivation activation = SPARSELT_IDENTITY;
  float reluUpperBound = std::numeric_limits<float>::infinity();
  float reluThreshold = 0;
  float geluScaling = 1;
  float leakyReluAlpha = 1;
  float tanhAlpha = 1, tanhBeta = 1;
  bool hasAlphaVector = false, hasBetaVector = false;
  hipDataType biasType;
  int64_t biasStride = 0;
  void *bias = nullptr;
  void *gate = nullptr;
  void *sparseMatrix = nullptr;
};

/// The arguments of hipsparseLtMatmul. Null ones stand for the usual case.
struct Operands {
  const void *alpha, *a, *b, *beta, *c;
  void *d;
};

/// A matmul descriptor, with copies of everything that it refers to.
struct Product {
  /// A and B have had their operations applied.
  MatrixDescriptor a, b, c, d;
  /// Has no rows if there is none.
  MatrixDescriptor gate;
  Attributes attributes;
  uint32_t flags;

  /// Checks the rules of hipsparseLtMatmulDescriptorInit.
  void verify(hipsparseLtComputetype_t computeType) const;

  /// Checks the rules that hold only once every attribute is set.
  void verifyForPlan() const;

  /// The structured operand, with its groups of four along the rows.
  MatrixDescriptor getSparse() const {
    return a.isStructured ? a : b.getTransposed();
  }

  /// If B is the structured one, this is the transposed problem.
  sparseltProblem getProblem(const Operands &operands = {}) const;
};

} // namespace sparselt::dropin

#endif // SPARSELT_RUNTIME_HIPSPARSELT_PRODUCT_H
