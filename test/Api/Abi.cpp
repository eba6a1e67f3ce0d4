//===- Abi.cpp - What a program built for hipSPARSELt has baked in --------===//

#include "Expect.h"

#include <dlfcn.h>

#include <algorithm>

namespace sparselt::test {
namespace {

template <typename Enum>
constexpr bool countFromZero(std::initializer_list<Enum> values) {
  int next = 0;
  return sizeof(Enum) == 4 && std::ranges::all_of(values, [&](int value) {
           return value == next++;
         });
}

static_assert(HIPSPARSE_STATUS_SUCCESS == 0 &&
              HIPSPARSE_STATUS_INVALID_VALUE == 3 &&
              HIPSPARSE_STATUS_INTERNAL_ERROR == 7 &&
              HIPSPARSE_STATUS_NOT_SUPPORTED == 10);
static_assert(kCol == 1 && kRow == 2);
static_assert(HIP_R_32F == 0 && HIP_R_16F == 2 && HIP_R_8I == 3 &&
              HIP_R_32I == 10 && HIP_R_16BF == 14 && HIP_R_8F_E4M3 == 28 &&
              HIP_R_8F_E5M2 == 29 && HIP_R_8F_E4M3_FNUZ == 1000 &&
              HIP_R_8F_E5M2_FNUZ == 1001);
static_assert(countFromZero({kN, kT, kConjugate}));
static_assert(countFromZero({HIPSPARSELT_COMPUTE_16F, HIPSPARSELT_COMPUTE_32I,
                             HIPSPARSELT_COMPUTE_32F, HIPSPARSELT_COMPUTE_TF32,
                             HIPSPARSELT_COMPUTE_TF32_FAST}));
static_assert(countFromZero({HIPSPARSELT_PRUNE_SPMMA_TILE,
                             HIPSPARSELT_PRUNE_SPMMA_STRIP}));
static_assert(countFromZero({HIPSPARSELT_MAT_NUM_BATCHES,
                             HIPSPARSELT_MAT_BATCH_STRIDE}));
static_assert(countFromZero(
    {HIPSPARSELT_MATMUL_ALG_CONFIG_ID, HIPSPARSELT_MATMUL_ALG_CONFIG_MAX_ID,
     HIPSPARSELT_MATMUL_SEARCH_ITERATIONS, HIPSPARSELT_MATMUL_SPLIT_K,
     HIPSPARSELT_MATMUL_SPLIT_K_MODE, HIPSPARSELT_MATMUL_SPLIT_K_BUFFERS}));
static_assert(countFromZero({HIPSPARSELT_MATMUL_ACTIVATION_RELU,
                             HIPSPARSELT_MATMUL_ACTIVATION_RELU_UPPERBOUND,
                             HIPSPARSELT_MATMUL_ACTIVATION_RELU_THRESHOLD,
                             HIPSPARSELT_MATMUL_ACTIVATION_GELU,
                             HIPSPARSELT_MATMUL_ACTIVATION_GELU_SCALING,
                             HIPSPARSELT_MATMUL_ALPHA_VECTOR_SCALING,
                             HIPSPARSELT_MATMUL_BETA_VECTOR_SCALING,
                             HIPSPARSELT_MATMUL_BIAS_STRIDE,
                             HIPSPARSELT_MATMUL_BIAS_POINTER,
                             HIPSPARSELT_MATMUL_ACTIVATION_ABS,
                             HIPSPARSELT_MATMUL_ACTIVATION_LEAKYRELU,
                             HIPSPARSELT_MATMUL_ACTIVATION_LEAKYRELU_ALPHA,
                             HIPSPARSELT_MATMUL_ACTIVATION_SIGMOID,
                             HIPSPARSELT_MATMUL_ACTIVATION_TANH,
                             HIPSPARSELT_MATMUL_ACTIVATION_TANH_ALPHA,
                             HIPSPARSELT_MATMUL_ACTIVATION_TANH_BETA,
                             HIPSPARSELT_MATMUL_BIAS_TYPE,
                             HIPSPARSELT_MATMUL_SPARSE_MAT_POINTER,
                             HIPSPARSELT_MATMUL_GATE_RESIDUAL_MAT_POINTER,
                             HIPSPARSELT_MATMUL_GATE_RESIDUAL_DESC}));

/// The sizes of the structs in hipSPARSELt's newer and older headers.
constexpr size_t kNewSize = 512, kOldSize = 11024;

TEST(Abi, IsLoadedByHipSparseLtsSoname) {
  void *library = dlopen("libhipsparselt.so.0", RTLD_NOW | RTLD_NOLOAD);
  ASSERT_NE(library, nullptr);
  EXPECT_EQ(dlsym(library, "hipsparseLtMatmul"),
            reinterpret_cast<void *>(&hipsparseLtMatmul));
  dlclose(library);
}

/// Hands out structs full of garbage, each followed by a guard.
class Arena {
public:
  explicit Arena(size_t offset) : offset(offset) {}

  template <typename Opaque>
  Opaque *take() {
    blocks.emplace_back(offset + kOldSize, kGarbage);
    return reinterpret_cast<Opaque *>(&blocks.back()[offset]);
  }

  void expectIntactGuards() const {
    for (std::vector<uint8_t> block : blocks) {
      std::fill_n(&block[offset], kNewSize, kGarbage);
      EXPECT_EQ(std::ranges::count(block, kGarbage), std::ssize(block));
    }
  }

private:
  static constexpr uint8_t kGarbage = 0xc3;

  size_t offset;
  std::vector<std::vector<uint8_t>> blocks;
};

/// Uses every struct, from its Init to its Destroy, at the given misalignment.
void expectStructsSuffice(size_t offset) {
  HipSparseLtRunner runner({.gate = Format::F16});
  auto [m, n, k] =
      std::array{runner.testCase.m, runner.testCase.n, runner.testCase.k};
  Arena arena(offset);
  auto *handle = arena.take<hipsparseLtHandle_t>();
  auto *a = arena.take<hipsparseLtMatDescriptor_t>();
  auto *b = arena.take<hipsparseLtMatDescriptor_t>();
  auto *d = arena.take<hipsparseLtMatDescriptor_t>();
  auto *matmul = arena.take<hipsparseLtMatmulDescriptor_t>();
  auto *selection = arena.take<hipsparseLtMatmulAlgSelection_t>();
  auto *plan = arena.take<hipsparseLtMatmulPlan_t>();

  REQUIRE(hipsparseLtInit(handle));
  REQUIRE(hipsparseLtStructuredDescriptorInit(handle, a, m, k, k, 16, HIP_R_16F,
                                              kRow,
                                              HIPSPARSELT_SPARSITY_50_PERCENT));
  REQUIRE(
      hipsparseLtDenseDescriptorInit(handle, b, k, n, k, 16, HIP_R_16F, kCol));
  REQUIRE(
      hipsparseLtDenseDescriptorInit(handle, d, m, n, n, 16, HIP_R_16F, kRow));
  REQUIRE(hipsparseLtMatmulDescriptorInit(handle, matmul, kN, kN, a, b, d, d,
                                          HIPSPARSELT_COMPUTE_32F));
  void *gate = runner.gate->getData();
  REQUIRE(hipsparseLtMatmulDescSetAttribute(
      handle, matmul, HIPSPARSELT_MATMUL_GATE_RESIDUAL_DESC, d,
      sizeof(void *)));
  REQUIRE(hipsparseLtMatmulDescSetAttribute(
      handle, matmul, HIPSPARSELT_MATMUL_GATE_RESIDUAL_MAT_POINTER,
      static_cast<void *>(&gate), sizeof(void *)));
  REQUIRE(hipsparseLtMatmulAlgSelectionInit(handle, selection, matmul,
                                            HIPSPARSELT_MATMUL_ALG_DEFAULT));
  REQUIRE(hipsparseLtMatmulPlanInit(handle, plan, matmul, selection));

  runner.prepare();
  runner.reset();
  MatmulArguments arguments = runner.getArguments();
  arguments.handle = handle;
  arguments.plan = plan;
  REQUIRE(arguments.matmul());
  runner.check();

  EXPECT_OK(hipsparseLtMatmulPlanDestroy(plan));
  EXPECT_OK(hipsparseLtMatmulAlgSelectionDestroy(selection));
  EXPECT_OK(hipsparseLtMatDescriptorDestroy(a));
  EXPECT_OK(hipsparseLtDestroy(handle));
  arena.expectIntactGuards();
}

TEST(Abi, StructsNeedOnly512Bytes) { expectStructsSuffice(16); }

TEST(Abi, StructsNeedNoAlignment) { expectStructsSuffice(17); }

TEST(Abi, GitRevisionTakesTheOldHandleByValue) {
  struct OldHandle {
    uint8_t data[kOldSize];
  };
  auto *getRevision =
      reinterpret_cast<hipsparseStatus_t (*)(OldHandle, char *)>(
          dlsym(RTLD_DEFAULT, "hipsparseLtGetGitRevision"));
  char fromOld[64] = "old", fromNew[64] = "new";
  EXPECT_OK(getRevision(makeGarbage<OldHandle>(), fromOld));
  EXPECT_OK(hipsparseLtGetGitRevision({}, fromNew));
  EXPECT_STREQ(fromOld, fromNew);
}

} // namespace
} // namespace sparselt::test
