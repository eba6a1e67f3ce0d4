//===- GroupEpilogue.cpp - How a warp group finishes its tile -------------===//

#include "Transforms/Hopper/GroupEpilogue.h"
#include "sparselt/Model/Resources.h"

#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace sparselt;

/// A group's staging memory holds two chunks.
static constexpr int kChunkBytes =
    kWarpGroupThreads * kStagedSumsPerWarpGroupThread * 4 / 2;

/// Orders this thread's use of shared memory before the copy engine's.
static void fenceCopyEngine(Emitter &b) {
  NVVM::FenceProxyOp::create(
      b, NVVM::ProxyKind::async_shared,
      b.getAttr<NVVM::SharedSpaceAttr>(NVVM::SharedSpace::shared_cta));
}

/// Waits until this thread's stores have read their shared memory.
static void awaitStores(Emitter &b) {
  NVVM::CpAsyncBulkWaitGroupOp::create(b, /*group=*/0,
                                       /*read=*/b.getUnitAttr());
}

GroupEpilogue::GroupEpilogue(KernelSignature &signature, const Target &target,
                             const Schedule &schedule, Epilogue epilogue,
                             TileType product, WarpGroup group,
                             int spareRegisters)
    : target(target), parts(schedule.splitK), spareRegisters(spareRegisters),
      epilogue(epilogue), type(epilogue.getSumsType(product)), group(group),
      team{kWarpGroupThreads, schedule.tileM / product.getRows(),
           group.number} {
  Value output = epilogue.outputs.front();
  if (parts > 1 || !Boxes::canCarry(output) ||
      !llvm::all_of(llvm::drop_begin(epilogue.outputs), Epilogue::isMaximum))
    return;
  for (auto [input, guard] : llvm::zip_equal(epilogue.inputs, epilogue.guards))
    if (isMatrix(input) && guard < 0)
      return;
  int rows = type.getLayout().getAtomShape().row;
  chunk = {rows,
           std::min<int>(kChunkBytes / (rows * View(output).getElementBytes()),
                         llvm::bit_floor<unsigned>(type.getCols()))};
  boxes.emplace(signature, output, chunk, /*parts=*/1);
}

bool GroupEpilogue::isMatrix(Value input) const {
  return isa<MemRefType>(input.getType()) && !View(input).isBroadcastAlong(0) &&
         !View(input).isBroadcastAlong(1);
}

void GroupEpilogue::begin(Emitter &b, const Origin &origin) {
  perRow.assign(epilogue.inputs.size(), Value());
  if (!boxes)
    return;
  for (auto [index, input] : llvm::enumerate(epilogue.inputs))
    if (isa<MemRefType>(input.getType()) && View(input).isBroadcastAlong(1))
      perRow[index] = epilogue.load(b, index, type, origin);
}

/// Each input as a whole tile, or null. Takes what they need from `registers`.
Values GroupEpilogue::holdInputs(Emitter &b, const Origin &origin,
                                 int &registers) const {
  Values held = perRow;
  for (auto [index, input] : llvm::enumerate(epilogue.inputs)) {
    if (!isa<MemRefType>(input.getType()))
      continue;
    // A matrix comes this way only while its guard is zero.
    if (isMatrix(input)) {
      held[index] = TileZeroOp::create(
          b, type.withElementType(getElementTypeOrSelf(input)));
    } else if (int needed = epilogue.countRegisters(index, type);
               held[index] || needed <= registers) {
      registers -= needed;
      held[index] =
          held[index] ? held[index] : epilogue.load(b, index, type, origin);
    }
  }
  return held;
}

/// Chunks take two slots in turn, and each barrier finds the other one free.
void GroupEpilogue::storeChunk(Emitter &b, Value tile, Value buffer, Int number,
                               const Origin &at) const {
  Value slot = number % 2;
  TileWriteOp::create(b, tile, buffer, slot);
  fenceCopyEngine(b);
  group.asLeader(b, [&] { awaitStores(b); });
  team.emitBarrier(b);
  group.asLeader(b, [&] {
    boxes->forEach(b, at, Int::i32(b, 0), [&](ValueRange box, Int offset) {
      HopperStoreOp::create(b, buffer, slot, offset, boxes->map, box);
    });
    NVVM::CpAsyncBulkCommitGroupOp::create(b);
  });
}

/// The chunks are a loop. That keeps the code small, and it keeps ptxas from
/// doing all the arithmetic first, which the stores are there to hide.
void GroupEpilogue::storeByBoxes(Emitter &b, const Values &sums,
                                 const Origin &origin, Allocator borrow) {
  int registers = spareRegisters;
  Values held = holdInputs(b, origin, registers);
  // Every warp must have finished multiplying from that memory.
  Value buffer = borrow(boxes->getBufferType(2));
  team.emitBarrier(b);

  // The last chunk of a row steps back over columns that are stored already.
  int down = type.getRows() / chunk.row, lastCol = type.getCols() - chunk.col;
  int across = llvm::divideCeil(type.getCols(), chunk.col);
  auto locate = [&](Int number) {
    Int col = (number % across * chunk.col).min(lastCol);
    return origin.shift(number / across * chunk.row, col);
  };
  auto pick = [&](ValueRange tiles, Int number) -> Values {
    Type part = cast<TileType>(tiles.front().getType()).withShape(chunk);
    auto slice = [&](int index) {
      int corner[] = {index / across * chunk.row,
                      std::min(index % across * chunk.col, lastCol)};
      return llvm::map_to_vector(tiles, [&](Value tile) -> Value {
        return TileSliceOp::create(b, part, tile, corner);
      });
    };
    return emitSwitch(b, number, down * across,
                      SmallVector<Type>(tiles.size(), part), slice);
  };
  epilogue.run(b,
               {.type = type.withShape(chunk),
                .count = down * across,
                .locate = locate,
                .getSums = [&](Int number) { return pick(sums, number); },
                .held = held,
                .pick = [&](Int number,
                            Value tile) { return pick(tile, number).front(); },
                .store =
                    [&](Int number, Value tile) {
                      storeChunk(b, tile, buffer, number, locate(number));
                    },
                .spareRegisters = registers});
  group.asLeader(b, [&] { awaitStores(b); });
}

void GroupEpilogue::joinParts(Emitter &b, const Values &sums,
                              const Origin &origin) {
  // Each workgroup of the cluster finishes its share of the slabs.
  int perThread =
      sums.size() * type.getRows() * type.getCols() / team.threads / parts;
  Slabs slabs(target, epilogue, sums, team.threads,
              std::clamp(perThread, 4, kStagedSumsPerWarpGroupThread));
  int count = slabs.getCount();

  // The buffer takes the stages' place, so every group must be done with them.
  Team consumers{team.threads * team.count, 1, Int::i32(b, team.count)};
  consumers.emitBarrier(b);
  Value buffer =
      TileAllocOp::create(b, slabs.getBufferType(team.count * count));
  Int first = Int(b, team.number) * count;
  for (int slab = 0; slab < count; ++slab)
    slabs.write(b, slab, buffer, first + slab);
  emitClusterBarrier(b, /*publishes=*/true);

  auto getSums = [&](Int slab) {
    return addParts(b, parts, [&](int rank) {
      return slabs.read(b, buffer, first + slab, Int::i32(b, rank));
    });
  };
  epilogue.run(
      b, {.type = slabs.type,
          .count = count,
          .first = Int::blockId(b) % parts,
          .step = parts,
          .locate = [&](Int slab) { return slabs.getOrigin(origin, slab); },
          .getSums = getSums});
}

void GroupEpilogue::finish(Emitter &b, Value product, const Origin &origin,
                           Allocator borrow) {
  Values sums = epilogue.emitSums(b, product);
  if (parts > 1)
    return joinParts(b, sums, origin);
  auto storeBySlabs = [&] {
    epilogue.runStaged(b, target, sums, origin, team,
                       kStagedSumsPerWarpGroupThread, borrow, spareRegisters);
    fenceCopyEngine(b);
  };
  if (!boxes)
    return storeBySlabs();

  Value needsSlabs;
  if (origin.end)
    needsSlabs = origin.col + type.getCols() > origin.end;
  for (auto [index, input] : llvm::enumerate(epilogue.inputs))
    if (isMatrix(input)) {
      Int guard(b, epilogue.emitGuard(b, index));
      needsSlabs = needsSlabs ? guard | needsSlabs : guard;
    }
  if (!needsSlabs)
    return storeByBoxes(b, sums, origin, borrow);
  auto branch = scf::IfOp::create(b, needsSlabs, /*withElseRegion=*/true);
  b.setInsertionPoint(branch.thenYield());
  storeBySlabs();
  b.setInsertionPoint(branch.elseYield());
  storeByBoxes(b, sums, origin, borrow);
  b.setInsertionPointAfter(branch);
}

void GroupEpilogue::accompany(Emitter &b) const {
  if (parts > 1)
    emitClusterBarrier(b, /*publishes=*/false);
}
