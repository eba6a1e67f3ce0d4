//===- HostWeights.cpp - Checks and conversions in host memory ------------===//

#include "Bindings.h"
#include "Call.h"

using namespace sparselt::python;

static Array importFlat(nb::handle object, const char *name,
                        Array::Access access = Array::Read) {
  Array array(object, name, access);
  if (!array.isOnHost() || !array.isContiguous())
    array.refuse("must be contiguous, and in host memory");
  return array;
}

/// The shape of a matrix or a stack of them, with `columnsPerElement` as dense.
static sparseltShape getShape(const Array &array, int columnsPerElement) {
  array.requireRank(2);
  sparseltShape shape =
      Layout{array.getShape(), array.getShape().size() > 2}.fold();
  shape.k *= columnsPerElement;
  return shape;
}

static uint8_t *getBytes(const Array &array) {
  return reinterpret_cast<uint8_t *>(array.getData());
}

static void checkOnHost(nb::handle object) {
  Array weight = importFlat(object, "the weight");
  sparseltShape shape = getShape(weight, 1);
  sparseltMatrix matrix{.data = weight.getData(),
                        .type = weight.getType(),
                        .rowStride = shape.k,
                        .columnStride = 1,
                        .batchStride = shape.rows * shape.k};
  check(sparseltCheckOnHost(shape, &matrix));
}

static void checkPositions(nb::handle object) {
  Array positions = importFlat(object, "the positions");
  positions.requireBytes();
  check(sparseltCheckPositions(getShape(positions, 8), getBytes(positions)));
}

static void convertBitmask(nb::handle object) {
  Array mask = importFlat(object, "the bitmask", Array::Write);
  mask.requireBytes();
  check(sparseltConvertBitmask(getShape(mask, 8), getBytes(mask),
                               getBytes(mask)));
}

static void convertE4M3(nb::handle valuesObject, nb::handle scaleObject) {
  Array values = importFlat(valuesObject, "the weight", Array::Write);
  Array scale = importFlat(scaleObject, "the scale", Array::Write);
  scale.requireType(SPARSELT_F32);
  check(sparseltConvertE4M3(
      values.getType(), getBytes(values), values.getNumElements(),
      reinterpret_cast<float *>(scale.getData()), scale.getNumElements()));
}

void sparselt::python::bindHostWeights(nb::module_ &module) {
  module.def("check_on_host", checkOnHost);
  module.def("check_positions", checkPositions);
  module.def("convert_bitmask", convertBitmask);
  module.def("convert_e4m3", convertE4M3);
}
