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
#include "Transforms/Rows/RowKernel.h"
#include "sparselt/Model/TileLayouts.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace sparselt;

static void launchRepacking(Plan &plan) {
  // Eight threads go down a column, and so read a whole line of the cache.
  constexpr int kLanesDown = 8, kThreads = 256;
  const RowSchedule &schedule = plan.schedule;
  int across = std::min(schedule.columnLanes, kThreads / kLanesDown);
  int rounds = schedule.columnLanes / across;
  Coord shape{kMaxAccessBytes / plan.dense.getView().getElementBytes(),
              schedule.columns};
  int height = kThreads / across * shape.row;
  KernelBuilder kernel(plan.kernels, plan.op, "sparselt_repack", kThreads);
  Emitter &b = kernel.b;
  kernel.overlapNeighbours(plan.target);
  Value dense = kernel.pass(plan.dense);
  Value workspace = plan.passWorkspace(kernel);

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
