//===- Layer.cpp - A linear layer, run as PyTorch runs it -----------------===//

#include "Layer.h"

#include <bit>

using namespace sparselt;
using namespace sparselt::test;

/// Room for the partial sums of any split.
static constexpr size_t kWorkspaceResults = 64;

void test::require(hipsparseStatus_t status) {
  if (status != HIPSPARSE_STATUS_SUCCESS)
    throw std::runtime_error("status " + std::to_string(status) + ": " +
                             sparseltGetLastError());
}

LinearPlan::LinearPlan(const hipsparseLtHandle_t &handle, int64_t outputs,
                       int64_t tokens, int64_t inputs) {
  require(hipsparseLtStructuredDescriptorInit(
      &handle, &weight, outputs, inputs, inputs, 16, HIP_R_16BF,
      HIPSPARSE_ORDER_ROW, HIPSPARSELT_SPARSITY_50_PERCENT));
  require(hipsparseLtDenseDescriptorInit(&handle, &activations, tokens, inputs,
                                         inputs, 16, HIP_R_16BF,
                                         HIPSPARSE_ORDER_ROW));
  for (hipsparseLtMatDescriptor_t *matrix : {&d, &c})
    require(hipsparseLtDenseDescriptorInit(&handle, matrix, outputs, tokens,
                                           outputs, 16, HIP_R_32F,
                                           HIPSPARSE_ORDER_COL));
  require(hipsparseLtMatmulDescriptorInit(
      &handle, &matmul, HIPSPARSE_OPERATION_NON_TRANSPOSE,
      HIPSPARSE_OPERATION_TRANSPOSE, &weight, &activations, &c, &d,
      HIPSPARSELT_COMPUTE_32F));
  require(hipsparseLtMatmulAlgSelectionInit(&handle, &selection, &matmul,
                                            HIPSPARSELT_MATMUL_ALG_DEFAULT));
  int32_t id = 0;
  require(hipsparseLtMatmulAlgSetAttribute(
      &handle, &selection, HIPSPARSELT_MATMUL_ALG_CONFIG_ID, &id, sizeof id));
  require(hipsparseLtMatmulPlanInit(&handle, &plan, &matmul, &selection));
  require(hipsparseLtMatmulGetWorkspace(&handle, &plan, &workspaceBytes));
}

// PyTorch destroys neither C's descriptor nor the selection.
LinearPlan::~LinearPlan() {
  for (hipsparseLtMatDescriptor_t *matrix : {&weight, &activations, &d})
    hipsparseLtMatDescriptorDestroy(matrix);
  hipsparseLtMatmulPlanDestroy(&plan);
}

static int getWeight(int64_t row, int64_t k) {
  return (row + k + k / 4) % 4 < 2 ? int((3 * row + k) % 7) - 3 : 0;
}

static int getActivation(int64_t token, int64_t k) {
  return int((token + 2 * k) % 5) - 2;
}

static void upload(void *to, int64_t rows, int64_t columns,
                   int (*element)(int64_t, int64_t)) {
  std::vector<uint16_t> bits(rows * columns);
  for (int64_t i = 0; i < rows * columns; ++i)
    bits[i] =
        std::bit_cast<uint32_t>(float(element(i / columns, i % columns))) >> 16;
  Driver::get().copy(to, bits.data(), 2 * bits.size());
}

Layer::Layer(const hipsparseLtHandle_t &handle, int64_t outputs, int64_t tokens,
             int64_t inputs)
    : handle(handle), outputs(outputs), tokens(tokens), inputs(inputs),
      weight(outputs * inputs * 9 / 8), activations(2 * tokens * inputs),
      result(4 * outputs * tokens),
      workspace(kWorkspaceResults * 4 * outputs * tokens) {
  upload(activations.data, tokens, inputs, getActivation);
  DeviceBuffer dense(2 * outputs * inputs);
  upload(dense.data, outputs, inputs, getWeight);
  hipsparseLtMatDescriptor_t descriptor;
  require(hipsparseLtStructuredDescriptorInit(
      &handle, &descriptor, outputs, inputs, inputs, 16, HIP_R_16BF,
      HIPSPARSE_ORDER_ROW, HIPSPARSELT_SPARSITY_50_PERCENT));
  require(hipsparseLtSpMMACompress2(&handle, &descriptor, 1,
                                    HIPSPARSE_OPERATION_NON_TRANSPOSE,
                                    dense.data, weight.data, nullptr, nullptr));
  Driver::get().fill(result.data, 0xff, 4 * outputs * tokens);
  Driver::get().synchronize(nullptr);
}

void Layer::run(const hipsparseLtMatmulPlan_t &plan,
                Driver::Stream stream) const {
  float alpha = 1, beta = 0;
  auto hipStream = static_cast<hipStream_t>(stream);
  require(hipsparseLtMatmul(&handle, &plan, &alpha, weight.data,
                            activations.data, &beta, result.data, result.data,
                            workspace.data, &hipStream, 1));
}

bool Layer::takeResult(Driver::Stream stream) const {
  Driver &driver = Driver::get();
  std::vector<float> actual(outputs * tokens), expected(outputs * tokens);
  driver.synchronize(stream);
  driver.copy(actual.data(), result.data, 4 * actual.size());
  driver.fill(result.data, 0xff, 4 * actual.size(), stream);
  for (int64_t i = 0; i < outputs * tokens; ++i)
    for (int64_t k = 0; k < inputs; ++k)
      expected[i] += getWeight(i % outputs, k) * getActivation(i / outputs, k);
  return actual == expected;
}
