//===- Rotate.cpp - Moving lane ops across a K loop's back edge -----------===//

#include "Transforms/Rotate.h"
#include "Transforms/KLoop.h"

using namespace mlir;
using namespace sparselt;

namespace {
/// Changes which values a loop carries.
class Carrier {
public:
  explicit Carrier(scf::ForOp loop)
      : loop(loop), body(*loop.getBody()), inits(loop.getInitArgs()) {}

  BlockArgument add(Value init, Value next) {
    Operation *yield = body.getTerminator();
    yield->insertOperands(yield->getNumOperands(), next);
    inits.push_back(init);
    return body.addArgument(next.getType(), next.getLoc());
  }

  /// Builds the new loop, without the values that were `dropped`.
  scf::ForOp finish(ArrayRef<unsigned> dropped = {});

private:
  scf::ForOp loop;
  Block &body;
  Values inits;
};
} // namespace

/// Erases the definitions of `values` that nothing needs, and so on up.
static void eraseDead(ValueRange values) {
  SetVector<Operation *> work;
  auto add = [&](ValueRange more) {
    for (Value value : more)
      if (Operation *definition = value.getDefiningOp())
        work.insert(definition);
  };
  add(values);
  while (!work.empty()) {
    Operation *op = work.pop_back_val();
    if (!op->use_empty() || !isMemoryEffectFree(op))
      continue;
    add(op->getOperands());
    op->erase();
  }
}

scf::ForOp Carrier::finish(ArrayRef<unsigned> dropped) {
  Values results(loop.getResults()), unneeded;
  for (unsigned index : llvm::reverse(dropped)) {
    unneeded.append({inits[index], body.getTerminator()->getOperand(index)});
    body.getTerminator()->eraseOperand(index);
    body.eraseArgument(index + 1);
    inits.erase(inits.begin() + index);
    results.erase(results.begin() + index);
  }
  OpBuilder builder(loop);
  auto changed =
      scf::ForOp::create(builder, loop.getLoc(), loop.getLowerBound(),
                         loop.getUpperBound(), loop.getStep(), inits);
  changed.getRegion().takeBody(loop.getRegion());
  for (auto [before, after] : llvm::zip(results, changed.getResults()))
    before.replaceAllUsesWith(after);
  loop.erase();
  eraseDead(unneeded);
  return changed;
}

/// Whether the two values are packed in the same way from loads.
static bool arePackedAlike(Value first, Value next) {
  Operation *lhs = first.getDefiningOp(), *rhs = next.getDefiningOp();
  if (!lhs || !rhs || lhs->getName() != rhs->getName() ||
      first.getType() != next.getType() || lhs->getNumResults() != 1)
    return false;
  if (isa<LaneLoadOp>(lhs))
    return true;
  return isMemoryEffectFree(lhs) && lhs->getNumOperands() > 0 &&
         lhs->getAttrDictionary() == rhs->getAttrDictionary() &&
         llvm::equal(lhs->getOperands(), rhs->getOperands(), arePackedAlike);
}

scf::ForOp sparselt::deferPacking(scf::ForOp loop) {
  Carrier carrier(loop);
  auto builder = OpBuilder::atBlockBegin(loop.getBody());
  DenseMap<std::pair<Value, Value>, Value> deferred;
  auto defer = [&](this auto &self, Value first, Value next) -> Value {
    if (Value known = deferred.lookup({first, next}))
      return known;
    Operation *op = next.getDefiningOp();
    if (isa<LaneLoadOp>(op))
      return deferred[{first, next}] = carrier.add(first, next);
    Values operands;
    for (auto [lhs, rhs] :
         llvm::zip(first.getDefiningOp()->getOperands(), op->getOperands()))
      operands.push_back(self(lhs, rhs));
    Operation *clone = builder.clone(*op);
    clone->setOperands(operands);
    return deferred[{first, next}] = clone->getResult(0);
  };

  SmallVector<unsigned> dropped;
  for (auto [index, first] : llvm::enumerate(loop.getInitArgs())) {
    Value next = loop.getYieldedValues()[index];
    if (!loop.getResult(index).use_empty() || !arePackedAlike(first, next))
      continue;
    Value packed = defer(first, next);
    loop.getRegionIterArg(index).replaceAllUsesWith(packed);
    dropped.push_back(index);
  }
  return carrier.finish(dropped);
}

/// Adds the reads from which `value` is made, if it is made of nothing else.
static bool collectReads(Value value, Block &body, SetVector<Value> &reads) {
  Operation *op = value.getDefiningOp();
  if (!op || op->getBlock() != &body)
    return false;
  if (isSharedRead(op)) {
    reads.insert(value);
    return true;
  }
  return isMemoryEffectFree(op) &&
         llvm::all_of(op->getOperands(), [&](Value operand) {
           return collectReads(operand, body, reads);
         });
}

static bool collectReads(LaneMmaOp mma, SetVector<Value> &reads) {
  return llvm::all_of(
      Values{mma.getValues(), mma.getPositions(), mma.getDense()},
      [&](Value factor) {
        return collectReads(factor, *mma->getBlock(), reads);
      });
}

/// The instructions that can be deferred, in their order.
static SmallVector<LaneMmaOp> findTail(Block &body, size_t latency) {
  // Enough to hide a barrier and the reads of a quarter of the tile.
  constexpr size_t kMaxDeferred = 32;
  auto all = llvm::to_vector(body.getOps<LaneMmaOp>());
  SetVector<Value> early;
  for (LaneMmaOp mma : ArrayRef(all).take_front(latency))
    collectReads(mma, early);

  auto canDefer = [&](LaneMmaOp mma) {
    SetVector<Value> reads;
    return mma->hasOneUse() &&
           isa<LaneMmaOp, scf::YieldOp>(*mma->user_begin()) &&
           collectReads(mma, reads) && llvm::none_of(reads, [&](Value read) {
             return early.contains(read);
           });
  };
  size_t count = 0;
  while (count < std::min(kMaxDeferred, all.size() / 4) &&
         canDefer(all[all.size() - 1 - count]))
    ++count;
  return SmallVector<LaneMmaOp>(
      ArrayRef(all).take_back(count < latency ? 0 : count));
}

scf::ForOp sparselt::deferMultiplies(scf::ForOp loop, int latency) {
  Block &body = *loop.getBody();
  SmallVector<LaneMmaOp> tail = findTail(body, latency);
  if (tail.empty())
    return loop;

  // Before the first step they multiply zeros, at positions that are legal.
  constexpr int32_t kFirstTwoOfFour = 0x44444444;
  SetVector<Value> reads, positions;
  for (LaneMmaOp mma : tail) {
    collectReads(mma, reads);
    collectReads(mma.getPositions(), body, positions);
  }
  Emitter b(loop.getLoc(), loop);
  Carrier carrier(loop);
  // What the tail takes, and the number of the carried value that holds it.
  SmallVector<std::pair<Value, unsigned>> inputs;
  for (Value read : reads) {
    auto type = cast<VectorType>(read.getType());
    TypedAttr words = positions.contains(read)
                          ? DenseIntElementsAttr::get(type, kFirstTwoOfFour)
                          : b.getZeroAttr(type);
    BlockArgument carried =
        carrier.add(arith::ConstantOp::create(b, words), read);
    inputs.emplace_back(read, carried.getArgNumber() - 1);
  }
  loop = carrier.finish();

  SmallVector<std::pair<Value, unsigned>> outputs;
  for (OpOperand &yielded : body.getTerminator()->getOpOperands()) {
    Value sum = yielded.get();
    while (llvm::is_contained(tail, sum.getDefiningOp<LaneMmaOp>()))
      sum = sum.getDefiningOp<LaneMmaOp>().getAccumulator();
    if (sum == yielded.get())
      continue;
    inputs.emplace_back(sum, yielded.getOperandNumber());
    outputs.emplace_back(yielded.get(), yielded.getOperandNumber());
    yielded.set(sum);
  }

  auto replayTail = [&](ValueRange carried) {
    IRMapping mapping;
    for (auto [value, index] : inputs)
      mapping.map(value, carried[index]);
    Replay replay(b, loop.getRegion(), mapping);
    DenseSet<Operation *> replayed;
    for (LaneMmaOp mma : tail)
      replayed.insert(Value(replay(mma.getResult())).getDefiningOp());
    for (auto [value, index] : outputs)
      carried[index].replaceUsesWithIf(replay(value), [&](OpOperand &use) {
        return !replayed.contains(use.getOwner());
      });
  };
  b.setInsertionPointAfter(loop);
  replayTail(loop.getResults());
  b.setInsertionPointToStart(&body);
  replayTail(loop.getRegionIterArgs());
  eraseDead(llvm::to_vector(llvm::make_first_range(outputs)));
  return loop;
}
