//===- FastAccumulation.cpp - The SPARSELT_FP8_FAST_ACCUM variable --------===//

#include "Expect.h"
#include "test/Runtime/Files.h"

namespace sparselt::test {
namespace {

class FastAccumulation : public testing::Test {
protected:
  void SetUp() override {
    REQUIRE(sparseltGetDeviceInfo(&device));
    if (!isFp8(getByteFormat()))
      GTEST_SKIP() << "the device has no fp8";
    unsetenv("SPARSELT_FP8_FAST_ACCUM");
    setenv("SPARSELT_DUMP_DIR", dump.path.c_str(), 1);
  }

  void TearDown() override {
    unsetenv("SPARSELT_FP8_FAST_ACCUM");
    unsetenv("SPARSELT_DUMP_DIR");
  }

  /// Whether a plan asks for a kernel with fast sums. Only a kernel that is new
  /// to the process is dumped, so each test has an activation of its own.
  bool plansFastSums(hipsparseLtMatmulDescAttribute_t activation) {
    Descriptors api({.types = {getByteFormat(), Format::F16}});
    REQUIRE(api.set(activation, 1));
    api.initPlan();
    std::string source = readFile(listFiles(dump.path, ".mlir").at(0));
    return source.contains("fast_accumulation");
  }

  sparseltDeviceInfo device;
  TemporaryFolder dump;
};

TEST_F(FastAccumulation, IsOffByDefault) {
  EXPECT_FALSE(plansFastSums(HIPSPARSELT_MATMUL_ACTIVATION_ABS));
}

TEST_F(FastAccumulation, IsOffAtZero) {
  setenv("SPARSELT_FP8_FAST_ACCUM", "0", 1);
  EXPECT_FALSE(plansFastSums(HIPSPARSELT_MATMUL_ACTIVATION_SIGMOID));
}

TEST_F(FastAccumulation, ChangesOnlyNvidiasKernels) {
  setenv("SPARSELT_FP8_FAST_ACCUM", "1", 1);
  EXPECT_EQ(plansFastSums(HIPSPARSELT_MATMUL_ACTIVATION_TANH),
            std::string_view(device.target).starts_with("sm_"));
}

} // namespace
} // namespace sparselt::test
