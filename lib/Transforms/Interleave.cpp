//===- Interleave.cpp - Spread memory ops among matrix instructions -------===//
//
// Time is counted in matrix instructions: each memory op of a pipelined loop is
// given the number of the instruction that it goes before.
//
//===----------------------------------------------------------------------===//

#include "sparselt/Dialect/SparseLt.h"
#include "sparselt/Transforms/Passes.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace sparselt {
#define GEN_PASS_DEF_INTERLEAVEPASS
#include "sparselt/Transforms/Passes.h.inc"
} // namespace sparselt

using namespace mlir;
using namespace sparselt;

namespace {

/// About the time from a read of shared memory to its result.
constexpr int kReadLatency = 8;

/// Memory ops are issued in bursts this far apart, so that one wait serves
/// several of them.
constexpr int kBurst = 8;

class Interleaver {
public:
  Interleaver(Block &body, bool pinsOrder) : body(body), pinsOrder(pinsOrder) {}

  void run();

private:
  bool classify();
  int getFirstUse(Operation *op);
  void spread(ArrayRef<Operation *> ops, int first, int last);

  /// Moves `op` to the end, after whatever it needs.
  void place(Operation *op);

  Block &body;
  bool pinsOrder;
  SmallVector<Operation *> opening, reads, writes, fetches, closing;
  /// The barrier that holds the writes back until all waves have read.
  Operation *middle = nullptr;
  SmallVector<Operation *> multiplies;
  DenseMap<Operation *, int> firstUses;
  SmallVector<SmallVector<Operation *>> timeline;
  DenseSet<Operation *> placed;
};

} // namespace

bool Interleaver::classify() {
  for (Operation &op : body.without_terminator()) {
    bool isFetch = false;
    op.walk([&](Operation *inner) {
      isFetch |= isa<LaneLoadOp, LaneCopyAsyncOp>(inner);
    });
    if (isa<LaneMmaOp>(op)) {
      firstUses[&op] = multiplies.size();
      multiplies.push_back(&op);
    } else if (isa<LaneReadOp, LaneReadMatrixOp>(op) && !middle) {
      reads.push_back(&op);
    } else if (isa<BarrierOp, AwaitCopiesOp>(op) && reads.empty()) {
      opening.push_back(&op);
    } else if (isa<BarrierOp>(op) && !middle && writes.empty()) {
      middle = &op;
    } else if (isa<CommitCopiesOp>(op)) {
      closing.push_back(&op);
    } else if (isFetch) {
      fetches.push_back(&op);
    } else if (isa<LaneWriteOp, scf::IfOp>(op)) {
      writes.push_back(&op);
    } else if (!isMemoryEffectFree(&op)) {
      return false;
    }
  }
  return !multiplies.empty();
}

int Interleaver::getFirstUse(Operation *op) {
  if (auto known = firstUses.find(op); known != firstUses.end())
    return known->second;
  int first = multiplies.size() - 1;
  for (Operation *user : op->getUsers())
    first = std::min(first, getFirstUse(user));
  return firstUses[op] = first;
}

void Interleaver::spread(ArrayRef<Operation *> ops, int first, int last) {
  for (auto [index, op] : llvm::enumerate(ops)) {
    int time = index * std::max(last - first, 0) / ops.size();
    timeline[first + time / kBurst * kBurst].push_back(op);
  }
}

void Interleaver::place(Operation *op) {
  if (!op || op->getBlock() != &body || !placed.insert(op).second)
    return;
  op->walk([&](Operation *inner) {
    for (Value operand : inner->getOperands())
      place(operand.getDefiningOp());
  });
  op->moveBefore(body.getTerminator());
}

void Interleaver::run() {
  if (!classify())
    return;
  int end = multiplies.size();
  timeline.resize(end + 1);
  timeline[0] = opening;

  // Behind a middle barrier the writes wait for every read, so those hurry.
  llvm::sort(reads, [&](Operation *lhs, Operation *rhs) {
    int left = getFirstUse(lhs), right = getFirstUse(rhs);
    return left != right ? left < right : lhs->isBeforeInBlock(rhs);
  });
  int lastRead = 0;
  for (auto [index, read] : llvm::enumerate(reads)) {
    int time = std::max(getFirstUse(read) - kReadLatency, 0);
    lastRead = (middle ? std::min<int>(time, index) : time) / kBurst * kBurst;
    timeline[lastRead].push_back(read);
  }
  int start = 0;
  if (middle) {
    start = std::min(lastRead + kReadLatency, end);
    timeline[start].push_back(middle);
  }

  // A load follows the write that frees its registers, a whole step ahead of
  // its own write. The last writes land before the next step's barrier.
  spread(writes, start, end - kReadLatency);
  spread(fetches, start, end - kReadLatency);
  llvm::append_range(timeline[end], closing);

  auto all =
      llvm::to_vector(llvm::make_pointer_range(body.without_terminator()));
  OpBuilder builder(body.getTerminator());
  auto pin = [&] {
    if (pinsOrder)
      LaneFenceOp::create(builder, body.getTerminator()->getLoc());
  };
  for (auto [time, ops] : llvm::enumerate(timeline)) {
    if (!ops.empty()) {
      pin();
      llvm::for_each(ops, [&](Operation *op) { place(op); });
      pin();
    }
    if (int(time) < end)
      place(multiplies[time]);
  }
  llvm::for_each(all, [&](Operation *op) { place(op); });
}

namespace {
struct InterleavePass : sparselt::impl::InterleavePassBase<InterleavePass> {
  void runOnOperation() override {
    getOperation().walk([&](scf::ForOp loop) {
      if (!loop->removeAttr(SparseLtDialect::kPipelinedAttrName))
        return;
      const Target *target = findTarget(loop);
      if (!target)
        return signalPassFailure();
      // ptxas refines the order well; AMD's scheduler would undo it.
      Interleaver(*loop.getBody(), /*pinsOrder=*/target->isAmd()).run();
    });
  }
};
} // namespace
