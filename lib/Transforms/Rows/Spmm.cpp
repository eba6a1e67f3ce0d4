//===- Spmm.cpp - The kernels of sparselt.spmm ----------------------------===//
//
// A workgroup takes some patches within one panel of the result's columns.
// Panels come one after another, so that the cache holds that of the dense
// matrix. Up to two launches prepare for the one that writes the result:
//
//  - One repacks the dense matrix, so that a small block's rows of it fill
//    whole lines of the cache.
//  - One balances long rows. The positions of all rows are cut into pieces of
//    one length, and those form groups. Each piece that starts a group, or is
//    the first within a long row, is summed to the end of that group or row.
//    The row's own threads then only sum its head, and add those sums in order.
//
// Both write to the workspace, which has a batch for each panel: first the
// repacked rows, then a slice's rows for each piece.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Rows/Spmm.h"
#include "Support/Numbers.h"
#include "Support/Wave.h"
#include "Transforms/Rows/Entries.h"
#include "sparselt/Model/LaunchDescription.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"

#include <numeric>

using namespace mlir;
using namespace sparselt;

namespace {

/// What the launches of one op share on the host. Sizes are indices.
struct Plan {
  Plan(SpmmOp op, const Target &target, SymbolTable &kernels);

  SpmmOp op;
  const Target &target;
  SymbolTable &kernels;
  RowSchedule schedule;
  /// That of the kernel of pieces, and how many of them a team takes.
  RowSchedule wide;
  int group = 1;
  Emitter host;
  HostOperand dense;
  int block;
  Int k, blockRows, panels, pieces;
  std::optional<HostOperand> workspace;

private:
  void planPieces();
};

/// A kernel whose threads each sum a patch of some row of blocks. For the
/// kernel of pieces, such a row is one row of a slice within one piece.
class RowKernel {
public:
  RowKernel(Plan &plan, StringRef name, const RowSchedule &schedule, Int rows);

  /// The products of this thread's patch over `positions`, as far as they fall
  /// to it among the depth lanes.
  Value sumProducts(Positions positions, Int rowInSlice);

  /// Adds this thread's share of the sums of `count` groups of pieces, of which
  /// the first is taken from the piece `firstPiece` on.
  Value addPieces(Value sums, Int firstPiece, Int count, int group,
                  Int rowInSlice);

  /// This thread's patch in the workspace, for a row within a piece.
  Patch getPiecePatch(Int piece, Int rowInSlice);

  /// This thread's patch in the block that starts at `first`.
  Patch getPatch(Int batch, Int first, Int column);

  /// Of a store within the block of `patch`; 0 unless `stores`.
  Int getEnd(const Patch &patch, Int stores) {
    return (stores & isLive).select(patch.origin.row - rowInBlock + block, 0);
  }

  void launch() {
    kernel.launch(workgroups)
        ->setAttr(SparseLtDialect::kOccupancyAttrName,
                  b.getI32IntegerAttr(schedule.occupancy));
  }

  KernelBuilder kernel;
  Emitter &b = kernel.b;
  SpmmOp op;
  RowSchedule schedule;
  int block;
  Int zero = Int::i32(b, 0);
  Value values, dense, workspace;
  Entries entries;

  DepthLanes depth{1, 1, zero};
  /// Threads past the last row stay for the exchanges, and take that row.
  Int row = zero, isLive = zero, isLast = zero, rowInBlock = zero;
  Int panel = zero, columnInPanel = zero, column = zero;

private:
  void place(Plan &plan, Int rows);
  Value loadDense(Int first, int rows, Value mask);
  Value addRunsOfBlocks(Value sums, Positions positions, Int rowInSlice,
                        int width, int unroll);
  Value addRunsOfEntries(Value sums, Positions positions);

  Value workgroups;
  Int firstPieceRow = zero;
};

} // namespace

/// Makes a size of the host an argument of the kernel.
static Int passSize(KernelBuilder &kernel, Int size) {
  Type narrow = kernel.b.getI32Type();
  if (std::optional<int64_t> known = getConstantIntValue(Value(size)))
    return Int::i32(kernel.b, *known);
  return Int(kernel.b, kernel.pass(size)).to(narrow);
}

Plan::Plan(SpmmOp op, const Target &target, SymbolTable &kernels)
    : op(op), target(target), kernels(kernels),
      schedule(op.getSchedule()->getValue()), host(op.getLoc(), op),
      dense(getRowOperand(op, op.getDenseMutable())), block(op.getBlockSize()),
      k(dense.emitSize(host, 1)),
      blockRows(getRowOperand(op, op.getOutputsMutable()[0])
                    .emitSize(host, 1)
                    .ceilDiv(block)),
      panels(dense.emitSize(host, 2).ceilDiv(schedule.getPanel())),
      pieces(Int::constant(host, 0, host.getIndexType())) {
  // The rows of ELL are all of one length.
  if (!op.getOffsets())
    schedule.piece = 0;
  if (schedule.piece)
    planPieces();
  if (!schedule.piece && !schedule.repack)
    return;
  Int rows = pieces * op.getSlice() * block + k * schedule.repack;
  auto type = MemRefType::get(
      {ShapedType::kDynamic, ShapedType::kDynamic, schedule.getPanel()},
      op.getElementType());
  workspace = HostOperand::get(
      WorkspaceOp::create(host, type, ValueRange{panels, rows}));
}

void Plan::planPieces() {
  // A whole wave shares a piece, unless that would part the neighbouring rows
  // of a slice. Each wave has to search, so it takes several pieces if they are
  // short.
  constexpr int kMostSteps = 32, kLanesPerSearch = 4;
  wide = schedule;
  wide.occupancy = 1;
  while (!op.isPadded() &&
         wide.depthLanes * wide.columnLanes < target.waveSize) {
    wide.depthLanes *= 2;
    wide.rowLanes /= 2;
  }
  int64_t steps = llvm::divideCeil(int64_t(wide.piece) * block / wide.run,
                                   wide.depthLanes * wide.unroll);
  while (!op.isPadded() && 2 * group * steps <= kMostSteps &&
         2 * group * kLanesPerSearch <= target.waveSize)
    group *= 2;

  // The launch of the rows relies on that of the pieces to come before it.
  Int entries = getRowOperand(op, op.getValuesMutable()).emitSize(host, 0);
  Int one = Int::constant(host, 1, host.getIndexType());
  Int count = entries.ceilDiv(int64_t(schedule.piece) * op.getSlice());
  pieces = count.maxUnsigned(one) *
           host.createOrFold<arith::MinUIOp>(blockRows, one);
}

static Value passWorkspace(const Plan &plan, KernelBuilder &kernel) {
  // Its dynamic stride is a multiple of a panel's row.
  int64_t align = std::gcd(LaunchDescription::kWorkspaceAlignment,
                           plan.schedule.getPanel() *
                               plan.dense.getView().getElementBytes());
  return kernel.pass(plan.workspace->emitView(kernel.host),
                     FactsAttr::get(kernel.b.getContext(), align, {}, 0));
}

//===----------------------------------------------------------------------===//
// Summing rows
//===----------------------------------------------------------------------===//

RowKernel::RowKernel(Plan &plan, StringRef name, const RowSchedule &schedule,
                     Int rows)
    : kernel(plan.kernels, plan.op, name, schedule.getThreads()), op(plan.op),
      schedule(schedule), block(plan.block),
      values(kernel.pass(getRowOperand(op, op.getValuesMutable()))),
      entries(op, kernel, passSize(kernel, plan.blockRows)) {
  if (plan.workspace)
    workspace = passWorkspace(plan, kernel);
  dense = schedule.repack ? workspace : kernel.pass(plan.dense);
  if (schedule.repack)
    firstPieceRow = passSize(kernel, plan.k);
  place(plan, rows);
}

void RowKernel::place(Plan &plan, Int rows) {
  int strips = llvm::divideCeil(block, schedule.rows);
  Int perPanel = (rows * strips).ceilDiv(schedule.rowLanes);
  workgroups = perPanel * plan.panels;
  Int workgroup = Int::blockId(b);
  if (!isOneInteger(Value(plan.panels))) {
    Int count = passSize(kernel, perPanel);
    panel = workgroup / count;
    workgroup = workgroup % count;
  }

  // Neighbouring lanes read neighbours in the dense matrix.
  int across = schedule.columnLanes, deep = schedule.depthLanes;
  bool goesAcross =
      View(dense).getFastAxis() == 1 && across * deep <= plan.target.waveSize;
  Int thread = Int::threadId(b);
  depth = {deep, goesAcross ? across : 1, zero};
  depth.number = thread / depth.distance % deep;
  columnInPanel = thread / (goesAcross ? 1 : deep) % across * schedule.columns;
  column = panel * schedule.getPanel() + columnInPanel;

  Int strip = workgroup * schedule.rowLanes + thread / (across * deep);
  Int count = passSize(kernel, rows);
  isLive = strip / strips < count;
  row = (strip / strips).min(count - 1);
  isLast = row.equals(count - 1);
  rowInBlock = strip % strips * schedule.rows;
}

Patch RowKernel::getPatch(Int batch, Int first, Int column) {
  return {{batch, first + rowInBlock, column},
          {schedule.rows, schedule.columns},
          {std::gcd(schedule.rows, block), schedule.columns}};
}

Patch RowKernel::getPiecePatch(Int piece, Int rowInSlice) {
  Int first = entries.getEntry(piece, rowInSlice) * block + firstPieceRow;
  return getPatch(panel, first, columnInPanel);
}

Value RowKernel::loadDense(Int first, int rows, Value mask) {
  Coord shape{rows, schedule.columns};
  if (schedule.repack)
    return Patch{{panel, first, columnInPanel}, shape}.load(
        b, dense, Edge::Inside, Edge::Inside, mask);
  return Patch{{zero, first, column}, shape}.load(
      b, dense, Edge::Inside,
      View(dense).getEdge(1, schedule.getPanel(), Edge::Clamp), mask);
}

Value RowKernel::addRunsOfBlocks(Value sums, Positions positions,
                                 Int rowInSlice, int width, int unroll) {
  int runs = block / width, step = depth.count * unroll;
  Int end = positions.count * runs;
  auto getEntry = [&](Int run) {
    return entries.getEntry(positions.first + run / runs, rowInSlice);
  };
  // Columns are loaded a step ahead, so that a step waits for memory only once.
  auto loadColumns = [&](Int first) {
    Values columns;
    for (int ahead = 0; ahead < step; ahead += depth.count) {
      Int run = first + ahead;
      columns.push_back(entries.loadColumn(getEntry(run), run < end));
    }
    return columns;
  };

  auto multiply = [&](Int first, ValueRange carried) {
    Values next = loadColumns(first + step), blocks, masks;
    for (int index : llvm::seq(unroll)) {
      Int run = first + index * depth.count;
      Value isInside = index ? Value(run < end) : Value();
      masks.push_back(
          both(b, isInside, entries.isPresent({b, carried[index]})));
      Patch patch{{getEntry(run), rowInBlock, run % runs * width},
                  {schedule.rows, width}};
      blocks.push_back(patch.load(
          b, values, View(values).getEdge(0, schedule.rows, Edge::Clamp),
          Edge::Inside, masks.back()));
    }
    Values gathered;
    for (int index : llvm::seq(unroll)) {
      Int within = (first + index * depth.count) % runs * width;
      gathered.push_back(
          loadDense(entries.dropBase({b, carried[index]}) * block + within,
                    width, masks[index]));
    }
    Value total = carried.back();
    for (auto [lhs, rhs] : llvm::zip_equal(blocks, gathered))
      total = PatchMultiplyOp::create(b, lhs, rhs, total);
    next.push_back(total);
    return next;
  };
  Values carried = loadColumns(depth.number);
  carried.push_back(sums);
  return emitFor(b, depth.number, end, step, carried, multiply)
      ->getResults()
      .back();
}

Value RowKernel::addRunsOfEntries(Value sums, Positions positions) {
  auto passList = [&](Value memref) {
    return kernel.pass(HostOperand{memref, {std::nullopt, std::nullopt, 0}});
  };
  Value valueList = passList(op.getValues()),
        columnList = passList(op.getColumns());
  int run = schedule.run, stride = depth.count * run;

  // Runs are aligned, so the first and the last may reach into other rows.
  Int aligned = positions.first & -run, skipped = positions.first - aligned;
  Int end = (positions.count > 0).select(skipped + positions.count, 0);
  auto multiply = [&](Int start, ValueRange carried) {
    Values columns, factors, masks, gathered;
    for (int ahead = 0; ahead < stride * schedule.unroll; ahead += stride) {
      Value mask = ahead ? Value(start + ahead < end) : Value();
      Int entry = aligned + start + ahead;
      columns.append(loadNumbers(b, columnList, entry, run, mask));
      factors.append(loadNumbers(b, valueList, entry, run, mask));
    }
    for (auto [index, stored] : llvm::enumerate(columns)) {
      Int place = start + (index / run * stride + index % run);
      Int isBeforeEnd = place < end, column = Int(b, stored).to(b.getI32Type());
      masks.push_back(isBeforeEnd & (place > skipped - 1));
      gathered.push_back(loadDense(entries.dropBase(column), 1, masks.back()));
    }
    Value total = carried[0], nothing = numbers::zero(b, op.getElementType());
    for (auto [factor, rhs, mask] : llvm::zip_equal(factors, gathered, masks))
      total = PatchMultiplyOp::create(b, Int(b, mask).select(factor, nothing),
                                      rhs, total);
    return Values{total};
  };
  return emitFor(b, depth.number * run, end, stride * schedule.unroll, sums,
                 multiply)
      ->getResult(0);
}

Value RowKernel::sumProducts(Positions positions, Int rowInSlice) {
  Value sums = PatchZeroOp::create(
      b, getPatch(zero, zero, zero).getType(op.getElementType()));
  Int first = positions.first, count = isLive.select(positions.count, 0);
  if (block % schedule.run == 0)
    return addRunsOfBlocks(sums, {first, count}, rowInSlice, schedule.run,
                           schedule.unroll);

  // The last few entries of the matrix do not fill a run.
  Int whole = emitSize(b, values, 0) & -schedule.run;
  Int inRuns = (whole - first).min(count).max(0);
  sums = addRunsOfEntries(sums, {first, inRuns});
  return addRunsOfBlocks(sums, {first + inRuns, count - inRuns}, rowInSlice,
                         /*width=*/1, /*unroll=*/1);
}

Value RowKernel::addPieces(Value sums, Int firstPiece, Int count, int group,
                           Int rowInSlice) {
  // One row may have thousands of pieces, so many loads should be in flight.
  constexpr int kWordsInFlight = 16;
  int words =
      schedule.rows * schedule.columns * View(values).getElementBytes() / 4;
  int step = depth.count * std::max(kWordsInFlight / words, 1);
  auto add = [&](Int first, ValueRange carried) {
    Values loaded;
    for (int ahead = 0; ahead < step; ahead += depth.count) {
      Int index = first + ahead;
      Int piece = ((firstPiece / group + index) * group).max(firstPiece);
      loaded.push_back(
          getPiecePatch(piece, rowInSlice)
              .load(b, workspace,
                    block % schedule.rows ? Edge::Clamp : Edge::Inside,
                    Edge::Inside, ahead ? Value(index < count) : Value()));
    }
    Value total = carried[0];
    for (Value patch : loaded)
      total = addPatches(b, total, patch);
    return Values{total};
  };
  return emitFor(b, depth.number, count, step, sums, add)->getResult(0);
}

//===----------------------------------------------------------------------===//
// The launches
//===----------------------------------------------------------------------===//

static void launchRepacking(Plan &plan) {
  // Eight threads go down a column, and so read a whole line of the cache.
  constexpr int kLanesDown = 8, kLeastThreads = 256;
  const RowSchedule &schedule = plan.schedule;
  int across = std::min(schedule.columnLanes, kLeastThreads / kLanesDown);
  int rounds = schedule.columnLanes / across;
  Coord shape{16 / plan.dense.getView().getElementBytes(), schedule.columns};
  int height = kLeastThreads / across * shape.row;
  KernelBuilder kernel(plan.kernels, plan.op, "sparselt_repack", kLeastThreads);
  Emitter &b = kernel.b;
  kernel.overlapNeighbours(plan.target);
  Value dense = kernel.pass(plan.dense);
  Value workspace = passWorkspace(plan, kernel);

  Int k = emitSize(b, dense, 1), count = k.ceilDiv(height);
  Int thread = Int::threadId(b), part = Int::blockId(b) / count;
  Int down = thread / (kLanesDown * across) * kLanesDown + thread % kLanesDown;
  Int row = Int::blockId(b) % count * height + down * shape.row;
  Int panel = part / rounds;
  Int column =
      (part % rounds * across + thread / kLanesDown % across) * shape.col;
  Origin from{Int::i32(b, 0), row, panel * schedule.getPanel() + column};
  Value patch = Patch{from, shape}.load(b, dense, Edge::Clamp, Edge::Clamp);
  Patch{{panel, row, column}, shape, {1, shape.col}}.store(b, patch, workspace,
                                                           k);
  kernel.launch(plan.k.ceilDiv(height) * plan.panels * rounds);
}

static void launchPieces(Plan &plan) {
  const RowSchedule &wide = plan.wide;
  RowKernel k(plan, "sparselt_spmm_pieces", wide,
              plan.pieces.ceilDiv(plan.group) * plan.op.getSlice());
  k.kernel.releaseNext(plan.target);
  Int first = k.row / k.entries.getHeight() * plan.group;
  Int rowInSlice = k.row % k.entries.getHeight();

  // The lanes search for all pieces of the group at once.
  int team =
      std::min(wide.depthLanes * wide.columnLanes, plan.target.waveSize) /
      plan.group;
  Int own = Int::threadId(k.b) / team % plan.group;
  Int start = (first + own) * wide.piece;
  Positions row = k.entries.findPositions(k.entries.findSlice(start, team));
  Int head = start - row.first, isFirst = own.equals(0);
  isFirst = isFirst | (head < wide.piece);
  Int isSummed = k.entries.isCut(row, wide.piece) & isFirst;
  isSummed = isSummed & (head > -1);
  Int room = (Int::i32(k.b, plan.group) - own) * wide.piece;
  Int count = isSummed.select((row.count - head).min(room), 0);

  auto sumPiece = [&](Int piece, Int length) {
    Value sums = k.sumProducts({piece * wide.piece, length}, rowInSlice);
    Patch patch = k.getPiecePatch(piece, rowInSlice);
    Reduction reduction(k.b, patch, k.depth, /*fastAxis=*/1);
    reduction.part.store(k.b, reduction.emit(k.b, sums), k.workspace,
                         k.getEnd(patch, (length > 0) & reduction.isFirst));
  };
  if (plan.op.isPadded())
    sumPiece(first, count);
  else
    emitFor(k.b, k.zero, Int::i32(k.b, plan.group), 1, {},
            [&](Int index, ValueRange) {
              Int length = Wave(k.b, plan.target).getFrom(count, index * team);
              emitIf(k.b, length > 0, [&] { sumPiece(first + index, length); });
              return Values();
            });
  k.launch();
}

/// The inputs of the epilogue, for the elements of `part`.
static Values loadInputs(RowKernel &k, const Patch &part) {
  MutableOperandRange operands = k.op.getInputsMutable();
  Values inputs;
  for (OpOperand &input : operands) {
    if (!isa<MemRefType>(input.get().getType())) {
      inputs.push_back(k.kernel.pass(input.get()));
      continue;
    }
    Value view = k.kernel.pass(getRowOperand(k.op, input));
    inputs.push_back(isOneNumber(input.get()) ? loadNumber(k.b, view, k.zero)
                                              : view);
  }
  for (auto [input, guard] : llvm::zip_equal(inputs, k.op.getGuards()))
    if (isa<MemRefType>(input.getType()))
      input = part.load(k.b, input, Edge::Clamp, Edge::Clamp,
                        guard < 0 ? Value()
                                  : numbers::isNonZero(k.b, inputs[guard]));
  return inputs;
}

/// The sums of this thread's row, as far as they fall to it.
static Value sumRow(RowKernel &k, const Plan &plan) {
  Int rowInSlice = k.row % k.entries.getHeight();
  Positions row = k.entries.findPositions(k.row / k.entries.getHeight());
  int piece = k.schedule.piece;
  if (!piece)
    return k.sumProducts(row, rowInSlice);
  Int isLong = k.entries.isCut(row, piece), first = row.first.ceilDiv(piece);
  Int head = isLong.select(first * piece - row.first, row.count);
  Value sums = k.sumProducts({row.first, head}, rowInSlice);
  // Some thread has to wait, so that the launches end in their order.
  emitIf(k.b, isLong | k.isLast,
         [&] { k.kernel.overlapNeighbours(plan.target); });
  Int groups =
      (row.first + row.count).ceilDiv(piece * plan.group) - first / plan.group;
  return k.addPieces(sums, first, isLong.select(groups, 0), plan.group,
                     rowInSlice);
}

static void launchRows(Plan &plan) {
  SpmmOp op = plan.op;
  RowKernel k(plan, "sparselt_spmm", plan.schedule, plan.blockRows);
  if (!plan.schedule.piece)
    k.kernel.overlapNeighbours(plan.target);
  Values outputs;
  for (OpOperand &output : op.getOutputsMutable())
    outputs.push_back(k.kernel.pass(getRowOperand(op, output)));
  Patch patch = k.getPatch(k.zero, k.row * plan.block, k.column);
  Reduction reduction(k.b, patch, k.depth, View(outputs[0]).getFastAxis());
  const Patch &part = reduction.part;

  // Where registers allow it, the inputs arrive while the row is summed.
  bool loadsEarly = part.shape.row * part.shape.col <= 2;
  Value sums = loadsEarly ? Value() : sumRow(k, plan);
  Values operands = loadInputs(k, part);
  operands.insert(operands.begin(),
                  reduction.emit(k.b, loadsEarly ? sumRow(k, plan) : sums));
  auto types = llvm::map_to_vector(outputs, [&](Value output) {
    return part.getType(getElementTypeOrSelf(output));
  });
  auto map = PatchMapOp::create(k.b, types, operands);
  IRMapping mapping;
  op.getEpilogue().cloneInto(&map.getRegion(), mapping);

  Int end = k.getEnd(patch, reduction.isFirst);
  for (auto [result, output] : llvm::zip_equal(map.getResults(), outputs))
    part.store(k.b, result, output, end);
  k.launch();
}

void sparselt::tileSpmm(SpmmOp op, const Target &target, SymbolTable &kernels) {
  Plan plan(op, target, kernels);
  if (plan.schedule.repack)
    launchRepacking(plan);
  if (plan.schedule.piece)
    launchPieces(plan);
  launchRows(plan);
}
