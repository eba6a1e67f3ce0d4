//===- Epilogue.cpp - Running an epilogue on tiles ------------------------===//

#include "Transforms/Epilogue.h"
#include "sparselt/Model/TileLayouts.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace sparselt;

void Team::emitBarrier(Emitter &b) const {
  // Barrier 0 is the whole workgroup's.
  if (number)
    BarrierOp::create(b, Int(b, number) + 1, b.getI32IntegerAttr(threads));
  else
    BarrierOp::create(b);
}

ValueRange sparselt::emitMap(Emitter &b, ValueRange inputs, TypeRange results,
                             Coord grid,
                             function_ref<Values(ValueRange)> body) {
  auto map = TileMapOp::create(b, results, inputs,
                               b.getDenseI32ArrayAttr({grid.row, grid.col}));
  SmallVector<Type> types = map.getScalarTypes(inputs.getTypes());
  OpBuilder::InsertionGuard guard(b);
  Block *block = b.createBlock(&map.getRegion(), {}, types,
                               SmallVector<Location>(types.size(), b.getLoc()));
  YieldOp::create(b, body(block->getArguments()));
  return map.getResults();
}

static Value emitSum(Emitter &b, ValueRange tiles) {
  auto type = cast<TileType>(tiles.front().getType());
  return emitMap(b, tiles, type, type.getShape(), [&](ValueRange terms) {
    Value sum = terms.front();
    for (Value term : terms.drop_front())
      sum = type.getElementType().isInteger()
                ? Value(Int(b, sum) + term)
                : Value(arith::AddFOp::create(b, sum, term));
    return Values{sum};
  })[0];
}

Values sparselt::addParts(Emitter &b, int parts,
                          function_ref<Values(int)> getPart) {
  SmallVector<Values> all = llvm::map_to_vector(llvm::seq(parts), getPart);
  Values sums;
  for (size_t index = 0; index < all.front().size(); ++index)
    sums.push_back(emitSum(b, llvm::map_to_vector(all, [&](const Values &part) {
                             return part[index];
                           })));
  return sums;
}

Coord sparselt::chooseSlab(TileType sums, int axis, int limit) {
  // Beyond this, a longer run gains less than a second line does.
  constexpr int kLongRun = 128;
  Coord slab = sums.getLayout().getAtomShape();
  auto grow = [&](int along, int most) {
    int &side = along == 0 ? slab.row : slab.col;
    while (side < most && 2 * slab.row * slab.col <= limit &&
           sums.getShape()[along] % (2 * side) == 0)
      side *= 2;
  };
  grow(axis, kLongRun);
  grow(1 - axis, limit);
  grow(axis, limit);
  return slab;
}

void Epilogue::emitOp(Emitter &b, Value product, const Origin &origin) const {
  auto op = TileEpilogueOp::create(b, product, origin.getValues(), inputs,
                                   guards, outputs, interleave);
  IRMapping mapping;
  region->cloneInto(&op.getRegion(), mapping);
}

TileType Epilogue::getSumsType(TileType product) const {
  return interleave ? TileUnzipOp::getHalfType(product, interleave) : product;
}

Values Epilogue::emitSums(Emitter &b, Value product) const {
  if (!interleave)
    return {product};
  TileType half = getSumsType(cast<TileType>(product.getType()));
  return TileUnzipOp::create(b, half, half, product, interleave).getResults();
}

TileType Epilogue::getStoreType(Coord shape, Type sum, int threads) const {
  int bytes = View(outputs.front()).getElementBytes();
  return TileType::get(
      shape, sum, getCoalescedLayout(shape, bytes, getFastAxis(), threads));
}

Value Epilogue::emitGuard(Emitter &b, size_t input) const {
  if (guards[input] < 0)
    return {};
  Value scalar = inputs[guards[input]];
  if (scalar.getType().isInteger())
    return Int(b, scalar).differs(0);
  if (!scalar.getType().isF32())
    scalar = arith::ExtFOp::create(b, b.getF32Type(), scalar);
  return arith::CmpFOp::create(
      b, arith::CmpFPredicate::UNE, scalar,
      arith::ConstantOp::create(b, b.getF32FloatAttr(0)));
}

Value Epilogue::load(Emitter &b, size_t input, TileType sums,
                     const Origin &origin) const {
  Value view = inputs[input];
  if (!isa<MemRefType>(view.getType()))
    return view;
  TileType type = sums.withElementType(getElementTypeOrSelf(view));
  if (region->getArgument(getNumSums() + input).use_empty())
    return TileZeroOp::create(b, type);
  return TileLoadOp::create(b, type, view, origin.getValues(), Edge::Zero,
                            Edge::Zero, emitGuard(b, input));
}

int Epilogue::countRegisters(size_t input, TileType sums) const {
  View view(inputs[input]);
  Layout layout = sums.getLayout();
  int elements = 1;
  for (int axis : {0, 1})
    if (!view.isBroadcastAlong(axis))
      elements *= sums.getShape()[axis] / layout.getAtomShape()[axis]
                  << llvm::count_if(layout.element,
                                    [&](Coord step) { return step[axis]; });
  int width = view.getAccessWidth(layout);
  return elements / width * llvm::divideCeil(width * view.getElementBytes(), 4);
}

void Epilogue::runStaged(Emitter &b, const Target &target, const Values &sums,
                         const Origin &origin, const Team &team, int perThread,
                         Allocator allocate, int spareRegisters) const {
  Slabs slabs(target, *this, sums, team.threads, perThread);
  Value buffer = allocate(slabs.getBufferType(1));
  Int slot = Int::i32(b, 0);

  auto writeSlab = [&](int slab) {
    slabs.write(b, slab, buffer, slot);
    return Values();
  };
  run(b, {.type = slabs.type,
          .count = slabs.getCount(),
          .locate = [&](Int round) { return slabs.getOrigin(origin, round); },
          .getSums =
              [&](Int round) {
                team.emitBarrier(b);
                emitSwitch(b, round, slabs.getCount(), {}, writeSlab);
                team.emitBarrier(b);
                return slabs.read(b, buffer, slot);
              },
          .spareRegisters = spareRegisters});
}

Slabs::Slabs(const Target &target, const Epilogue &epilogue, Values tiles,
             int threads, int perThread)
    : sums(std::move(tiles)), whole(cast<TileType>(sums.front().getType())) {
  int axis = epilogue.getFastAxis(), bytes = whole.getElementBytes();
  Coord shape = chooseSlab(whole, axis, threads * perThread / sums.size());
  type = epilogue.getStoreType(shape, whole.getElementType(), threads);
  SharedAccess accesses[] = {
      getSharedAccess(target, whole.getLayout(), bytes, axis, /*isWrite=*/true),
      getSharedAccess(target, type.getLayout(), bytes, axis,
                      /*isWrite=*/false)};
  swizzle = chooseSwizzle(target, shape, bytes, axis, accesses);
  down = whole.getRows() / shape.row;
}

void Slabs::write(Emitter &b, int slab, Value buffer, Int slot) const {
  for (auto [index, tile] : llvm::enumerate(sums)) {
    Value part = TileSliceOp::create(
        b, whole.withShape(type.getShape()), tile,
        ArrayRef{slab % down * type.getRows(), slab / down * type.getCols()});
    TileWriteOp::create(b, part, buffer, slot * sums.size() + index);
  }
}

Values Slabs::read(Emitter &b, Value buffer, Int slot, Value rank) const {
  Values tiles;
  for (size_t index = 0; index < sums.size(); ++index)
    tiles.push_back(TileReadOp::create(
        b, type, buffer, slot * sums.size() + index, /*row=*/nullptr, rank));
  return tiles;
}

Origin Slabs::getOrigin(const Origin &tile, Int slab) const {
  Int rows = slab % down * type.getRows();
  return tile.shift(rows, slab / down * type.getCols());
}
