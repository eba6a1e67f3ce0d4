//===- Matmul.cpp - The kernels of a matmul -------------------------------===//

#include "Transforms/Tile/KernelBuilder.h"
#include "sparselt/Model/Resources.h"
#include "sparselt/Model/TileLayouts.h"

#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace sparselt;

namespace {

/// What one workgroup of the multiplying kernel does.
struct Work {
  Origin origin;
  /// Its part of K.
  Int part;
};

class MatmulTiler {
public:
  MatmulTiler(MatmulOp op, const Target &target, SymbolTable &kernels)
      : op(op), target(target), kernels(kernels),
        result(HostOperand::get(op, op.getOutputsMutable()[0])),
        sumType(op.getEpilogue().getArgument(0).getType()) {
    if (op.usesSum())
      schedule = op.getSchedule()->getValue();
  }

  void run();

private:
  void emitMultiplyKernel();
  void emitEpilogueKernel();
  Work findWork(Emitter &b, Value resultView) const;
  Value emitKLoop(KernelBuilder &kernel, const Work &work);

  Epilogue passEpilogue(KernelBuilder &kernel);
  void takeWorkspace(Emitter &host);
  Value passWorkspace(KernelBuilder &kernel) const;
  void storePartialSums(Emitter &b, Value sums, Value view,
                        const Origin &origin) const;

  /// The outputs of one cluster.
  Coord getClusterTile() const {
    return {schedule.tileM * schedule.clusterM,
            schedule.tileN * schedule.clusterN};
  }

  MatmulOp op;
  const Target &target;
  SymbolTable &kernels;
  HostOperand result;
  Type sumType;
  Schedule schedule;
  /// The sums of each batch and part of K, laid out like the result.
  HostOperand workspace;
};

} // namespace

Work MatmulTiler::findWork(Emitter &b, Value resultView) const {
  Coord tile = getClusterTile();
  Int batches = emitSize(b, resultView, 0);
  Int down = emitSize(b, resultView, 1).ceilDiv(tile.row);
  Int across = emitSize(b, resultView, 2).ceilDiv(tile.col);

  // Chiplets take workgroups in turn. Give each a run of neighbouring tiles
  // instead, whose operands meet in its cache.
  Int rest = Int::blockId(b);
  if (int chiplets = target.chiplets; chiplets > 1) {
    Int total = batches * down * across * schedule.splitK;
    Int chiplet = rest % chiplets;
    rest = chiplet * (total / chiplets) + chiplet.min(total % chiplets) +
           rest / chiplets;
  }
  auto take = [&](Int::Operand count) {
    return std::exchange(rest, rest / count) % count;
  };
  Int part = take(schedule.splitK);
  Int rankM = take(schedule.clusterM);
  Int rankN = take(schedule.clusterN);
  bool isBatched = View(resultView).isBatched();
  Int index = isBatched ? take(down * across) : rest;

  Int bandSize = across * schedule.band;
  Int top = index / bandSize * schedule.band;
  Int inBand = index % bandSize;
  Int height = (down - top).min(schedule.band);
  Int row = (top + inBand % height) * schedule.clusterM + rankM;
  Int col = inBand / height * schedule.clusterN + rankN;
  return {{isBatched ? rest : Int::i32(b, 0), row * schedule.tileM,
           col * schedule.tileN},
          part};
}

Value MatmulTiler::emitKLoop(KernelBuilder &kernel, const Work &work) {
  Emitter &b = kernel.b;
  Value values = kernel.pass(HostOperand::get(op, op.getValuesMutable()));
  Value positions = kernel.pass(HostOperand::get(op, op.getPositionsMutable()));
  Value dense = kernel.pass(HostOperand::get(op, op.getDenseMutable()));

  // Warp groups are given their shares when the warps are specialised.
  const Instruction &instruction = *schedule.instruction;
  FragmentLayouts layouts = getFragmentLayouts(
      instruction, usesWarpGroups(schedule) ? 1 : schedule.wavesM,
      schedule.wavesN, schedule.tileK);
  auto sums = TileType::get({schedule.tileM, schedule.tileN}, sumType,
                            layouts.accumulator);
  ElementType input = toElementType(op.getValues().getType().getElementType());
  bool promote =
      instruction.sumsInexactly(target, input) && !op.getFastAccumulation();

  Int steps = emitSize(b, dense, 2).ceilDiv(schedule.tileK);
  Int share = steps.ceilDiv(schedule.splitK);
  Int first = work.part * share;
  Int end = (first + share).min(steps);
  auto emitStep = [&](Int step, ValueRange carried) {
    // Rows past the edge only feed sums that are never stored. Past K the
    // factors must be zero, and the positions merely legal.
    auto load = [&](Value view, Int row, Coord shape, const Layout &layout,
                    Edge pastK) {
      View facts(view);
      return TileLoadOp::create(
          b, TileType::get(shape, facts.getType().getElementType(), layout),
          view, Origin{work.origin.batch, row, step * shape.col}.getValues(),
          facts.getEdge(0, shape.row, Edge::Clamp),
          facts.getEdge(1, shape.col, pastK), /*enable=*/nullptr);
    };
    auto [m, n, k] = std::tuple(schedule.tileM, schedule.tileN, schedule.tileK);
    Int row = work.origin.row;
    Value a = load(values, row, {m, k / 2}, layouts.values, Edge::Zero);
    Value p = load(positions, row, {m, getRowBytes(schedule).positions},
                   layouts.positions, Edge::Clamp);
    Value x = load(dense, work.origin.col, {n, k}, layouts.dense, Edge::Zero);
    return Values{
        TileMmaOp::create(b, instruction.name, a, p, x, carried[0], promote)};
  };
  Value zero = TileZeroOp::create(b, sums);
  return emitFor(b, first, end, 1, zero, emitStep)->getResult(0);
}

Epilogue MatmulTiler::passEpilogue(KernelBuilder &kernel) {
  auto pass = [&](OpOperand &operand) {
    if (isa<MemRefType>(operand.get().getType()))
      return kernel.pass(HostOperand::get(op, operand));
    return kernel.pass(operand.get());
  };
  return {&op.getEpilogue(), llvm::map_to_vector(op.getInputsMutable(), pass),
          op.getGuards(), llvm::map_to_vector(op.getOutputsMutable(), pass)};
}

/// Lines of the workspace are padded to this many sums.
static constexpr int kWorkspacePadding = 4;

void MatmulTiler::takeWorkspace(Emitter &host) {
  unsigned fast = result.getView().getFastAxis();
  Values sizes{result.emitSize(host, 0) * schedule.splitK,
               result.emitSize(host, 2 - fast),
               result.emitSize(host, 1 + fast).ceilDiv(kWorkspacePadding) *
                   kWorkspacePadding};
  SmallVector<int64_t> shape(3, ShapedType::kDynamic);
  workspace = {
      WorkspaceOp::create(host, MemRefType::get(shape, sumType), sizes),
      {0, 2 - fast, 1 + fast}};
}

Value MatmulTiler::passWorkspace(KernelBuilder &kernel) const {
  SmallVector<int64_t> multiples(3, 1);
  multiples[result.getView().getFastAxis() + 1] = kWorkspacePadding;
  return kernel.pass(workspace.emitView(kernel.host),
                     FactsAttr::get(sumType.getContext(), kMaxAccessBytes,
                                    multiples, /*max_stride=*/0));
}

void MatmulTiler::storePartialSums(Emitter &b, Value sums, Value view,
                                   const Origin &origin) const {
  // More than these would take too many addresses at once, and narrow stores.
  constexpr int kMaxDirectSums = 16;
  if (!target.isAmd() || schedule.tileM * schedule.tileN <=
                             kMaxDirectSums * getThreads(target, schedule)) {
    TileStoreOp::create(b, sums, view, origin.getValues());
    return;
  }
  auto store = TileEpilogueOp::create(b, sums, origin.getValues(), ValueRange(),
                                      ArrayRef<int32_t>(), view);
  OpBuilder::InsertionGuard guard(b);
  Block *body = b.createBlock(&store.getRegion(), {}, sumType, b.getLoc());
  YieldOp::create(b, body->getArguments());
}

void MatmulTiler::emitMultiplyKernel() {
  int threads = usesWarpGroups(schedule) ? kWarpGroupThreads
                                         : getThreads(target, schedule);
  KernelBuilder kernel(kernels, op, "sparselt_matmul", threads);
  Emitter &b = kernel.b;
  if (needsWorkspace(schedule)) {
    takeWorkspace(kernel.host);
    Work work = findWork(b, kernel.pass(result));
    Value sums = emitKLoop(kernel, work);
    work.origin.batch = work.origin.batch * schedule.splitK + work.part;
    storePartialSums(b, sums, passWorkspace(kernel), work.origin);
  } else {
    Epilogue epilogue = passEpilogue(kernel);
    Work work = findWork(b, epilogue.outputs.front());
    Value sums = emitKLoop(kernel, work);
    auto last = TileEpilogueOp::create(b, sums, work.origin.getValues(),
                                       epilogue.inputs, epilogue.guards,
                                       epilogue.outputs);
    IRMapping mapping;
    epilogue.region->cloneInto(&last.getRegion(), mapping);
  }

  int perTile = schedule.splitK * schedule.clusterM * schedule.clusterN;
  gpu::GPUFuncOp function =
      kernel.launch(kernel.countTiles(result, getClusterTile()) * perTile,
                    usesWarpGroups(schedule) ? perTile : 1);
  function->setAttr(SparseLtDialect::kScheduleAttrName, op.getScheduleAttr());
  function->setAttr(
      SparseLtDialect::kOccupancyAttrName,
      b.getI32IntegerAttr(getOccupancy(target, getMatmulShape(op), schedule)));
}

void MatmulTiler::emitEpilogueKernel() {
  // Small tiles, since a split K means that there are few outputs to share out.
  constexpr int kThreads = 128, kRun = 128, kLines = 4;
  KernelBuilder kernel(kernels, op, "sparselt_epilogue", kThreads);
  Emitter &b = kernel.b;
  Epilogue epilogue = passEpilogue(kernel);
  int fast = epilogue.getFastAxis();
  Coord shape = along(fast, kRun) ^ along(1 - fast, kLines);
  TileType type = epilogue.getStoreType(shape, sumType, kThreads);
  Origin origin = kernel.findTile(epilogue.outputs.front(), shape);

  epilogue.run(b, type, origin, [&]() -> Value {
    if (!op.usesSum())
      return TileZeroOp::create(b, type);
    Value view = passWorkspace(kernel);
    Values parts;
    for (int part = 0; part < schedule.splitK; ++part) {
      Origin at{origin.batch * schedule.splitK + part, origin.row, origin.col};
      parts.push_back(TileLoadOp::create(b, type, view, at.getValues(),
                                         Edge::Clamp, Edge::Clamp,
                                         /*enable=*/nullptr));
    }
    return emitSum(b, parts);
  });
  kernel.launch(kernel.countTiles(result, shape));
}

void MatmulTiler::run() {
  if (op.usesSum())
    emitMultiplyKernel();
  if (!op.usesSum() || needsWorkspace(schedule))
    emitEpilogueKernel();
}

void sparselt::tileMatmul(MatmulOp op, const Target &target,
                          SymbolTable &kernels) {
  MatmulTiler(op, target, kernels).run();
}
