//===- MatrixDescriptor.cpp - Sizes, types and batches of a matrix --------===//

#include "Expect.h"

#include <algorithm>

namespace sparselt::test {
namespace {

struct MatrixDescriptor : ApiTest {
  /// Dense and structured descriptors have the same rules.
  hipsparseStatus_t init(int64_t rows, int64_t cols, int64_t ld,
                         hipDataType type = HIP_R_16F,
                         hipsparseOrder_t order = kCol,
                         uint32_t alignment = 16) {
    hipsparseStatus_t status = hipsparseLtDenseDescriptorInit(
        &handle, &b, rows, cols, ld, alignment, type, order);
    EXPECT_EQ(hipsparseLtStructuredDescriptorInit(
                  &handle, &a, rows, cols, ld, alignment, type, order,
                  HIPSPARSELT_SPARSITY_50_PERCENT),
              status);
    return status;
  }

  int getCount(const hipsparseLtMatDescriptor_t &matrix) {
    return get<int>(matrix, HIPSPARSELT_MAT_NUM_BATCHES);
  }
  int64_t getStride() { return get<int64_t>(a, HIPSPARSELT_MAT_BATCH_STRIDE); }
  hipsparseStatus_t setStride(int64_t stride) {
    return set(a, HIPSPARSELT_MAT_BATCH_STRIDE, stride);
  }
};

TEST_F(MatrixDescriptor, SizesArePositive) {
  for (int64_t size : {0, -8}) {
    EXPECT_INVALID(init(size, 128, 128));
    EXPECT_INVALID(init(128, size, 128));
  }
}

TEST_F(MatrixDescriptor, SizesAreMultiplesOf8Or16) {
  EXPECT_OK(init(8, 24, 128));
  EXPECT_OK(init(16, 48, 128, HIP_R_8I));
  for (int64_t size : {6, 36}) {
    EXPECT_UNSUPPORTED(init(size, 128, 128));
    EXPECT_UNSUPPORTED(init(128, size, 128));
  }
  for (Format format : {Format::I8, getByteFormat()}) {
    for (int64_t size : {8, 24, 40, 68}) {
      EXPECT_UNSUPPORTED(init(size, 128, 128, getHipType(format)));
      EXPECT_UNSUPPORTED(init(128, size, 128, getHipType(format)));
    }
  }
}

TEST_F(MatrixDescriptor, LeadingDimensionCoversALineAndIsOtherwiseFree) {
  EXPECT_INVALID(init(128, 64, 127, HIP_R_16F, kCol));
  EXPECT_INVALID(init(64, 128, 127, HIP_R_16F, kRow));
  EXPECT_INVALID(init(128, 64, -128));
  EXPECT_OK(init(64, 128, 64, HIP_R_16F, kCol));
  EXPECT_OK(init(128, 64, 64, HIP_R_16F, kRow));
  EXPECT_OK(init(128, 128, 129));
}

TEST_F(MatrixDescriptor, RulesAreCheckedInOrder) {
  EXPECT_INVALID(init(0, 6, 0));
  EXPECT_UNSUPPORTED(init(6, 8, 0));
  EXPECT_INVALID(init(8, 8, 0, HIP_R_64F));
}

TEST_F(MatrixDescriptor, AlignmentIsIgnored) {
  for (uint32_t alignment : {0, 17})
    EXPECT_OK(init(128, 128, 128, HIP_R_16F, kCol, alignment));
}

TEST_F(MatrixDescriptor, TypesAreTheDevices) {
  using enum Format;
  for (Format format : {F16, BF16, I8, F32, I32})
    EXPECT_OK(init(16, 16, 16, getHipType(format))) << getName(format);
  for (Format format : {E4M3, E5M2, E4M3Fnuz, E5M2Fnuz}) {
    hipsparseStatus_t status = init(16, 16, 16, getHipType(format));
    if (std::ranges::contains(getInputFormats(), format))
      EXPECT_OK(status) << getName(format);
    else
      EXPECT_UNSUPPORTED(status) << getName(format);
  }
  for (int type : {1, 4, 5, 6, 7, 8, 9, 12, 16, 18, 20, 22, 24, 26, 30, 33})
    EXPECT_UNSUPPORTED(init(16, 16, 16, static_cast<hipDataType>(type)))
        << type;
}

TEST_F(MatrixDescriptor, TypesMayHaveTheirOldNumbers) {
  constexpr auto kOld16F = static_cast<hipDataType>(150);
  REQUIRE(hipsparseLtDenseDescriptorInit(&handle, &b, 144, 48, 144, 16, kOld16F,
                                         kCol));
  EXPECT_OK(hipsparseLtMatmulDescriptorInit(&handle, &matmul, kN, kN, &a, &b,
                                            &c, &d, HIPSPARSELT_COMPUTE_32F));
}

TEST_F(MatrixDescriptor, DestroyAcceptsAnythingButNull) {
  EXPECT_INVALID(hipsparseLtMatDescriptorDestroy(nullptr));
  EXPECT_OK(hipsparseLtMatDescriptorDestroy(&a));
  EXPECT_OK(hipsparseLtMatDescriptorDestroy(&a));
  auto garbage = makeGarbage<hipsparseLtMatDescriptor_t>();
  EXPECT_OK(hipsparseLtMatDescriptorDestroy(&garbage));
}

TEST_F(MatrixDescriptor, BatchCountIsPositive) {
  REQUIRE(init(16, 32, 40));
  EXPECT_EQ(getCount(a), 1);
  EXPECT_OK(set(a, HIPSPARSELT_MAT_NUM_BATCHES, 5));
  EXPECT_INVALID(set(a, HIPSPARSELT_MAT_NUM_BATCHES, 0));
  EXPECT_INVALID(set(a, HIPSPARSELT_MAT_NUM_BATCHES, -1));
  EXPECT_EQ(getCount(a), 5);
}

TEST_F(MatrixDescriptor, BatchStrideIsZeroOrClearsTheMatrix) {
  for (auto [order, least] : {std::pair{kCol, 40 * 32}, {kRow, 40 * 16}}) {
    REQUIRE(init(16, 32, 40, HIP_R_16F, order));
    EXPECT_EQ(getStride(), least);
    for (int stride : {0, least, least + 1}) {
      EXPECT_OK(setStride(stride));
      EXPECT_EQ(getStride(), stride);
    }
    for (int stride : {1, least - 1, -least})
      EXPECT_INVALID(setStride(stride));
    EXPECT_EQ(getStride(), least + 1);
  }
}

TEST_F(MatrixDescriptor, AttributesHaveSizes) {
  for (auto [name, size] : {std::pair{HIPSPARSELT_MAT_NUM_BATCHES, 4},
                            {HIPSPARSELT_MAT_BATCH_STRIDE, 8}})
    expectSizeRules(
        size,
        std::bind_front(hipsparseLtMatDescSetAttribute, &handle, &a, name),
        std::bind_front(hipsparseLtMatDescGetAttribute, &handle, &a, name));
}

TEST_F(MatrixDescriptor, IsAValue) {
  REQUIRE(set(a, HIPSPARSELT_MAT_NUM_BATCHES, 2));
  hipsparseLtMatDescriptor_t copy = a;
  EXPECT_EQ(getCount(copy), 2);
  EXPECT_OK(set(copy, HIPSPARSELT_MAT_NUM_BATCHES, 3));
  EXPECT_EQ(getCount(a), 2);
  EXPECT_OK(hipsparseLtMatDescriptorDestroy(&a));
  EXPECT_EQ(getCount(copy), 3);
}

} // namespace
} // namespace sparselt::test
