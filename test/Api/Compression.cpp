//===- Compression.cpp - Statuses and sizes of prune and compress ---------===//

#include "Expect.h"

namespace sparselt::test {
namespace {

using enum Format;

struct Compression : ApiTest {
  /// The statuses of Prune2, PruneCheck2 and Compress2.
  std::array<hipsparseStatus_t, 3>
  callAll(const hipsparseLtMatDescriptor_t &matrix,
          hipsparseOperation_t operation) {
    Allocation in(80 * 144 * 4), out(80 * 144 * 4);
    Driver::get().fill(in.get(), 0, 80 * 144 * 4);
    std::array statuses = {
        hipsparseLtSpMMAPrune2(&handle, &matrix, 1, operation, in.get(),
                               out.get(), HIPSPARSELT_PRUNE_SPMMA_STRIP,
                               nullptr),
        hipsparseLtSpMMAPruneCheck2(&handle, &matrix, 1, operation, in.get(),
                                    reinterpret_cast<int *>(out.get()),
                                    nullptr),
        hipsparseLtSpMMACompress2(&handle, &matrix, 1, operation, in.get(),
                                  out.get(), nullptr, nullptr)};
    Driver::get().synchronize();
    return statuses;
  }

  hipsparseStatus_t measure(const hipsparseLtMatDescriptor_t &matrix) {
    size_t scratchBytes;
    return hipsparseLtSpMMACompressedSize2(&handle, &matrix, &bytes,
                                           &scratchBytes);
  }

  size_t bytes = 0;
};

TEST_F(Compression, NeedsAStructuredMatrix) {
  for (hipsparseStatus_t status : callAll(b, kN))
    EXPECT_UNSUPPORTED(status);
  EXPECT_UNSUPPORTED(measure(b));
}

TEST_F(Compression, OperationsAreNOrT) {
  for (auto wrong : {kConjugate, kUnknown<hipsparseOperation_t>})
    for (hipsparseStatus_t status : callAll(a, wrong))
      EXPECT_INVALID(status);
}

TEST_F(Compression, RefusesTypesThatAreNotMultiplied) {
  for (Format format : {I32, F32}) {
    if (format == F32 && isNvidia())
      continue;
    describe(a, {format, {1, 80, 144}}, true);
    for (hipsparseStatus_t status : callAll(a, kN))
      EXPECT_UNSUPPORTED(status) << getName(format);
  }
}

TEST_F(Compression, LeavesTheDescriptorAlone) {
  hipsparseLtMatDescriptor_t before = a;
  for (hipsparseStatus_t status : callAll(a, kT))
    EXPECT_OK(status);
  EXPECT_TRUE(haveSameBytes(a, before));
}

TEST_F(Compression, SizeDependsOnlyOnTheElements) {
  auto getSize = [&](Format format, int batch, Placement placement) {
    describe(a, {format, {batch, 32, 64}, placement}, true);
    REQUIRE(set(a, HIPSPARSELT_MAT_NUM_BATCHES, batch));
    REQUIRE(measure(a));
    return static_cast<int>(bytes);
  };
  constexpr int kHalves = 32 * 64 * 2 * 9 / 16, kBytes = 32 * 64 * 5 / 8;
  EXPECT_EQ(getSize(F16, 1, {}), kHalves);
  EXPECT_EQ(getSize(BF16, 1, {.columnMajor = true, .padding = 9}), kHalves);
  EXPECT_EQ(getSize(I8, 1, {}), kBytes);
  EXPECT_EQ(getSize(I8, 3, {.batchPadding = 100}), 3 * kBytes);
  EXPECT_EQ(getSize(I8, 3, {.broadcast = true}), kBytes);
}

TEST_F(Compression, SizeDoesNotOverflow) {
  describe(a, {F16, {1, 1 << 17, 1 << 17}}, true);
  EXPECT_OK(measure(a));
  EXPECT_EQ(bytes, 9ull << 31);

  describe(a, {F16, {1, 1 << 24, 1 << 24}}, true);
  // Either call may be the one to notice.
  EXPECT_FALSE(set(a, HIPSPARSELT_MAT_NUM_BATCHES, 1 << 24) ==
                   HIPSPARSE_STATUS_SUCCESS &&
               measure(a) == HIPSPARSE_STATUS_SUCCESS);
}

} // namespace
} // namespace sparselt::test
