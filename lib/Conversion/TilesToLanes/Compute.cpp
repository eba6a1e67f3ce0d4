//===- Compute.cpp - Lower the tile ops that compute ----------------------===//

#include "Conversion/TilesToLanes/LaneTile.h"
#include "Conversion/TilesToLanes/Patterns.h"
#include "Support/Intrinsics.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace sparselt;

static Value emitZero(Emitter &b, Type type) {
  return arith::ConstantOp::create(b, b.getZeroAttr(type));
}

static Values lowerZero(Lowering &b, TileZeroOp op) {
  SmallVector<Type> types = LaneTile::getPieceTypes(op.getType());
  return Values(types.size(), emitZero(b, types.front()));
}

static Values lowerSlice(Lowering &b, TileSliceOp op) {
  TileType source = op.getSource().getType();
  Layout layout = source.getLayout();
  Coord atom = layout.getAtomShape();
  ValueRange all = b.getAll(op.getSource());
  Values pieces;
  for (Coord origin : layout.getAtomOrigins(op.getType().getShape())) {
    int row = (origin.row + op.getOrigin()[0]) / atom.row;
    int col = (origin.col + op.getOrigin()[1]) / atom.col;
    pieces.push_back(all[col * (source.getRows() / atom.row) + row]);
  }
  return pieces;
}

static SmallVector<Values> lowerUnzip(Lowering &b, TileUnzipOp op) {
  LaneTile source(b, op.getSource().getType(), b.getAll(op.getSource()));
  int run = op.getRows();
  SmallVector<Values> halves;
  for (int first : {0, run}) {
    LaneTile half(b, op.getFirst().getType());
    for (Coord place : half.getCorners({1, 1}))
      half.putScalar(place,
                     source.takeScalar(
                         {first + place.row / run * 2 * run + place.row % run,
                          place.col}));
    halves.push_back(half.getPieces());
  }
  return halves;
}

/// The operands of each instruction: by atom along k and set, then by row.
static SmallVector<Values> splitIntoSets(Emitter &b, ValueRange pieces,
                                         int rows, int sets) {
  SmallVector<Values> operands(pieces.size() / rows * sets);
  for (auto [index, piece] : llvm::enumerate(pieces)) {
    Values words = unpack(b, piece);
    size_t count = words.size() / sets;
    for (int set = 0; set < sets; ++set)
      operands[index / rows * sets + set].push_back(
          packVector(b, ArrayRef(words).slice(set * count, count)));
  }
  return operands;
}

static Values lowerTileMma(Lowering &b, TileMmaOp op) {
  const Instruction &instruction = *lookupInstruction(op.getInstruction());
  TileType denseType = op.getDense().getType();
  int sets = denseType.getLayout().getAtomShape().col / instruction.k;
  Values sums = b.getAll(op.getAccumulator());
  int down =
      op.getType().getRows() / op.getType().getLayout().getAtomShape().row;
  int across = sums.size() / down;
  auto values = splitIntoSets(b, b.getAll(op.getValues()), down, sets);
  auto dense = splitIntoSets(b, b.getAll(op.getDense()), across, sets);
  Values positions;
  for (Value piece : b.getAll(op.getPositions()))
    positions.push_back(unpack(b, piece).front());

  int depth = values.size();
  auto multiply = [&](int m, int n, int k, Value sum) -> Value {
    return LaneMmaOp::create(b, instruction.name, denseType.getElementType(),
                             values[k][m], positions[k / sets * down + m],
                             k % sets, dense[k][n], sum);
  };
  if (op.getPromote()) {
    for (auto [index, sum] : llvm::enumerate(sums)) {
      Value partial = emitZero(b, sum.getType());
      for (int k = 0; k < depth; ++k)
        partial = multiply(index % down, index / down, k, partial);
      sum = arith::AddFOp::create(b, sum, partial);
    }
    return sums;
  }
  // The sums of one k are independent, so no instruction waits for the last.
  auto multiplyBlock = [&](Coord first, Coord end, int firstK, int endK) {
    for (int k = firstK; k < endK; ++k)
      for (int n = first.col; n < end.col; ++n)
        for (int m = first.row; m < end.row; ++m)
          sums[n * down + m] = multiply(m, n, k, sums[n * down + m]);
  };
  // By quarters, the last instructions share no operand with the first, and so
  // can run while the next step's first operands arrive.
  constexpr int kMinQuarteredSide = 4;
  if (instruction.family != InstructionFamily::Smfmac ||
      std::min(down, across) < kMinQuarteredSide) {
    multiplyBlock({0, 0}, {down, across}, 0, depth);
    return sums;
  }
  for (int k = 0; k < depth; k += sets)
    for (int n : {0, 1})
      for (int m : {0, 1})
        multiplyBlock({m * down / 2, n * across / 2},
                      {(m + 1) * down / 2, (n + 1) * across / 2}, k, k + sets);
  return sums;
}

/// A region also runs on the zeros past a matrix's edge. LLVM takes a division
/// by those as proof that there is no edge, and drops the check of the load.
static void guardDivisor(Emitter &b, Operation *op) {
  if (!isa<arith::DivSIOp, arith::DivUIOp, arith::RemSIOp, arith::RemUIOp,
           arith::CeilDivSIOp, arith::CeilDivUIOp, arith::FloorDivSIOp>(op))
    return;
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPoint(op);
  Int divisor(b, op->getOperand(1));
  op->setOperand(1, divisor.equals(0).select(1, divisor));
}

static SmallVector<Values> lowerMap(Lowering &b, TileMapOp op) {
  SmallVector<std::optional<LaneTile>> inputs;
  for (Value input : op.getInputs()) {
    inputs.emplace_back();
    if (auto type = dyn_cast<TileType>(input.getType()))
      inputs.back().emplace(b, type, b.getAll(input));
  }
  SmallVector<LaneTile, 2> results;
  for (Type type : op.getResultTypes())
    results.emplace_back(b, cast<TileType>(type));

  Block &body = op.getRegion().front();
  Coord first = op.getBlockShape(cast<TileType>(op.getType(0)));
  for (Coord corner : results.front().getCorners(first)) {
    auto getBlock = [&](Type type) {
      Coord block = op.getBlockShape(cast<TileType>(type));
      return getPlaces({corner.row / first.row * block.row,
                        corner.col / first.col * block.col},
                       block);
    };
    Values arguments;
    for (auto [input, tile] : llvm::zip_equal(op.getInputs(), inputs)) {
      if (!tile)
        arguments.push_back(b.get(input));
      else
        for (Coord place : getBlock(input.getType()))
          arguments.push_back(tile->takeScalar(place));
    }

    IRMapping mapping;
    mapping.map(body.getArguments(), arguments);
    for (Operation &scalar : body.without_terminator())
      guardDivisor(b, b.clone(scalar, mapping));
    auto yielded = body.getTerminator()->operand_begin();
    for (auto [type, tile] : llvm::zip_equal(op.getResultTypes(), results))
      for (Coord place : getBlock(type))
        tile.putScalar(place, mapping.lookup(*yielded++));
  }
  return llvm::map_to_vector(results, std::mem_fn(&LaneTile::getPieces));
}

void sparselt::addComputeLowerings(Lowerings &lowerings) {
  lowerings.add(lowerZero, lowerSlice, lowerUnzip, lowerTileMma, lowerMap);
}
