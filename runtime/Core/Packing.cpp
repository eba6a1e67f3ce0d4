//===- Packing.cpp - Pruning, checking and compressing --------------------===//

#include "Core/Packing.h"

#include "Aot/Recorder.h"
#include "Core/Invocation.h"

#include <algorithm>
#include <bit>
#include <cinttypes>

using namespace sparselt;

/// Checks `shape`, and reduces it to one matrix if its batches share `in`.
static void settleShape(sparseltShape &shape, const sparseltMatrix &in) {
  checkShape(shape);
  if (in.batchStride == 0)
    shape.batch = std::min<int64_t>(shape.batch, 1);
}

/// The same, for an operation from one matrix to another.
static void settleShape(sparseltShape &shape, const sparseltMatrix &in,
                        const sparseltMatrix &out) {
  if (shape.batch > 1 && in.batchStride == 0 && out.batchStride != 0)
    fail(SPARSELT_INVALID_ARGUMENT,
         "the input's batch stride is 0, so the output's must be 0 too");
  settleShape(shape, in);
  if (in.type != out.type)
    fail(SPARSELT_INVALID_ARGUMENT,
         "the input and the output must have the same type");
}

size_t sparselt::layOutCompressed(sparseltShape shape,
                                  const sparseltMatrix &dense, void *buffer,
                                  sparseltSparseMatrix &sparse) {
  settleShape(shape, dense);
  sparseltMatrix layout = dense;
  layout.data = nullptr;
  OperandType type =
      describeOperand(layout, shape, {"the dense matrix", Use::Dense}).type;
  if (type.element == ElementType::I32)
    fail(SPARSELT_UNSUPPORTED, "I32 matrices have no compressed form");

  int bytes = getBytes(type.element);
  int64_t valueColumns = shape.k / 2;
  int64_t positionColumns = shape.k / getColumnsPerPositionByte(bytes);
  size_t valueBytes = shape.batch * shape.rows * valueColumns * bytes;
  // The rows of one matrix, as far as a batch stride counts them.
  int64_t batchRows = dense.batchStride ? shape.rows : 0;
  bool byRows = type.contiguous == kColumns;
  sparse.values = {.data = buffer,
                   .type = dense.type,
                   .rowStride = byRows ? valueColumns : 1,
                   .columnStride = byRows ? 1 : shape.rows,
                   .batchStride = batchRows * valueColumns};
  sparse.positions = {.data = buffer ? static_cast<char *>(buffer) + valueBytes
                                     : nullptr,
                      .type = SPARSELT_I8,
                      .rowStride = positionColumns,
                      .columnStride = 1,
                      .batchStride = batchRows * positionColumns};
  return valueBytes + shape.batch * shape.rows * positionColumns;
}

Operation sparselt::getOperation(sparseltPruneMethod method) {
  if (method != SPARSELT_PRUNE_STRIP && method != SPARSELT_PRUNE_TILE)
    fail(SPARSELT_INVALID_ARGUMENT, "%d is not a pruning method", method);
  return method == SPARSELT_PRUNE_TILE ? Operation::PruneTile
                                       : Operation::PruneStrip;
}

// These add the operands to `invocation`, and return the one whose type the
// device must have. If that is empty, there is nothing to do.

static Operand describePrune(Packing packing, Invocation &invocation) {
  sparseltShape &shape = packing.shape;
  settleShape(shape, packing.dense, packing.result);
  Operand from =
      describeOperand(packing.dense, shape, {"the input", Use::Dense});
  Operand to =
      describeOperand(packing.result, shape, {"the output", Use::Dense, true});

  if (packing.operation == Operation::PruneTile) {
    if (shape.rows % 4)
      fail(SPARSELT_INVALID_ARGUMENT,
           "to prune tiles, the rows must be a multiple of 4, but are %" PRId64,
           shape.rows);
    for (Operand *operand : {&from, &to}) {
      uint8_t &log2Multiple = operand->type.log2Multiples[kRows];
      log2Multiple = std::max<uint8_t>(log2Multiple, 2);
    }
  }
  invocation.add(kDense, from);
  invocation.add(kResult, to);
  return from;
}

static Operand describeCheck(Packing packing, Invocation &invocation) {
  settleShape(packing.shape, packing.dense);
  Operand dense =
      describeOperand(packing.dense, packing.shape, {"the input", Use::Dense});
  Operand flag = describeOperand(
      {.data = packing.result.data, .type = SPARSELT_I32}, {1, 1, 1},
      {.name = "the flag", .columns = Use::Tokens, .broadcasts = true});
  // One kernel serves a flag at any address.
  flag.type.alignment = sizeof(int32_t);

  invocation.add(kDense, dense);
  invocation.add(kResult, flag);
  return dense;
}

static Operand describeConversion(Packing packing, Invocation &invocation) {
  sparseltShape &shape = packing.shape;
  bool compresses = packing.operation == Operation::Compress;
  if (compresses)
    settleShape(shape, packing.dense, packing.sparse.values);
  else
    settleShape(shape, packing.sparse.values, packing.dense);
  auto [values, positions] = describeOperand(packing.sparse, shape, compresses);
  Operand dense = describeOperand(
      packing.dense, shape, {"the dense matrix", Use::Dense, !compresses});
  invocation.add(kValues, values);
  invocation.add(kPositions, positions);
  invocation.add(kDense, dense);
  return dense;
}

/// Few widths, so that few kernels serve every k.
static int chooseHeldColumns(int64_t k) {
  constexpr int64_t kLeast = 512, kStep = 2048, kMost = 32768;
  k = std::clamp(k, kLeast, kMost);
  return k <= kStep ? std::bit_ceil(uint64_t(k))
                    : (k + kStep - 1) / kStep * kStep;
}

static Operand describeQuantize(const Packing &packing,
                                Invocation &invocation) {
  const sparseltShape &shape = packing.shape;
  checkShape(shape);
  if (shape.batch > 1 && packing.dense.batchStride == 0)
    fail(SPARSELT_INVALID_ARGUMENT, "the input's batch stride must not be 0");
  Operand from =
      describeOperand(packing.dense, shape, {"the input", Use::Dense});
  Operand to =
      describeOperand(packing.result, shape, {"the output", Use::Dense, true});
  if (getBytes(from.type.element) == 1 || isInteger(from.type.element) ||
      getBytes(to.type.element) != 1)
    fail(SPARSELT_INVALID_ARGUMENT,
         "quantising goes from F16, BF16 or F32 to I8 or an fp8");
  Operand scales = describeOperand(
      {packing.scales, SPARSELT_F32, 1, 0, shape.rows},
      {shape.batch, shape.rows, 1},
      {.name = "the scales", .columns = Use::Tokens, .broadcasts = true});
  // Each is stored alone, so one kernel serves every count and address.
  scales.type.alignment = sizeof(float);
  scales.type.log2Multiples = {};

  invocation.add(kDense, from);
  invocation.add(kResult, to);
  invocation.add(kScales, scales);
  invocation.signature.held = chooseHeldColumns(shape.k);
  // Rows without elements still get their scale.
  to.sizes[kColumns] = 1;
  return to;
}

static Operand describe(const Packing &packing, Invocation &invocation) {
  switch (packing.operation) {
  case Operation::PruneStrip:
  case Operation::PruneTile:
    return describePrune(packing, invocation);
  case Operation::Check:
    return describeCheck(packing, invocation);
  case Operation::Quantize:
    return describeQuantize(packing, invocation);
  default:
    return describeConversion(packing, invocation);
  }
}

void sparselt::run(const Packing &packing, sparseltStream stream) {
  Invocation invocation(packing.operation);
  Operand dense = describe(packing, invocation);
  Context::getCurrent().requireInputType(dense.type.element);
  record(packing);
  if (!dense.isEmpty())
    invocation.run(stream);
  else if (packing.operation == Operation::Check)
    Driver::get().fill(packing.result.data, 0, sizeof(int32_t), stream);
}

std::vector<Signature> sparselt::listKernels(const Packing &packing,
                                             const Context &context) {
  Invocation invocation(packing.operation);
  Operand dense = describe(packing, invocation);
  context.requireInputType(dense.type.element);
  if (dense.isEmpty())
    return {};
  return {invocation.signature};
}
