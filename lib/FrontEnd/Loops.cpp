//===- Loops.cpp - One buffer for each tensor that a loop carries ---------===//

#include "FrontEnd/Loops.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace {
/// A dimension of a tensor, or without one an index.
using Size = std::pair<Value, std::optional<int64_t>>;
} // namespace

/// Where a dynamic size comes from. No loop changes one, since bufferization
/// refuses a loop that does not yield the buffers that it got.
static Size traceSize(Value tensor, int64_t dimension) {
  if (auto argument = dyn_cast<BlockArgument>(tensor)) {
    if (auto loop = dyn_cast<scf::ForOp>(argument.getOwner()->getParentOp()))
      return traceSize(loop.getTiedLoopInit(argument)->get(), dimension);
    return {tensor, dimension};
  }
  auto result = cast<OpResult>(tensor);
  if (auto loop = dyn_cast<scf::ForOp>(result.getOwner()))
    return traceSize(loop.getTiedLoopInit(result)->get(), dimension);
  if (auto writer = dyn_cast<DestinationStyleOpInterface>(result.getOwner()))
    return traceSize(writer.getTiedOpOperand(result)->get(), dimension);
  auto empty = dyn_cast<tensor::EmptyOp>(result.getOwner());
  if (!empty || !empty.getType().isDynamicDim(dimension))
    return {tensor, dimension};
  Value size = empty.getDynamicSize(dimension);
  if (auto dim = size.getDefiningOp<tensor::DimOp>())
    if (std::optional<int64_t> index = dim.getConstantIndex();
        index && dim.getSource().getType().hasRank() &&
        uint64_t(*index) < dim.getSource().getType().getShape().size())
      return traceSize(dim.getSource(), *index);
  return {size, std::nullopt};
}

static bool haveSameSizes(Value a, Value b) {
  auto type = dyn_cast<RankedTensorType>(a.getType());
  return type && llvm::all_of(llvm::seq(type.getRank()), [&](int64_t i) {
           return !type.isDynamicDim(i) || traceSize(a, i) == traceSize(b, i);
         });
}

/// Whether `next` is `carried`, or comes of inner loops that have it to
/// themselves.
static bool isHandedOn(Value carried, Value next) {
  while (auto inner = next.getDefiningOp<scf::ForOp>()) {
    next = inner.getTiedLoopInit(cast<OpResult>(next))->get();
    if (!next.hasOneUse())
      return false;
  }
  return next == carried;
}

void sparselt::keepCarriedBuffers(scf::ForOp loop) {
  Operation *yield = loop.getBody()->getTerminator();
  OpBuilder b(yield);
  SmallVector<std::pair<OpOperand *, Value>> writes;
  for (auto [next, carried] :
       llvm::zip_equal(yield->getOpOperands(), loop.getRegionIterArgs())) {
    if (isHandedOn(carried, next.get()) || !haveSameSizes(next.get(), carried))
      continue;
    // Anything else may alias a carried tensor, and is saved before the writes.
    if (!next.get().getDefiningOp<DestinationStyleOpInterface>())
      next.set(bufferization::AllocTensorOp::create(
          b, yield->getLoc(), cast<RankedTensorType>(carried.getType()),
          ValueRange(), next.get()));
    writes.emplace_back(&next, carried);
  }
  for (auto [next, carried] : writes)
    next->set(bufferization::MaterializeInDestinationOp::create(
                  b, yield->getLoc(), next->get(), carried)
                  .getResult());
}

void sparselt::forwardCarriedBuffers(scf::ForOp loop) {
  Operation *yield = loop.getBody()->getTerminator();
  BitVector forwarded(loop.getNumResults());
  SmallVector<Value> inits, results;
  for (auto [init, carried, result] : llvm::zip_equal(
           loop.getInitArgs(), loop.getRegionIterArgs(), loop.getResults())) {
    unsigned number = result.getResultNumber();
    if (isa<MemRefType>(init.getType()) &&
        yield->getOperand(number) == carried) {
      forwarded.set(number);
      carried.replaceAllUsesWith(init);
      result.replaceAllUsesWith(init);
    } else {
      inits.push_back(init);
      results.push_back(result);
    }
  }
  if (forwarded.none())
    return;

  yield->eraseOperands(forwarded);
  loop.getBody()->eraseArguments([&](BlockArgument argument) {
    return argument.getArgNumber() && forwarded[argument.getArgNumber() - 1];
  });
  OpBuilder b(loop);
  auto rest = scf::ForOp::create(b, loop.getLoc(), loop.getLowerBound(),
                                 loop.getUpperBound(), loop.getStep(), inits);
  rest->setAttrs(loop->getAttrDictionary());
  rest.getRegion().takeBody(loop.getRegion());
  for (auto [from, to] : llvm::zip_equal(results, rest.getResults()))
    from.replaceAllUsesWith(to);
  loop.erase();
}
