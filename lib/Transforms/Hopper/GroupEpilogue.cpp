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
                             TileType product, WarpGroup group)
    : target(target), parts(schedule.splitK), epilogue(epilogue),
      type(epilogue.getSumsType(product)), group(group),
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
      perRow[index] = epilogue.load(
          b, index, type.withShape({type.getRows(), chunk.col}), origin);
}

Value GroupEpilogue::emitChunk(Emitter &b, const Values &sums, Int number,
                               const Origin &at) {
  int across = getChunksAcross();
  auto pick = [&](ValueRange tiles, Int which, int count,
                  function_ref<Coord(int)> locate) {
    Type part = cast<TileType>(tiles.front().getType()).withShape(chunk);
    return emitSwitch(b, which, count, SmallVector<Type>(tiles.size(), part),
                      [&](int index) {
                        Coord corner = locate(index);
                        Values slices;
                        for (Value tile : tiles)
                          slices.push_back(TileSliceOp::create(
                              b, part, tile, ArrayRef{corner.row, corner.col}));
                        return slices;
                      });
  };

  int down = type.getRows() / chunk.row;
  TileType chunkType = type.withShape(chunk);
  Values inputs;
  for (auto [index, input] : llvm::enumerate(epilogue.inputs)) {
    if (perRow[index])
      inputs.push_back(
          pick(perRow[index], number / across, down,
               [&](int slab) { return row(slab * chunk.row); })[0]);
    else if (isMatrix(input))
      inputs.push_back(TileZeroOp::create(
          b, chunkType.withElementType(getElementTypeOrSelf(input))));
    else
      inputs.push_back(epilogue.load(b, index, chunkType, at));
  }
  ValueRange part = pick(sums, number, down * across, [&](int index) {
    return Coord{
        index / across * chunk.row,
        std::min(index % across * chunk.col, type.getCols() - chunk.col)};
  });
  ValueRange results = epilogue.apply(b, part, inputs);
  for (size_t maximum = 1; maximum < results.size(); ++maximum)
    epilogue.store(b, maximum, results[maximum], at);
  return results.front();
}

/// The chunks are a loop. That keeps the code small, and it keeps ptxas from
/// doing all the arithmetic first, which the stores are there to hide.
void GroupEpilogue::storeByBoxes(Emitter &b, const Values &sums,
                                 const Origin &origin, Allocator borrow) {
  // Chunks take two slots in turn, and each barrier finds the other one free.
  // The first waits for every warp to finish multiplying from that memory.
  Value buffer = borrow(boxes->getBufferType(2));
  team.emitBarrier(b);
  int across = getChunksAcross();
  Int count = Int::i32(b, type.getRows() / chunk.row * across);
  emitFor(b, Int::i32(b, 0), count, 1, {}, [&](Int number, ValueRange) {
    // The last chunk of a row steps back over columns that are stored already.
    Int col = (number % across * chunk.col).min(type.getCols() - chunk.col);
    Origin at = origin.shift(number / across * chunk.row, col);
    Value result = emitChunk(b, sums, number, at), slot = number % 2;
    TileWriteOp::create(b, result, buffer, slot);
    fenceCopyEngine(b);
    group.asLeader(b, [&] { awaitStores(b); });
    team.emitBarrier(b);
    group.asLeader(b, [&] {
      boxes->forEach(b, at, Int::i32(b, 0), [&](ValueRange box, Int offset) {
        HopperStoreOp::create(b, buffer, slot, offset, boxes->map, box);
      });
      NVVM::CpAsyncBulkCommitGroupOp::create(b);
    });
    return Values();
  });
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

  emitFor(b, Int::blockId(b) % parts, Int::i32(b, count), parts, {},
          [&](Int slab, ValueRange) {
            epilogue.run(b, slabs.type, slabs.getOrigin(origin, slab), [&] {
              return addParts(b, parts, [&](int rank) {
                return slabs.read(b, buffer, first + slab, Int::i32(b, rank));
              });
            });
            return Values();
          });
}

void GroupEpilogue::finish(Emitter &b, Value product, const Origin &origin,
                           Allocator borrow) {
  Values sums = epilogue.emitSums(b, product);
  if (parts > 1)
    return joinParts(b, sums, origin);
  auto storeBySlabs = [&] {
    epilogue.runStaged(b, target, sums, origin, team,
                       kStagedSumsPerWarpGroupThread, borrow);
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
