//===- HipTest.cpp - The HIP calls ----------------------------------------===//

#include "Harness.h"

#include <thread>

class Hip : public SimulatorTest {
protected:
  /// Adds 1 to `bytes[offset]` with a kernel.
  hipError_t increment(U8 *bytes, U64 offset = 0, hipStream_t on = nullptr) {
    return launch(function, {1, 1, on}, bytes, offset, U8(1));
  }

  static hipStream_t makeStream(unsigned flags = hipStreamDefault) {
    hipStream_t result = nullptr;
    EXPECT_EQ(hipStreamCreateWithFlags(&result, flags), hipSuccess);
    return result;
  }

  std::string image = compiledImage("Layer");
  hipModule_t module = load(image);
  hipFunction_t function = getFunction(module, "increment");
  U8 *cells = allocate<U8>(16).data();
  hipStream_t stream = makeStream();
  hipGraph_t graph = nullptr;
};

TEST_F(Hip, DeviceQueries) {
  int value = 0;
  EXPECT_EQ(hipDeviceGetAttribute(&value, hipDeviceAttributeWarpSize, 1),
            hipSuccess);
  EXPECT_EQ(value, runsOn(Cdna) ? 64 : 32);
  EXPECT_EQ(hipDeviceGetAttribute(&value,
                                  hipDeviceAttributeMaxSharedMemoryPerBlock, 0),
            hipSuccess);
  EXPECT_EQ(value, (runsOn(Gfx950) ? 160 : 64) << 10);
  EXPECT_EQ(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(&value, function,
                                                               256, 32768),
            hipSuccess);
  EXPECT_EQ(value, runsOn(Gfx942) ? 2 : runsOn(Gfx950) ? 5 : 4);

  EXPECT_EQ(hipSetDevice(2), hipErrorInvalidDevice);
  EXPECT_STREQ(hipGetErrorName(hipGetLastError()), "hipErrorInvalidDevice");
  EXPECT_EQ(hipGetLastError(), hipSuccess);
  EXPECT_EQ(sparseltSimSetWaveOrder("sideways"), -1);
}

TEST_F(Hip, DevicesAreSeparate) {
  U8 *onFirst = nullptr;
  ASSERT_EQ(hipMalloc(&onFirst, 1), hipSuccess);
  ASSERT_EQ(hipSetDevice(1), hipSuccess);
  int device = -1;
  std::thread([&] { hipGetDevice(&device); }).join();
  EXPECT_EQ(device, 0);
  EXPECT_EQ(hipStreamGetDevice(makeStream(), &device), hipSuccess);
  EXPECT_EQ(device, 1);

  EXPECT_EQ(increment(cells), hipErrorInvalidDevice);
  function = getFunction(load(image), "increment");
  EXPECT_EQ(increment(onFirst), hipSuccess);
  EXPECT_EQ(hipDeviceSynchronize(), hipErrorIllegalAddress);
  EXPECT_EQ(hipStreamSynchronize(stream), hipSuccess);
}

TEST_F(Hip, FaultsStickUntilReset) {
  EXPECT_EQ(increment(cells, 16), hipSuccess);
  EXPECT_EQ(hipStreamSynchronize(stream), hipErrorIllegalAddress);
  EXPECT_EQ(hipMemset(cells, 0, 1), hipErrorIllegalAddress);
  EXPECT_EQ(increment(cells), hipErrorIllegalAddress);
  EXPECT_EQ(hipDeviceReset(), hipSuccess);
  EXPECT_TRUE(finishes());
}

TEST_F(Hip, CopiesAndFillsAreChecked) {
  U32 *device = nullptr, host[4] = {1, 2, 3, 4};
  ASSERT_EQ(hipMalloc(&device, sizeof(host)), hipSuccess);
  EXPECT_EQ(hipMemcpyHtoD(device, host, 16), hipSuccess);
  EXPECT_EQ(hipMemsetD32Async(device + 1, 9, 2, stream), hipSuccess);
  EXPECT_EQ(hipMemcpy2D(host, 4, device + 1, 8, 4, 2, hipMemcpyDeviceToHost),
            hipSuccess);
  EXPECT_EQ(std::vector(host, host + 4), (std::vector<U32>{9, 4, 3, 4}));

  EXPECT_EQ(hipMemset(device, 0, 17), hipErrorInvalidValue);
  EXPECT_EQ(hipMemcpyDtoH(host, device + 1, 13), hipErrorInvalidValue);
  EXPECT_EQ(hipMemcpyDtoD(device, host, 4), hipErrorInvalidValue);
  EXPECT_EQ(hipFree(device + 1), hipErrorInvalidValue);
  EXPECT_EQ(hipFree(device), hipSuccess);
  EXPECT_EQ(hipFree(device), hipErrorInvalidValue);
  EXPECT_EQ(hipMalloc(&device, SIZE_MAX), hipErrorOutOfMemory);
}

TEST_F(Hip, HugeAllocationsAreLazy) {
  constexpr U64 size = 9ULL << 30;
  U8 *huge = nullptr, last = 0;
  size_t before, after, bytes;
  hipMemGetInfo(&before, nullptr);
  ASSERT_EQ(hipMalloc(&huge, size), hipSuccess);
  hipMemGetInfo(&after, nullptr);
  EXPECT_EQ(before - after, size);

  void *base = nullptr;
  EXPECT_EQ(hipMemGetAddressRange(&base, &bytes, huge + size - 1), hipSuccess);
  EXPECT_EQ(base, huge);
  EXPECT_EQ(bytes, size);
  increment(huge, size - 1);
  EXPECT_EQ(hipMemcpyDtoH(&last, huge + size - 1, 1), hipSuccess);
  EXPECT_EQ(last, 1);
}

TEST_F(Hip, HostMemoryNeedsRegistering) {
  U8 host[8] = {};
  hipPointerAttribute_t attributes;
  ASSERT_EQ(hipHostRegister(host, 7, 0), hipSuccess);
  EXPECT_EQ(hipHostRegister(host + 6, 2, 0),
            hipErrorHostMemoryAlreadyRegistered);
  EXPECT_EQ(hipPointerGetAttributes(&attributes, host + 6), hipSuccess);
  EXPECT_EQ(attributes.type, hipMemoryTypeHost);
  increment(host, 6);
  EXPECT_TRUE(finishes());
  EXPECT_EQ(host[6], 1);
  EXPECT_EQ(hipHostUnregister(host), hipSuccess);
  increment(host, 6);
  EXPECT_FALSE(finishes());
}

TEST_F(Hip, LaunchArguments) {
  struct {
    U8 *bytes;
    U64 offset;
    U8 amount;
  } buffer{cells, 3, 5};
  size_t size = 17;
  void *extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &buffer,
                   HIP_LAUNCH_PARAM_BUFFER_SIZE, &size, HIP_LAUNCH_PARAM_END};
  auto launchWithExtra = [&] {
    return hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr,
                                 nullptr, extra);
  };
  EXPECT_EQ(launchWithExtra(), hipSuccess);
  EXPECT_EQ(cells[3], 5);
  size = 16;
  EXPECT_EQ(launchWithExtra(), hipErrorInvalidValue);
  size = 17;
  extra[4] = nullptr;
  EXPECT_EQ(launchWithExtra(), hipErrorInvalidValue);

  for (Geometry geometry :
       {Geometry{0, 1}, {1, 257}, {1 << 24, 256}, {1, 1, nullptr, 161 << 10}})
    EXPECT_EQ(launch(function, geometry, cells, U64(0), U8(1)),
              hipErrorInvalidConfiguration);
  EXPECT_EQ(hipFuncSetAttribute(function,
                                hipFuncAttributeMaxDynamicSharedMemorySize,
                                161 << 10),
            hipErrorInvalidValue);
  EXPECT_EQ(hipModuleGetFunction(&function, module, "absent"),
            hipErrorNotFound);
  EXPECT_EQ(hipModuleUnload(module), hipSuccess);
  EXPECT_EQ(increment(cells), hipErrorInvalidHandle);
}

TEST_F(Hip, CorruptImagesAreRefused) {
  EXPECT_EQ(hipModuleLoadData(&module, "not a code object"),
            hipErrorInvalidImage);
  std::mt19937_64 random = makeRandom();
  unsigned refused = 0;
  testing::internal::CaptureStderr();
  for (unsigned trial = 0; trial < 2000; ++trial) {
    std::string corrupt = image;
    // Bytes 40 to 63 give the file's length, which the loader has to trust.
    for (unsigned i = 0; i < 8; ++i)
      corrupt[64 + random() % (corrupt.size() - 64)] = random();
    hipError_t error = hipModuleLoadData(&module, corrupt.data());
    ASSERT_TRUE(error == hipSuccess || error == hipErrorInvalidImage);
    refused += error != hipSuccess;
  }
  testing::internal::GetCapturedStderr();
  EXPECT_GT(refused, 500U);
}

TEST_F(Hip, Events) {
  hipEvent_t start, stop;
  float milliseconds = -1;
  ASSERT_EQ(hipEventCreate(&start), hipSuccess);
  ASSERT_EQ(hipEventCreate(&stop), hipSuccess);
  EXPECT_EQ(hipEventRecord(start, stream), hipSuccess);
  EXPECT_EQ(hipEventElapsedTime(&milliseconds, start, stop),
            hipErrorInvalidHandle);
  EXPECT_EQ(hipEventRecord(stop, stream), hipSuccess);
  EXPECT_EQ(hipEventElapsedTime(&milliseconds, start, stop), hipSuccess);
  EXPECT_GE(milliseconds, 0);
  EXPECT_EQ(hipEventDestroy(stop), hipSuccess);
  EXPECT_EQ(hipEventSynchronize(stop), hipErrorInvalidHandle);
}

TEST_F(Hip, CapturedWorkRunsOnlyInTheGraph) {
  hipStream_t forked = makeStream();
  hipEvent_t event;
  hipEventCreate(&event);
  ASSERT_EQ(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal),
            hipSuccess);
  EXPECT_EQ(hipMemsetAsync(cells, 7, 1, stream), hipSuccess);
  hipEventRecord(event, stream);
  hipStreamWaitEvent(forked, event);
  EXPECT_EQ(increment(cells, 1, forked), hipSuccess);
  hipEventRecord(event, forked);
  hipStreamWaitEvent(stream, event);
  hipStreamCaptureStatus status;
  EXPECT_EQ(hipStreamIsCapturing(forked, &status), hipSuccess);
  EXPECT_EQ(status, hipStreamCaptureStatusActive);
  ASSERT_EQ(hipStreamEndCapture(stream, &graph), hipSuccess);
  EXPECT_EQ(cells[0] + cells[1], 0);

  hipGraphExec_t executable;
  ASSERT_EQ(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0),
            hipSuccess);
  EXPECT_EQ(hipGraphDestroy(graph), hipSuccess);
  for (int i = 0; i < 2; ++i)
    EXPECT_EQ(hipGraphLaunch(executable, stream), hipSuccess);
  EXPECT_EQ(cells[0], 7);
  EXPECT_EQ(cells[1], 2);
  hipModuleUnload(module);
  EXPECT_EQ(hipGraphLaunch(executable, stream), hipErrorInvalidHandle);
  EXPECT_EQ(hipGraphExecDestroy(executable), hipSuccess);
}

TEST_F(Hip, CaptureForbidsUnsafeCalls) {
  void *pointer;
  auto spoils = [&](hipError_t expected, auto call) {
    ASSERT_EQ(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal),
              hipSuccess);
    EXPECT_EQ(call(), expected);
    EXPECT_EQ(hipStreamEndCapture(stream, &graph),
              hipErrorStreamCaptureInvalidated);
  };
  spoils(hipErrorStreamCaptureUnsupported,
         [&] { return hipMalloc(&pointer, 1); });
  spoils(hipErrorStreamCaptureUnsupported,
         [&] { return hipStreamSynchronize(stream); });
  spoils(hipErrorStreamCaptureUnsupported, hipDeviceSynchronize);
  spoils(hipErrorStreamCaptureImplicit, [&] { return increment(cells); });

  hipStreamCaptureMode mode = hipStreamCaptureModeRelaxed;
  hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal);
  hipThreadExchangeStreamCaptureMode(&mode);
  EXPECT_EQ(hipMalloc(&pointer, 1), hipSuccess);
  hipThreadExchangeStreamCaptureMode(&mode);
  EXPECT_EQ(hipStreamEndCapture(stream, &graph), hipSuccess);
}

TEST_F(Hip, ManyThreadsLaunch) {
  {
    std::vector<std::jthread> threads;
    threads.reserve(16);
    for (unsigned index = 0; index < 16; ++index)
      threads.emplace_back([this, index] {
        hipStream_t own = makeStream();
        for (unsigned i = 0; i < 250; ++i)
          increment(cells, index, own);
      });
  }
  EXPECT_EQ(std::count(cells, cells + 16, 250), 16);
}
