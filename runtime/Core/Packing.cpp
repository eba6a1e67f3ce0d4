//===- Packing.cpp - Pruning, checking and compressing --------------------===//

#include "Core/Packing.h"

#include "Core/Invocation.h"

#include <algorithm>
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

static void run(const Invocation &invocation, const Operand &dense,
                sparseltStream stream) {
  Context context = Context::getCurrent();
  context.requireInputType(dense.type.element);
  if (!dense.isEmpty())
    invocation.run(context, stream);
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

void sparselt::prune(sparseltShape shape, const sparseltMatrix &in,
                     const sparseltMatrix &out, sparseltPruneMethod method,
                     sparseltStream stream) {
  if (method != SPARSELT_PRUNE_STRIP && method != SPARSELT_PRUNE_TILE)
    fail(SPARSELT_INVALID_ARGUMENT, "%d is not a pruning method", method);
  settleShape(shape, in, out);
  Operand from = describeOperand(in, shape, {"the input", Use::Dense});
  Operand to = describeOperand(out, shape, {"the output", Use::Dense, true});

  bool byTile = method == SPARSELT_PRUNE_TILE;
  if (byTile) {
    if (shape.rows % 4)
      fail(SPARSELT_INVALID_ARGUMENT,
           "to prune tiles, the rows must be a multiple of 4, but are %" PRId64,
           shape.rows);
    for (Operand *operand : {&from, &to}) {
      uint8_t &log2Multiple = operand->type.log2Multiples[kRows];
      log2Multiple = std::max<uint8_t>(log2Multiple, 2);
    }
  }
  Invocation invocation(byTile ? Operation::PruneTile : Operation::PruneStrip);
  invocation.add(kDense, from);
  invocation.add(kResult, to);
  run(invocation, from, stream);
}

void sparselt::check(sparseltShape shape, const sparseltMatrix &in,
                     int32_t *invalid, sparseltStream stream) {
  settleShape(shape, in);
  Operand dense = describeOperand(in, shape, {"the input", Use::Dense});
  Operand flag = describeOperand(
      {.data = invalid, .type = SPARSELT_I32}, {1, 1, 1},
      {.name = "the flag", .columns = Use::Tokens, .broadcasts = true});
  // One kernel serves a flag at any address.
  flag.type.alignment = sizeof *invalid;

  Invocation invocation(Operation::Check);
  invocation.add(kDense, dense);
  invocation.add(kResult, flag);
  run(invocation, dense, stream);
  if (dense.isEmpty())
    Driver::get().fill(invalid, 0, sizeof *invalid, stream);
}

static void convert(Operation operation, sparseltShape shape,
                    const sparseltSparseMatrix &sparse,
                    const sparseltMatrix &matrix, sparseltStream stream) {
  bool compresses = operation == Operation::Compress;
  auto [values, positions] = describeOperand(sparse, shape, compresses);
  Operand dense = describeOperand(
      matrix, shape, {"the dense matrix", Use::Dense, !compresses});
  Invocation invocation(operation);
  invocation.add(kValues, values);
  invocation.add(kPositions, positions);
  invocation.add(kDense, dense);
  run(invocation, dense, stream);
}

void sparselt::compress(sparseltShape shape, const sparseltMatrix &in,
                        const sparseltSparseMatrix &out,
                        sparseltStream stream) {
  settleShape(shape, in, out.values);
  convert(Operation::Compress, shape, out, in, stream);
}

void sparselt::decompress(sparseltShape shape, const sparseltSparseMatrix &in,
                          const sparseltMatrix &out, sparseltStream stream) {
  settleShape(shape, in.values, out);
  convert(Operation::Decompress, shape, in, out, stream);
}
