//===- KLoop.cpp - Recognising and replaying a matmul's K loop ------------===//

#include "Transforms/KLoop.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace sparselt;

static std::optional<KLoop> match(TileMmaOp mma) {
  auto loop = dyn_cast<scf::ForOp>(mma->getParentOp());
  auto kernel = loop ? dyn_cast<gpu::GPUFuncOp>(loop->getParentOp()) : nullptr;
  auto schedule = kernel ? kernel->getAttrOfType<ScheduleAttr>(
                               SparseLtDialect::kScheduleAttrName)
                         : nullptr;
  if (!schedule || loop.getNumResults() != 1 ||
      !matchPattern(loop.getStep(), m_One()) ||
      !loop.getStep().getType().isInteger(32) ||
      mma.getAccumulator() != loop.getRegionIterArg(0) ||
      loop.getYieldedValues()[0] != mma.getResult())
    return std::nullopt;

  KLoop found{kernel, schedule.getValue(), loop, {}, mma};
  found.isGrouped = !kernel.getOps<TileFindGroupOp>().empty();
  for (auto [load, tile] : llvm::zip(found.loads, mma.getOperands())) {
    load = tile.getDefiningOp<TileLoadOp>();
    if (!load || load->getParentOp() != loop || load.getEnable() ||
        !tile.hasOneUse() || !getContiguousAxis(load.getView().getType()))
      return std::nullopt;
  }
  for (Operation &op : loop.getBody()->without_terminator())
    if (!isMemoryEffectFree(&op) && !llvm::is_contained(found.loads, &op))
      return std::nullopt;
  return found;
}

std::vector<KLoop> KLoop::findAll(Operation *root) {
  std::vector<KLoop> loops;
  root->walk([&](TileMmaOp mma) {
    if (std::optional<KLoop> loop = match(mma))
      loops.push_back(*loop);
  });
  return loops;
}

Replay Replay::with(Value original, Value replacement) const {
  Replay nested = *this;
  nested.mapping.map(original, replacement);
  return nested;
}

Int Replay::operator()(Value value) {
  Operation *definition = value.getDefiningOp();
  if (!mapping.contains(value) && definition &&
      scope.isAncestor(definition->getParentRegion())) {
    for (Value operand : definition->getOperands())
      (*this)(operand);
    b.clone(*definition, mapping);
  }
  return {b, mapping.lookupOrDefault(value)};
}

Origin Replay::operator()(ValueRange origin) {
  return Origin::get(b, llvm::map_to_vector(origin, [&](Value value) -> Value {
                       return (*this)(value);
                     }));
}
