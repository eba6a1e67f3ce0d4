//===- Call.cpp - One call of the C API, on Python's arrays ---------------===//

#include "Call.h"

#include <algorithm>
#include <tuple>

using namespace sparselt::python;

void sparselt::python::check(sparseltStatus status) {
  if (status == SPARSELT_SUCCESS)
    return;
  PyErr_SetString(status == SPARSELT_INVALID_ARGUMENT ? PyExc_ValueError
                  : status == SPARSELT_UNSUPPORTED   ? PyExc_NotImplementedError
                  : status == SPARSELT_OUT_OF_MEMORY ? PyExc_MemoryError
                                                     : PyExc_RuntimeError,
                  sparseltGetLastError());
  throw nb::python_error();
}

static std::string describePlace(const Array &array) {
  return array.isOnHost()
             ? "in host memory"
             : "on device " + std::to_string(array.getDevice().device_id);
}

Call::Call(const Array &leader)
    : leader(leader), stream(leader.getCurrentStream()) {
  if (leader.isOnHost() != isSimulated())
    leader.refuse("is " + describePlace(leader) +
                  (isSimulated() ? ", but sparselt-sim takes host arrays"
                                 : "; move it to the GPU"));
  if (leader.isOnHost())
    return;
  int32_t device = leader.getDevice().device_id;
  check(sparseltExchangeDevice(&device));
  if (device != leader.getDevice().device_id)
    previousDevice = device;
}

Call::~Call() {
  if (previousDevice)
    sparseltExchangeDevice(&*previousDevice);
}

void Call::admit(const Array &array) {
  if (array.isOnHost() != leader.isOnHost() ||
      (!array.isOnHost() &&
       array.getDevice().device_id != leader.getDevice().device_id))
    array.refuse("is " + describePlace(array) + ", but " + leader.getName() +
                 " is " + describePlace(leader));
  if (array.isOnHost())
    touched.push_back(array.getExtent());
}

const Array &Call::keep(Array array) {
  admit(array);
  return temporaries.emplace_front(std::move(array));
}

bool Call::isClobbered(const Array &array,
                       const sparseltMatrix *elementwise) const {
  auto tie = [](const sparseltMatrix &matrix) {
    return std::tie(matrix.data, matrix.type, matrix.rowStride,
                    matrix.columnStride, matrix.batchStride);
  };
  Extent extent = array.getExtent();
  return std::ranges::any_of(outputs, [&](const Output &output) {
    return output.extent.overlaps(extent) &&
           !(elementwise && tie(*elementwise) == tie(output.matrix));
  });
}

sparseltMatrix Call::write(const Array &array, const Layout &layout,
                           sparseltType type) {
  admit(array);
  std::optional<sparseltMatrix> matrix = layout.describe(array);
  if (!matrix)
    array.refuse("must be contiguous along rows or columns, with evenly spaced "
                 "rows");
  matrix->type = type ? type : array.getType();
  outputs.push_back({array.getExtent(), *matrix});
  return *matrix;
}

sparseltMatrix Call::read(const Array &array, const Layout &layout,
                          sparseltType type) {
  admit(array);
  type = type ? type : array.getType();
  std::optional<sparseltMatrix> matrix = layout.describe(array);
  if (matrix) {
    matrix->type = type;
    if (!isClobbered(array, layout.broadcasts ? &*matrix : nullptr))
      return *matrix;
  }
  if (matrix || !array.isContiguous())
    matrix = layout.describe(keep(array.copy(array.getShape())));
  if (!matrix) {
    // It repeats along some of the rows' axes only, which no stride can say.
    std::vector<int64_t> shape(layout.shape.begin(), layout.shape.end());
    shape.back() = array.getShape().back();
    matrix = layout.describe(keep(array.copy(shape)));
  }
  matrix.value().type = type;
  return *matrix;
}

void *Call::writeFlat(const Array &array) {
  admit(array);
  if (!array.isContiguous())
    array.refuse("must be contiguous");
  outputs.push_back({array.getExtent()});
  return array.getData();
}

const void *Call::readFlat(const Array &array) {
  admit(array);
  if (array.isContiguous() && !isClobbered(array, nullptr))
    return array.getData();
  return keep(array.copy(array.getShape())).getData();
}

void *Call::allocate(size_t bytes) {
  return bytes ? keep(leader.allocate(bytes)).getData() : nullptr;
}
