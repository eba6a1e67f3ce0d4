//===- Problem.cpp - One thing to measure ---------------------------------===//

#include "Input/Problem.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

namespace sparselt::bench {

// The two enums list the same types in the same order.
static_assert(int(Format::E5M2Fnuz) + SPARSELT_F16 == SPARSELT_E5M2_FNUZ);

sparseltType toType(Format format) {
  return sparseltType(int(format) + SPARSELT_F16);
}

Format toFormat(sparseltType type) { return Format(type - SPARSELT_F16); }

sparseltMatrix transpose(sparseltMatrix matrix) {
  std::swap(matrix.rowStride, matrix.columnStride);
  return matrix;
}

static int64_t countLines(const Storage &storage) {
  return storage.hasContiguousColumns() ? storage.shape.cols
                                        : storage.shape.rows;
}

void Storage::resize(reference::Shape newShape) {
  shape = newShape;
  ld = std::max(ld, hasContiguousColumns() ? shape.rows : shape.cols);
  // A stride of 0 repeats one matrix.
  if (stride != 0)
    stride = std::max(stride, ld * countLines(*this));
}

size_t Storage::getBytes() const {
  return ((shape.batches - 1) * stride + ld * countLines(*this)) *
         reference::getBytes(format);
}

sparseltMatrix Storage::view(void *data) const {
  sparseltMatrix matrix{data, toType(format), 1, ld, stride};
  return hasContiguousColumns() ? matrix : transpose(matrix);
}

void Problem::resize() {
  a.resize({batch, m, k});
  b.resize({batch, k, n});
  if (d.stride == 0)
    d.stride = -1;
  for (Storage *storage : {&c, &d, &gate})
    storage->resize({batch, m, n});
  if (biasStride)
    biasStride = std::max(biasStride, getVectorLength());
}

sparseltMatrix Problem::viewWeight(void *data) const {
  return isSparseB ? transpose(b.view(data)) : a.view(data);
}

Problem Problem::padTokens(int64_t multiple) const {
  Problem padded = *this;
  (isSparseB ? padded.m : padded.n) = llvm::alignTo(getTokens(), multiple);
  padded.resize();
  return padded;
}

double Problem::getFlops() const {
  if (function == Function::Rows)
    return RowProblem::getFlops(*this);
  return function == Function::Matmul ? 2.0 * batch * m * n * k : 0;
}

double Problem::getTraffic() const {
  auto getDenseBytes = [](const Storage &storage) {
    return double(storage.shape.getCount()) * getBytes(storage.format);
  };
  double weight = getDenseBytes(getWeight());
  size_t compressed = 0;
  sparseltMatrix dense = viewWeight();
  sparseltLayOutCompressed(getWeightShape(), &dense, nullptr, nullptr,
                           &compressed);
  switch (function) {
  case Function::Prune:
    return 2 * weight;
  case Function::Check:
    return weight;
  case Function::Compress:
    return weight + compressed;
  case Function::Rows:
    return RowProblem::getTraffic(*this);
  case Function::Matmul:
    break;
  }
  return compressed + getDenseBytes(isSparseB ? a : b) + getDenseBytes(d) +
         (beta != 0 ? getDenseBytes(c) : 0) +
         (hasGate ? getDenseBytes(gate) : 0);
}

std::string Problem::describe() const {
  if (function == Function::Rows)
    return RowProblem::describe(*this);
  std::string text(getName(a.format));
  auto add = [&](bool condition, const llvm::Twine &word) {
    if (condition)
      text += ("-" + word).str();
  };
  bool isMatmul = function == Function::Matmul;
  add(!isMatmul, functionName);
  add(pruneMethod == SPARSELT_PRUNE_TILE, "tile");
  add(isMatmul && d.format != a.format, getName(d.format));
  add(isMatmul, llvm::formatv("{0}x{1}x{2}", m, n, k));
  add(!isMatmul, llvm::formatv("{0}x{1}", getWeightShape().rows, k));
  add(true, std::string{"NT"[a.isTransposed], "NT"[b.isTransposed]});
  add(a.isRowMajor || b.isRowMajor || d.isRowMajor,
      std::string{"CR"[a.isRowMajor], "CR"[b.isRowMajor], "CR"[d.isRowMajor]});
  add(isSparseB, "sparseB");
  add(batch > 1, "batch" + llvm::Twine(batch));
  add(hasAlphaVector, "alphas");
  add(beta != 0, "beta");
  add(hasBias, "bias");
  constexpr const char *activations[] = {"",          "relu", "clippedrelu",
                                         "leakyrelu", "gelu", "gelu",
                                         "sigmoid",   "tanh", "abs"};
  add(activation != SPARSELT_IDENTITY, activations[activation]);
  add(hasGate, "gate");
  return text;
}

} // namespace sparselt::bench
