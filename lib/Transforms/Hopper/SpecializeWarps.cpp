//===- SpecializeWarps.cpp - Producer and consumer warps for Hopper -------===//
//
// The kernel's body is replayed twice, once for each role. Both walk the same
// tiles and steps through a ring of slots: the producer waits until a slot is
// `empty` and fills it, and the consumers wait until it is `full` and multiply.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Hopper/GroupEpilogue.h"
#include "Transforms/KLoop.h"
#include "Transforms/KernelDialects.h"
#include "sparselt/Model/Resources.h"
#include "sparselt/Model/TileLayouts.h"
#include "sparselt/Transforms/Passes.h"

#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Transforms/RegionUtils.h"

namespace sparselt {
#define GEN_PASS_DEF_SPECIALIZEWARPSPASS
#include "sparselt/Transforms/Passes.h.inc"
} // namespace sparselt

using namespace mlir;
using namespace sparselt;

namespace {

/// One operand's tiles on their way to shared memory.
struct Stream {
  TileLoadOp load;
  /// Absent for positions that the copy engine cannot carry.
  std::optional<Boxes> boxes;
  /// The workgroups that share each tile, and the distance of their ranks.
  int sharers, rankStride;
  Value ring;
};

/// A place in the ring.
struct Cursor {
  Int slot, parity;

  Values getValues() const { return {slot, parity}; }
};

class Specializer {
public:
  Specializer(const KLoop &kLoop, TileEpilogueOp last, gpu::LaunchFuncOp launch,
              const Target &target);

  void run();

private:
  void openStreams();
  void emitPrefetch();
  void emitProducer();
  void emitConsumer();
  void emitFill(Replay &replay, Cursor cursor, bool withPositions);
  Value emitMultiply(Value sums, Value positions, Cursor cursor, Int row,
                     int step);

  /// Loops over this workgroup's tiles. `body` returns the cursor after one.
  void emitTileLoop(function_ref<Cursor(Replay &, Cursor)> body);
  Operation *emitStepLoop(Replay &replay, ValueRange carried,
                          function_ref<Values(Int, ValueRange)> body);
  Replay atStep(const Replay &replay, Int step) {
    return replay.with(kLoop.loop.getInductionVar(), step);
  }
  Cursor getCursor(ValueRange values) {
    return {{b, values[0]}, {b, values[1]}};
  }
  Cursor advance(Cursor cursor);
  void asLeaderIf(bool isAlone, function_ref<void()> body) {
    isAlone ? group.asLeader(b, body) : body();
  }
  Int getPart(const Stream &stream) {
    return Int::blockId(b) / stream.rankStride % stream.sharers;
  }

  /// Sets of warps move registers only if they have too few.
  bool movesRegisters() const;
  bool isPersistent() const { return schedule.splitK == 1; }
  int getSharers() const { return schedule.clusterM * schedule.clusterN; }

  KLoop kLoop;
  const Schedule &schedule;
  const Target &target;
  TileEpilogueOp last;
  KernelSignature signature;
  Emitter b;
  WarpGroup group;
  int groups;
  TileType sums;
  GroupEpilogue epilogue;
  Stream values, positions, dense;
  /// The steps that one load of positions serves.
  int period = 1;
  Value full, empty;
  /// The old body's workgroup number, and how many of them there are.
  Value workgroup, workgroups;
};

} // namespace

Specializer::Specializer(const KLoop &loop, TileEpilogueOp last,
                         gpu::LaunchFuncOp launch, const Target &target)
    : kLoop(loop), schedule(kLoop.schedule), target(target), last(last),
      signature{loop.kernel, launch}, b(last.getLoc(), last),
      group(WarpGroup::get(b)),
      groups(schedule.getWaves() * kWarpThreads / kWarpGroupThreads),
      sums(kLoop.mma.getType().withShape(
          {schedule.tileM / groups, schedule.tileN})),
      epilogue(signature, target, schedule, Epilogue::get(last), sums, group),
      values{loop.loads[0], {}, schedule.clusterN, schedule.clusterM},
      positions{loop.loads[1], {}, schedule.clusterN, schedule.clusterM},
      dense{loop.loads[2], {}, schedule.clusterM, 1} {
  kLoop.kernel.walk([&](gpu::BlockIdOp id) { workgroup = id; });
  workgroups = signature.pass(launch.getGridSizeX());
}

void Specializer::openStreams() {
  Coord shape = positions.load.getType().getShape();
  if (Boxes::canCarry(positions.load.getView())) {
    period = std::max(kMinTensorMapRowBytes / shape.col, 1);
    shape.col *= period;
    positions.boxes.emplace(signature, positions.load.getView(), shape,
                            positions.sharers, /*promotion=*/128);
  }
  for (Stream *stream : {&dense, &values}) {
    stream->boxes.emplace(signature, stream->load.getView(),
                          stream->load.getType().getShape(), stream->sharers,
                          /*promotion=*/128);
    stream->ring =
        TileAllocOp::create(b, stream->boxes->getBufferType(schedule.stages));
  }
  positions.ring = TileAllocOp::create(
      b, positions.boxes
             ? positions.boxes->getBufferType(schedule.stages)
             : SharedType::get(schedule.stages, shape, b.getI8Type(),
                               getTensorMapLayout(1, 1, shape.col, 8)));

  auto type = b.getType<SignalsType>();
  int copiers = positions.boxes ? 0 : kWarpGroupThreads;
  full = HopperSignalsOp::create(b, type, schedule.stages, 1 + copiers);
  empty = HopperSignalsOp::create(b, type, schedule.stages,
                                  schedule.getWaves() * getSharers());
}

/// While the kernel before this one ends, the first weights come to the cache.
void Specializer::emitPrefetch() {
  for (Value map : {dense.boxes->map, epilogue.getMap()})
    if (map)
      HopperPrefetchOp::create(b, map, ValueRange());
  Replay replay(b, kLoop.kernel.getBody());
  Int first = replay(kLoop.loop.getLowerBound());
  Int end = replay(kLoop.loop.getUpperBound()).min(first + schedule.stages);
  emitFor(b, first, end, 1, {}, [&](Int step, ValueRange) {
    Replay inStep = atStep(replay, step);
    for (Stream *stream : {&values, &positions}) {
      if (!stream->boxes)
        continue;
      Origin origin = inStep(stream->load.getOrigin());
      Value isDue =
          stream == &values ? Value() : Value((step % period).equals(0));
      Int part = getPart(*stream);
      emitIf(b, isDue, [&] {
        stream->boxes->forEach(b, origin, part, [&](ValueRange box, Int) {
          HopperPrefetchOp::create(b, stream->boxes->map, box);
        });
      });
    }
    return Values();
  });
}

Cursor Specializer::advance(Cursor cursor) {
  Int slot = getNextSlot(cursor.slot, schedule.stages);
  return {slot, cursor.parity ^ slot.equals(0).to(b.getI32Type())};
}

void Specializer::emitTileLoop(function_ref<Cursor(Replay &, Cursor)> body) {
  Replay replay(b, kLoop.kernel.getBody());
  Cursor start{Int::i32(b, 0), Int::i32(b, 0)};
  if (!isPersistent()) {
    body(replay, start);
    return;
  }
  Type i32 = b.getI32Type();
  Int stride = Int(b, gpu::GridDimOp::create(b, gpu::Dimension::x)).to(i32);
  emitFor(b, Int::blockId(b), Int(b, workgroups).to(i32), stride,
          start.getValues(), [&](Int number, ValueRange carried) {
            Replay inTile = replay.with(workgroup, number.to(b.getIndexType()));
            return body(inTile, getCursor(carried)).getValues();
          });
}

Operation *
Specializer::emitStepLoop(Replay &replay, ValueRange carried,
                          function_ref<Values(Int, ValueRange)> body) {
  Int first = replay(kLoop.loop.getLowerBound());
  return emitFor(b, first, replay(kLoop.loop.getUpperBound()), period, carried,
                 body);
}

void Specializer::emitFill(Replay &replay, Cursor cursor, bool withPositions) {
  HopperWaitOp::create(b, empty, cursor.slot, cursor.parity ^ 1);
  SmallVector<std::pair<Stream *, Origin>, 3> boxed;
  int bytes = 0;
  for (Stream *stream : {&values, &positions, &dense})
    if (stream->boxes && (withPositions || stream != &positions)) {
      boxed.emplace_back(stream, replay(stream->load.getOrigin()));
      bytes += cast<SharedType>(stream->ring.getType()).getBytes();
    }

  // Weights that no other tile needs should not push activations out of L2.
  Value isStreamed = emitSize(b, dense.load.getView(), 1) <
                     schedule.tileN * schedule.clusterN + 1;
  asLeaderIf(!positions.boxes, [&] {
    HopperArriveOp::create(b, full, cursor.slot, /*rank=*/nullptr,
                           b.getI32IntegerAttr(bytes));
    for (auto [stream, origin] : boxed) {
      Int part = getPart(*stream);
      Value multicast;
      if (stream->sharers > 1) {
        int mask = 0;
        for (int sharer = 0; sharer < stream->sharers; ++sharer)
          mask |= 1 << sharer * stream->rankStride;
        multicast = Int::i32(b, mask) << (Int::blockId(b) % getSharers() -
                                          part * stream->rankStride);
      }
      stream->boxes->forEach(b, origin, part, [&](ValueRange box, Int offset) {
        HopperLoadOp::create(b, stream->boxes->map, box, stream->ring,
                             cursor.slot, offset, full, multicast,
                             stream == &values ? isStreamed : Value());
      });
    }
  });
  if (positions.boxes)
    return;

  // A cluster's last tile may lie wholly past the matrix.
  TileLoadOp load = positions.load;
  Origin origin = replay(load.getOrigin());
  Int lastRow =
      (emitSize(b, load.getView(), 1) - 1) / schedule.tileM * schedule.tileM;
  origin.row = origin.row.min(lastRow);
  Layout layout =
      getCoalescedLayout(load.getType().getShape(), 1, 1, kWarpGroupThreads);
  TileCopyAsyncOp::create(b, load.getView(), origin.getValues(),
                          load.getRowEdge(), load.getColEdge(),
                          /*enable=*/nullptr, positions.ring, cursor.slot,
                          LayoutAttr::get(b.getContext(), layout));
  HopperArriveOp::create(b, full, cursor.slot, /*rank=*/nullptr,
                         /*expect=*/nullptr,
                         /*after_copies=*/true);
}

void Specializer::emitProducer() {
  if (movesRegisters())
    NVVM::SetMaxRegisterOp::create(b, getProducerRegisters(schedule),
                                   NVVM::SetMaxRegisterAction::decrease);
  asLeaderIf(positions.boxes.has_value(), [&] {
    emitTileLoop([&](Replay &replay, Cursor start) {
      // What does not depend on the step is computed once.
      for (Stream *stream : {&values, &positions, &dense})
        for (Value value : stream->load.getOrigin().drop_back())
          replay(value);
      Operation *loop = emitStepLoop(
          replay, start.getValues(), [&](Int step, ValueRange carried) {
            Cursor cursor = getCursor(carried);
            for (int i = 0; i < period; ++i, cursor = advance(cursor)) {
              Replay inStep = atStep(replay, step + i);
              emitFill(inStep, cursor, /*withPositions=*/i == 0);
            }
            return cursor.getValues();
          });
      return getCursor(loop->getResults());
    });
  });
  NVVM::SyncWarpOp::create(b, Int::i32(b, -1));
  epilogue.accompany(b);
}

Value Specializer::emitMultiply(Value accumulator, Value held, Cursor cursor,
                                Int row, int step) {
  Value next =
      HopperMmaOp::create(b, values.ring, dense.ring, cursor.slot, row, held,
                          step, accumulator, kLoop.mma.getPromote());
  // Each warp frees the slot in every workgroup that may write to it.
  Int lane = Int::threadId(b) % kWarpThreads;
  emitIf(b, lane < getSharers(), [&] {
    HopperArriveOp::create(b, empty, cursor.slot,
                           getSharers() > 1 ? Value(lane) : Value(),
                           /*expect=*/nullptr);
  });
  return next;
}

void Specializer::emitConsumer() {
  if (movesRegisters())
    NVVM::SetMaxRegisterOp::create(b, getRegisterLimit(target, schedule),
                                   NVVM::SetMaxRegisterAction::increase);
  Int row = Int(b, group.number) * sums.getRows();
  auto heldType = TileType::get(
      {sums.getRows(), cast<SharedType>(positions.ring.getType()).getCols()},
      b.getI8Type(), schedule.instruction->positions);

  emitTileLoop([&](Replay &replay, Cursor start) {
    Origin origin = replay(last.getOrigin()).shift(row, 0);
    epilogue.begin(b, origin);
    Values carried = start.getValues();
    carried.push_back(TileZeroOp::create(b, sums));
    Operation *loop = emitStepLoop(replay, carried, [&](Int, ValueRange state) {
      Cursor cursor = getCursor(state);
      Value accumulator = state.back(), held;
      for (int i = 0; i < period; ++i, cursor = advance(cursor)) {
        HopperWaitOp::create(b, full, cursor.slot, cursor.parity);
        if (i == 0)
          held =
              TileReadOp::create(b, heldType, positions.ring, cursor.slot, row,
                                 /*rank=*/nullptr);
        accumulator = emitMultiply(accumulator, held, cursor, row, i);
      }
      return Values{cursor.slot, cursor.parity, accumulator};
    });
    epilogue.finish(b, loop->getResults().back(), origin);
    return getCursor(loop->getResults());
  });
  epilogue.drain(b);
}

bool Specializer::movesRegisters() const {
  auto occupancy = kLoop.kernel->getAttrOfType<IntegerAttr>(
      SparseLtDialect::kOccupancyAttrName);
  int held = sums.getRows() * sums.getCols() / kWarpGroupThreads;
  if (TileMmaOp(kLoop.mma).getPromote())
    held += sums.getCols() / 2;
  int evenShare = target.registersPerUnit / getThreads(target, schedule);
  return groups > 1 && occupancy && occupancy.getInt() == 1 &&
         held + 48 > evenShare;
}

void Specializer::run() {
  openStreams();
  Value isProducer = Int(b, group.number).equals(groups);
  emitIf(b, isProducer, [&] { group.asLeader(b, [&] { emitPrefetch(); }); });

  bool hasCluster = getSharers() * schedule.splitK > 1;
  if (hasCluster)
    emitClusterBarrier(b);
  else
    BarrierOp::create(b);
  NVVM::GriddepcontrolOp::create(b, NVVM::GridDepActionKind::wait);
  NVVM::GriddepcontrolOp::create(b, NVVM::GridDepActionKind::launch_dependents);

  auto roles = scf::IfOp::create(b, isProducer, /*withElseRegion=*/true);
  b.setInsertionPoint(roles.thenYield());
  emitProducer();
  b.setInsertionPoint(roles.elseYield());
  emitConsumer();
  b.setInsertionPointAfter(roles);
  // A workgroup's shared memory must outlive what the others do to it.
  if (hasCluster)
    emitClusterBarrier(b);

  last.erase();
  kLoop.loop.erase();
  IRRewriter rewriter(b);
  (void)runRegionDCE(rewriter, kLoop.kernel.getBody());

  int threads = getThreads(target, schedule);
  kLoop.kernel.setKnownBlockSize(ArrayRef{threads, 1, 1});
  gpu::LaunchFuncOp launch = signature.launch;
  b.setInsertionPoint(launch);
  launch.getBlockSizeXMutable().assign(
      arith::ConstantIndexOp::create(b, threads));
  launch->setAttr(SparseLtDialect::kOverlapsAttrName, b.getUnitAttr());
  if (isPersistent())
    launch->setAttr(SparseLtDialect::kPersistentAttrName, b.getUnitAttr());
}

namespace {
struct SpecializeWarpsPass
    : sparselt::impl::SpecializeWarpsPassBase<SpecializeWarpsPass> {
  void runOnOperation() override {
    SymbolTableCollection symbols;
    DenseMap<Operation *, SmallVector<gpu::LaunchFuncOp, 1>> launches;
    getOperation().walk([&](gpu::LaunchFuncOp launch) {
      launches[symbols.lookupNearestSymbolFrom(launch, launch.getKernel())]
          .push_back(launch);
    });
    for (KLoop &loop : KLoop::findAll(getOperation())) {
      if (!usesWarpGroups(loop.schedule))
        continue;
      const Target *target = findTarget(loop.kernel);
      auto last = dyn_cast<TileEpilogueOp>(loop.loop->getNextNode());
      if (!target)
        return signalPassFailure();
      if (!last || !loop.loop->hasOneUse() ||
          last.getSums() != loop.loop.getResult(0) ||
          launches[loop.kernel].size() != 1) {
        loop.kernel.emitOpError(
            "expected one launch, and an epilogue right after the K loop");
        return signalPassFailure();
      }
      Specializer(loop, last, launches[loop.kernel].front(), *target).run();
    }
  }
};
} // namespace
