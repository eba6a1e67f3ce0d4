//===- MatmulAttributes.cpp - Activations, bias, scaling and the gate -----===//

#include "Expect.h"

#include <cmath>

namespace sparselt::test {
namespace {

using enum Format;
using Attribute = hipsparseLtMatmulDescAttribute_t;

constexpr Attribute kActivations[] = {HIPSPARSELT_MATMUL_ACTIVATION_RELU,
                                      HIPSPARSELT_MATMUL_ACTIVATION_GELU,
                                      HIPSPARSELT_MATMUL_ACTIVATION_ABS,
                                      HIPSPARSELT_MATMUL_ACTIVATION_LEAKYRELU,
                                      HIPSPARSELT_MATMUL_ACTIVATION_SIGMOID,
                                      HIPSPARSELT_MATMUL_ACTIVATION_TANH};

/// With their defaults.
constexpr std::pair<Attribute, float> kParameters[] = {
    {HIPSPARSELT_MATMUL_ACTIVATION_RELU_UPPERBOUND, INFINITY},
    {HIPSPARSELT_MATMUL_ACTIVATION_RELU_THRESHOLD, 0},
    {HIPSPARSELT_MATMUL_ACTIVATION_LEAKYRELU_ALPHA, 1},
    {HIPSPARSELT_MATMUL_ACTIVATION_TANH_ALPHA, 1},
    {HIPSPARSELT_MATMUL_ACTIVATION_TANH_BETA, 1},
    {HIPSPARSELT_MATMUL_ACTIVATION_GELU_SCALING, 1}};

void expectOnly(const Descriptors &api, std::optional<Attribute> active) {
  for (Attribute name : kActivations)
    EXPECT_EQ(api.get<int>(name), name == active) << "attribute " << name;
}

struct MatmulAttributes : ApiTest {
  auto getSetter(Attribute name) {
    return std::bind_front(hipsparseLtMatmulDescSetAttribute, &handle, &matmul,
                           name);
  }
  auto getGetter(Attribute name) {
    return std::bind_front(hipsparseLtMatmulDescGetAttribute, &handle, &matmul,
                           name);
  }
};

TEST_F(MatmulAttributes, HaveSizes) {
  auto expectSize = [&](Attribute name, size_t size) {
    SCOPED_TRACE(name);
    expectSizeRules(size, getSetter(name), getGetter(name));
  };
  for (Attribute name : kActivations)
    expectSize(name, 4);
  for (auto [name, initial] : kParameters)
    expectSize(name, 4);
  expectSize(HIPSPARSELT_MATMUL_ALPHA_VECTOR_SCALING, 4);
  expectSize(HIPSPARSELT_MATMUL_BIAS_STRIDE, 8);
  expectSize(HIPSPARSELT_MATMUL_BIAS_TYPE, 4);
}

TEST_F(MatmulAttributes, PointersTakeTheFirstEightBytes) {
  for (Attribute name : {HIPSPARSELT_MATMUL_BIAS_POINTER,
                         HIPSPARSELT_MATMUL_GATE_RESIDUAL_MAT_POINTER}) {
    EXPECT_EQ(get<void *>(name), nullptr);
    std::vector<uint64_t> given(128, 0x1000), found(128, 1);
    EXPECT_INVALID(getSetter(name)(given.data(), 7));
    EXPECT_INVALID(getGetter(name)(found.data(), 7));
    EXPECT_OK(getSetter(name)(given.data(), 1024));
    EXPECT_OK(getGetter(name)(found.data(), 1024));
    EXPECT_EQ(found[0], 0x1000u);
    EXPECT_EQ(found[1], 1u);
  }
  EXPECT_EQ(get<int64_t>(HIPSPARSELT_MATMUL_BIAS_STRIDE), 0);
}

TEST_F(MatmulAttributes, ActivationsShareOneSlot) {
  expectOnly(*this, std::nullopt);
  for (Attribute name : kActivations) {
    EXPECT_OK(set(name, 7));
    expectOnly(*this, name);
  }
}

TEST_F(MatmulAttributes, SwitchingOffClearsOnlyTheNamedActivation) {
  REQUIRE(set(HIPSPARSELT_MATMUL_ACTIVATION_GELU, 1));
  EXPECT_OK(set(HIPSPARSELT_MATMUL_ACTIVATION_RELU, 0));
  expectOnly(*this, HIPSPARSELT_MATMUL_ACTIVATION_GELU);
  EXPECT_OK(set(HIPSPARSELT_MATMUL_ACTIVATION_GELU, 0));
  expectOnly(*this, std::nullopt);
}

TEST_F(MatmulAttributes, OnlyGelusParameterSwitchesItOn) {
  for (auto [name, initial] : kParameters) {
    expectOnly(*this, std::nullopt);
    EXPECT_EQ(get<float>(name), initial) << "attribute " << name;
    EXPECT_OK(set(name, 2.5f));
    EXPECT_EQ(get<float>(name), 2.5) << "attribute " << name;
  }
  expectOnly(*this, HIPSPARSELT_MATMUL_ACTIVATION_GELU);
}

TEST_F(MatmulAttributes, SigmoidAndTanhDoNotWriteI8) {
  for (Attribute name : {HIPSPARSELT_MATMUL_ACTIVATION_SIGMOID,
                         HIPSPARSELT_MATMUL_ACTIVATION_TANH}) {
    Descriptors bytes({.types = {I8}}), halves({.types = {I8, F16}});
    EXPECT_UNSUPPORTED(bytes.set(name, 1));
    expectOnly(bytes, std::nullopt);
    EXPECT_OK(halves.set(name, 1));
  }
}

TEST_F(MatmulAttributes, AlphaVectorIsASwitch) {
  EXPECT_EQ(get<int>(HIPSPARSELT_MATMUL_ALPHA_VECTOR_SCALING), 0);
  for (int isOn : {1, 0}) {
    EXPECT_OK(set(HIPSPARSELT_MATMUL_ALPHA_VECTOR_SCALING, isOn));
    EXPECT_EQ(get<int>(HIPSPARSELT_MATMUL_ALPHA_VECTOR_SCALING), isOn);
  }
}

TEST_F(MatmulAttributes, BetaVectorIsNvidiasOnly) {
  constexpr Attribute kName = HIPSPARSELT_MATMUL_BETA_VECTOR_SCALING;
  if (isNvidia()) {
    EXPECT_OK(set(kName, 1));
    EXPECT_EQ(get<int>(kName), 1);
    return;
  }
  int value;
  EXPECT_UNSUPPORTED(set(kName, 1));
  EXPECT_UNSUPPORTED(getGetter(kName)(&value, sizeof(value)));
}

TEST_F(MatmulAttributes, SparsePointerIsNotAmds) {
  if (isNvidia())
    GTEST_SKIP() << "hipSPARSELt passes it to cuSPARSELt";
  uint64_t value = 0;
  constexpr Attribute kName = HIPSPARSELT_MATMUL_SPARSE_MAT_POINTER;
  EXPECT_UNSUPPORTED(set(kName, value));
  EXPECT_UNSUPPORTED(getGetter(kName)(&value, sizeof(value)));
}

TEST_F(MatmulAttributes, BiasStrideIsZeroOrAtLeastM) {
  for (int64_t stride : {0, 80, 81})
    EXPECT_OK(set(HIPSPARSELT_MATMUL_BIAS_STRIDE, stride));
  for (int64_t stride : {1, 48, 79, -80})
    EXPECT_INVALID(set(HIPSPARSELT_MATMUL_BIAS_STRIDE, stride));
  EXPECT_EQ(get<int64_t>(HIPSPARSELT_MATMUL_BIAS_STRIDE), 81);
}

TEST_F(MatmulAttributes, BiasTypeFollowsA) {
  for (Types types : getTypeRows())
    EXPECT_EQ(Descriptors({.types = types})
                  .get<hipDataType>(HIPSPARSELT_MATMUL_BIAS_TYPE),
              getHipType(getBytes(types.input) == 2 ? types.input : F32))
        << toString(types);
}

TEST_F(MatmulAttributes, BiasTypeIsValidated) {
  EXPECT_OK(set(HIPSPARSELT_MATMUL_BIAS_TYPE, HIP_R_32F));
  for (hipDataType type : {HIP_R_64F, HIP_R_8I, kUnknown<hipDataType>})
    EXPECT_NE(set(HIPSPARSELT_MATMUL_BIAS_TYPE, type),
              HIPSPARSE_STATUS_SUCCESS);
  EXPECT_EQ(get<hipDataType>(HIPSPARSELT_MATMUL_BIAS_TYPE), HIP_R_32F);
}

TEST_F(MatmulAttributes, GateIsShapedLikeD) {
  auto attach = [&](const MatrixLayout &layout) {
    hipsparseLtMatDescriptor_t gate;
    describe(gate, layout);
    return attachGate(gate);
  };
  EXPECT_OK(attach({F16, {1, 80, 48}, {.padding = 1}}));
  EXPECT_OK(attach({F32, {1, 80, 48}}));
  EXPECT_INVALID(attach({BF16, {1, 80, 48}}));
  EXPECT_INVALID(attach({F16, {1, 64, 48}}));
  EXPECT_INVALID(attach({F16, {1, 80, 64}}));
  EXPECT_INVALID(attach({F16, {1, 80, 48}, {.columnMajor = true}}));
  EXPECT_INVALID(attachGate(makeGarbage<hipsparseLtMatDescriptor_t>()));
  EXPECT_INVALID(getSetter(HIPSPARSELT_MATMUL_GATE_RESIDUAL_DESC)(&d, 7));
}

TEST_F(MatmulAttributes, GateIsCopied) {
  hipsparseLtMatDescriptor_t gate;
  describe(gate, {F16, {1, 80, 48}, {.batchPadding = 5}});
  REQUIRE(attachGate(gate));
  REQUIRE(hipsparseLtMatDescriptorDestroy(&gate));
  const auto *stored = get<const hipsparseLtMatDescriptor_t *>(
      HIPSPARSELT_MATMUL_GATE_RESIDUAL_DESC);
  int64_t stride = 0;
  EXPECT_OK(hipsparseLtMatDescGetAttribute(
      &handle, stored, HIPSPARSELT_MAT_BATCH_STRIDE, &stride, sizeof(stride)));
  EXPECT_EQ(stride, 80 * 48 + 5);
}

} // namespace
} // namespace sparselt::test
