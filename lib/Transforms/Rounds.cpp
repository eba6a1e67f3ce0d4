//===- Rounds.cpp - The loop that runs an epilogue ------------------------===//
//
// Each round would wait for its own inputs. Where registers are spare, those of
// a stretch of rounds are loaded together, and wait only once.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Epilogue.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace sparselt;

namespace {
class RoundLoop {
public:
  RoundLoop(Emitter &b, const Epilogue &epilogue, const Rounds &rounds)
      : b(b), epilogue(epilogue), rounds(rounds) {
    for (auto [index, input] : llvm::enumerate(epilogue.inputs))
      if (isa<MemRefType>(input.getType()) &&
          (rounds.held.empty() || !rounds.held[index]))
        loaded.push_back(index);
  }

  void emit();

private:
  int chooseStretch() const;
  Values load(Int round) const;
  ValueRange apply(ValueRange sums, ValueRange inputs) const;

  /// These carry, for each maximum, the largest that a thread has seen.
  Values emitStretch(Int first, int length, ValueRange largest) const;
  Values emitRound(Int round, ValueRange tiles, ValueRange largest) const;

  Emitter &b;
  const Epilogue &epilogue;
  const Rounds &rounds;
  /// The numbers of the inputs that `load` gives.
  SmallVector<size_t> loaded;
};
} // namespace

int RoundLoop::chooseStretch() const {
  int registers = 0;
  for (size_t input : loaded)
    registers += epilogue.countRegisters(input, rounds.type);
  if (registers == 0 || rounds.spareRegisters < 2 * registers)
    return 1;
  int stretches =
      llvm::divideCeil(rounds.count, rounds.spareRegisters / registers);
  return llvm::divideCeil(rounds.count, stretches);
}

Values RoundLoop::load(Int round) const {
  Origin origin = rounds.locate(round);
  return llvm::map_to_vector(loaded, [&](size_t input) {
    return epilogue.load(b, input, rounds.type, origin);
  });
}

ValueRange RoundLoop::apply(ValueRange sums, ValueRange inputs) const {
  SmallVector<Type> results;
  for (Value output : epilogue.outputs)
    results.push_back(
        rounds.type.withElementType(getElementTypeOrSelf(output)));
  Values operands(sums);
  llvm::append_range(operands, inputs);
  auto map = TileMapOp::create(
      b, results, operands,
      b.getDenseI32ArrayAttr({rounds.type.getRows(), rounds.type.getCols()}));
  IRMapping mapping;
  epilogue.region->cloneInto(&map.getRegion(), mapping);
  return map.getResults();
}

Values RoundLoop::emitRound(Int round, ValueRange tiles,
                            ValueRange largest) const {
  Values inputs = epilogue.inputs;
  for (auto [input, tile] : llvm::zip_equal(loaded, tiles))
    inputs[input] = tile;
  for (auto [input, whole] : llvm::zip(inputs, rounds.held))
    if (whole)
      input = rounds.pick(round, whole);

  Values origin = rounds.locate(round).getValues(), next;
  ValueRange results = apply(rounds.getSums(round), inputs);
  for (const auto &[index, tile, view] :
       llvm::enumerate(results, epilogue.outputs)) {
    if (index > 0 && Epilogue::isMaximum(view))
      next.push_back(TileKeepLargestOp::create(
          b, tile, largest[next.size()], epilogue.outputs.front(), origin));
    else if (index == 0 && rounds.store)
      rounds.store(round, tile);
    else
      TileStoreOp::create(b, tile, view, origin);
  }
  return next;
}

Values RoundLoop::emitStretch(Int first, int length, ValueRange largest) const {
  if (length == 1)
    return emitRound(first, load(first), largest);
  // Rounds past the last load what nothing uses.
  SmallVector<Values> waiting = llvm::map_to_vector(
      llvm::seq(length), [&](int later) { return load(first + later); });
  auto body = [&](Int round, ValueRange carried) {
    ValueRange tiles = emitSwitch(b, round - first, length,
                                  ValueRange(waiting.front()).getTypes(),
                                  [&](int later) { return waiting[later]; });
    return emitRound(round, tiles, carried);
  };
  return emitFor(b, first, (first + length).min(rounds.count), 1, largest, body)
      ->getResults();
}

void RoundLoop::emit() {
  int threads = 1 << rounds.type.getLayout().thread.size();
  auto onePerThread = TileType::get({1, threads}, b.getF32Type(),
                                    {.thread = getSteps(1, 1, threads)});
  Values maxima = llvm::filter_to_vector(llvm::drop_begin(epilogue.outputs),
                                         Epilogue::isMaximum);
  Values zeros = llvm::map_to_vector(maxima, [&](Value) -> Value {
    return TileZeroOp::create(b, onePerThread);
  });

  int length = chooseStretch();
  Value first = rounds.first ? rounds.first : Value(Int::i32(b, 0));
  Operation *loop =
      emitFor(b, first, Int::i32(b, rounds.count), length * rounds.step, zeros,
              [&](Int round, ValueRange largest) {
                return emitStretch(round, length, largest);
              });
  for (auto [largest, view] : llvm::zip_equal(loop->getResults(), maxima))
    TileMaximizeOp::create(b, largest, view);
}

void Epilogue::run(Emitter &b, const Rounds &rounds) const {
  RoundLoop(b, *this, rounds).emit();
}
