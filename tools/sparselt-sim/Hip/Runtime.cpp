//===- Runtime.cpp - The state behind the HIP calls -----------------------===//

#include "Hip/Runtime.h"

#include <cstdio>
#include <fstream>
#include <mutex>

using namespace sparselt::sim;

ThreadState &sparselt::sim::thisThread() {
  static thread_local ThreadState state;
  return state;
}

void sparselt::sim::complain(const Twine &message) {
  std::fprintf(stderr, "sparselt-sim: %s\n", message.str().c_str());
}

static std::string setting(const char *name, const char *otherwise = "") {
  const char *value = std::getenv(name);
  return value ? value : otherwise;
}

/// One write to a file opened for appending, so that processes can share it.
static void appendLine(const std::string &path, const std::string &line) {
  if (!(std::ofstream(path, std::ios::app) << line + "\n" << std::flush))
    complain("cannot append to '" + path + "'");
}

Runtime::Runtime()
    : target(findTarget(setting(archVariable))),
      countsPath(setting(countsVariable)),
      faultLogPath(setting(faultLogVariable)) {
  std::optional<WaveOrder> order =
      parseWaveOrder(setting(waveOrderVariable, "forward"));
  int count = 0;
  StringRef(setting(devicesVariable, "1")).getAsInteger(10, count);
  if (!target || !order || count < 1 || count > maxDevices) {
    complain("there is no simulated device; start this program with "
             "'sparselt-sim --arch=ARCH -- COMMAND'");
    return;
  }
  waveOrder = *order;
  allowsScratch = setting(noScratchVariable).empty();
  devices.resize(count);
}

hipError_t Runtime::call(llvm::function_ref<hipError_t(Runtime &)> body) {
  static std::mutex mutex;
  std::lock_guard lock(mutex);
  // Never destroyed, since clients call HIP from their own static destructors.
  static Runtime *runtime = new Runtime;
  hipError_t error =
      runtime->devices.empty() ? hipErrorNoDevice : body(*runtime);
  if (error != hipSuccess)
    thisThread().lastError = error;
  return error;
}

std::optional<Stream> Runtime::findStream(hipStream_t handle) {
  if (!handle || handle == hipStreamLegacy || handle == hipStreamPerThread)
    return Stream{thisThread().device};
  if (const Stream *stream = streams.find(handle))
    return *stream;
  return std::nullopt;
}

/// Invalidates the captures that `forbids` picks, and says if there were any.
static bool
invalidateCaptures(Runtime &runtime,
                   llvm::function_ref<bool(const Stream &)> forbids) {
  bool any = false;
  for (auto &[handle, stream] : runtime.streams.objects)
    if (stream.capture && forbids(stream))
      any = stream.capture->isInvalidated = true;
  return any;
}

/// Work on the null stream would have to wait for a blocking stream's capture.
hipError_t Runtime::checkNullStream(hipStream_t handle) {
  if (handle && handle != hipStreamLegacy)
    return hipSuccess;
  bool collides = invalidateCaptures(*this, [](const Stream &stream) {
    return stream.isBlocking && stream.device == thisThread().device;
  });
  return collides ? hipErrorStreamCaptureImplicit : hipSuccess;
}

hipError_t Runtime::checkNotCapturing() {
  hipStreamCaptureMode threadMode = thisThread().captureMode;
  if (threadMode == hipStreamCaptureModeRelaxed)
    return hipSuccess;
  bool collides = invalidateCaptures(*this, [&](const Stream &stream) {
    if (stream.capture->thread == std::this_thread::get_id())
      return stream.capture->mode != hipStreamCaptureModeRelaxed;
    return stream.capture->mode == hipStreamCaptureModeGlobal &&
           threadMode == hipStreamCaptureModeGlobal;
  });
  return collides ? hipErrorStreamCaptureUnsupported : hipSuccess;
}

hipError_t Runtime::submit(hipStream_t handle, Work work) {
  std::optional<Stream> stream = findStream(handle);
  if (!stream)
    return hipErrorInvalidHandle;
  if (hipError_t error = checkNullStream(handle))
    return error;
  if (hipError_t error = devices[stream->device].error)
    return error;
  if (!stream->capture)
    return work(*this);
  if (stream->capture->isInvalidated)
    return hipErrorStreamCaptureInvalidated;
  stream->capture->graph.push_back(std::move(work));
  return hipSuccess;
}

hipError_t Runtime::synchronize(hipStream_t handle) {
  std::optional<Stream> stream = findStream(handle);
  if (!stream)
    return hipErrorInvalidHandle;
  if (stream->capture) {
    stream->capture->isInvalidated = true;
    return hipErrorStreamCaptureUnsupported;
  }
  if (hipError_t error = checkNullStream(handle))
    return error;
  return devices[stream->device].error;
}

void Runtime::execute(const Launch &launch) {
  Device &device = devices[launch.device];
  if (device.error)
    return;
  LaunchResult result = run(launch, memory, waveOrder, allowsScratch);
  thisThread().lastCounts = result.counts;
  if (!countsPath.empty())
    appendLine(countsPath, formatCounts(launch, result));
  if (!result.fault)
    return;

  device.error = result.fault->kind == fault::outOfBounds
                     ? hipErrorIllegalAddress
                     : hipErrorLaunchFailure;
  device.faultReport = result.fault->message;
  complain("fault: " + device.faultReport);
  if (!faultLogPath.empty())
    appendLine(faultLogPath, device.faultReport);
}
