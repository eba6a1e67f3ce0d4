//===- HipSparseLtRunner.cpp - A case through hipSPARSELt's API -----------===//

#include "test/Support/HipSparseLtRunner.h"

namespace sparselt::test {

hipsparseLtComputetype_t getComputeType(const Types &types) {
  if (types.computesInHalf)
    return HIPSPARSELT_COMPUTE_16F;
  return isInteger(types.input) ? HIPSPARSELT_COMPUTE_32I
                                : HIPSPARSELT_COMPUTE_32F;
}

Descriptors::Descriptors(const Case &testCase) : batch(testCase.batch) {
  REQUIRE(hipsparseLtInit(&handle));
  describe(a, testCase.getA(), !testCase.sparseB, testCase.transposeA);
  describe(b, testCase.getB(), testCase.sparseB, !testCase.transposeB);
  describe(c, testCase.getC());
  describe(d, testCase.getD());
  REQUIRE(hipsparseLtMatmulDescriptorInit(
      &handle, &matmul, getOperation(testCase.transposeA),
      getOperation(testCase.transposeB), &a, &b, &c, &d,
      getComputeType(testCase.types)));
  REQUIRE(hipsparseLtMatmulAlgSelectionInit(&handle, &selection, &matmul,
                                            HIPSPARSELT_MATMUL_ALG_DEFAULT));
}

Descriptors::~Descriptors() {
  // Either may have been destroyed by the test, which is harmless.
  if (hasPlan)
    hipsparseLtMatmulPlanDestroy(&plan);
  hipsparseLtDestroy(&handle);
}

void Descriptors::describe(hipsparseLtMatDescriptor_t &matrix,
                           const MatrixLayout &layout, bool isSparse,
                           bool swapAxes) {
  int64_t rows = layout.shape.rows, cols = layout.shape.cols;
  if (swapAxes)
    std::swap(rows, cols);
  hipsparseOrder_t order = layout.placement.columnMajor != swapAxes
                               ? HIPSPARSE_ORDER_COL
                               : HIPSPARSE_ORDER_ROW;
  hipDataType type = getHipType(layout.format);
  int64_t ld = layout.getLineStride();
  if (isSparse)
    REQUIRE(hipsparseLtStructuredDescriptorInit(
        &handle, &matrix, rows, cols, ld, 16, type, order,
        HIPSPARSELT_SPARSITY_50_PERCENT));
  else
    REQUIRE(hipsparseLtDenseDescriptorInit(&handle, &matrix, rows, cols, ld, 16,
                                           type, order));
  REQUIRE(set(matrix, HIPSPARSELT_MAT_NUM_BATCHES, batch));
  if (layout.placement.broadcast || layout.placement.batchPadding != 0)
    REQUIRE(set(matrix, HIPSPARSELT_MAT_BATCH_STRIDE, layout.getBatchStride()));
}

void Descriptors::initPlan() {
  if (hasPlan)
    REQUIRE(hipsparseLtMatmulPlanDestroy(&plan));
  REQUIRE(hipsparseLtMatmulPlanInit(&handle, &plan, &matmul, &selection));
  hasPlan = true;
}

hipsparseStatus_t
Descriptors::attachGate(const hipsparseLtMatDescriptor_t &gate) {
  // The size is that of a pointer, although the data is the descriptor itself.
  return hipsparseLtMatmulDescSetAttribute(
      &handle, &matmul, HIPSPARSELT_MATMUL_GATE_RESIDUAL_DESC, &gate,
      sizeof(void *));
}

int Descriptors::get(hipsparseLtMatmulAlgAttribute_t name) const {
  int value;
  REQUIRE(hipsparseLtMatmulAlgGetAttribute(&handle, &selection, name, &value,
                                           sizeof(value)));
  return value;
}

HipSparseLtRunner::HipSparseLtRunner(const Case &testCase, Matmul operands)
    : Runner(testCase, std::move(operands)), api(testCase) {
  Placement placement = testCase.getSparse().placement;
  sparse.emplace(
      compress(testCase.sparseB ? expected.b : expected.a)
          .pack(!placement.columnMajor),
      Placement{.offset = placement.offset * getBytes(testCase.types.input)},
      testCase.guard);
  setEpilogue();
  if (testCase.splitK != 0)
    REQUIRE(api.set(HIPSPARSELT_MATMUL_SPLIT_K, testCase.splitK));
}

void HipSparseLtRunner::setEpilogue() {
  if (alpha)
    REQUIRE(api.set(HIPSPARSELT_MATMUL_ALPHA_VECTOR_SCALING, 1));
  if (beta)
    REQUIRE(api.set(HIPSPARSELT_MATMUL_BETA_VECTOR_SCALING, 1));
  if (bias) {
    REQUIRE(api.set(HIPSPARSELT_MATMUL_BIAS_POINTER, bias->getData()));
    REQUIRE(
        api.set(HIPSPARSELT_MATMUL_BIAS_TYPE, getHipType(testCase.biasFormat)));
    REQUIRE(api.set(HIPSPARSELT_MATMUL_BIAS_STRIDE,
                    bias->getLayout().getBatchStride()));
  }
  if (gate) {
    hipsparseLtMatDescriptor_t descriptor;
    api.describe(descriptor, gate->getLayout());
    REQUIRE(api.attachGate(descriptor));
    REQUIRE(hipsparseLtMatDescriptorDestroy(&descriptor));
    REQUIRE(
        api.set(HIPSPARSELT_MATMUL_GATE_RESIDUAL_MAT_POINTER, gate->getData()));
  }
  setActivation();
}

void HipSparseLtRunner::setActivation() {
  auto [kind, first, second] = testCase.activation;
  switch (kind) {
  case Activation::Kind::None:
    break;
  case Activation::Kind::Relu:
    REQUIRE(api.set(HIPSPARSELT_MATMUL_ACTIVATION_RELU, 1));
    REQUIRE(api.set(HIPSPARSELT_MATMUL_ACTIVATION_RELU_THRESHOLD, first));
    REQUIRE(api.set(HIPSPARSELT_MATMUL_ACTIVATION_RELU_UPPERBOUND, second));
    break;
  case Activation::Kind::Gelu:
    REQUIRE(first == 1
                ? api.set(HIPSPARSELT_MATMUL_ACTIVATION_GELU, 1)
                : api.set(HIPSPARSELT_MATMUL_ACTIVATION_GELU_SCALING, first));
    break;
  case Activation::Kind::Abs:
    REQUIRE(api.set(HIPSPARSELT_MATMUL_ACTIVATION_ABS, 1));
    break;
  case Activation::Kind::LeakyRelu:
    REQUIRE(api.set(HIPSPARSELT_MATMUL_ACTIVATION_LEAKYRELU, 1));
    REQUIRE(api.set(HIPSPARSELT_MATMUL_ACTIVATION_LEAKYRELU_ALPHA, first));
    break;
  case Activation::Kind::Sigmoid:
    REQUIRE(api.set(HIPSPARSELT_MATMUL_ACTIVATION_SIGMOID, 1));
    break;
  case Activation::Kind::Tanh:
    REQUIRE(api.set(HIPSPARSELT_MATMUL_ACTIVATION_TANH, 1));
    REQUIRE(api.set(HIPSPARSELT_MATMUL_ACTIVATION_TANH_ALPHA, first));
    REQUIRE(api.set(HIPSPARSELT_MATMUL_ACTIVATION_TANH_BETA, second));
    break;
  }
}

int HipSparseLtRunner::countSchedules() {
  return api.get(HIPSPARSELT_MATMUL_ALG_CONFIG_MAX_ID);
}

size_t HipSparseLtRunner::plan(int schedule) {
  this->schedule = schedule;
  REQUIRE(api.set(HIPSPARSELT_MATMUL_ALG_CONFIG_ID, schedule));
  // An existing plan follows its selection.
  if (!api.hasPlan)
    api.initPlan();
  size_t bytes;
  REQUIRE(hipsparseLtMatmulGetWorkspace(&api.handle, &api.plan, &bytes));
  return bytes;
}

std::string HipSparseLtRunner::describeSchedule() {
  return "CONFIG_ID " + std::to_string(schedule);
}

MatmulArguments HipSparseLtRunner::getArguments(hipStream_t *stream) {
  return {.handle = &api.handle,
          .plan = &api.plan,
          .alpha = alpha ? alpha->getData() : &testCase.alpha,
          .a = (testCase.sparseB ? dense : sparse)->getData(),
          .b = (testCase.sparseB ? sparse : dense)->getData(),
          .beta = beta ? beta->getData() : &testCase.beta,
          .c = getC().getData(),
          .d = d->getData(),
          .workspace = workspace->getData(),
          .streams = stream,
          .streamCount = stream ? 1 : 0};
}

void HipSparseLtRunner::launch(hipStream_t stream) {
  REQUIRE(getArguments(&stream).matmul());
}

int HipSparseLtRunner::search(hipStream_t stream) {
  REQUIRE(api.set(HIPSPARSELT_MATMUL_SEARCH_ITERATIONS, 1));
  REQUIRE(getArguments(&stream).search());
  return schedule = api.get(HIPSPARSELT_MATMUL_ALG_CONFIG_ID);
}

} // namespace sparselt::test
