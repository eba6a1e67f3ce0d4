//===- RowKernel.cpp - A kernel that sums rows of blocks ------------------===//

#include "Transforms/Rows/RowKernel.h"
#include "Support/Numbers.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"

#include <numeric>

using namespace mlir;
using namespace sparselt;

/// Makes a size of the host an argument of the kernel.
static Int passSize(KernelBuilder &kernel, Int size) {
  Type narrow = kernel.b.getI32Type();
  if (std::optional<int64_t> known = getConstantIntValue(Value(size)))
    return Int::i32(kernel.b, *known);
  return Int(kernel.b, kernel.pass(size)).to(narrow);
}

RowKernel::RowKernel(Plan &plan, StringRef name, const RowSchedule &schedule,
                     Int rows)
    : kernel(plan.kernels, plan.op, name, schedule.getThreads()), op(plan.op),
      schedule(schedule), block(plan.block),
      values(kernel.pass(getRowOperand(op, op.getValuesMutable()))),
      entries(op, kernel, passSize(kernel, plan.blockRows)) {
  if (plan.workspace)
    workspace = plan.passWorkspace(kernel);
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
