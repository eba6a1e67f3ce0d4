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

Value sparselt::emitSum(Emitter &b, ValueRange tiles) {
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
  return TileLoadOp::create(b, sums.withElementType(getElementTypeOrSelf(view)),
                            view, origin.getValues(), Edge::Zero, Edge::Zero,
                            emitGuard(b, input));
}

ValueRange Epilogue::apply(Emitter &b, Value sums, ValueRange loaded) const {
  auto type = cast<TileType>(sums.getType());
  SmallVector<Type> results;
  for (Value output : outputs)
    results.push_back(type.withElementType(getElementTypeOrSelf(output)));
  Values operands{sums};
  llvm::append_range(operands, loaded);
  auto map = TileMapOp::create(
      b, results, operands,
      b.getDenseI32ArrayAttr({type.getRows(), type.getCols()}));
  IRMapping mapping;
  region->cloneInto(&map.getRegion(), mapping);
  return map.getResults();
}

void Epilogue::run(Emitter &b, TileType sums, const Origin &origin,
                   function_ref<Value()> getSums) const {
  Values loaded;
  for (size_t input = 0; input < inputs.size(); ++input)
    loaded.push_back(load(b, input, sums, origin));
  for (auto [tile, view] :
       llvm::zip_equal(apply(b, getSums(), loaded), outputs))
    TileStoreOp::create(b, tile, view, origin.getValues());
}

void Epilogue::runStaged(Emitter &b, const Target &target, Value sums,
                         const Origin &origin, const Team &team, int perThread,
                         Allocator allocate) const {
  Slabs slabs(target, *this, sums, team.threads, perThread);
  Value buffer = allocate(slabs.getBufferType(1));
  Value slot = Int::i32(b, 0);

  auto writeSlab = [&](int slab) {
    slabs.write(b, slab, buffer, slot);
    return Values();
  };
  emitFor(b, Int::i32(b, 0), Int::i32(b, slabs.getCount()), 1, {},
          [&](Int round, ValueRange) {
            run(b, slabs.type, slabs.getOrigin(origin, round), [&] {
              team.emitBarrier(b);
              emitSwitch(b, round, slabs.getCount(), {}, writeSlab);
              team.emitBarrier(b);
              return TileReadOp::create(b, slabs.type, buffer, slot, Value(),
                                        Value());
            });
            return Values();
          });
}

Slabs::Slabs(const Target &target, const Epilogue &epilogue, Value sums,
             int threads, int perThread)
    : sums(sums), whole(cast<TileType>(sums.getType())) {
  int axis = epilogue.getFastAxis(), bytes = whole.getElementBytes();
  Coord shape = chooseSlab(whole, axis, threads * perThread);
  type = epilogue.getStoreType(shape, whole.getElementType(), threads);
  SharedAccess accesses[] = {
      getSharedAccess(target, whole.getLayout(), bytes, axis, /*isWrite=*/true),
      getSharedAccess(target, type.getLayout(), bytes, axis,
                      /*isWrite=*/false)};
  swizzle = chooseSwizzle(target, shape, bytes, axis, accesses);
  down = whole.getRows() / shape.row;
}

void Slabs::write(Emitter &b, int slab, Value buffer, Value slot) const {
  Value part = TileSliceOp::create(
      b, whole.withShape(type.getShape()), sums,
      ArrayRef{slab % down * type.getRows(), slab / down * type.getCols()});
  TileWriteOp::create(b, part, buffer, slot);
}

Origin Slabs::getOrigin(const Origin &tile, Int slab) const {
  Int rows = slab % down * type.getRows();
  return tile.shift(rows, slab / down * type.getCols());
}
