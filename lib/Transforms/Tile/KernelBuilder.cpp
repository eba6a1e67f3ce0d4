//===- KernelBuilder.cpp - Building a kernel and its launch ---------------===//

#include "Transforms/Tile/KernelBuilder.h"
#include "Transforms/Hopper/WarpGroup.h"
#include "sparselt/Model/TileLayouts.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace sparselt;

KernelBuilder::KernelBuilder(SymbolTable &kernels, Operation *op,
                             StringRef name, int threads)
    : host(op->getLoc(), op), b(op->getLoc(), op->getContext()),
      threads(threads) {
  kernel = gpu::GPUFuncOp::create(b, name, b.getFunctionType({}, {}));
  kernel->setAttr(gpu::GPUDialect::getKernelFuncAttrName(), b.getUnitAttr());
  kernel.setKnownBlockSize(ArrayRef{threads, 1, 1});
  kernels.insert(kernel);
  b.setInsertionPointToEnd(&kernel.front());
}

Value KernelBuilder::pass(Value scalarOrView, FactsAttr facts) {
  NamedAttrList attributes;
  if (facts)
    attributes.set(SparseLtDialect::kFactsAttrName, facts);
  (void)kernel.insertArgument(arguments.size(), scalarOrView.getType(),
                              attributes.getDictionary(b.getContext()),
                              b.getLoc());
  arguments.push_back(scalarOrView);
  return kernel.getArguments().back();
}

Value KernelBuilder::pass(const HostOperand &operand) {
  return pass(operand.emitView(host), operand.getView().getFacts());
}

void KernelBuilder::overlapNeighbours(const Target &target) {
  overlaps = target.generation == Generation::Hopper;
  if (overlaps)
    awaitPreviousKernel(b);
}

void KernelBuilder::releaseNext(const Target &target) {
  if (target.generation == Generation::Hopper)
    NVVM::GriddepcontrolOp::create(b,
                                   NVVM::GridDepActionKind::launch_dependents);
}

gpu::GPUFuncOp KernelBuilder::launch(Value workgroups, int cluster) {
  gpu::ReturnOp::create(b);
  Value one = arith::ConstantIndexOp::create(host, 1);
  auto alongX = [&](int size) {
    return gpu::KernelDim3{arith::ConstantIndexOp::create(host, size), one,
                           one};
  };
  gpu::KernelDim3 block = alongX(threads);
  std::optional<gpu::KernelDim3> clusterSize;
  if (cluster > 1)
    clusterSize = alongX(cluster);
  auto launch =
      gpu::LaunchFuncOp::create(host, kernel, {workgroups, one, one}, block,
                                /*dynamicSharedMemorySize=*/nullptr, arguments,
                                /*asyncTokenType=*/nullptr, {}, clusterSize);
  if (overlaps)
    launch->setAttr(SparseLtDialect::kOverlapsAttrName, b.getUnitAttr());
  return kernel;
}

Int KernelBuilder::countTiles(const HostOperand &operand, Coord tile) {
  Int count = operand.emitSize(host, 0);
  for (int axis : {0, 1})
    count = count * operand.emitSize(host, axis + 1).ceilDiv(tile[axis]);
  return count;
}

Origin KernelBuilder::findTile(Value view, Coord tile) {
  // Neighbouring workgroups take neighbouring memory.
  int fast = View(view).getFastAxis();
  Int rest = Int::blockId(b);
  Values start(2);
  for (int axis : {fast, 1 - fast}) {
    Int count = emitSize(b, view, axis + 1).ceilDiv(tile[axis]);
    start[axis] = rest % count * tile[axis];
    rest = rest / count;
  }
  return {rest, {b, start[0]}, {b, start[1]}};
}

void sparselt::launchClear(Operation *op, SymbolTable &kernels, Value memref) {
  constexpr int kWave = 64;
  KernelBuilder kernel(kernels, op, "sparselt_clear", kWave);
  Emitter &b = kernel.b;
  Value view = kernel.pass(HostOperand::get(memref));
  Value zero = TileZeroOp::create(
      b, TileType::get({1, 1}, getElementTypeOrSelf(memref),
                       getCoalescedLayout({1, 1}, 4, 1, kWave)));
  TileStoreOp::create(b, zero, view, Values(3, Int::i32(b, 0)));
  kernel.launch(arith::ConstantIndexOp::create(kernel.host, 1));
}
