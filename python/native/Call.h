//===- Call.h - One call of the C API, on Python's arrays -------*- C++ -*-===//
//
// A binding declares what it writes, then what it reads, and runs:
//
//   Call call(x);
//   sparseltMatrix out = call.write(y, {x.getShape()});
//   sparseltMatrix in = call.read(x, {x.getShape()});
//   call.run([&](sparseltStream stream) { return sparselt...(stream); });
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_PYTHON_CALL_H
#define SPARSELT_PYTHON_CALL_H

#include "Layout.h"
#include "Simulator.h"

#include <forward_list>

namespace sparselt::python {

/// Raises the Python exception that stands for a failure.
void check(sparseltStatus status);

class Call {
public:
  /// Until it is destroyed, the device of `leader` is the thread's current one.
  /// The stream and any workspace come from the framework of `leader`.
  explicit Call(const Array &leader);
  Call(const Call &) = delete;
  ~Call();

  /// `type` overrides the array's own.
  sparseltMatrix write(const Array &array, const Layout &layout,
                       sparseltType type = SPARSELT_NONE);
  /// Reads a copy if the C API does not take the array's strides, or if it
  /// overlaps what is written. An elementwise operand, which is one that
  /// broadcasts, may be an output itself.
  sparseltMatrix read(const Array &array, const Layout &layout,
                      sparseltType type = SPARSELT_NONE);

  /// For arguments that are plain pointers to contiguous elements.
  void *writeFlat(const Array &array);
  const void *readFlat(const Array &array);

  void *allocate(size_t bytes);
  /// Holds a temporary until the call is queued.
  const Array &keep(Array array);

  /// Calls `work(stream)` without the GIL, and checks its status.
  template <typename Work>
  void run(Work work) {
    sparseltStatus status;
    {
      nb::gil_scoped_release release;
      status = leader.isOnHost()
                   ? simulate(touched, [&] { return work(stream); })
                   : work(stream);
    }
    check(status);
  }

private:
  struct Output {
    Extent extent;
    sparseltMatrix matrix;
  };

  void admit(const Array &array);
  bool isClobbered(const Array &array, const sparseltMatrix *elementwise) const;

  const Array &leader;
  sparseltStream stream;
  std::optional<int32_t> previousDevice;
  std::vector<Output> outputs;
  /// For the simulator.
  std::vector<Extent> touched;
  std::forward_list<Array> temporaries;
};

} // namespace sparselt::python

#endif // SPARSELT_PYTHON_CALL_H
