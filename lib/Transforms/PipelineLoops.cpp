//===- PipelineLoops.cpp - Fetch later K steps while one is multiplied ----===//

#include "Transforms/KLoop.h"
#include "Transforms/KernelDialects.h"
#include "sparselt/Model/Resources.h"
#include "sparselt/Model/TileLayouts.h"
#include "sparselt/Transforms/Passes.h"

namespace sparselt {
#define GEN_PASS_DEF_PIPELINELOOPSPASS
#include "sparselt/Transforms/Passes.h.inc"
} // namespace sparselt

using namespace mlir;
using namespace sparselt;

namespace {

/// The way of one operand's tiles from global memory to the fragments.
struct Stream {
  TileLoadOp load;
  /// The tile as the threads fetch it.
  TileType fetched;
  Value ring;
  /// Whether it goes straight to shared memory, rather than by registers.
  bool isAsync;
};

class Pipeliner {
public:
  Pipeliner(const KLoop &kLoop, const Target &target)
      : b(kLoop.loop->getLoc(), kLoop.loop), loop(kLoop.loop), mma(kLoop.mma),
        stages(kLoop.schedule.stages) {
    for (TileLoadOp load : kLoop.loads)
      streams.push_back(openStream(load, target));
  }

  void run();

private:
  Stream openStream(TileLoadOp load, const Target &target);
  bool hasAsync() const {
    return llvm::any_of(streams, std::mem_fn(&Stream::isAsync));
  }

  /// The origin of a stream's tile at `step`, and whether that step exists.
  std::pair<Values, Value> locate(Stream stream, Int step);

  /// These three serve the streams of their own kind.
  void copy(Int step, Value slot);
  Values load(Int step);
  void write(ValueRange tiles, Value slot);

  Values emitStep(Int step, ValueRange carried);

  Emitter b;
  scf::ForOp loop;
  TileMmaOp mma;
  int stages;
  SmallVector<Stream, 3> streams;
};

} // namespace

Stream Pipeliner::openStream(TileLoadOp load, const Target &target) {
  TileType fragments = load.getType();
  View view(load.getView());
  Coord shape = fragments.getShape();
  int bytes = fragments.getElementBytes();
  int threads = 1 << fragments.getLayout().thread.size();
  bool transposes = view.getFastAxis() == 0;
  Layout layout = transposes ? getTransposingLayout(shape, bytes, threads)
                             : getCoalescedLayout(shape, bytes, 1, threads);

  SharedAccess accesses[] = {
      getVectorAccess(layout, bytes, 1, /*isWrite=*/true),
      getSharedAccess(target, fragments.getLayout(), bytes, 1,
                      /*isWrite=*/false)};
  Type element = fragments.getElementType();
  auto ring = SharedType::get(stages, shape, element,
                              chooseSwizzle(target, shape, bytes, 1, accesses));
  return {.load = load,
          .fetched = TileType::get(shape, element, layout),
          .ring = TileAllocOp::create(b, ring),
          .isAsync = !target.isAmd() && stages > 1 && !transposes &&
                     view.getAccessWidth(layout) * bytes >= 4};
}

std::pair<Values, Value> Pipeliner::locate(Stream stream, Int step) {
  Replay replay =
      Replay(b, loop.getRegion()).with(loop.getInductionVar(), step);
  return {replay(stream.load.getOrigin()).getValues(),
          step < loop.getUpperBound()};
}

void Pipeliner::copy(Int step, Value slot) {
  for (Stream stream : streams) {
    if (!stream.isAsync)
      continue;
    auto [origin, exists] = locate(stream, step);
    TileCopyAsyncOp::create(b, stream.load.getView(), origin,
                            stream.load.getRowEdge(), stream.load.getColEdge(),
                            exists, stream.ring, slot,
                            stream.fetched.getLayoutAttr());
  }
  if (hasAsync())
    CommitCopiesOp::create(b);
}

Values Pipeliner::load(Int step) {
  Values tiles;
  for (Stream stream : streams) {
    if (stream.isAsync)
      continue;
    auto [origin, exists] = locate(stream, step);
    tiles.push_back(TileLoadOp::create(b, stream.fetched, stream.load.getView(),
                                       origin, stream.load.getRowEdge(),
                                       stream.load.getColEdge(), exists));
  }
  return tiles;
}

void Pipeliner::write(ValueRange tiles, Value slot) {
  auto tile = tiles.begin();
  for (const Stream &stream : streams)
    if (!stream.isAsync)
      TileWriteOp::create(b, *tile++, stream.ring, slot);
}

/// A step carries the sums, its slot, the slot that the step before it has
/// spent, and the tiles that wait in registers to go there.
Values Pipeliner::emitStep(Int step, ValueRange carried) {
  Value slot = carried[1], spent = carried[2];
  if (stages == 1)
    slot = spent = Int::i32(b, 0);
  if (hasAsync())
    AwaitCopiesOp::create(b, stages - 2);
  BarrierOp::create(b);

  IRMapping operands;
  operands.map(mma.getAccumulator(), carried[0]);
  for (Stream stream : streams)
    operands.map(stream.load.getTile(),
                 TileReadOp::create(b, stream.load.getType(), stream.ring, slot,
                                    Value(), Value())
                     .getTile());

  // A lone slot is spent once every wave has its fragments.
  if (stages == 1)
    BarrierOp::create(b);
  int ahead = std::max(stages - 1, 1);
  write(carried.drop_front(3), spent);
  copy(step + ahead, spent);
  Values waiting = load(step + (ahead + 1));

  Values next{b.clone(*mma, operands)->getResult(0),
              getNextSlot({b, slot}, stages), slot};
  next.append(waiting);
  return next;
}

void Pipeliner::run() {
  Int first(b, loop.getLowerBound());
  int ahead = std::max(stages - 1, 1);
  for (int slot = 0; slot < ahead; ++slot)
    copy(first + slot, Int::i32(b, slot));
  for (int slot = 0; slot < ahead; ++slot) {
    Values tiles = load(first + slot);
    write(tiles, Int::i32(b, slot));
  }

  // Waits count loads in order, so these must go out as the loop's do.
  LaneFenceOp::create(b);
  Values carried{loop.getInitArgs()[0], Int::i32(b, 0),
                 Int::i32(b, stages - 1)};
  carried.append(load(first + ahead));
  Operation *pipelined = emitFor(
      b, first, loop.getUpperBound(), 1, carried,
      [&](Int step, ValueRange values) { return emitStep(step, values); });
  pipelined->setAttr(SparseLtDialect::kPipelinedAttrName, b.getUnitAttr());

  // Copies past the last step still write zeros, and the rings get reused.
  if (hasAsync())
    AwaitCopiesOp::create(b, 0);
  loop.getResult(0).replaceAllUsesWith(pipelined->getResult(0));
  loop.erase();
}

namespace {
struct PipelineLoopsPass
    : sparselt::impl::PipelineLoopsPassBase<PipelineLoopsPass> {
  void runOnOperation() override {
    for (const KLoop &loop : KLoop::findAll(getOperation())) {
      const Target *target = findTarget(loop.kernel);
      if (!target)
        return signalPassFailure();
      if (!usesWarpGroups(loop.schedule))
        Pipeliner(loop, *target).run();
    }
  }
};
} // namespace
