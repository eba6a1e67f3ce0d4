//===- Weight.h - The two arrays of a compressed weight ---------*- C++ -*-===//

#ifndef SPARSELT_PYTHON_WEIGHT_H
#define SPARSELT_PYTHON_WEIGHT_H

#include "Call.h"

namespace sparselt::python {

struct Weight {
  /// Checks that the arrays belong together.
  Weight(nb::handle valuesObject, nb::handle positionsObject,
         Array::Access access = Array::Read)
      : values(valuesObject, "the weight", access),
        positions(positionsObject, "the weight's positions", access) {
    values.requireRank(2);
    positions.requireBytes();
    if (values.getElementBytes() > 2)
      nb::raise_type_error("the weight must have 8 or 16 bits, but is %s",
                           getName(values.getType()));
    shape.assign(values.getShape().begin(), values.getShape().end());
    int64_t k = 2 * shape.back();
    shape.back() = k / 8;
    positions.requireShape(shape);
    shape.back() = k;
  }

  sparseltSparseMatrix read(Call &call, bool hasBatches) const {
    return {
        call.read(values, {values.getShape(), hasBatches}),
        call.read(positions, {positions.getShape(), hasBatches}, SPARSELT_I8)};
  }

  sparseltSparseMatrix write(Call &call) const {
    return {call.write(values, {values.getShape()}),
            call.write(positions, {positions.getShape()}, SPARSELT_I8)};
  }

  Array values, positions;
  /// That of the dense weight.
  std::vector<int64_t> shape;
};

} // namespace sparselt::python

#endif // SPARSELT_PYTHON_WEIGHT_H
