//===- Packing.cpp - The kernels that prune, check and compress -----------===//
//
// Each loads tiles, maps blocks of them to other blocks, and stores those. The
// layout follows the dense matrix, which has most of the bytes.
//
//===----------------------------------------------------------------------===//

#include "Support/Groups.h"
#include "Transforms/Tile/KernelBuilder.h"
#include "sparselt/Model/TileLayouts.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace sparselt;

namespace {

/// Blocks of one row take little arithmetic. Square ones take so much that
/// small workgroups do better, some loading while the others compute.
int getThreads(const Target &target, Coord block) {
  return block.row == 1 ? 256 : target.waveSize;
}

/// A matrix of the op, whose elements each stand for `columns` dense ones.
struct Part {
  Value memref;
  int columns = 1;
};

using BlockFunction = Values (*)(Emitter &, ValueRange);

class PackingKernel {
public:
  /// The logic works on `block`s of `dense`.
  PackingKernel(Operation *op, SymbolTable &kernels, Value dense, Coord block);

  /// Loads `inputs` and applies `function`, which yields `results`.
  ValueRange map(ArrayRef<Part> inputs, TypeRange results,
                 function_ref<Values(Emitter &, ValueRange)> function);
  void transform(ArrayRef<Part> inputs, ArrayRef<Part> outputs,
                 BlockFunction function);
  void launch();

  TileType getTileType(Type element, int columns) const;

  KernelBuilder kernel;

private:
  TileType getTileType(Part part) const {
    return getTileType(cast<MemRefType>(part.memref.getType()).getElementType(),
                       part.columns);
  }
  Value getView(Part part) {
    return part.memref == dense.memref
               ? denseView
               : kernel.pass(HostOperand::get(part.memref));
  }
  Values getOrigin(Part part) const {
    return Origin{origin->batch, origin->row, origin->col / part.columns}
        .getValues();
  }

  HostOperand dense;
  Value denseView;
  Coord block, shape;
  Layout layout;
  std::optional<Origin> origin;
};

} // namespace

PackingKernel::PackingKernel(Operation *op, SymbolTable &kernels, Value matrix,
                             Coord block)
    : kernel(kernels, op, ("sparselt_" + op->getName().stripDialect()).str(),
             getThreads(*findTarget(op), block)),
      dense(HostOperand::get(matrix)), denseView(kernel.pass(dense)),
      block(block) {
  int threads = getThreads(*findTarget(op), block);
  View view = dense.getView();
  int run = kMaxAccessBytes / view.getElementBytes();
  if (block.row > 1)
    run = std::min(run, 2 * block.row);
  if (view.getFastAxis() == 1) {
    // A thread takes four lines, to have several loads in flight.
    constexpr int kLanesAlong = 32, kLines = 4;
    int lines = threads / kLanesAlong * kLines;
    layout = {.element = getSteps(1, 1, run) + getSteps(0, 1, kLines),
              .thread = getSteps(1, run, run * kLanesAlong) +
                        getSteps(0, kLines, lines)};
  } else {
    // Positions run along k, so few lanes go down the rows: that way a
    // workgroup still fills whole sectors of them.
    constexpr int kLanesDown = 8;
    run = std::min(run, 8);
    layout = {.element = getSteps(0, 1, run) + getSteps(1, 1, block.col),
              .thread =
                  getSteps(0, run, run * kLanesDown) +
                  getSteps(1, block.col, block.col * threads / kLanesDown)};
  }
  shape = layout.getAtomShape();
  origin = kernel.findTile(denseView, shape);
}

TileType PackingKernel::getTileType(Type element, int columns) const {
  Layout narrow = layout;
  std::erase_if(narrow.element,
                [&](Coord step) { return step.col && step.col < columns; });
  for (Steps *steps : {&narrow.element, &narrow.thread})
    for (Coord &step : *steps)
      step.col /= columns;
  return TileType::get({shape.row, shape.col / columns}, element, narrow);
}

ValueRange
PackingKernel::map(ArrayRef<Part> inputs, TypeRange results,
                   function_ref<Values(Emitter &, ValueRange)> function) {
  Emitter &b = kernel.b;
  Values tiles;
  for (Part input : inputs) {
    Value view = getView(input);
    tiles.push_back(TileLoadOp::create(b, getTileType(input), view,
                                       getOrigin(input), Edge::Zero, Edge::Zero,
                                       /*enable=*/nullptr));
  }
  return emitMap(b, tiles, results,
                 {shape.row / block.row, shape.col / block.col},
                 [&](ValueRange elements) { return function(b, elements); });
}

void PackingKernel::transform(ArrayRef<Part> inputs, ArrayRef<Part> outputs,
                              BlockFunction function) {
  auto types = llvm::map_to_vector(
      outputs, [&](Part output) -> Type { return getTileType(output); });
  for (auto [tile, output] :
       llvm::zip_equal(map(inputs, types, function), outputs)) {
    Value view = getView(output);
    TileStoreOp::create(kernel.b, tile, view, getOrigin(output));
  }
  launch();
}

void PackingKernel::launch() {
  constexpr int kResident = 20;
  gpu::GPUFuncOp function = kernel.launch(kernel.countTiles(dense, shape));
  if (block.row > 1)
    function->setAttr(SparseLtDialect::kOccupancyAttrName,
                      kernel.b.getI32IntegerAttr(kResident));
}

static void tileCheck(CheckOp op, SymbolTable &kernels, int group) {
  PackingKernel check(op, kernels, op.getDense(), {1, group});
  Emitter &b = check.kernel.b;
  Value broken =
      check.map({{op.getDense()}}, check.getTileType(b.getI32Type(), group),
                [](Emitter &b, ValueRange elements) {
                  return Values{emitCheck(b, elements)};
                })[0];
  TileFlagOp::create(b, broken,
                     check.kernel.pass(HostOperand::get(op.getInvalid())));
  check.launch();
}

void sparselt::tilePacking(Operation *op, SymbolTable &kernels) {
  auto first = cast<MemRefType>(op->getOperand(0).getType());
  int perByte = getColumnsPerPositionByte(first.getElementTypeBitWidth() / 8);
  int group = perByte / 2;
  llvm::TypeSwitch<Operation *>(op)
      .Case([&](CheckOp check) { tileCheck(check, kernels, group); })
      .Case([&](PruneOp prune) {
        bool isStrip = prune.getMethod() == PruneMethod::Strip;
        PackingKernel(op, kernels, prune.getDense(),
                      {isStrip ? 1 : group, group})
            .transform({{prune.getDense()}}, {{prune.getPruned()}},
                       isStrip ? emitPruneStrip : emitPruneTile);
      })
      .Case([&](CompressOp compress) {
        PackingKernel(op, kernels, compress.getDense(), {1, perByte})
            .transform(
                {{compress.getDense()}},
                {{compress.getValues(), 2}, {compress.getPositions(), perByte}},
                emitCompress);
      })
      .Case([&](DecompressOp expand) {
        PackingKernel(op, kernels, expand.getDense(), {1, perByte})
            .transform(
                {{expand.getValues(), 2}, {expand.getPositions(), perByte}},
                {{expand.getDense()}}, emitDecompress);
      });
}
