//===- HipSparseLtRunner.h - A case through hipSPARSELt's API ---*- C++ -*-===//

#ifndef SPARSELT_TEST_SUPPORT_HIPSPARSELTRUNNER_H
#define SPARSELT_TEST_SUPPORT_HIPSPARSELTRUNNER_H

#include "test/Support/Runner.h"

namespace sparselt::test {

/// The API's structs for the shapes and types of a case.
class Descriptors {
public:
  /// Initialises all but the plan.
  explicit Descriptors(const Case &testCase);
  Descriptors(const Descriptors &) = delete;
  ~Descriptors();

  /// Describes the layout or, if `swapAxes`, its transpose in the same memory.
  void describe(hipsparseLtMatDescriptor_t &matrix, const MatrixLayout &layout,
                bool isSparse = false, bool swapAxes = false);
  /// Makes the plan, in place of any earlier one.
  void initPlan();

  /// These set an attribute of `matmul`, of `selection` or of a matrix.
  template <typename T>
  hipsparseStatus_t set(hipsparseLtMatmulDescAttribute_t name, T value) {
    return hipsparseLtMatmulDescSetAttribute(
        &handle, &matmul, name, static_cast<void *>(&value), sizeof(T));
  }
  hipsparseStatus_t set(hipsparseLtMatmulAlgAttribute_t name, int value) {
    return hipsparseLtMatmulAlgSetAttribute(&handle, &selection, name, &value,
                                            sizeof(value));
  }
  template <typename T>
  hipsparseStatus_t set(hipsparseLtMatDescriptor_t &matrix,
                        hipsparseLtMatDescAttribute_t name, T value) {
    return hipsparseLtMatDescSetAttribute(&handle, &matrix, name, &value,
                                          sizeof(T));
  }
  hipsparseStatus_t attachGate(const hipsparseLtMatDescriptor_t &gate);

  template <typename T>
  T get(hipsparseLtMatmulDescAttribute_t name) const {
    T value;
    REQUIRE(hipsparseLtMatmulDescGetAttribute(
        &handle, &matmul, name, static_cast<void *>(&value), sizeof(T)));
    return value;
  }
  int get(hipsparseLtMatmulAlgAttribute_t name) const;
  template <typename T>
  T get(const hipsparseLtMatDescriptor_t &matrix,
        hipsparseLtMatDescAttribute_t name) const {
    T value;
    REQUIRE(hipsparseLtMatDescGetAttribute(&handle, &matrix, name, &value,
                                           sizeof(T)));
    return value;
  }

  hipsparseLtHandle_t handle;
  hipsparseLtMatDescriptor_t a, b, c, d;
  hipsparseLtMatmulDescriptor_t matmul;
  hipsparseLtMatmulAlgSelection_t selection;
  hipsparseLtMatmulPlan_t plan;
  bool hasPlan = false;

private:
  int batch;
};

hipsparseLtComputetype_t getComputeType(const Types &types);

inline hipsparseOperation_t getOperation(bool transpose) {
  return transpose ? HIPSPARSE_OPERATION_TRANSPOSE
                   : HIPSPARSE_OPERATION_NON_TRANSPOSE;
}

/// The arguments that Matmul and MatmulSearch share.
struct MatmulArguments {
  const hipsparseLtHandle_t *handle;
  hipsparseLtMatmulPlan_t *plan;
  const void *alpha, *a, *b, *beta, *c;
  void *d, *workspace;
  hipStream_t *streams;
  int32_t streamCount;

  hipsparseStatus_t matmul() const {
    return hipsparseLtMatmul(handle, plan, alpha, a, b, beta, c, d, workspace,
                             streams, streamCount);
  }
  hipsparseStatus_t search() const {
    return hipsparseLtMatmulSearch(handle, plan, alpha, a, b, beta, c, d,
                                   workspace, streams, streamCount);
  }
};

class HipSparseLtRunner : public Runner {
public:
  HipSparseLtRunner(const Case &testCase, Matmul operands);
  explicit HipSparseLtRunner(const Case &testCase = {})
      : HipSparseLtRunner(testCase, drawOperands(testCase)) {}

  int countSchedules() override;
  size_t plan(int schedule) override;
  std::string describeSchedule() override;
  void launch(hipStream_t stream) override;
  int search(hipStream_t stream) override;

  /// Needs the workspace. With null `stream`, it lists no streams.
  MatmulArguments getArguments(hipStream_t *stream = nullptr);

  Descriptors api;

private:
  void setEpilogue();
  void setActivation();

  int schedule = 0;
};

} // namespace sparselt::test

#endif // SPARSELT_TEST_SUPPORT_HIPSPARSELTRUNNER_H
