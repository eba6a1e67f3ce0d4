//===- FuseEpilogue.cpp - Move elementwise consumers into a matmul --------===//
//
// Consumers are taken as a group, not one by one, since a value between two of
// them, such as the result of a comparison, may be one that no matmul can
// store.
//
//===----------------------------------------------------------------------===//

#include "FrontEnd/Elementwise.h"
#include "sparselt/FrontEnd/Passes.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace sparselt {
#define GEN_PASS_DEF_FUSEEPILOGUEPASS
#include "sparselt/FrontEnd/Passes.h.inc"
} // namespace sparselt

using namespace mlir;
using namespace sparselt;
using linalg::LinalgOp;

/// Each input and output takes registers and kernel arguments.
static constexpr unsigned kMaxInputs = 6, kMaxOutputs = 3;

namespace {
struct Consumer {
  LinalgOp op;
  /// From the matmul's axes to its loops.
  AffineMap toLoops;
};

/// A matmul and the consumers that have joined it so far.
class Group {
public:
  explicit Group(MatmulOp matmul)
      : block(matmul->getBlock()), inputs(matmul.getInputs().size()) {
    for (OpResult result : matmul.getResults())
      addTensor(result, matmul.getOutput(result.getResultNumber()).map);
  }

  /// Whether some op that might join is still to come.
  bool hasCandidates() const { return !candidates.empty(); }
  bool isUsedBy(Operation *op) const { return users.contains(op); }

  std::optional<Consumer> join(Operation *op);

  /// Whether a matmul could store all that the rest of the program needs.
  bool canEndHere() const {
    return !live.empty() && live.size() <= kMaxOutputs &&
           llvm::all_of(live, [&](const auto &entry) {
             return isStorable(entry.first.getType()) &&
                    isAddressable(maps.lookup(entry.first));
           });
  }

  AffineMap getMap(Value tensor) const { return maps.lookup(tensor); }

private:
  void addTensor(Value tensor, AffineMap map);

  Block *block;
  unsigned inputs;
  /// From the matmul's axes to the dimensions of each tensor that it computes.
  DenseMap<Value, AffineMap> maps;
  /// Those with uses outside the group, and how many.
  llvm::SmallDenseMap<Value, unsigned> live;
  SmallPtrSet<Operation *, 8> users, candidates;
};
} // namespace

void Group::addTensor(Value tensor, AffineMap map) {
  maps[tensor] = map;
  for (Operation *user : tensor.getUsers()) {
    ++live[tensor];
    users.insert(block->findAncestorOpInBlock(*user));
    if (user->getBlock() == block && matchElementwise(user))
      candidates.insert(user);
  }
}

std::optional<Consumer> Group::join(Operation *op) {
  if (!candidates.erase(op))
    return std::nullopt;
  Consumer consumer{cast<LinalgOp>(op)};
  for (OpOperand &operand : op->getOpOperands()) {
    AffineMap map = maps.lookup(operand.get());
    if (!map)
      continue;
    // The region has only one element of each tensor at a time.
    if (!consumer.op.getMatchingIndexingMap(&operand).isPermutation() ||
        (consumer.toLoops && consumer.toLoops != mapToLoops(operand, map)))
      return std::nullopt;
    consumer.toLoops = mapToLoops(operand, map);
  }
  for (auto [read, scalar] : getReads(consumer.op, consumer.toLoops)) {
    std::optional<unsigned> count =
        maps.contains(read.value) ? 0 : countInputs(read);
    inputs += count.value_or(0);
    if (!count || inputs > kMaxInputs)
      return std::nullopt;
  }

  for (Value operand : op->getOperands())
    if (maps.contains(operand) && --live[operand] == 0)
      live.erase(operand);
  for (OpResult result : op->getResults())
    addTensor(
        result,
        getAccess(*consumer.op.getTiedOpOperand(result), consumer.toLoops).map);
  return consumer;
}

/// The fused op goes where the last consumer is, so the search ends at the
/// first user that cannot join.
static SmallVector<Consumer> findConsumers(MatmulOp matmul, Group &group) {
  SmallVector<Consumer> consumers;
  size_t count = 0;
  for (Operation *op = matmul->getNextNode(); op && group.hasCandidates();
       op = op->getNextNode()) {
    if (!group.isUsedBy(op))
      continue;
    std::optional<Consumer> consumer = group.join(op);
    if (!consumer)
      break;
    consumers.push_back(*consumer);
    if (group.canEndHere())
      count = consumers.size();
  }
  consumers.truncate(count);
  return consumers;
}

static LogicalResult fuse(MatmulOp matmul, PatternRewriter &rewriter) {
  if (!mayHaveSSADominance(*matmul->getParentRegion()))
    return rewriter.notifyMatchFailure(matmul, "its users are in no order");
  if (matmul.isGrouped())
    return rewriter.notifyMatchFailure(matmul, "it does not write all of n");
  if (llvm::any_of(matmul.getOutputs(), MatmulOp::isMaximum))
    return rewriter.notifyMatchFailure(matmul, "it has a maximum");
  Group group(matmul);
  SmallVector<Consumer> consumers = findConsumers(matmul, group);
  if (consumers.empty())
    return rewriter.notifyMatchFailure(matmul, "no consumer can be fused");

  rewriter.setInsertionPoint(consumers.back().op);
  EpilogueBuilder epilogue(rewriter, matmul);
  SetVector<Operation *> members;
  auto add = [&](Operation *op, ValueRange elements) {
    members.insert(op);
    for (auto [tensor, element] : llvm::zip_equal(op->getResults(), elements))
      epilogue.define(tensor, element);
  };
  add(matmul, matmul.getYield()->getOperands());
  for (auto [op, toLoops] : consumers)
    add(op, epilogue.compute(op, toLoops));

  auto isOutside = [&](OpOperand &use) {
    return !members.contains(use.getOwner());
  };
  SmallVector<MatmulOp::Output> outputs;
  Values replaced;
  for (Operation *op : members)
    for (Value tensor : op->getResults())
      if (llvm::any_of(tensor.getUses(), isOutside)) {
        Access access{tensor, group.getMap(tensor)};
        outputs.push_back({emitDestination(rewriter, tensor, matmul),
                           access.map, epilogue.read(access)});
        replaced.push_back(tensor);
      }
  rewriter.replaceUsesWithIf(
      replaced, matmul.withOutputs(rewriter, outputs).getResults(), isOutside);
  eraseWithProducers(rewriter, members.getArrayRef());
  return success();
}

/// The size of a result is that of its destination. Asking the result would
/// count as a use, and keep it from being fused away.
static LogicalResult resolveSize(tensor::DimOp op, PatternRewriter &rewriter) {
  Value source = op.getSource();
  while (isa_and_present<MatmulOp, LinalgOp>(source.getDefiningOp()))
    source = source.getDefiningOp<DestinationStyleOpInterface>()
                 .getTiedOpOperand(cast<OpResult>(source))
                 ->get();
  if (source == op.getSource())
    return rewriter.notifyMatchFailure(op, "not the size of a result");
  auto empty = source.getDefiningOp<tensor::EmptyOp>();
  std::optional<uint64_t> index = op.getConstantIndex();
  if (empty && index && *index < empty.getType().getShape().size() &&
      empty.getType().isDynamicDim(*index))
    rewriter.replaceOp(op, empty.getDynamicSize(*index));
  else
    rewriter.replaceOpWithNewOp<tensor::DimOp>(op, source, op.getIndex());
  return success();
}

void sparselt::populateFuseEpiloguePatterns(RewritePatternSet &patterns) {
  patterns.add(fuse);
  patterns.add(resolveSize);
}

namespace {
struct FuseEpiloguePass
    : sparselt::impl::FuseEpiloguePassBase<FuseEpiloguePass> {
  void runOnOperation() override {
    SmallVector<Operation *> matmuls, sizes;
    getOperation()->walk([&](Operation *op) {
      if (isa<MatmulOp>(op) && op->getNumResults())
        matmuls.push_back(op);
      else if (isa<tensor::DimOp>(op) &&
               mayHaveSSADominance(*op->getParentRegion()))
        sizes.push_back(op);
    });
    if (matmuls.empty())
      return;
    // The driver starts from the end, so each matmul leaves to earlier ones
    // what they can take.
    llvm::append_range(matmuls, sizes);
    RewritePatternSet patterns(&getContext());
    populateFuseEpiloguePatterns(patterns);
    rewriteOnly(matmuls, std::move(patterns));
  }
};
} // namespace
