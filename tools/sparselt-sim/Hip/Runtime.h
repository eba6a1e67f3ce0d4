//===- Runtime.h - The state behind the HIP calls ---------------*- C++ -*-===//
//
// One lock covers everything, and work runs to its end inside the call that
// submits it. A stream is therefore only a device and, at times, a capture.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_SIM_HIP_RUNTIME_H
#define SPARSELT_SIM_HIP_RUNTIME_H

#include "Machine/Launch.h"
#include "hip/hip_runtime_api.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <chrono>
#include <functional>
#include <thread>

namespace sparselt::sim {

struct Module;
class Runtime;

/// A copy, a fill or a launch.
using Work = std::function<hipError_t(Runtime &)>;
using Graph = std::vector<Work>;

struct Capture {
  Graph graph;
  hipStream_t origin;
  hipStreamCaptureMode mode;
  std::thread::id thread;
  bool isInvalidated = false;
};

struct Stream {
  int device = 0;
  /// Whether it synchronises with the null stream.
  bool isBlocking = false;
  /// Shared with the streams that joined through events.
  std::shared_ptr<Capture> capture;
};

struct Event {
  bool isTimed;
  std::optional<std::chrono::steady_clock::time_point> time;
  std::weak_ptr<Capture> capture;
};

struct Function {
  const Module *module;
  const Kernel *kernel;
  /// Decoded at the first launch.
  std::unique_ptr<Program> program;
};

struct Device {
  U64 allocatedBytes = 0;
  /// Sticks until hipDeviceReset.
  hipError_t error = hipSuccess;
  std::string faultReport;
};

struct ThreadState {
  int device = 0;
  hipError_t lastError = hipSuccess;
  hipStreamCaptureMode captureMode = hipStreamCaptureModeGlobal;
  std::optional<sparseltSimCounts> lastCounts;
};

ThreadState &thisThread();

/// Handles are numbers that are never reused, so a stale one is always noticed.
template <typename Handle, typename T>
class HandleTable {
public:
  Handle add(T object) {
    Handle handle = reinterpret_cast<Handle>(next += 16);
    objects.emplace(handle, std::move(object));
    return handle;
  }
  T *find(Handle handle) {
    auto found = objects.find(handle);
    return found == objects.end() ? nullptr : &found->second;
  }
  hipError_t remove(Handle handle) {
    return objects.erase(handle) ? hipSuccess : hipErrorInvalidHandle;
  }

  std::map<Handle, T> objects;

private:
  uintptr_t next = 0x1000;
};

class Runtime {
public:
  /// Runs the body of a HIP call under the lock, and notes its error.
  static hipError_t call(llvm::function_ref<hipError_t(Runtime &)> body);

  bool isDevice(int index) const { return size_t(index) < devices.size(); }
  Device &currentDevice() { return devices[thisThread().device]; }

  /// A copy of the stream, which may be one of the built-in ones.
  std::optional<Stream> findStream(hipStream_t handle);
  /// Runs `work`, or records it if the stream is being captured.
  hipError_t submit(hipStream_t handle, Work work);
  hipError_t synchronize(hipStream_t handle);

  /// For calls that a capture forbids, because a graph cannot hold them.
  hipError_t checkNotCapturing();

  /// Runs a kernel now. As on hardware, a fault only shows in later calls.
  void execute(const Launch &launch);

  void releaseMemory(int device);
  void unloadModules(int device);

  const Target *target = nullptr;
  WaveOrder waveOrder = WaveOrder::Forward;
  bool allowsScratch = true;
  std::vector<Device> devices;
  AddressSpace memory;
  HandleTable<hipStream_t, Stream> streams;
  /// The device of each.
  HandleTable<hipMemPool_t, int> pools;
  HandleTable<hipEvent_t, Event> events;
  HandleTable<hipModule_t, std::shared_ptr<Module>> modules;
  HandleTable<hipFunction_t, Function> functions;
  HandleTable<hipGraph_t, Graph> graphs;
  HandleTable<hipGraphExec_t, Graph> executables;

private:
  Runtime();
  hipError_t checkNullStream(hipStream_t handle);

  std::string countsPath, faultLogPath;
};

/// Prints a line to stderr, for what an error code cannot say.
void complain(const Twine &message);

/// Prints why a call fails, and returns its error.
inline hipError_t refuse(hipError_t error, const Twine &message) {
  complain(message);
  return error;
}

template <typename T, typename Value>
hipError_t setResult(T *result, Value value) {
  if (!result)
    return hipErrorInvalidValue;
  *result = value;
  return hipSuccess;
}

/// One line of JSON.
std::string formatCounts(const Launch &launch, const LaunchResult &result);

} // namespace sparselt::sim

#endif // SPARSELT_SIM_HIP_RUNTIME_H
