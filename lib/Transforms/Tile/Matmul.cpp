//===- Matmul.cpp - The kernels of a matmul -------------------------------===//

#include "Transforms/Tile/TileOrder.h"
#include "sparselt/Model/Resources.h"
#include "sparselt/Model/TileLayouts.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace sparselt;

namespace {

class MatmulTiler {
public:
  MatmulTiler(MatmulOp op, const Target &target, SymbolTable &kernels)
      : op(op), target(target), kernels(kernels),
        result(HostOperand::get(op, op.getOutputsMutable()[0])),
        sumType(op.getSums().front().getType()) {
    if (op.usesSum())
      schedule = op.getSchedule()->getValue();
    if (op.getPaired())
      interleave = op.usesSum() ? schedule.instruction->getPairDistance() : 1;
  }

  void run();

private:
  void emitMultiplyKernel();
  void emitEpilogueKernel();
  Value emitKLoop(KernelBuilder &kernel, const Work &work);

  Epilogue passEpilogue(KernelBuilder &kernel);
  void takeWorkspace(Emitter &host);
  Values passWorkspace(KernelBuilder &kernel) const;
  void storePartialSums(Emitter &b, Value product, Values views,
                        const Origin &origin) const;

  MatmulOp op;
  const Target &target;
  SymbolTable &kernels;
  HostOperand result;
  Type sumType;
  Schedule schedule;
  /// As in `tile.load`.
  int interleave = 0;
  /// For each of the region's sums: those of each batch and part of K, laid out
  /// like the result.
  SmallVector<HostOperand, 2> workspace;
};

} // namespace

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
  if (work.isIdle)
    end = Int(b, work.isIdle).select(0, end);
  auto emitStep = [&](Int step, ValueRange carried) {
    // Rows past the edge only feed sums that are never stored. Past K the
    // factors must be zero, and the positions merely legal.
    auto load = [&](Value view, Int row, Coord shape, const Layout &layout,
                    Edge pastK) {
      View facts(view);
      // A group's tokens start anywhere.
      Edge pastRows = view == dense && op.isGrouped()
                          ? Edge::Clamp
                          : facts.getEdge(0, shape.row, Edge::Clamp);
      return TileLoadOp::create(
          b, TileType::get(shape, facts.getType().getElementType(), layout),
          view, Origin{work.origin.batch, row, step * shape.col}.getValues(),
          pastRows, facts.getEdge(1, shape.col, pastK), /*enable=*/nullptr,
          view == dense ? 0 : interleave);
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
          op.getGuards(), llvm::map_to_vector(op.getOutputsMutable(), pass),
          interleave};
}

/// Lines of the workspace are padded to this many sums.
static constexpr int kWorkspacePadding = 4;

void MatmulTiler::takeWorkspace(Emitter &host) {
  unsigned fast = result.getView().getFastAxis();
  Int matrices = result.emitSize(host, 0) * schedule.splitK;
  Int lines = result.emitSize(host, 2 - fast);
  Int length = result.emitSize(host, 1 + fast).ceilDiv(kWorkspacePadding) *
               kWorkspacePadding;
  SmallVector<int64_t> shape(3, ShapedType::kDynamic);
  Value buffer =
      WorkspaceOp::create(host, MemRefType::get(shape, sumType),
                          Values{matrices * op.getNumSums(), lines, length});
  workspace.push_back({buffer, {0, 2 - fast, 1 + fast}});
  if (!op.getPaired())
    return;
  Int size = lines * length;
  SmallVector<OpFoldResult> sizes{Value(matrices), Value(lines), Value(length)};
  SmallVector<OpFoldResult> strides{Value(size), Value(length),
                                    host.getIndexAttr(1)};
  workspace.push_back(
      {memref::ReinterpretCastOp::create(host, buffer, Value(matrices * size),
                                         sizes, strides),
       workspace.front().dimensions});
}

Values MatmulTiler::passWorkspace(KernelBuilder &kernel) const {
  SmallVector<int64_t> multiples(3, 1);
  multiples[result.getView().getFastAxis() + 1] = kWorkspacePadding;
  auto facts = FactsAttr::get(sumType.getContext(), kMaxAccessBytes, multiples,
                              /*max_stride=*/0);
  return llvm::map_to_vector(workspace, [&](const HostOperand &sums) {
    return kernel.pass(sums.emitView(kernel.host), facts);
  });
}

void MatmulTiler::storePartialSums(Emitter &b, Value product, Values views,
                                   const Origin &origin) const {
  Region identity;
  Block &body = identity.emplaceBlock();
  for (size_t sum = 0; sum < views.size(); ++sum)
    body.addArgument(sumType, b.getLoc());
  Emitter inside(b.getLoc(), b.getContext());
  inside.setInsertionPointToEnd(&body);
  YieldOp::create(inside, body.getArguments());
  Epilogue copy{.region = &identity,
                .outputs = std::move(views),
                .interleave = interleave};

  // More than these would take too many addresses at once, and narrow stores.
  constexpr int kMaxDirectSums = 16;
  if (target.isAmd() && schedule.tileM * schedule.tileN >
                            kMaxDirectSums * getThreads(target, schedule))
    return copy.emitOp(b, product, origin);
  for (auto [sums, view] :
       llvm::zip_equal(copy.emitSums(b, product), copy.outputs))
    TileStoreOp::create(b, sums, view, origin.getValues());
}

void MatmulTiler::emitMultiplyKernel() {
  int threads = usesWarpGroups(schedule) ? kWarpGroupThreads
                                         : getThreads(target, schedule);
  KernelBuilder kernel(kernels, op, "sparselt_matmul", threads);
  Emitter &b = kernel.b;
  TileOrder order(op, target, schedule,
                  {schedule.tileM / int(op.getNumSums()), schedule.tileN});
  if (needsWorkspace(schedule)) {
    takeWorkspace(kernel.host);
    Work work = order.findWork(b, kernel.pass(result), {});
    Value product = emitKLoop(kernel, work);
    work.origin.batch = work.origin.batch * schedule.splitK + work.part;
    storePartialSums(b, product, passWorkspace(kernel), work.origin);
  } else {
    Epilogue epilogue = passEpilogue(kernel);
    Work work = order.findWork(b, epilogue.outputs.front(), epilogue.inputs);
    epilogue.emitOp(b, emitKLoop(kernel, work), work.origin);
  }

  gpu::GPUFuncOp function =
      kernel.launch(order.countWorkgroups(kernel),
                    usesWarpGroups(schedule) ? order.getClusterSize() : 1);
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
  // Groups have no workspace, so their schedule is the empty one.
  TileOrder groups(op, target, schedule, shape);
  Value first = epilogue.outputs.front();
  Origin origin = op.isGrouped()
                      ? groups.findWork(b, first, epilogue.inputs).origin
                      : kernel.findTile(first, shape);

  auto getSums = [&](Int) {
    if (!op.usesSum())
      return Values(op.getNumSums(), TileZeroOp::create(b, type));
    Values views = passWorkspace(kernel);
    return addParts(b, schedule.splitK, [&](int part) {
      Origin at{origin.batch * schedule.splitK + part, origin.row, origin.col};
      return llvm::map_to_vector(views, [&](Value view) -> Value {
        return TileLoadOp::create(b, type, view, at.getValues(), Edge::Clamp,
                                  Edge::Clamp, /*enable=*/nullptr);
      });
    });
  };
  epilogue.run(b, {.type = type,
                   .locate = [&](Int) { return origin; },
                   .getSums = getSums});
  kernel.launch(op.isGrouped() ? groups.countWorkgroups(kernel)
                               : kernel.countTiles(result, shape));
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
