//===- CudaDriverTest.cpp - What reaches libcuda --------------------------===//

#include "Driver/Program.h"
#include "FakeCuda.h"

#include <gtest/gtest.h>
#include <thread>

using namespace sparselt;
using namespace sparselt::test;

namespace {

/// The slots of the test's description: four inputs, and two formulas.
enum : Slot { kAddress, kBlocks, kStride, kBytes, kOne, kWorkspace };

struct CudaDriverTest : testing::Test {
  CudaDriverTest() {
    fake = {};
    driver.setDevice(0);
  }

  Program load(const char *ptx = ".version 8.5") {
    return {
        driver,
        ptx,
        {.numInputs = 4,
         .formulas = {{Formula::Kind::Constant, 1}, {Formula::Kind::Workspace}},
         .workspaceBytes = kBytes,
         .launches = {launch}}};
  }

  const FakeLaunch &run(int64_t blocks) {
    load().run(std::array<int64_t, 4>{0x7000, blocks, 512, 0}, nullptr, 0,
               CU_STREAM_PER_THREAD);
    return fake.launches.at(0);
  }

  template <typename Body>
  static std::string getFailure(Body body) {
    try {
      body();
    } catch (const Error &error) {
      return error.what();
    }
    return "";
  }

  FakeCuda &fake = getFakeCuda();
  Driver &driver = Driver::get();
  Launch launch{.kernel = "k",
                .grid = {kBlocks, kOne, kOne},
                .threads = 384,
                .arguments = {ScalarArgument{8, kAddress},
                              ScalarArgument{8, kWorkspace}}};
};

TEST_F(CudaDriverTest, NamesEachDevicesTarget) {
  ASSERT_FALSE(driver.isHip());
  EXPECT_EQ(driver.getDevice().target, "sm_90a");
  EXPECT_EQ(driver.getDevice().computeUnits, FakeCuda::kMultiprocessors);
  driver.setDevice(1);
  EXPECT_EQ(driver.getDevice().target, "sm_89");
  EXPECT_EQ(driver.getDevice().name, "Fake 1");
}

TEST_F(CudaDriverTest, UsesTheCallersContextOrElseTheFirstDevice) {
  CUcontext second;
  cuDevicePrimaryCtxRetain(&second, 1);
  std::thread([&] { EXPECT_EQ(driver.getDevice().ordinal, 0); }).join();
  std::thread([&] {
    cuCtxSetCurrent(second);
    EXPECT_EQ(driver.getDevice().ordinal, 1);
  }).join();
}

TEST_F(CudaDriverTest, GivesAResetDeviceANewContext) {
  driver.setDevice(1);
  uint64_t before = driver.getContextId();
  EXPECT_EQ(driver.getContextId(), before);
  cuDevicePrimaryCtxReset(1);
  EXPECT_NE(driver.getContextId(), before);
  EXPECT_EQ(driver.getDevice().ordinal, 1);
}

TEST_F(CudaDriverTest, LaunchesPlainly) {
  const FakeLaunch &seen = run(1000);
  const CUlaunchConfig &config = seen.config;
  EXPECT_EQ(seen.kernel, "k");
  EXPECT_EQ((std::array{config.gridDimX, config.gridDimY, config.gridDimZ,
                        config.blockDimX, config.blockDimY, config.blockDimZ}),
            (std::array{1000U, 1U, 1U, 384U, 1U, 1U}));
  EXPECT_EQ(config.hStream, CU_STREAM_PER_THREAD);
  EXPECT_EQ(seen.arguments[0], 0x7000U);
  EXPECT_TRUE(seen.attributes.empty());
}

TEST_F(CudaDriverTest, SkipsAnEmptyGrid) {
  load().run(std::array<int64_t, 4>{}, nullptr, 0, nullptr);
  EXPECT_TRUE(fake.launches.empty());
}

TEST_F(CudaDriverTest, CapsAPersistentGridAfterAskingForSharedMemory) {
  launch.persistent = true;
  launch.sharedBytes = 100'000;
  const CUlaunchConfig &config = run(1000).config;
  EXPECT_EQ(config.sharedMemBytes, 100'000U);
  EXPECT_EQ(int(config.gridDimX),
            FakeCuda::kMultiprocessors * FakeCuda::kBlocksPerMultiprocessor);
}

TEST_F(CudaDriverTest, LaunchesClustersThatOverlapThePreviousKernel) {
  launch.persistent = launch.overlapsPrevious = true;
  launch.cluster = 2;
  const FakeLaunch &seen = run(1000);
  EXPECT_EQ(int(seen.config.gridDimX), 2 * FakeCuda::kActiveClusters);
  ASSERT_EQ(seen.attributes.size(), 2U);
  EXPECT_EQ(seen.attributes[0].id, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION);
  auto [x, y, z] = seen.attributes[0].value.clusterDim;
  EXPECT_EQ((std::array{x, y, z}), (std::array{2U, 1U, 1U}));
  EXPECT_EQ(seen.attributes[1].id,
            CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION);
  EXPECT_EQ(seen.attributes[1].value.programmaticStreamSerializationAllowed, 1);
}

TEST_F(CudaDriverTest, EncodesTensorMaps) {
  TensorMapArgument swizzled{.elementBytes = 2,
                             .swizzleBytes = 128,
                             .promotionBytes = 256,
                             .address = kAddress,
                             .sizes = {kBlocks, kOne},
                             .strides = {kStride},
                             .box = {kBlocks, kOne}};
  TensorMapArgument plain = swizzled;
  plain.elementBytes = 1;
  plain.swizzleBytes = plain.promotionBytes = 0;
  launch.arguments = {swizzled, plain};
  EXPECT_EQ(run(200).arguments, (std::array<uint64_t, 2>{0, 1}));

  const FakeTensorMap &first = fake.tensorMaps.at(0);
  EXPECT_EQ(first.type, CU_TENSOR_MAP_DATA_TYPE_UINT16);
  EXPECT_EQ(first.address, reinterpret_cast<void *>(0x7000));
  EXPECT_EQ(first.sizes, (std::vector<cuuint64_t>{200, 1}));
  EXPECT_EQ(first.strides, std::vector<cuuint64_t>{512});
  EXPECT_EQ(first.box, (std::vector<cuuint32_t>{200, 1}));
  EXPECT_EQ(first.elementStrides, (std::vector<cuuint32_t>{1, 1}));
  EXPECT_EQ(first.swizzle, CU_TENSOR_MAP_SWIZZLE_128B);
  EXPECT_EQ(first.promotion, CU_TENSOR_MAP_L2_PROMOTION_L2_256B);
  const FakeTensorMap &second = fake.tensorMaps.at(1);
  EXPECT_EQ(second.type, CU_TENSOR_MAP_DATA_TYPE_UINT8);
  EXPECT_EQ(second.swizzle, CU_TENSOR_MAP_SWIZZLE_NONE);
  EXPECT_EQ(second.promotion, CU_TENSOR_MAP_L2_PROMOTION_NONE);
}

TEST_F(CudaDriverTest, AlignsTheWorkspaceWithinItsAllocation) {
  Program program = load();
  auto *workspace = reinterpret_cast<void *>(FakeCuda::kRangeStart + 1);
  std::array<int64_t, 4> inputs{0, 1, 0, FakeCuda::kRangeBytes - 16};
  auto run = [&] {
    program.run(inputs, workspace, SPARSELT_REST_OF_ALLOCATION, nullptr);
  };
  EXPECT_EQ(program.getWorkspaceBytes(inputs), FakeCuda::kRangeBytes);
  run();
  EXPECT_EQ(fake.launches.at(0).arguments[1], FakeCuda::kRangeStart + 16);
  ++inputs[kBytes];
  EXPECT_EQ(getFailure(run),
            "the workspace must have 4097 bytes, but has 4095");
}

TEST_F(CudaDriverTest, LoadsDuringACaptureAndRestoresItsMode) {
  fake.isCapturing = true;
  EXPECT_EQ(run(1).kernel, "k");
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_GLOBAL;
  cuThreadExchangeStreamCaptureMode(&mode);
  EXPECT_EQ(mode, CU_STREAM_CAPTURE_MODE_GLOBAL);
}

TEST_F(CudaDriverTest, QuotesTheAssemblersLog) {
  EXPECT_EQ(getFailure([&] { load("not PTX"); }),
            "cuModuleLoadDataEx failed with error 218, fake: missing .version");
}

} // namespace
