//===- Rows.cpp - Products with CSR and BSR matrices ----------------------===//

#include "Bindings.h"
#include "Call.h"

using namespace sparselt::python;

static sparseltType getNumberType(const Array &array) {
  using enum nb::dlpack::dtype_code;
  nb::dlpack::dtype dtype = array.getDType();
  if (dtype.code == uint8_t(Float) && dtype.bits >= 32 && dtype.bits <= 64)
    return dtype.bits == 32 ? SPARSELT_F32 : SPARSELT_F64;
  if (dtype.code == uint8_t(Complex) && dtype.bits >= 64 && dtype.bits <= 128)
    return dtype.bits == 64 ? SPARSELT_COMPLEX_F32 : SPARSELT_COMPLEX_F64;
  nb::raise_type_error("%s must be float32, float64, complex64 or complex128",
                       array.getName());
}

namespace {
/// The parts of a sparselt.RowMatrix.
class RowMatrix {
public:
  explicit RowMatrix(nb::handle object)
      : values(object.attr("values"), "the matrix"),
        columns(object.attr("columns"), "the columns"),
        offsets(object.attr("offsets"), "the offsets"), object(object) {}

  sparseltRowMatrix read(Call &call) const;
  void requireSameType(const Array &other) const {
    if (other.getDType() != values.getDType())
      nb::raise_type_error("%s must have the dtype of the matrix",
                           other.getName());
  }

  Array values;

private:
  Array columns, offsets;
  nb::handle object;
};
} // namespace

sparseltRowMatrix RowMatrix::read(Call &call) const {
  nb::object shape = object.attr("shape");
  sparseltRowMatrix a{.format = SPARSELT_BSR,
                      .type = getNumberType(values),
                      .rows = nb::cast<int64_t>(shape[0]),
                      .columns = nb::cast<int64_t>(shape[1]),
                      .entries = columns.getNumElements(),
                      .blockSize = nb::cast<int32_t>(object.attr("block_size")),
                      .longestRow =
                          nb::cast<int64_t>(object.attr("longest_row"))};
  int64_t block = std::max(a.blockSize, 1);
  columns.requireType(SPARSELT_I32);
  offsets.requireType(SPARSELT_I32);
  offsets.requireShape(std::array{a.rows / block + 1});
  values.requireShape(std::array{a.entries * block * block});
  a.values = call.readFlat(values);
  a.columnIndices = static_cast<const int32_t *>(call.readFlat(columns));
  a.offsets = static_cast<const int32_t *>(call.readFlat(offsets));
  return a;
}

static int64_t checkIndices(nb::handle object) {
  RowMatrix matrix(object);
  Call call(matrix.values);
  sparseltRowMatrix a = matrix.read(call);
  int64_t longestRow;
  call.run([&](sparseltStream stream) {
    return sparseltCheckIndices(&a, &longestRow, stream);
  });
  return longestRow;
}

static sparseltVectors describe(const Array &array,
                                const sparseltMatrix &matrix) {
  return {matrix.data,         matrix.type,      array.getShape()[0],
          array.getShape()[1], matrix.rowStride, matrix.columnStride};
}

static void spmm(nb::handle object, nb::handle xObject, nb::handle yObject,
                 nb::handle alpha, nb::handle beta, nb::handle shift) {
  RowMatrix matrix(object);
  Array x(xObject, "x"), y(yObject, "y", Array::Write);
  for (const Array *vectors : {&x, &y}) {
    matrix.requireSameType(*vectors);
    if (vectors->getShape().size() != 2)
      vectors->refuse("must be a vector or a matrix");
  }
  Call call(x);
  sparseltSpmmProblem problem;
  sparseltInitSpmm(&problem);
  sparseltType type = getNumberType(x);
  problem.y = describe(y, call.write(y, {y.getShape()}, type));
  problem.x = describe(x, call.read(x, {x.getShape()}, type));
  problem.a = matrix.read(call);

  auto readScalar = [&](nb::handle scalar, const char *name) -> sparseltScalar {
    if (PyComplex_Check(scalar.ptr()))
      return {PyComplex_RealAsDouble(scalar.ptr()),
              PyComplex_ImagAsDouble(scalar.ptr())};
    const Array &array = call.keep(Array(scalar, name));
    matrix.requireSameType(array);
    if (array.getNumElements() != 1)
      array.refuse("must be one number");
    return {.onDevice = call.readFlat(array)};
  };
  problem.alpha = readScalar(alpha, "alpha");
  problem.beta = readScalar(beta, "beta");
  problem.shift = readScalar(shift, "the shift");

  size_t bytes;
  call.run(
      [&](sparseltStream) { return sparseltPrepareSpmm(&problem, &bytes); });
  void *workspace = call.allocate(bytes);
  call.run([&](sparseltStream stream) {
    return sparseltSpmm(&problem, workspace, bytes, stream);
  });
}

void sparselt::python::bindRows(nb::module_ &module) {
  module.def("check_indices", checkIndices);
  module.def("spmm", spmm);
}
