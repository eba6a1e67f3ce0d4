//===- PyTorch.cpp - The calls that PyTorch makes, in its order -----------===//
//
// It builds every struct again for each matmul, and destroys only some of them.
//
//===----------------------------------------------------------------------===//

#include "Expect.h"

namespace sparselt::test {
namespace {

using enum Format;

const hipsparseLtHandle_t *getHandle() {
  thread_local hipsparseLtHandle_t handle;
  [[maybe_unused]] thread_local bool isInitialised =
      (REQUIRE(hipsparseLtInit(&handle)), true);
  return &handle;
}

/// Borrows a runner's tensors and its check, but none of its calls.
class Layer {
public:
  explicit Layer(const Case &testCase)
      : tensors(testCase), m(testCase.m), n(testCase.n), k(testCase.k),
        input(getHipType(testCase.types.input)),
        output(getHipType(testCase.types.output)) {}

  /// torch._cslt_compress
  void compress() {
    DeviceMatrix weight(tensors.expected.a);
    hipsparseLtMatDescriptor_t a;
    describeWeight(a);
    size_t bytes, scratchBytes;
    REQUIRE(hipsparseLtSpMMACompressedSize2(getHandle(), &a, &bytes,
                                            &scratchBytes));
    // Older releases ignore the answer and allocate this.
    size_t elementBytes = getBytes(tensors.testCase.types.input);
    ASSERT_EQ(bytes, m * k * (elementBytes == 1 ? 10 : 9) / 16 * elementBytes);
    Driver::get().fill(tensors.sparse->getData(), 0xff, bytes, stream);
    REQUIRE(
        hipsparseLtSpMMACompress2(getHandle(), &a, true, kN, weight.getData(),
                                  tensors.sparse->getData(), nullptr, stream));
    Driver::get().synchronize(stream);
  }

  /// torch._cslt_sparse_mm, or its search. Returns the configuration.
  int multiply(int id, bool search = false) {
    const hipsparseLtHandle_t *handle = getHandle();
    const Case &testCase = tensors.testCase;
    hipsparseLtMatDescriptor_t a, b, c, d;
    describeWeight(a);
    bool isContiguous = testCase.b.columnMajor;
    REQUIRE(hipsparseLtDenseDescriptorInit(
        handle, &b, isContiguous ? k : n, isContiguous ? n : k,
        isContiguous ? n : k, 16, input, kRow));
    bool transposeResult = testCase.d.columnMajor;
    for (hipsparseLtMatDescriptor_t *matrix : {&d, &c})
      REQUIRE(hipsparseLtDenseDescriptorInit(
          handle, matrix, m, n, transposeResult ? m : n, 16, output,
          transposeResult ? kCol : kRow));

    hipsparseLtMatmulDescriptor_t matmul;
    REQUIRE(hipsparseLtMatmulDescriptorInit(
        handle, &matmul, kN, isContiguous ? kN : kT, &a, &b, &c, &d,
        getComputeType(testCase.types)));
    if (tensors.bias) {
      void *bias = tensors.bias->getData();
      REQUIRE(hipsparseLtMatmulDescSetAttribute(
          handle, &matmul, HIPSPARSELT_MATMUL_BIAS_POINTER,
          static_cast<void *>(&bias), sizeof(bias)));
    }

    hipsparseLtMatmulAlgSelection_t selection;
    REQUIRE(hipsparseLtMatmulAlgSelectionInit(handle, &selection, &matmul,
                                              HIPSPARSELT_MATMUL_ALG_DEFAULT));
    REQUIRE(hipsparseLtMatmulAlgSetAttribute(
        handle, &selection, HIPSPARSELT_MATMUL_ALG_CONFIG_ID, &id, sizeof(id)));
    if (int isOn = tensors.alpha.has_value())
      REQUIRE(hipsparseLtMatmulDescSetAttribute(
          handle, &matmul, HIPSPARSELT_MATMUL_ALPHA_VECTOR_SCALING, &isOn,
          sizeof(isOn)));

    hipsparseLtMatmulPlan_t plan;
    REQUIRE(hipsparseLtMatmulPlanInit(handle, &plan, &matmul, &selection));
    size_t workspaceBytes;
    REQUIRE(hipsparseLtMatmulGetWorkspace(handle, &plan, &workspaceBytes));
    tensors.workspace.emplace(workspaceBytes);
    tensors.reset();

    hipStream_t current = stream;
    MatmulArguments arguments = tensors.getArguments(&current);
    arguments.handle = handle;
    arguments.plan = &plan;
    REQUIRE(search ? arguments.search() : arguments.matmul());
    if (search)
      id = readSearchResult(selection);

    for (hipsparseLtMatDescriptor_t *matrix : {&a, &b, &d})
      REQUIRE(hipsparseLtMatDescriptorDestroy(matrix));
    REQUIRE(hipsparseLtMatmulPlanDestroy(&plan));
    tensors.check();
    return id;
  }

private:
  void describeWeight(hipsparseLtMatDescriptor_t &a) const {
    REQUIRE(hipsparseLtStructuredDescriptorInit(
        getHandle(), &a, m, k, k, 16, input, kRow,
        HIPSPARSELT_SPARSITY_50_PERCENT));
  }

  static int
  readSearchResult(const hipsparseLtMatmulAlgSelection_t &selection) {
    auto read = [&](hipsparseLtMatmulAlgAttribute_t name) {
      int value;
      REQUIRE(hipsparseLtMatmulAlgGetAttribute(getHandle(), &selection, name,
                                               &value, sizeof(value)));
      return value;
    };
    int id = read(HIPSPARSELT_MATMUL_ALG_CONFIG_ID);
    EXPECT_GE(read(HIPSPARSELT_MATMUL_SPLIT_K), 1);
    EXPECT_GE(read(HIPSPARSELT_MATMUL_SPLIT_K_MODE), 0);
    EXPECT_GT(read(HIPSPARSELT_MATMUL_ALG_CONFIG_MAX_ID), id);
    return id;
  }

  HipSparseLtRunner tensors;
  int64_t m, n, k;
  hipDataType input, output;
  Stream stream;
};

TEST_TABLE(PyTorch) {
  auto add = [&](const char *name, Case testCase) {
    testCase.m = 96;
    testCase.k = 128;
    testCase.cIsD = true;
    table.add(name, [=] {
      Layer layer(testCase);
      layer.compress();
      layer.multiply(0);
      layer.multiply(0);
    });
  };
  constexpr Placement kColumns{.columnMajor = true};
  add("linear", {.d = kColumns, .bias = Per::Row, .biasFormat = F16});
  add("contiguous", {.types = {BF16}, .b = kColumns});
  add("int8_with_scales", {.types = {I8, BF16}, .alphaVector = Per::Row});
  add("int8_to_int32", {.types = {I8, I32}, .alpha = 2});
  if (Format fp8 = getByteFormat(); isFp8(fp8))
    add("fp8", {.types = {fp8, F32}, .d = kColumns, .bias = Per::Row});
}

TEST(PyTorch, ReplaysTheResultOfASearch) {
  Layer layer({.cIsD = true});
  layer.compress();
  layer.multiply(layer.multiply(0, /*search=*/true));
}

} // namespace
} // namespace sparselt::test
