//===- RowMatrix.cpp - A matrix stored by rows, checked -------------------===//

#include "Rows/RowMatrix.h"

#include "Core/Operand.h"

#include <cinttypes>

using namespace sparselt;

static ElementType getNumberType(sparseltType type) {
  static_assert(SPARSELT_COMPLEX_F64 - SPARSELT_F16 ==
                int(ElementType::ComplexF64));
  if (type < SPARSELT_F16 || type > SPARSELT_COMPLEX_F64)
    fail(SPARSELT_INVALID_ARGUMENT, "A must have an element type, but has %d",
         type);
  auto element = ElementType(type - SPARSELT_F16);
  if (element != ElementType::F32 && element < ElementType::F64)
    fail(SPARSELT_UNSUPPORTED,
         "A must be of f32, f64 or their complex forms, but is of %s",
         std::string(getName(element)).c_str());
  return element;
}

/// A size that only one format has. In the others it is 1, or left as 0.
static int32_t settle(const char *name, int32_t size, bool isNeeded,
                      const char *format) {
  if (isNeeded && (size < 1 || size > 1 << 30))
    fail(SPARSELT_INVALID_ARGUMENT, "%s must be between 1 and 2^30, but is %d",
         name, size);
  if (!isNeeded && size != 0 && size != 1)
    fail(SPARSELT_UNSUPPORTED, "only %s has a %s, but it is %d", format, name,
         size);
  return isNeeded ? size : 1;
}

static void requireAligned(const char *name, const void *array, int bytes) {
  if (reinterpret_cast<uintptr_t>(array) % bytes)
    fail(SPARSELT_INVALID_ARGUMENT,
         "the %s must be aligned to their %d-byte elements", name, bytes);
}

RowMatrix::RowMatrix(const sparseltRowMatrix &matrix)
    : sparseltRowMatrix(matrix), element(getNumberType(type)) {
  if (format < SPARSELT_CSR || format > SPARSELT_SLICED_ELL)
    fail(SPARSELT_UNSUPPORTED,
         "the format must be CSR, BSR, ELL or sliced ELL, but is %d", format);
  checkSize("the rows of A", rows);
  checkSize("the columns of A", columns);
  if (entries < 0 || entries > INT32_MAX - int64_t(indexBase))
    fail(SPARSELT_INVALID_ARGUMENT,
         "the entries of A must be fewer than 2^31, and not negative, but are "
         "%" PRId64,
         entries);
  if (indexBase != 0 && indexBase != 1)
    fail(SPARSELT_INVALID_ARGUMENT, "indexBase must be 0 or 1, but is %d",
         indexBase);
  if (longestRow < 0)
    fail(SPARSELT_INVALID_ARGUMENT, "longestRow must not be negative");

  blockSize = settle("blockSize", blockSize, format == SPARSELT_BSR, "BSR");
  sliceHeight = settle("sliceHeight", sliceHeight,
                       format == SPARSELT_SLICED_ELL, "sliced ELL");
  if (rows % blockSize || columns % blockSize)
    fail(SPARSELT_INVALID_ARGUMENT,
         "A is %" PRId64 " x %" PRId64 ", which blocks of %d do not divide",
         rows, columns, blockSize);
  int64_t height = hasOffsets() ? sliceHeight : rows;
  if (height ? entries % height : entries)
    fail(SPARSELT_INVALID_ARGUMENT,
         "the %" PRId64 " entries of A do not fill %" PRId64 " rows evenly",
         entries, height);
  requireAligned("values", values, getBytes(element));
  requireAligned("column indices", columnIndices, sizeof(int32_t));
  requireAligned("offsets", offsets, sizeof(int32_t));
}

void RowMatrix::requireArrays() const {
  if (entries && (!values || !columnIndices))
    fail(SPARSELT_INVALID_ARGUMENT,
         "the values and the column indices must not be NULL");
  if (rows && hasOffsets() && !offsets)
    fail(SPARSELT_INVALID_ARGUMENT, "the offsets must not be NULL");
}
