//===- Weight.cpp - The sparse operand, in each library's form ------------===//

#include "Data/Weight.h"

#include "Reference/Sparsity.h"

#include "llvm/Support/MathExtras.h"

namespace sparselt::bench {

reference::Matrix prune(const Problem &problem, reference::Matrix matrix) {
  return problem.pruneMethod == SPARSELT_PRUNE_TILE
             ? pruneTiles(std::move(matrix))
             : pruneStrips(std::move(matrix));
}

sparseltSparseMatrix layOutCompressed(const Problem &problem, void *data,
                                      size_t *bytes) {
  sparseltMatrix dense = problem.viewWeight();
  sparseltSparseMatrix sparse;
  require(sparseltLayOutCompressed(problem.getWeightShape(), &dense, data,
                                   &sparse, bytes));
  return sparse;
}

void Weight::select(const Problem &next) {
  auto identify = [](const Problem &problem) {
    return std::tie(problem.getWeight(), problem.isSparseB, problem.pruneMethod,
                    problem.initialization);
  };
  if (identify(next) != identify(problem))
    forms.clear();
  problem = next;
}

Copies Weight::getForm(const std::string &name, size_t bytes,
                       const std::function<void(char *)> &write) {
  if (auto found = forms.find(name); found != forms.end())
    return found->second;

  // Each copy is a launch of the graph, so tiny weights must stay in cache.
  constexpr size_t kMostCopies = 512;
  Copies copies{.stride = llvm::alignTo(bytes, 1024)};
  copies.count = std::clamp<size_t>(
      llvm::divideCeil(rotatingBytes, copies.stride), 1, kMostCopies);
  size_t total = (copies.count - 1) * copies.stride + bytes;
  copies.first = memory.reserve("weight " + name, total);
  write(copies.first);
  repeat(copies.first, copies.stride, total);
  return forms[name] = copies;
}

void Weight::fill(char *data) const {
  const Storage &storage = problem.getWeight();
  Pool::get(storage.format, problem.initialization)
      .fill(getWeightInput(problem), data, storage.getBytes());
}

Copies Weight::getUnpruned() {
  return getForm("unpruned", problem.getWeight().getBytes(),
                 [&](char *data) { fill(data); });
}

/// Batches that share a weight would race to write it.
static sparseltShape getWrittenShape(const Problem &problem) {
  sparseltShape shape = problem.getWeightShape();
  if (problem.getWeight().stride == 0)
    shape.batch = 1;
  return shape;
}

Copies Weight::getPruned() {
  return getForm("pruned", problem.getWeight().getBytes(), [&](char *data) {
    fill(data);
    sparseltMatrix matrix = problem.viewWeight(data);
    require(sparseltPrune(getWrittenShape(problem), &matrix, &matrix,
                          problem.pruneMethod, nullptr));
  });
}

Copies Weight::getCompressed() {
  size_t bytes;
  layOutCompressed(problem, nullptr, &bytes);
  return getForm("compressed", bytes, [&](char *data) {
    sparseltMatrix dense = problem.viewWeight(getPruned().first);
    sparseltSparseMatrix sparse = layOutCompressed(problem, data);
    require(
        sparseltCompress(getWrittenShape(problem), &dense, &sparse, nullptr));
  });
}

} // namespace sparselt::bench
