//===- Operand.cpp - From a caller's matrix to a memref -------------------===//

#include "Core/Operand.h"

#include "Support/Error.h"

#include <algorithm>
#include <bit>
#include <cinttypes>

using namespace sparselt;

static constexpr int64_t kMaxSize = int64_t{1} << 30;
static constexpr int kMaxKMultiple = 256;
/// Far beyond any memory, and far enough from overflow to size a workspace.
static constexpr int64_t kMaxBytes = int64_t{1} << 52;

/// The largest power of two that divides `number` and `limit`, which is one.
static int getDivisor(uint64_t number, int limit) {
  return 1 << std::countr_zero(number | limit);
}

int64_t *Operand::writeInputs(int64_t *slots) const {
  *slots++ = address;
  for (Axis axis : {kBatch, kRows, kColumns})
    if (type.has[axis])
      *slots++ = sizes[axis];
  for (Axis axis : {kBatch, kRows, kColumns})
    if (type.has[axis] && axis != type.contiguous)
      *slots++ = strides[axis];
  return slots;
}

void sparselt::checkSize(const char *name, int64_t size) {
  if (size < 0 || size > kMaxSize)
    fail(SPARSELT_INVALID_ARGUMENT,
         "%s must be between 0 and 2^30, but is %" PRId64, name, size);
}

void sparselt::checkShape(const sparseltShape &shape) {
  checkSize("the batch count", shape.batch);
  checkSize("m, the number of rows,", shape.rows);
  checkSize("k", shape.k);
  if (shape.k % 8)
    fail(SPARSELT_INVALID_ARGUMENT,
         "k must be a multiple of 8, but is %" PRId64, shape.k);
}

ElementType sparselt::getElementType(const char *name, sparseltType type) {
  static_assert(SPARSELT_E5M2_FNUZ - SPARSELT_F16 == int(ElementType::E5M2FNUZ),
                "the two lists of types have the same order");
  if (type >= SPARSELT_F64 && type <= SPARSELT_COMPLEX_F64)
    fail(SPARSELT_INVALID_ARGUMENT,
         "%s has a type that only sparseltSpmm takes", name);
  if (type < SPARSELT_F16 || type > SPARSELT_E5M2_FNUZ)
    fail(SPARSELT_INVALID_ARGUMENT, "%s must have an element type, but has %d",
         name, type);
  return static_cast<ElementType>(type - SPARSELT_F16);
}

/// The axis to call contiguous. An axis of one element can stand in.
static Axis findContiguousAxis(const Operand &operand, const Use &use) {
  auto qualifies = [&](Axis axis) {
    return operand.type.has[axis] &&
           (axis == kColumns || use.columns != Use::Positions);
  };
  auto isUnit = [&](Axis axis) { return operand.strides[axis] == 1; };
  auto isTrivial = [&](Axis axis) { return operand.sizes[axis] <= 1; };

  for (Axis axis : {kColumns, kRows})
    if (qualifies(axis) && isUnit(axis) && !isTrivial(axis))
      return axis;
  for (Axis axis : {kColumns, kRows})
    if (qualifies(axis) && (isTrivial(axis) || operand.isEmpty()))
      return axis;
  if (!operand.type.has[kRows] && !operand.type.has[kColumns])
    return kNumAxes;
  fail(SPARSELT_INVALID_ARGUMENT,
       "%s must be contiguous along %s, but has the strides %" PRId64
       " and %" PRId64,
       use.name, use.columns == Use::Positions ? "k" : "rows or columns",
       operand.strides[kRows], operand.strides[kColumns]);
}

/// Checks the stride between rows or columns, unless it is never applied, in
/// which case it gets a value that keeps every line aligned.
static void settleLeadingStride(Operand &operand) {
  const OperandType &type = operand.type;
  if (!type.has[kRows] || !type.has[kColumns])
    return;
  Axis outer = type.contiguous == kRows ? kColumns : kRows;
  int64_t length = operand.sizes[type.contiguous];
  int64_t &stride = operand.strides[outer];
  if (operand.sizes[outer] == 1 || operand.isEmpty())
    stride = (length | (OperandType::kMaxAlignment - 1)) + 1;
  if (stride < length)
    fail(SPARSELT_INVALID_ARGUMENT,
         "%s overlaps itself: its lines have %" PRId64
         " elements, but lie %" PRId64 " apart",
         operand.name, length, stride);
}

static void checkExtent(const Operand &operand) {
  // A double cannot overflow, and is exact up to the limit.
  double count = 1, span = 1;
  for (Axis axis : {kBatch, kRows, kColumns}) {
    if (!operand.type.has[axis])
      continue;
    count *= operand.sizes[axis];
    span += double(operand.strides[axis]) * (operand.sizes[axis] - 1);
  }
  if (std::max(count, span) * getBytes(operand.type.element) > kMaxBytes)
    fail(SPARSELT_INVALID_ARGUMENT, "%s must span at most 2^52 bytes",
         operand.name);
}

static void stateAlignment(Operand &operand) {
  OperandType &type = operand.type;
  uint64_t bytes = getBytes(type.element);
  if (operand.address % bytes)
    fail(SPARSELT_INVALID_ARGUMENT,
         "%s must be aligned to its %" PRIu64 "-byte elements", operand.name,
         bytes);

  uint64_t strideBits = 0;
  for (Axis axis : {kBatch, kRows, kColumns}) {
    if (!type.has[axis] || axis == type.contiguous)
      continue;
    uint64_t stride = operand.strides[axis] * bytes;
    strideBits |= stride;
    if (axis != kBatch && stride > OperandType::kSmallStrideBytes)
      type.hasSmallStrides = false;
  }
  operand.strideAlignment = getDivisor(strideBits, OperandType::kMaxAlignment);
  type.alignment = getDivisor(operand.address, operand.strideAlignment);
}

/// `columnsPerElement` says how far the matrix is compressed along k.
static Operand describe(const sparseltMatrix &matrix,
                        const sparseltShape &shape, const Use &use,
                        int columnsPerElement) {
  Operand operand{
      .name = use.name,
      .type = {.isPresent = true,
               .element = use.element ? *use.element
                                      : getElementType(use.name, matrix.type)},
      .address = reinterpret_cast<uintptr_t>(matrix.data),
      .sizes = {shape.batch, shape.rows, shape.k / columnsPerElement},
      .strides = {matrix.batchStride, matrix.rowStride, matrix.columnStride}};
  OperandType &type = operand.type;

  if (std::ranges::min(operand.strides) < 0)
    fail(SPARSELT_INVALID_ARGUMENT, "%s must have no negative stride",
         use.name);
  type.has = {use.isPerGroup || (shape.batch > 1 && matrix.batchStride),
              !use.broadcasts || matrix.rowStride,
              !use.broadcasts || matrix.columnStride};
  if (use.isWritten && shape.batch > 1 && !type.has[kBatch] &&
      !operand.isEmpty())
    fail(SPARSELT_INVALID_ARGUMENT,
         "%s is written, so its batch stride must not be 0", use.name);
  if (use.isPerGroup && shape.batch > 1 && !matrix.batchStride &&
      !operand.isEmpty())
    fail(SPARSELT_INVALID_ARGUMENT,
         "%s differs among experts, so its batch stride must not be 0",
         use.name);
  // A stride that is never applied should not spoil the alignment.
  if (shape.batch == 1)
    operand.strides[kBatch] = OperandType::kMaxAlignment;

  type.contiguous = findContiguousAxis(operand, use);
  settleLeadingStride(operand);
  checkExtent(operand);
  stateAlignment(operand);

  // Along m and n, a multiple only helps accesses of up to 16 bytes.
  if (Axis axis = type.contiguous; axis != kNumAxes)
    type.log2Multiples[axis] = std::countr_zero(
        unsigned(getDivisor(operand.sizes[axis], OperandType::kMaxAlignment /
                                                     getBytes(type.element))));
  if (use.columns != Use::Tokens)
    type.log2Multiples[kColumns] = std::countr_zero(
        unsigned(getDivisor(shape.k, kMaxKMultiple) / columnsPerElement));
  return operand;
}

Operand sparselt::describeOperand(const sparseltMatrix &matrix,
                                  const sparseltShape &shape, const Use &use) {
  return describe(matrix, shape, use, 1);
}

SparseOperand sparselt::describeOperand(const sparseltSparseMatrix &matrix,
                                        const sparseltShape &shape,
                                        bool isWritten, bool isPerGroup) {
  if (matrix.positions.type != SPARSELT_I8)
    fail(SPARSELT_INVALID_ARGUMENT, "the positions must have the type I8");
  Operand values = describe(
      matrix.values, shape,
      {"the matrix of values", Use::Values, isWritten, false, isPerGroup}, 2);
  Operand positions = describe(
      matrix.positions, shape,
      {"the matrix of positions", Use::Positions, isWritten, false, isPerGroup},
      getColumnsPerPositionByte(getBytes(values.type.element)));
  if (values.type.has[kBatch] != positions.type.has[kBatch] &&
      !values.isEmpty())
    fail(
        SPARSELT_INVALID_ARGUMENT,
        "the batch strides of values and positions must both be 0, or neither");
  return {values, positions};
}
