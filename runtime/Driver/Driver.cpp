//===- Driver.cpp - What HIP and CUDA have in common ----------------------===//

#include "Driver/Driver.h"

#include "Driver/Vendors.h"
#include "Support/Environment.h"

using namespace sparselt;

namespace {

// Both vendors use these numbers.
constexpr int kErrorOutOfMemory = 2;
constexpr int kCaptureModeGlobal = 0;
constexpr int kCaptureModeRelaxed = 2;
constexpr unsigned kNoFlags = 0;
constexpr int kPoolReleaseThreshold = 4;

/// hipMemPoolProps and CUmemPoolProps, for pinned memory on a device.
struct alignas(8) PoolProperties {
  int allocationType = 1;
  int handleTypes = 0;
  int locationType = 1;
  int device;
  char rest[72] = {};
};

std::unique_ptr<Driver> findDriver() {
  struct Candidate {
    const char *name;
    std::unique_ptr<Driver> (*create)(SharedLibrary);
  };
  constexpr Candidate candidates[] = {{"libamdhip64.so.7", createHipDriver},
                                      {"libamdhip64.so.6", createHipDriver},
                                      {"libamdhip64.so", createHipDriver},
                                      {"libcuda.so.1", createCudaDriver}};

  // The caller's pointers and streams belong to a library that is loaded.
  std::string reason = "neither libamdhip64.so nor libcuda.so.1 was found";
  for (int flags : {RTLD_NOLOAD, 0}) {
    for (const Candidate &candidate : candidates) {
      auto library = SharedLibrary::open(candidate.name, flags);
      if (!library)
        continue;
      try {
        return candidate.create(*library);
      } catch (const Error &error) {
        reason = std::string(candidate.name) + ": " + error.what();
      }
    }
  }
  fail(SPARSELT_NO_DEVICE, "there is no GPU (%s)", reason.c_str());
}

} // namespace

Driver &Driver::get() {
  static Driver *driver = findDriver().release();
  return *driver;
}

Driver::Driver(Vendor vendor, SharedLibrary library)
    : library(library), vendor(vendor) {
  call(choose({"hipInit", "cuInit"}), kNoFlags);
  int count = 0;
  call(choose({"hipGetDeviceCount", "cuDeviceGetCount"}), &count);
  if (count <= 0)
    fail(SPARSELT_NO_DEVICE, "it has no device");
  devices = std::vector<LazyDevice>(count);
}

void Driver::check(int code, const char *function, const char *detail) {
  if (code == 0)
    return;
  const char *text = nullptr;
  if (isHip())
    text = library.get<const char *(int)>("hipGetErrorString")(code);
  else
    library.get<int(int, const char **)>("cuGetErrorString")(code, &text);
  fail(code == kErrorOutOfMemory ? SPARSELT_OUT_OF_MEMORY
                                 : SPARSELT_DRIVER_ERROR,
       "%s failed with error %d, %s%s%s", function, code,
       text ? text : "unknown", *detail ? ": " : "", detail);
}

const Device &Driver::getDevice() {
  int ordinal = getOrdinal();
  LazyDevice &entry = devices.at(ordinal);
  if (entry.isDescribed.load(std::memory_order_acquire))
    return entry.device;

  std::lock_guard lock(devicesMutex);
  if (!entry.isDescribed) {
    RelaxedCapture relaxed(*this);
    entry.device = describeDevice(ordinal);
    if (const char *target = getEnvironment("SPARSELT_TARGET"))
      entry.device.target = target;
    entry.isDescribed = true;
  }
  return entry.device;
}

void Driver::synchronize() {
  call({"hipDeviceSynchronize", "cuCtxSynchronize"});
}

void *Driver::allocate(size_t bytes) {
  void *pointer = nullptr;
  if (bytes)
    call({"hipMalloc", "cuMemAlloc_v2"}, &pointer, bytes);
  return pointer;
}

void Driver::free(void *pointer) {
  if (pointer)
    call({"hipFree", "cuMemFree_v2"}, pointer);
}

void Driver::enqueueCopy(void *to, const void *from, size_t bytes,
                         Stream stream) {
  if (isHip())
    call("hipMemcpyAsync", to, from, bytes, kHipMemcpyDefault, stream);
  else
    call("cuMemcpyAsync", to, from, bytes, stream);
}

void Driver::fill(void *pointer, uint8_t byte, size_t bytes, Stream stream) {
  if (bytes)
    call({"hipMemsetAsync", "cuMemsetD8Async"}, pointer, int{byte}, bytes,
         stream);
}

Driver::Pool Driver::createPool() {
  RelaxedCapture relaxed(*this);
  PoolProperties properties{.device = getOrdinal()};
  Pool pool;
  call({"hipMemPoolCreate", "cuMemPoolCreate"}, &pool, &properties);
  uint64_t never = UINT64_MAX;
  call({"hipMemPoolSetAttribute", "cuMemPoolSetAttribute"}, pool,
       kPoolReleaseThreshold, &never);
  return pool;
}

void *Driver::allocate(size_t bytes, Pool pool, Stream stream) {
  void *pointer = nullptr;
  if (bytes)
    call({"hipMallocFromPoolAsync", "cuMemAllocFromPoolAsync"}, &pointer, bytes,
         pool, stream);
  return pointer;
}

void Driver::free(void *pointer, Stream stream) {
  if (pointer)
    call({"hipFreeAsync", "cuMemFreeAsync"}, pointer, stream);
}

Driver::Stream Driver::createStream() {
  Stream stream;
  call({"hipStreamCreateWithFlags", "cuStreamCreate"}, &stream, kNoFlags);
  return stream;
}

void Driver::destroyStream(Stream stream) {
  call({"hipStreamDestroy", "cuStreamDestroy_v2"}, stream);
}

void Driver::synchronize(Stream stream) {
  call({"hipStreamSynchronize", "cuStreamSynchronize"}, stream);
}

Driver::Event Driver::createEvent() {
  Event event;
  call({"hipEventCreateWithFlags", "cuEventCreate"}, &event, kNoFlags);
  return event;
}

void Driver::destroyEvent(Event event) {
  call({"hipEventDestroy", "cuEventDestroy_v2"}, event);
}

void Driver::record(Event event, Stream stream) {
  call({"hipEventRecord", "cuEventRecord"}, event, stream);
}

float Driver::getElapsedMilliseconds(Event start, Event stop) {
  call({"hipEventSynchronize", "cuEventSynchronize"}, stop);
  float milliseconds;
  call({"hipEventElapsedTime", "cuEventElapsedTime"}, &milliseconds, start,
       stop);
  return milliseconds;
}

void Driver::beginCapture(Stream stream) {
  call({"hipStreamBeginCapture", "cuStreamBeginCapture_v2"}, stream,
       kCaptureModeGlobal);
}

Driver::Graph Driver::endCapture(Stream stream) {
  void *captured;
  call({"hipStreamEndCapture", "cuStreamEndCapture"}, stream, &captured);
  Graph graph;
  call({"hipGraphInstantiateWithFlags", "cuGraphInstantiateWithFlags"}, &graph,
       captured, uint64_t{kNoFlags});
  call({"hipGraphDestroy", "cuGraphDestroy"}, captured);
  return graph;
}

bool Driver::isCapturing(Stream stream) {
  int status;
  call({"hipStreamIsCapturing", "cuStreamIsCapturing"}, stream, &status);
  return status != 0;
}

void Driver::launchGraph(Graph graph, Stream stream) {
  call({"hipGraphLaunch", "cuGraphLaunch"}, graph, stream);
}

void Driver::destroyGraph(Graph graph) {
  call({"hipGraphExecDestroy", "cuGraphExecDestroy"}, graph);
}

Driver::RelaxedCapture::RelaxedCapture(Driver &driver)
    : exchange(driver.library.find<int(int *)>(
          driver.choose({"hipThreadExchangeStreamCaptureMode",
                         "cuThreadExchangeStreamCaptureMode"}))),
      mode(kCaptureModeRelaxed) {
  if (exchange && exchange(&mode) != 0)
    exchange = nullptr;
}

Driver::RelaxedCapture::~RelaxedCapture() {
  if (exchange)
    exchange(&mode);
}
