//===- Interleave.cpp - Spread memory ops among matrix instructions -------===//
//
// Time is counted in matrix instructions: each memory op of a pipelined loop is
// given the number of the instruction that it goes before.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Rotate.h"
#include "sparselt/Transforms/Passes.h"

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
  Interleaver(scf::ForOp loop, bool pinsOrder)
      : loop(loop), body(*loop.getBody()), pinsOrder(pinsOrder) {}

  void run();

private:
  bool classify();
  int getFirstUse(Operation *op);
  void spread(ArrayRef<Operation *> ops, int first, int last);

  /// The writes and multiplies that use what `op` gave in the step before, and
  /// the time from which `op` can refill those registers.
  SetVector<Operation *> findCarriedUsers(Operation *op);
  int getRefillTime(Operation *op);

  /// Returns the time from which shared memory can be written.
  int timeReads();
  void timeRefills();

  /// Moves `op` to the end, after whatever it needs.
  void place(Operation *op);
  void reorder();
  void reorderFirstLoads();

  scf::ForOp loop;
  Block &body;
  bool pinsOrder;
  SmallVector<Operation *> opening, reads, writes, fetches, closing;
  /// The barrier that holds the writes back until all waves have read.
  Operation *middle = nullptr;
  SmallVector<Operation *> multiplies;
  DenseMap<Operation *, int> firstUses, times;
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
    } else if (isSharedRead(&op) && !middle) {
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
    times[op] = first + time / kBurst * kBurst;
  }
}

/// The number under which the loop carries `op`'s result, if it does.
static std::optional<unsigned> findCarried(Operation *op) {
  for (OpOperand &use : op->getUses())
    if (use.getOwner() == op->getBlock()->getTerminator())
      return use.getOperandNumber();
  return std::nullopt;
}

SetVector<Operation *> Interleaver::findCarriedUsers(Operation *op) {
  SetVector<Operation *> users, visited;
  if (std::optional<unsigned> index = findCarried(op))
    visited.insert_range(loop.getRegionIterArg(*index).getUsers());
  for (size_t next = 0; next < visited.size(); ++next) {
    Operation *user = body.findAncestorOpInBlock(*visited[next]);
    if (isa<LaneMmaOp>(user) || !isMemoryEffectFree(user))
      users.insert(user);
    else
      visited.insert_range(user->getUsers());
  }
  return users;
}

int Interleaver::getRefillTime(Operation *op) {
  int time = 0;
  for (Operation *user : findCarriedUsers(op))
    time = std::max(time, isa<LaneMmaOp>(user) ? firstUses[user] + 1
                                               : times.lookup(user));
  return time;
}

int Interleaver::timeReads() {
  llvm::sort(reads, [&](Operation *lhs, Operation *rhs) {
    int left = getFirstUse(lhs), right = getFirstUse(rhs);
    return left != right ? left < right : lhs->isBeforeInBlock(rhs);
  });
  // Deferred multiplies, whose operands are at hand, leave reads more time.
  int latency =
      std::max(kReadLatency, reads.empty() ? 0 : getFirstUse(reads[0]));
  int lastRead = 0;
  for (auto [index, read] : llvm::enumerate(reads)) {
    // Behind a middle barrier the writes wait for every read, so those hurry.
    int time = std::max(getFirstUse(read) - latency, 0);
    time = (middle ? std::min<int>(time, index) : time) / kBurst * kBurst;
    time = std::max<int>(time, llvm::alignTo(getRefillTime(read), kBurst));
    lastRead =
        std::max(lastRead, times[read] = std::min(time, getFirstUse(read)));
  }
  if (!middle)
    return 0;
  return times[middle] =
             std::min<int>(lastRead + kReadLatency, multiplies.size());
}

/// A load follows the last op that uses its registers. If that is a write, the
/// load is then a whole step ahead of its own.
void Interleaver::timeRefills() {
  for (Operation *fetch : fetches) {
    SetVector<Operation *> users = findCarriedUsers(fetch);
    users.remove_if(llvm::IsaPred<LaneMmaOp>);
    int first = multiplies.size();
    for (Operation *write : users)
      first = std::min(first, times.lookup(write));
    for (Operation *write : users)
      times[write] = first;
  }
  for (Operation *fetch : fetches)
    if (findCarried(fetch))
      times[fetch] = getRefillTime(fetch);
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

void Interleaver::reorder() {
  int end = multiplies.size();
  SmallVector<SmallVector<Operation *>> timeline(end + 1);
  timeline[0] = opening;
  // Results arrive in order. If what is needed first is asked for last, its
  // wait serves the whole burst.
  if (pinsOrder) {
    std::ranges::reverse(reads);
    std::ranges::reverse(writes);
  }
  auto schedule = [&](Operation *op) { timeline[times[op]].push_back(op); };
  llvm::for_each(reads, schedule);
  if (middle)
    schedule(middle);
  llvm::for_each(writes, schedule);
  llvm::for_each(fetches, schedule);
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

/// A wait counts the loads that may stay in flight, and must also serve the
/// first step. So the loads before the loop go out in the order of its own.
void Interleaver::reorderFirstLoads() {
  SmallVector<Operation *> loads;
  for (LaneLoadOp load : body.getOps<LaneLoadOp>())
    if (std::optional<unsigned> index = findCarried(load))
      if (auto first = loop.getInitArgs()[*index].getDefiningOp<LaneLoadOp>();
          first && first->getBlock() == loop->getBlock() && first->hasOneUse())
        loads.push_back(first);
  if (loads.empty())
    return;
  Operation *last =
      *llvm::max_element(loads, [](Operation *lhs, Operation *rhs) {
        return lhs->isBeforeInBlock(rhs);
      });
  OpBuilder builder(last->getNextNode());
  LaneFenceOp::create(builder, loop.getLoc());
  for (Operation *load : loads)
    load->moveBefore(LaneFenceOp::create(builder, loop.getLoc()));
}

void Interleaver::run() {
  if (!classify())
    return;
  // The last writes land before the next step's barrier.
  int start = timeReads(), last = int(multiplies.size()) - kReadLatency;
  spread(writes, start, last);
  spread(fetches, start, last);
  if (pinsOrder)
    timeRefills();
  reorder();
  if (pinsOrder)
    reorderFirstLoads();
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
      if (target->isAmd())
        loop = deferPacking(loop);
      // RDNA has other waves to run while one waits.
      if (target->isAmd() && target->generation != Generation::RDNA4)
        loop = deferMultiplies(loop, kReadLatency);
      // ptxas refines the order well; AMD's scheduler would undo it.
      Interleaver(loop, /*pinsOrder=*/target->isAmd()).run();
    });
  }
};
} // namespace
