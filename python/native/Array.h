//===- Array.h - A Python array, seen through DLPack ------------*- C++ -*-===//

#ifndef SPARSELT_PYTHON_ARRAY_H
#define SPARSELT_PYTHON_ARRAY_H

#include "sparselt.h"

#include <nanobind/ndarray.h>

#include <span>
#include <string>

namespace sparselt::python {

namespace nb = nanobind;

using Shape = std::span<const int64_t>;

/// Such as "(3, 4)".
std::string toString(Shape shape);

/// The name that NumPy and PyTorch have for `type`.
const char *getName(sparseltType type);

/// The addresses from an array's lowest byte to just past its highest.
struct Extent {
  uintptr_t begin = 0, end = 0;

  bool overlaps(Extent other) const {
    return begin < other.end && other.begin < end;
  }
};

/// Keeps the array alive. Errors are Python's, and name it.
class Array {
public:
  enum Access : uint8_t { Read, Write };

  Array(nb::handle object, const char *name, Access access = Read);

  nb::handle getObject() const { return object; }
  const char *getName() const { return name; }
  char *getData() const {
    return static_cast<char *>(tensor.data) + tensor.byte_offset;
  }
  Shape getShape() const { return {tensor.shape, size_t(tensor.ndim)}; }
  /// In elements.
  int64_t getStride(int axis) const;
  int64_t getNumElements() const;
  int getElementBytes() const { return tensor.dtype.bits / 8; }
  Extent getExtent() const;

  nb::dlpack::dtype getDType() const { return tensor.dtype; }
  /// Fails unless a matmul has the type.
  sparseltType getType() const;
  void requireType(sparseltType type) const;
  void requireBytes() const;
  void requireShape(Shape shape) const;
  /// Requires at least `rank` axes.
  void requireRank(size_t rank) const;
  bool isContiguous() const;

  nb::dlpack::device getDevice() const { return tensor.device; }
  bool isOnHost() const;
  /// The stream on which the array's framework now queues work for its device.
  sparseltStream getCurrentStream() const;

  /// A contiguous copy, broadcast to `shape`. Like `allocate`, it takes memory
  /// from the array's framework, which reuses it in the stream's order.
  Array copy(Shape shape) const;
  Array allocate(size_t bytes) const;
  /// A float32 copy if the array is of real numbers of a type that the C API
  /// lacks, such as bool or float64. Otherwise the array itself.
  Array toOperand() const;

  /// Raises a ValueError whose message is the name followed by `fault`.
  [[noreturn]] void refuse(const std::string &fault) const;

private:
  struct ExchangeApi;

  template <typename... Constraints>
  void import();
  void resolveLazySigns(Access access);
  [[noreturn]] void refuseType(const char *wanted) const;

  nb::object object;
  const char *name;
  nb::dlpack::dltensor tensor;
  /// Either the framework has this, or `exported` owns what `tensor` points to.
  const ExchangeApi *exchange = nullptr;
  nb::ndarray<nb::ro> exported;
};

} // namespace sparselt::python

#endif // SPARSELT_PYTHON_ARRAY_H
