//===- Fields.h - The fields of a line in a problem list --------*- C++ -*-===//
//
// Each field is listed once, for both directions: `io` writes it or reads it. A
// line leaves out what is usual, which for a number is 0.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_RUNTIME_AOT_FIELDS_H
#define SPARSELT_RUNTIME_AOT_FIELDS_H

#include "Core/Operand.h"
#include "Core/Packing.h"

#include <map>

namespace sparselt::fields {

inline constexpr std::string_view kActivations[] = {
    "identity",    "relu",    "clipped_relu", "leaky_relu", "gelu",
    "scaled_gelu", "sigmoid", "tanh",         "abs"};
static_assert(std::size(kActivations) == SPARSELT_ABS + 1);

inline constexpr std::string_view kFormats[] = {"csr", "bsr", "ell",
                                                "sliced_ell"};
static_assert(std::size(kFormats) == SPARSELT_SLICED_ELL + 1);

inline std::string_view getTypeName(sparseltType type) {
  return getName(ElementType(type - SPARSELT_F16));
}

/// A matrix whose `lines` rows of `length` elements follow each other.
inline sparseltMatrix byRows(sparseltType type, int64_t lines, int64_t length) {
  return {nullptr, type, length, 1, lines * length};
}
inline sparseltMatrix byColumns(sparseltType type, int64_t lines,
                                int64_t length) {
  return {nullptr, type, 1, length, lines * length};
}

void transfer(auto &io, sparseltSparseMatrix &sparse, sparseltType type,
              int64_t m, int64_t k) {
  int bytes = getBytes(getElementType("the problem", type));
  io.matrix("values", sparse.values, byRows(type, m, k / 2));
  io.matrix("positions", sparse.positions,
            byRows(SPARSELT_I8, m, k / getColumnsPerPositionByte(bytes)));
}

/// What a problem points to.
struct Pointees {
  std::string schedule, epilogue;
  std::map<std::string, sparseltOperand> operands;
};

/// The usual layouts are those of a linear layer, with a column for each token.
void transfer(auto &io, sparseltProblem &problem, Pointees &pointees,
              Device &device) {
  io.batch(problem.batch);
  io.size("m", problem.m);
  io.size("n", problem.n);
  io.size("k", problem.k);
  sparseltType type = problem.b.type;
  io.type(type);
  io.flag("paired", problem.flags, SPARSELT_PAIRED);
  io.flag("grouped", problem.flags, SPARSELT_GROUPED);
  transfer(io, problem.a, type,
           problem.flags & SPARSELT_PAIRED ? 2 * problem.m : problem.m,
           problem.k);
  io.matrix("b", problem.b, byColumns(type, problem.n, problem.k));
  io.matrix("d", problem.d, byColumns(type, problem.n, problem.m));

  sparseltMatrix full = byColumns(SPARSELT_NONE, problem.n, problem.m);
  sparseltMatrix perRow{.rowStride = 1};
  io.matrix("c", problem.c, full);
  io.matrix("alpha_vector", problem.alphaVector, perRow);
  io.matrix("beta_vector", problem.betaVector, perRow);
  io.matrix("bias", problem.bias, perRow);
  io.matrix("gate", problem.gate, full);
  io.activation(problem.activation);
  io.text("epilogue", pointees.epilogue);
  io.operands(pointees.operands, full);

  // Of the scalars, only an alpha of 0 has a kernel of its own.
  int skipsProduct = problem.alpha == 0;
  io.number("zero_alpha", skipsProduct);
  problem.alpha = skipsProduct ? 0 : 1;
  io.flag("fast_accumulation", problem.flags, SPARSELT_FAST_ACCUMULATION);

  io.number("schedule_index", problem.scheduleIndex);
  io.number("split_k", problem.splitK);
  io.text("schedule", pointees.schedule);
  io.text("target", device.target);
  io.number("compute_units", device.computeUnits);
}

void transfer(auto &io, Packing &packing) {
  auto &[batch, m, k] = packing.shape;
  io.batch(batch);
  io.size("m", m);
  io.size("k", k);
  sparseltType type = packing.dense.type;
  io.type(type);
  io.matrix("dense", packing.dense, byRows(type, m, k));
  if (packing.operation == Operation::Quantize)
    io.matrix("quantized", packing.result, byRows(SPARSELT_NONE, m, k));
  else if (packing.operation >= Operation::Compress)
    transfer(io, packing.sparse, type, m, k);
  else if (packing.operation != Operation::Check)
    io.matrix("pruned", packing.result, byRows(type, m, k));
}

void transfer(auto &io, std::string_view name, sparseltVectors &vectors,
              sparseltType type, int64_t rows, int64_t n) {
  sparseltMatrix usual{nullptr, type, 1, rows};
  sparseltMatrix matrix{vectors.data, vectors.type, vectors.rowStride,
                        vectors.columnStride};
  io.matrix(name, matrix, usual);
  vectors = {matrix.data, matrix.type,      rows,
             n,           matrix.rowStride, matrix.columnStride};
}

void transfer(auto &io, sparseltSpmmProblem &problem, std::string &schedule) {
  sparseltRowMatrix &a = problem.a;
  io.size("m", a.rows);
  io.size("n", problem.x.columns);
  io.size("k", a.columns);
  io.type(a.type);
  io.format(a.format);
  io.size("entries", a.entries, INT32_MAX);
  io.number("longest_row", a.longestRow);
  io.number("block_size", a.blockSize);
  io.number("column_major_blocks",
            a.hasColumnMajorBlocks = a.hasColumnMajorBlocks != 0);
  io.number("slice_height", a.sliceHeight);
  io.number("index_base", a.indexBase);
  sparseltMatrix values{const_cast<void *>(a.values), a.type};
  io.matrix("values", values, {nullptr, a.type});
  a.values = values.data;
  sparseltMatrix columns{const_cast<int32_t *>(a.columnIndices), SPARSELT_I32};
  io.matrix("columns", columns, {nullptr, SPARSELT_I32});
  a.columnIndices = static_cast<int32_t *>(columns.data);
  transfer(io, "x", problem.x, a.type, a.columns, problem.x.columns);
  transfer(io, "y", problem.y, a.type, a.rows, problem.x.columns);

  // Of a scalar, it only matters where it is, and whether there is a shift.
  alignas(16) static constexpr char kSomewhere = 0;
  for (auto [name, scalar] : {std::pair("alpha_on_device", &problem.alpha),
                              {"beta_on_device", &problem.beta},
                              {"shift_on_device", &problem.shift}}) {
    int isOnDevice = scalar->onDevice != nullptr;
    io.number(name, isOnDevice);
    scalar->onDevice = isOnDevice ? &kSomewhere : nullptr;
  }
  int shifts = problem.shift.real != 0 || problem.shift.imaginary != 0;
  io.number("shift", shifts);
  problem.shift.real = shifts;
  io.text("schedule", schedule);
}

} // namespace sparselt::fields

#endif // SPARSELT_RUNTIME_AOT_FIELDS_H
