//===- SpecializeWarps.cpp - Producer and consumer warps for Hopper -------===//
//
// The kernel's body is replayed twice, once for each role. Both walk the same
// tiles and steps, and meet in a ring of slots.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Hopper/GroupEpilogue.h"
#include "Transforms/Hopper/Ring.h"
#include "Transforms/KernelDialects.h"
#include "sparselt/Model/Resources.h"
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

class Specializer {
public:
  Specializer(const KLoop &kLoop, TileEpilogueOp last, gpu::LaunchFuncOp launch,
              const Target &target);

  void run();

private:
  void emitProducer();
  void emitConsumer();

  /// Loops over this workgroup's tiles. `body` returns the cursor after one.
  void emitTileLoop(function_ref<Cursor(Replay &, Cursor)> body);
  Operation *emitSpanLoop(Replay &inTile, ValueRange carried,
                          function_ref<Values(Int, ValueRange)> body);

  /// The registers of a consumer, if it needs more than its even share.
  std::optional<int> getConsumerRegisters();
  /// Those that an epilogue can fill with inputs.
  int countSpareRegisters();
  int getOccupancy();
  bool isPersistent() const { return schedule.splitK == 1; }

  KLoop kLoop;
  const Schedule &schedule;
  const Target &target;
  TileEpilogueOp last;
  KernelSignature signature;
  Emitter b;
  WarpGroup group;
  int groups;
  TileType sums;
  Ring ring;
  GroupEpilogue epilogue;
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
      ring(b, kLoop, signature, group),
      epilogue(signature, target, schedule, Epilogue::get(last), sums, group,
               countSpareRegisters()) {
  kLoop.kernel.walk([&](gpu::BlockIdOp id) { workgroup = id; });
  workgroups = signature.pass(launch.getGridSizeX());
}

void Specializer::emitTileLoop(function_ref<Cursor(Replay &, Cursor)> body) {
  Replay replay(b, kLoop.kernel.getBody());
  Int zero = Int::i32(b, 0);
  Cursor start{zero, zero, zero};
  if (!isPersistent()) {
    body(replay, start);
    return;
  }
  Type i32 = b.getI32Type();
  Int stride = Int(b, gpu::GridDimOp::create(b, gpu::Dimension::x)).to(i32);
  emitFor(b, Int::blockId(b), Int(b, workgroups).to(i32), stride,
          start.getValues(), [&](Int number, ValueRange carried) {
            Replay inTile = replay.with(workgroup, number.to(b.getIndexType()));
            auto emitTile = [&] {
              return body(inTile, Cursor::get(b, carried)).getValues();
            };
            if (!kLoop.isGrouped)
              return emitTile();
            // The grid is for the worst counts, so some tiles have no steps.
            Int hasSteps = inTile(kLoop.loop.getUpperBound()) > 0;
            return emitIfElse(b, hasSteps, carried, emitTile);
          });
}

/// A span may reach past K, where the copy engine gives zeros.
Operation *
Specializer::emitSpanLoop(Replay &inTile, ValueRange carried,
                          function_ref<Values(Int, ValueRange)> body) {
  Int first = inTile(kLoop.loop.getLowerBound());
  return emitFor(b, first, inTile(kLoop.loop.getUpperBound()), ring.getSpan(),
                 carried, body);
}

int Specializer::getOccupancy() {
  auto occupancy = kLoop.kernel->getAttrOfType<IntegerAttr>(
      SparseLtDialect::kOccupancyAttrName);
  return occupancy ? std::max<int>(occupancy.getInt(), 1) : 2;
}

int Specializer::countSpareRegisters() {
  // A round has its own copy of its sums, and a longer region more temporaries.
  constexpr int kForAddresses = 20;
  int working =
      kForAddresses +
      kStagedSumsPerWarpGroupThread * Epilogue::get(last).getNumSums() +
      last.getRegion().front().getOperations().size() / 2;
  int evenShare =
      target.registersPerUnit / getOccupancy() / getThreads(target, schedule);
  int all = getConsumerRegisters().value_or(
      std::min(evenShare, target.registersPerThread));
  return all - sums.getRows() * sums.getCols() / kWarpGroupThreads - working;
}

std::optional<int> Specializer::getConsumerRegisters() {
  constexpr int kBesideSums = 48, kUsual = 232;
  int needed =
      sums.getRows() * sums.getCols() / kWarpGroupThreads + kBesideSums;
  if (kLoop.mma.getPromote())
    needed += sums.getCols() / 2;
  if (groups == 1 || getOccupancy() > 1 ||
      needed <= target.registersPerUnit / getThreads(target, schedule))
    return std::nullopt;
  int limit = getRegisterLimit(target, schedule);
  return needed > limit ? limit : std::min(limit, kUsual);
}

void Specializer::emitProducer() {
  if (std::optional<int> taken = getConsumerRegisters()) {
    int evenShare =
        target.registersPerUnit / getThreads(target, schedule) / 8 * 8;
    NVVM::SetMaxRegisterOp::create(b,
                                   evenShare * (groups + 1) - *taken * groups,
                                   NVVM::SetMaxRegisterAction::decrease);
  }
  emitIf(b, ring.needsWholeGroup() ? Value() : group.isFirstWarp, [&] {
    emitTileLoop([&](Replay &inTile, Cursor start) {
      // What does not depend on the step is computed once.
      for (TileLoadOp load : kLoop.loads)
        for (Value value : load.getOrigin().drop_back())
          inTile(value);
      Operation *loop = emitSpanLoop(
          inTile, start.getValues(), [&](Int step, ValueRange carried) {
            return ring.fill(inTile, step, Cursor::get(b, carried)).getValues();
          });
      return Cursor::get(b, loop->getResults());
    });
  });
  epilogue.accompany(b);
}

void Specializer::emitConsumer() {
  if (std::optional<int> registers = getConsumerRegisters())
    NVVM::SetMaxRegisterOp::create(b, *registers,
                                   NVVM::SetMaxRegisterAction::increase);
  Int row = Int(b, group.number) * sums.getRows();
  emitTileLoop([&](Replay &inTile, Cursor start) {
    Origin origin =
        inTile(last.getOrigin()).shift(last.getInterleave() ? row / 2 : row, 0);
    epilogue.begin(b, origin);
    Values carried = start.getValues();
    carried.push_back(TileZeroOp::create(b, sums));
    Int end = inTile(kLoop.loop.getUpperBound());
    Operation *loop =
        emitSpanLoop(inTile, carried, [&](Int step, ValueRange state) {
          // The epilogue stages its results in the last step's slot.
          Value total = state.back();
          Values next = ring.multiply(total, row, Cursor::get(b, state),
                                      step + ring.getSpan() < end)
                            .getValues();
          next.push_back(total);
          return next;
        });
    Cursor next = Cursor::get(b, loop->getResults());
    epilogue.finish(b, loop->getResults().back(), origin, [&](SharedType type) {
      return ring.borrow(type, row, next);
    });
    if (isPersistent())
      ring.giveBack(next);
    return next;
  });
}

void Specializer::run() {
  Value isProducer = Int(b, group.number).equals(groups);
  emitIf(b, isProducer, [&] {
    group.asLeader(b, [&] {
      Values maps = ring.getMaps();
      maps.append(epilogue.getMaps());
      for (Value map : maps)
        HopperPrefetchOp::create(b, map);
    });
  });
  bool hasCluster = schedule.clusterM * schedule.clusterN * schedule.splitK > 1;
  if (hasCluster)
    emitClusterBarrier(b, /*publishes=*/false);
  else
    BarrierOp::create(b);
  // All of the above may overlap the kernel before this one.
  awaitPreviousKernel(b);

  auto roles = scf::IfOp::create(b, isProducer, /*withElseRegion=*/true);
  b.setInsertionPoint(roles.thenYield());
  emitProducer();
  b.setInsertionPoint(roles.elseYield());
  emitConsumer();
  b.setInsertionPointAfter(roles);
  // A workgroup's shared memory must outlive what the others do to it. Their
  // reads have returned by now, but their signals may still be on the way.
  if (hasCluster)
    emitClusterBarrier(b, /*publishes=*/isPersistent());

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
