//===- Quantize.cpp - The kernel that quantises rows ----------------------===//
//
// A workgroup takes one row. It finds the largest magnitude while the row, or
// its start, waits in registers.
//
//===----------------------------------------------------------------------===//

#include "Support/Quantize.h"
#include "Transforms/Tile/KernelBuilder.h"
#include "sparselt/Model/TileLayouts.h"

using namespace mlir;
using namespace sparselt;

/// The elements of a thread's access.
static constexpr int kRun = 8;

static int getHeldColumns(QuantizeOp op) {
  constexpr int kUsual = 4096, kMaxBytes = 1 << 16;
  ShapedType type = op.getInput().getType();
  int64_t k = type.getShape().back();
  return std::clamp<int64_t>(op.getHeld()              ? *op.getHeld()
                             : ShapedType::isStatic(k) ? k
                                                       : kUsual,
                             1,
                             kMaxBytes / (type.getElementTypeBitWidth() / 8));
}

void sparselt::tileQuantize(QuantizeOp op, const Target &target,
                            SymbolTable &kernels) {
  constexpr int kMaxThreads = 256;
  int held = getHeldColumns(op);
  int threads = std::clamp<int>(llvm::bit_floor<unsigned>(held / kRun),
                                target.waveSize, kMaxThreads);
  Coord shape{1, threads * kRun};
  Type f32 = op.getScales().getType().getElementType();
  auto wide = TileType::get(shape, f32,
                            {.element = getSteps(1, 1, kRun),
                             .thread = getSteps(1, kRun, shape.col)});
  TileType narrow =
      wide.withElementType(op.getOutput().getType().getElementType());

  KernelBuilder kernel(kernels, op, "sparselt_quantize", threads);
  Emitter &b = kernel.b;
  HostOperand matrix = HostOperand::get(op.getInput());
  Value input = kernel.pass(matrix);
  Value output = kernel.pass(HostOperand::get(op.getOutput()));
  Value scales = kernel.pass(HostOperand::get(op.getScales()));
  kernel.overlapNeighbours(target);
  Int rows = emitSize(b, input, 1), k = emitSize(b, input, 2),
      zero = Int::i32(b, 0);
  Int number = Int::blockId(b);
  Origin row = View(input).isBatched()
                   ? Origin{number / rows, number % rows, zero}
                   : Origin{zero, number, zero};

  auto load = [&](Int::Operand col) -> Value {
    return TileLoadOp::create(
        b, wide.withElementType(op.getInput().getType().getElementType()),
        input, row.shift(0, col).getValues(), Edge::Inside, Edge::Zero,
        /*enable=*/nullptr);
  };
  auto keepLargest = [&](ValueRange tiles) -> Values {
    return emitMap(b, tiles, wide, shape, [&](ValueRange elements) {
      return Values{emitLargestMagnitude(b, elements)};
    });
  };
  Values tiles;
  for (int col = 0; col < held; col += shape.col)
    tiles.push_back(load(col));
  Int rest = Int::i32(b, tiles.size() * shape.col);
  Operation *loop = emitFor(b, rest, k, shape.col, keepLargest(tiles),
                            [&](Int col, ValueRange largest) {
                              return keepLargest({largest.front(), load(col)});
                            });
  constexpr int kScratch = kMaxThreads / 32;
  Value scratch = TileAllocOp::create(
      b, SharedType::get(1, {1, kScratch}, f32, {getSteps(1, 1, kScratch)}));
  Scaling scaling(
      {b, TileLargestOp::create(b, f32, loop->getResult(0), scratch)},
      narrow.getElementType());

  auto store = [&](Value tile, Int::Operand col) {
    ValueRange rounded = emitMap(
        b, {tile, scaling.factor}, narrow, shape, [&](ValueRange elements) {
          return Values{emitQuantized({b, elements[0]}, {b, elements[1]},
                                      narrow.getElementType())};
        });
    TileStoreOp::create(b, rounded.front(), output,
                        row.shift(0, col).getValues());
    return Values();
  };
  for (auto [index, tile] : llvm::enumerate(tiles))
    store(tile, index * shape.col);
  emitFor(b, rest, k, shape.col, {},
          [&](Int col, ValueRange) { return store(load(col), col); });

  // The rows and columns of the scales' view are the input's batches and rows.
  auto one =
      TileType::get({1, 1}, f32, getCoalescedLayout({1, 1}, 4, 1, threads));
  ValueRange scale = emitMap(b, scaling.scale, one, {1, 1},
                             [](ValueRange same) { return Values(same); });
  TileStoreOp::create(b, scale.front(), scales,
                      Values{zero, row.batch, row.row});
  Int batches = matrix.emitSize(kernel.host, 0);
  kernel.launch(batches * matrix.emitSize(kernel.host, 1));
}
