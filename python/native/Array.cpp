//===- Array.cpp - A Python array, seen through DLPack --------------------===//

#include "Array.h"

#include <algorithm>
#include <bit>
#include <numeric>

using namespace sparselt::python;
using nb::dlpack::dtype_code;

/// DLPack's DLPackExchangeAPI, which spares a call the making of capsules.
struct Array::ExchangeApi {
  uint32_t majorVersion, minorVersion;
  const ExchangeApi *older;
  void *allocate, *exportOwning, *importOwning;
  int (*view)(void *object, nb::dlpack::dltensor *tensor);
  int (*getCurrentStream)(int32_t deviceType, int32_t device, void **stream);
};

namespace {

struct TypeName {
  sparseltType type;
  const char *name;
  dtype_code code;
  int bits;
};

constexpr TypeName kTypes[] = {
    {SPARSELT_F16, "float16", dtype_code::Float, 16},
    {SPARSELT_BF16, "bfloat16", dtype_code::Bfloat, 16},
    {SPARSELT_F32, "float32", dtype_code::Float, 32},
    {SPARSELT_I8, "int8", dtype_code::Int, 8},
    {SPARSELT_I32, "int32", dtype_code::Int, 32},
    {SPARSELT_E4M3, "float8_e4m3fn", dtype_code::Float8_E4M3FN, 8},
    {SPARSELT_E5M2, "float8_e5m2", dtype_code::Float8_E5M2, 8},
    {SPARSELT_E4M3_FNUZ, "float8_e4m3fnuz", dtype_code::Float8_E4M3FNUZ, 8},
    {SPARSELT_E5M2_FNUZ, "float8_e5m2fnuz", dtype_code::Float8_E5M2FNUZ, 8}};

sparseltType findType(nb::dlpack::dtype dtype) {
  for (const TypeName &entry : kTypes)
    if (dtype == nb::dlpack::dtype{uint8_t(entry.code), uint8_t(entry.bits), 1})
      return entry.type;
  return SPARSELT_NONE;
}

/// Calls `method` of the array's framework; see sparselt/_frameworks.py.
template <typename... Args>
nb::object ask(nb::handle array, const char *method, Args... args) {
  nb::object adopted =
      nb::module_::import_("sparselt._frameworks").attr("adopt")(array);
  return adopted[0].attr(method)(adopted[1], args...);
}

/// PyTorch appends a C++ stack trace.
std::string takeFirstLineOfError() {
  nb::python_error error;
  std::string text = nb::str(error.value()).c_str();
  return text.substr(0, text.find('\n'));
}

nb::tuple toTuple(Shape shape) {
  nb::list sizes;
  for (int64_t size : shape)
    sizes.append(size);
  return nb::tuple(sizes);
}

} // namespace

std::string sparselt::python::toString(Shape shape) {
  return nb::repr(toTuple(shape)).c_str();
}

const char *sparselt::python::getName(sparseltType type) {
  return std::ranges::find(kTypes, type, &TypeName::type)->name;
}

Array::Array(nb::handle object, const char *name, Access access)
    : object(nb::borrow(object)), name(name) {
  static nb::handle attribute =
      PyUnicode_InternFromString("__dlpack_c_exchange_api__");
  nb::object capsule = nb::getattr(object.type(), attribute, nb::none());
  if (PyCapsule_IsValid(capsule.ptr(), "dlpack_exchange_api"))
    exchange = static_cast<ExchangeApi *>(
        PyCapsule_GetPointer(capsule.ptr(), "dlpack_exchange_api"));
  while (exchange && (exchange->majorVersion != 1 || !exchange->view))
    exchange = exchange->older;

  if (!exchange)
    access == Write ? import<>() : import<nb::ro>();
  else if (exchange->view(object.ptr(), &tensor))
    refuse("is no plain array in memory: " + takeFirstLineOfError());
  if (exchange)
    resolveLazySigns(access);
  if (!tensor.data && getNumElements())
    refuse("has no memory");
}

/// PyTorch negates and conjugates by flags, which DLPack does not carry.
void Array::resolveLazySigns(Access access) {
  static nb::handle isNegated = PyUnicode_InternFromString("is_neg");
  nb::object test = nb::getattr(object.type(), isNegated, nb::none());
  bool isComplex = tensor.dtype.code == uint8_t(dtype_code::Complex);
  if (test.is_none() || !(test(object).is(Py_True) ||
                          (isComplex && object.attr("is_conj")().is(Py_True))))
    return;
  if (access == Write)
    refuse("must not be a negated or conjugated view");
  *this = {object.attr("resolve_conj")().attr("resolve_neg")(), name};
}

template <typename... Constraints>
void Array::import() {
  nb::ndarray<Constraints...> array;
  if (!nb::try_cast(object, array, /*convert=*/false) || !array.is_valid())
    nb::raise_type_error("%s must be a %sDLPack array, which this %s is not",
                         name, sizeof...(Constraints) ? "" : "writable ",
                         nb::inst_name(object).c_str());
  exported = nb::ndarray<nb::ro>(array);
  tensor = {.data = const_cast<void *>(exported.data()),
            .device = {exported.device_type(), exported.device_id()},
            .ndim = int32_t(exported.ndim()),
            .dtype = exported.dtype(),
            .shape = const_cast<int64_t *>(exported.shape_ptr()),
            .strides = const_cast<int64_t *>(exported.stride_ptr())};
}

int64_t Array::getStride(int axis) const {
  // CuPy divides a negative stride in bytes as if it were unsigned.
  int shift = std::countr_zero(unsigned(getElementBytes()) | 16);
  return tensor.strides[axis] << shift >> shift;
}

int64_t Array::getNumElements() const {
  Shape shape = getShape();
  return std::reduce(shape.begin(), shape.end(), int64_t{1}, std::multiplies());
}

Extent Array::getExtent() const {
  if (!getNumElements())
    return {};
  auto first = reinterpret_cast<uintptr_t>(getData());
  Extent extent{first, first + getElementBytes()};
  for (int axis = 0; axis < tensor.ndim; ++axis) {
    int64_t reach =
        (tensor.shape[axis] - 1) * getStride(axis) * getElementBytes();
    (reach < 0 ? extent.begin : extent.end) += reach;
  }
  return extent;
}

void Array::refuseType(const char *wanted) const {
  sparseltType type = findType(tensor.dtype);
  nb::str own(nb::getattr(object, "dtype", nb::str("not")));
  nb::raise_type_error("%s must be %s, but is %s", name, wanted,
                       type ? python::getName(type) : own.c_str());
}

sparseltType Array::getType() const {
  if (sparseltType type = findType(tensor.dtype))
    return type;
  refuseType("float16, bfloat16, float32, int8, int32 or a float8");
}

void Array::requireType(sparseltType type) const {
  if (findType(tensor.dtype) != type)
    refuseType(python::getName(type));
}

void Array::requireBytes() const {
  if (tensor.dtype != nb::dtype<uint8_t>())
    refuseType("uint8");
}

void Array::requireShape(Shape shape) const {
  if (!std::ranges::equal(getShape(), shape))
    refuse("must have the shape " + toString(shape) + ", but has " +
           toString(getShape()));
}

void Array::requireRank(size_t rank) const {
  if (getShape().size() < rank)
    refuse("needs " + std::to_string(rank) +
           " or more axes, but has the shape " + toString(getShape()));
}

bool Array::isContiguous() const {
  int64_t stride = 1;
  for (int axis = tensor.ndim; axis--; stride *= tensor.shape[axis])
    if (tensor.shape[axis] > 1 && tensor.strides[axis] != stride)
      return !getNumElements();
  return true;
}

bool Array::isOnHost() const {
  int type = tensor.device.device_type;
  return type == nb::device::cpu::value ||
         type == nb::device::cuda_host::value ||
         type == nb::device::rocm_host::value;
}

sparseltStream Array::getCurrentStream() const {
  if (isOnHost())
    return nullptr;
  if (!exchange)
    return reinterpret_cast<sparseltStream>(
        nb::cast<uintptr_t>(ask(object, "current_stream")));
  sparseltStream stream;
  if (exchange->getCurrentStream(tensor.device.device_type,
                                 tensor.device.device_id, &stream))
    throw nb::python_error();
  return stream;
}

Array Array::copy(Shape shape) const {
  return {ask(object, "copy", toTuple(shape)), name};
}

Array Array::toOperand() const {
  if (findType(tensor.dtype) ||
      tensor.dtype.code == uint8_t(dtype_code::Complex))
    return *this;
  return {ask(object, "copy", toTuple(getShape()), "float32"), name};
}

Array Array::allocate(size_t bytes) const {
  return {ask(object, "empty", nb::make_tuple(bytes), "uint8"), "the workspace",
          Write};
}

void Array::refuse(const std::string &fault) const {
  throw nb::value_error((name + (" " + fault)).c_str());
}
