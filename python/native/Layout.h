//===- Layout.h - From an array's axes to a matrix --------------*- C++ -*-===//
//
// The last axis gives the columns, the first may give the batches, and those
// between fold into the rows.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_PYTHON_LAYOUT_H
#define SPARSELT_PYTHON_LAYOUT_H

#include "Array.h"

#include <optional>

namespace sparselt::python {

struct Layout {
  /// Has at least one axis besides that of the batches.
  Shape shape;
  bool hasBatches = false;
  /// Whether NumPy's rules may stretch an array to `shape`.
  bool broadcasts = false;

  sparseltShape fold() const;

  /// The strides of `array` as a matrix without a type, if the C API takes
  /// them. Fails if the array's shape does not fit.
  std::optional<sparseltMatrix> describe(const Array &array) const;
};

} // namespace sparselt::python

#endif // SPARSELT_PYTHON_LAYOUT_H
