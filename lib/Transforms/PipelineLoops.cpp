//===- PipelineLoops.cpp - Fetch later K steps while one is multiplied ----===//

#include "Transforms/KLoop.h"
#include "Transforms/KernelDialects.h"
#include "sparselt/Model/Resources.h"
#include "sparselt/Model/Route.h"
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
  Route::Kind route;
  /// The tile as the threads fetch it.
  TileType fetched;
  /// Null if the tile does not pass through shared memory.
  Value ring;
};

class Pipeliner {
public:
  Pipeliner(const KLoop &kLoop, const Target &target)
      : b(kLoop.loop->getLoc(), kLoop.loop), target(target), loop(kLoop.loop),
        mma(kLoop.mma), stages(kLoop.schedule.stages),
        ahead(std::max(stages - 1, 1)) {
    for (auto [factor, load] : llvm::zip_equal(kFactors, kLoop.loads))
      streams.push_back(openStream(
          load, getRoute(target, kLoop.schedule, factor,
                         View(TileLoadOp(load).getView()).describe())));
  }

  void run();

private:
  Stream openStream(TileLoadOp load, Route route);
  auto getStreams(Route::Kind route) const {
    return llvm::make_filter_range(
        streams, [=](const Stream &stream) { return stream.route == route; });
  }
  bool has(Route::Kind route) const { return !getStreams(route).empty(); }
  void emitBarrier();

  /// The origin of a stream's tile at `step`, and whether that step exists.
  std::pair<Values, Value> locate(Stream stream, Int step);

  void copy(Int step, Value slot);
  Values load(Route::Kind route, Int step);
  void write(ValueRange tiles, Value slot);

  /// Loads the tiles that wait in registers when `step` begins.
  Values loadWaiting(Int step);
  Values emitStep(Int step, ValueRange carried);

  Emitter b;
  const Target &target;
  scf::ForOp loop;
  TileMmaOp mma;
  /// The slots of a ring, and how many steps ahead they are filled.
  int stages, ahead;
  SmallVector<Stream, 3> streams;
};

} // namespace

Stream Pipeliner::openStream(TileLoadOp load, Route route) {
  TileType fragments = load.getType();
  if (route.kind == Route::Streamed)
    return {.load = load, .route = route.kind, .fetched = fragments};

  Coord shape = fragments.getShape();
  int bytes = fragments.getElementBytes(), axis = route.sharedAxis;
  int threads = 1 << fragments.getLayout().thread.size();
  Layout layout = View(load.getView()).getFastAxis() != axis
                      ? getTransposingLayout(shape, bytes, threads)
                      : getCoalescedLayout(shape, bytes, axis, threads,
                                           route.copyBytes ? route.copyBytes
                                                           : kMaxAccessBytes);

  // AMD's copies fill a slot in the order of its addresses, however swizzled.
  SharedAccess accesses[] = {
      route.copyBytes ? SharedAccess{{}, route.copyBytes, /*isWrite=*/true}
                      : getVectorAccess(layout, bytes, axis, /*isWrite=*/true),
      getSharedAccess(target, fragments.getLayout(), bytes, axis,
                      /*isWrite=*/false)};
  Layout swizzle = chooseSwizzle(target, shape, bytes, axis, accesses);
  auto conflicts = [&](const SharedAccess &access) {
    return countConflicts(target, swizzle, bytes, access) > 1;
  };
  // A swizzle keeps each write whole. That is too coarse for narrow reads.
  for (SharedAccess &write = accesses[0];
       target.isAmd() && route.kind == Route::Staged &&
       write.bytes > std::max(accesses[1].bytes, 4) &&
       llvm::any_of(accesses, conflicts);) {
    write.bytes /= 2;
    swizzle = chooseSwizzle(target, shape, bytes, axis, accesses);
  }
  Type element = fragments.getElementType();
  auto ring = SharedType::get(stages, shape, element, swizzle);
  return {.load = load,
          .route = route.kind,
          .fetched = TileType::get(shape, element, layout),
          .ring = TileAllocOp::create(b, ring)};
}

void Pipeliner::emitBarrier() {
  if (has(Route::Copied) || has(Route::Staged))
    BarrierOp::create(b);
}

std::pair<Values, Value> Pipeliner::locate(Stream stream, Int step) {
  Replay replay =
      Replay(b, loop.getRegion()).with(loop.getInductionVar(), step);
  return {replay(stream.load.getOrigin()).getValues(),
          step < loop.getUpperBound()};
}

void Pipeliner::copy(Int step, Value slot) {
  for (Stream stream : getStreams(Route::Copied)) {
    auto [origin, exists] = locate(stream, step);
    TileCopyAsyncOp::create(
        b, stream.load.getView(), origin, stream.load.getRowEdge(),
        stream.load.getColEdge(), exists, stream.ring, slot,
        stream.fetched.getLayoutAttr(), stream.load.getInterleave());
  }
  if (has(Route::Copied))
    CommitCopiesOp::create(b);
}

Values Pipeliner::load(Route::Kind route, Int step) {
  Values tiles;
  for (Stream stream : getStreams(route)) {
    auto [origin, exists] = locate(stream, step);
    tiles.push_back(TileLoadOp::create(b, stream.fetched, stream.load.getView(),
                                       origin, stream.load.getRowEdge(),
                                       stream.load.getColEdge(), exists,
                                       stream.load.getInterleave()));
  }
  return tiles;
}

void Pipeliner::write(ValueRange tiles, Value slot) {
  for (auto [stream, tile] : llvm::zip_equal(getStreams(Route::Staged), tiles))
    TileWriteOp::create(b, tile, stream.ring, slot);
}

Values Pipeliner::loadWaiting(Int step) {
  Values tiles = load(Route::Streamed, step);
  tiles.append(load(Route::Staged, step + ahead));
  return tiles;
}

/// A step carries the sums, its slot, the slot that the step before it has
/// spent, its own streamed tiles, and the tiles that go to the spent slot.
Values Pipeliner::emitStep(Int step, ValueRange carried) {
  Value slot = carried[1], spent = carried[2];
  ValueRange waiting = carried.drop_front(3);
  if (stages == 1)
    slot = spent = Int::i32(b, 0);
  if (has(Route::Copied))
    AwaitCopiesOp::create(b, stages - 2);
  emitBarrier();

  IRMapping operands;
  operands.map(mma.getAccumulator(), carried[0]);
  for (Stream stream : streams) {
    Value tile;
    if (stream.ring) {
      tile = TileReadOp::create(b, stream.load.getType(), stream.ring, slot,
                                Value(), Value());
    } else {
      tile = waiting.front();
      waiting = waiting.drop_front();
    }
    operands.map(stream.load.getTile(), tile);
  }

  // A lone slot is spent once every wave has its fragments.
  if (stages == 1)
    emitBarrier();
  write(waiting, spent);
  copy(step + ahead, spent);
  Values loaded = loadWaiting(step + 1);

  Values next{b.clone(*mma, operands)->getResult(0),
              getNextSlot({b, slot}, stages), slot};
  next.append(loaded);
  return next;
}

void Pipeliner::run() {
  Int first(b, loop.getLowerBound());
  for (int slot = 0; slot < ahead; ++slot)
    copy(first + slot, Int::i32(b, slot));
  Values carried{loop.getInitArgs()[0], Int::i32(b, 0),
                 Int::i32(b, stages - 1)};
  for (int slot = 0; slot < ahead; ++slot) {
    Values tiles = load(Route::Staged, first + slot);
    // The two loads share their latency if the write comes after both.
    if (slot == ahead - 1)
      carried.append(loadWaiting(first));
    write(tiles, Int::i32(b, slot));
  }

  Operation *pipelined = emitFor(
      b, first, loop.getUpperBound(), 1, carried,
      [&](Int step, ValueRange values) { return emitStep(step, values); });
  pipelined->setAttr(SparseLtDialect::kPipelinedAttrName, b.getUnitAttr());

  // Copies past the last step still write zeros, and the rings get reused.
  if (has(Route::Copied))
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
