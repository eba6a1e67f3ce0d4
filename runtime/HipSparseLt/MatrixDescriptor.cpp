//===- MatrixDescriptor.cpp - Dense and structured matrices ---------------===//

#include "HipSparseLt/MatrixDescriptor.h"

#include "HipSparseLt/Library.h"

#include <utility>

using namespace sparselt;
using namespace sparselt::dropin;

static constexpr int64_t kMaxSize = int64_t{1} << 30;

/// hipsparseLtDatatype_t, which programs built before 0.2.4 pass instead.
enum LegacyType : int {
  kLegacyF16 = 150,
  kLegacyF32 = 151,
  kLegacyI8 = 160,
  kLegacyBF16 = 168,
  kLegacyE4M3 = 170,
  kLegacyE5M2 = 171,
};

/// The first of `types` that the device has.
static sparseltType findFloat8(std::initializer_list<sparseltType> types) {
  DeviceInfo device;
  for (sparseltType type : types)
    if (device.multiplies(type))
      return type;
  return SPARSELT_NONE;
}

sparseltType dropin::translateType(hipDataType type) {
  switch (static_cast<int>(type)) {
  case HIP_R_16F:
  case kLegacyF16:
    return SPARSELT_F16;
  case HIP_R_16BF:
  case kLegacyBF16:
    return SPARSELT_BF16;
  case HIP_R_32F:
  case kLegacyF32:
    return SPARSELT_F32;
  case HIP_R_8I:
  case kLegacyI8:
    return SPARSELT_I8;
  case HIP_R_32I:
    return SPARSELT_I32;
  case HIP_R_8F_E4M3:
    return findFloat8({SPARSELT_E4M3});
  case HIP_R_8F_E5M2:
    return findFloat8({SPARSELT_E5M2});
  case HIP_R_8F_E4M3_FNUZ:
    return findFloat8({SPARSELT_E4M3_FNUZ});
  case HIP_R_8F_E5M2_FNUZ:
    return findFloat8({SPARSELT_E5M2_FNUZ});
  case kLegacyE4M3:
    return findFloat8({SPARSELT_E4M3, SPARSELT_E4M3_FNUZ});
  case kLegacyE5M2:
    return findFloat8({SPARSELT_E5M2, SPARSELT_E5M2_FNUZ});
  default:
    return SPARSELT_NONE;
  }
}

bool dropin::transposes(hipsparseOperation_t op) {
  require(op == HIPSPARSE_OPERATION_NON_TRANSPOSE ||
              op == HIPSPARSE_OPERATION_TRANSPOSE,
          "an operation must be NON_TRANSPOSE or TRANSPOSE");
  return op == HIPSPARSE_OPERATION_TRANSPOSE;
}

MatrixDescriptor MatrixDescriptor::getTransposed(bool transposes) const {
  MatrixDescriptor result = *this;
  if (transposes) {
    std::swap(result.rows, result.columns);
    result.isRowMajor = !isRowMajor;
  }
  return result;
}

sparseltMatrix MatrixDescriptor::getMatrix(const void *data) const {
  return {.data = const_cast<void *>(data),
          .type = type,
          .rowStride = isRowMajor ? leadingDimension : 1,
          .columnStride = isRowMajor ? 1 : leadingDimension,
          .batchStride = batchStride};
}

sparseltSparseMatrix MatrixDescriptor::getCompressed(const void *buffer,
                                                     size_t *bytes) const {
  sparseltMatrix dense = getMatrix(nullptr);
  sparseltSparseMatrix sparse;
  check(sparseltLayOutCompressed(getShape(), &dense, const_cast<void *>(buffer),
                                 &sparse, bytes));
  return sparse;
}

static void initialize(const hipsparseLtHandle_t *handle,
                       hipsparseLtMatDescriptor_t *matDescr, int64_t rows,
                       int64_t cols, int64_t ld, hipDataType valueType,
                       hipsparseOrder_t order, bool isStructured) {
  requireSupport(order == HIPSPARSE_ORDER_ROW || order == HIPSPARSE_ORDER_COL,
                 "the order must be ROW or COL");
  load<Handle>(handle);
  requirePointers(matDescr);

  MatrixDescriptor matrix{.rows = rows,
                          .columns = cols,
                          .leadingDimension = ld,
                          .batches = 1,
                          .type = translateType(valueType),
                          .isRowMajor = order == HIPSPARSE_ORDER_ROW,
                          .isStructured = isStructured};
  require(rows > 0 && cols > 0, "rows and cols must be positive");
  int multiple = matrix.type == SPARSELT_I8 || isFloat8(matrix.type) ? 16 : 8;
  requireSupport(rows % multiple == 0 && cols % multiple == 0,
                 "rows and cols must be multiples of 8, or of 16 for one-byte "
                 "types");
  require(ld >= (matrix.isRowMajor ? cols : rows),
          "ld must be at least the length of a row (ROW) or column (COL)");
  requireSupport(matrix.type != SPARSELT_NONE,
                 "the device does not support this data type");
  require(ld <= INT64_MAX / 4 / (matrix.isRowMajor ? rows : cols),
          "the matrix's size in bytes overflows");
  requireSupport(rows <= kMaxSize && cols <= kMaxSize,
                 "rows and cols must be at most 2^30");
  matrix.batchStride = matrix.getSpan();
  store(matDescr, matrix);
}

hipsparseStatus_t hipsparseLtDenseDescriptorInit(
    const hipsparseLtHandle_t *handle, hipsparseLtMatDescriptor_t *matDescr,
    int64_t rows, int64_t cols, int64_t ld, uint32_t alignment,
    hipDataType valueType, hipsparseOrder_t order) {
  return API_CALL(handle, matDescr, rows, cols, ld, alignment, valueType, order)
      .run([&] {
        initialize(handle, matDescr, rows, cols, ld, valueType, order, false);
      });
}

hipsparseStatus_t hipsparseLtStructuredDescriptorInit(
    const hipsparseLtHandle_t *handle, hipsparseLtMatDescriptor_t *matDescr,
    int64_t rows, int64_t cols, int64_t ld, uint32_t alignment,
    hipDataType valueType, hipsparseOrder_t order,
    hipsparseLtSparsity_t sparsity) {
  return API_CALL(handle, matDescr, rows, cols, ld, alignment, valueType, order,
                  sparsity)
      .run([&] {
        requireKnown(sparsity, HIPSPARSELT_SPARSITY_50_PERCENT);
        initialize(handle, matDescr, rows, cols, ld, valueType, order, true);
      });
}

hipsparseStatus_t
hipsparseLtMatDescriptorDestroy(const hipsparseLtMatDescriptor_t *matDescr) {
  return API_CALL(matDescr).run([&] {
    requirePointers(matDescr);
    if (holds<MatrixDescriptor>(matDescr))
      destroy<MatrixDescriptor>(matDescr);
  });
}

hipsparseStatus_t
hipsparseLtMatDescSetAttribute(const hipsparseLtHandle_t *handle,
                               hipsparseLtMatDescriptor_t *matDescr,
                               hipsparseLtMatDescAttribute_t matAttribute,
                               const void *data, size_t dataSize) {
  return API_CALL(handle, matDescr, matAttribute, data, dataSize).run([&] {
    requireKnown(matAttribute, HIPSPARSELT_MAT_BATCH_STRIDE);
    load<Handle>(handle);
    auto matrix = load<MatrixDescriptor>(matDescr);
    requirePointers(data);
    AttributeSource source{data, dataSize};
    if (matAttribute == HIPSPARSELT_MAT_NUM_BATCHES) {
      matrix.batches = source.read<int32_t>();
      require(matrix.batches >= 1, "the batch count must be at least 1");
    } else {
      matrix.batchStride = source.read<int64_t>();
      require(matrix.batchStride == 0 || matrix.batchStride >= matrix.getSpan(),
              "the batch stride must be 0, or at least the size of a matrix");
    }
    store(matDescr, matrix);
  });
}

hipsparseStatus_t
hipsparseLtMatDescGetAttribute(const hipsparseLtHandle_t *handle,
                               const hipsparseLtMatDescriptor_t *matDescr,
                               hipsparseLtMatDescAttribute_t matAttribute,
                               void *data, size_t dataSize) {
  return API_CALL(handle, matDescr, matAttribute, data, dataSize).run([&] {
    requireKnown(matAttribute, HIPSPARSELT_MAT_BATCH_STRIDE);
    load<Handle>(handle);
    auto matrix = load<MatrixDescriptor>(matDescr);
    requirePointers(data);
    AttributeSink sink{data, dataSize};
    if (matAttribute == HIPSPARSELT_MAT_NUM_BATCHES)
      sink.write(matrix.batches);
    else
      sink.write(matrix.batchStride);
  });
}
