//===- WeightCalls.h - Prune, check and compress in three forms -*- C++ -*-===//

#ifndef SPARSELT_TEST_SUPPORT_WEIGHTCALLS_H
#define SPARSELT_TEST_SUPPORT_WEIGHTCALLS_H

#include "test/Support/HipSparseLtRunner.h"

namespace sparselt::test {

enum class Form {
  /// hipSPARSELt's calls that take a matmul descriptor or a plan.
  Plan,
  /// Those that end in 2, and take the matrix descriptor.
  Descriptor,
  SparseLt,
};

std::string_view getName(Form form);

/// Acts on matrices laid out as the sparse operand of a case. Every call waits
/// for its result, and checks the guards and that the input is unchanged.
class WeightCalls {
public:
  WeightCalls(Form form, const Case &testCase);

  Matrix prune(const Matrix &weight, sparseltPruneMethod method,
               bool inPlace = false);
  /// Returns what the device wrote: 0 if the weight is pruned, and else 1.
  int check(const Matrix &weight);
  /// Returns the bytes of the buffer.
  Matrix compress(const Matrix &weight);

private:
  DeviceMatrix upload(const Matrix &weight) const {
    return DeviceMatrix(weight, layout.placement, testCase.guard);
  }
  size_t getCompressedBytes(const DeviceMatrix &in);

  Form form;
  Case testCase;
  MatrixLayout layout;
  Stream stream;
  /// These are for hipSPARSELt's two forms.
  std::optional<Descriptors> api;
  const hipsparseLtMatDescriptor_t *descriptor = nullptr;
  hipsparseOperation_t operation;
};

} // namespace sparselt::test

#endif // SPARSELT_TEST_SUPPORT_WEIGHTCALLS_H
