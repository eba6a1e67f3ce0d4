//===- Driver.h - HIP and CUDA behind one interface -------------*- C++ -*-===//
//
// The vendor's library is opened at run time, so neither is needed to build.
// Every call acts on the calling thread's current device, is thread safe, and
// throws an Error if it fails.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_RUNTIME_DRIVER_DRIVER_H
#define SPARSELT_RUNTIME_DRIVER_DRIVER_H

#include "Support/Error.h"
#include "Support/SharedLibrary.h"
#include "sparselt/Model/LaunchDescription.h"
#include "sparselt/Target/Limits.h"

#include <atomic>
#include <memory>
#include <mutex>

namespace sparselt {

struct Device {
  int ordinal;
  std::string name;
  /// The chip itself: "gfx942" or "sm_90".
  std::string chip;
  /// What to compile for: "gfx942", "sm_90a", or $SPARSELT_TARGET.
  std::string target;
  int computeUnits;
};

/// A loaded kernel. Code is never unloaded, since a stream or a graph may refer
/// to it at any time.
struct Function {
  void *handle;
  /// For a persistent kernel, the workgroups that the device holds at once.
  int64_t residentWorkgroups = 0;
};

class Driver {
public:
  /// The vendor's own handles. A null stream is the default one.
  using Stream = void *;
  using Event = void *;
  using Graph = void *;
  using Module = void *;
  using Pool = void *;
  using Grid = std::array<uint32_t, 3>;

  /// The driver that the process already uses, or else the first that has a
  /// device. It lives for ever. Fails with SPARSELT_NO_DEVICE.
  static Driver &get();

  virtual ~Driver() = default;

  bool isHip() const { return vendor == Vendor::Hip; }

  // Devices.

  int getDeviceCount() const { return devices.size(); }
  virtual void setDevice(int ordinal) = 0;
  const Device &getDevice();
  /// Identifies what modules are loaded into. A context that was destroyed and
  /// made again has a new number.
  virtual uint64_t getContextId() = 0;
  void synchronize();

  // Memory.

  void *allocate(size_t bytes);
  void free(void *pointer);
  /// Copies between any two of host and device. It follows the default
  /// stream's work, and is complete on return.
  virtual void copy(void *to, const void *from, size_t bytes) = 0;
  void enqueueCopy(void *to, const void *from, size_t bytes, Stream stream);
  void fill(void *pointer, uint8_t byte, size_t bytes, Stream stream = nullptr);
  /// The bytes from `pointer` to the end of its allocation, if that is known.
  virtual std::optional<size_t> getBytesLeft(const void *pointer) = 0;

  /// A pool of the current device that keeps what is freed for later use.
  Pool createPool();
  /// Both take effect in the stream's order, and are legal during a capture.
  void *allocate(size_t bytes, Pool pool, Stream stream);
  void free(void *pointer, Stream stream);

  // Streams, events and graphs.

  /// A stream that is ordered with the default stream.
  Stream createStream();
  void destroyStream(Stream stream);
  void synchronize(Stream stream);

  Event createEvent();
  void destroyEvent(Event event);
  void record(Event event, Stream stream);
  /// Waits for `stop`.
  float getElapsedMilliseconds(Event start, Event stop);

  /// Captures in the strictest mode, the global one.
  void beginCapture(Stream stream);
  /// Returns the captured work, ready to launch.
  Graph endCapture(Stream stream);
  bool isCapturing(Stream stream);
  void launchGraph(Graph graph, Stream stream);
  void destroyGraph(Graph graph);

  // Code. All of these are legal during a capture.

  /// `code` is a code object, or PTX.
  virtual Module loadModule(const std::string &code) = 0;
  virtual Function getFunction(Module module, const Launch &launch) = 0;
  /// `slots` are those of the launch's description, evaluated.
  virtual void launch(const Function &function, const Launch &launch, Grid grid,
                      std::span<const int64_t> slots, Stream stream) = 0;

protected:
  enum class Vendor : uint8_t { Hip, Cuda };

  /// One function, as each vendor names it.
  struct Names {
    const char *hip, *cuda;
  };

  /// Lifts, for this thread, a capture's ban on calls that might synchronise.
  class RelaxedCapture {
  public:
    explicit RelaxedCapture(Driver &driver);
    RelaxedCapture(const RelaxedCapture &) = delete;
    ~RelaxedCapture();

  private:
    int (*exchange)(int *mode);
    int mode;
  };

  /// Initialises the vendor's library.
  Driver(Vendor vendor, SharedLibrary library);

  virtual int getOrdinal() = 0;
  virtual Device describeDevice(int ordinal) = 0;

  /// Fails unless `code`, which `function` returned, means success.
  void check(int code, const char *function, const char *detail = "");

  /// A function on the hot path, looked up once.
  template <typename Signature>
  struct Bound {
    Bound(SharedLibrary library, const char *name)
        : name(name), function(library.get<Signature>(name)) {}

    const char *name;
    Signature *function;
  };
  template <typename Signature, typename... Args>
  void call(const Bound<Signature> &bound, Args... args) {
    check(bound.function(args...), bound.name);
  }

  /// Any other function is looked up on each call, so a library need have only
  /// what is really used. Its parameters must have the arguments' types.
  template <typename... Args>
  int tryCall(const char *name, Args... args) {
    return library.get<int(Args...)>(name)(args...);
  }
  template <typename... Args>
  void call(const char *name, Args... args) {
    check(tryCall(name, args...), name);
  }
  template <typename... Args>
  void call(Names names, Args... args) {
    getContextId(); // Gives a thread that is new to CUDA a context.
    call(choose(names), args...);
  }

  SharedLibrary library;

private:
  const char *choose(Names names) const {
    return isHip() ? names.hip : names.cuda;
  }

  struct LazyDevice {
    std::atomic<bool> isDescribed;
    Device device;
  };

  Vendor vendor;
  std::mutex devicesMutex;
  std::vector<LazyDevice> devices;
};

} // namespace sparselt

#endif // SPARSELT_RUNTIME_DRIVER_DRIVER_H
