//===- WidenFloat8.cpp - An 8-bit float mma.sp as two on f16 --------------===//
//
// Some chips lack this instruction. ptxas then widens the factors anew for each
// use, and spills. Here a fragment is widened once for all of its uses.
//
// Each f16 instruction takes half of k, which is eight groups of four. It takes
// them in the order 0 2 4 6 1 3 5 7, in which every lane already holds its
// values. Positions and dense elements then move only between neighbours.
//
//===----------------------------------------------------------------------===//

#include "Conversion/LanesToLLVM/Patterns.h"

#include "mlir/Dialect/LLVMIR/NVVMDialect.h"

#include <map>

using namespace mlir;
using namespace sparselt;

/// Gives an even lane both `forEven`s of its pair, and an odd lane both
/// `forOdd`s. The even lane's comes first.
static std::pair<Int, Int> exchange(Emitter &b, Value forEven, Value forOdd) {
  Int isOdd = (Int::threadId(b) % 2).equals(1);
  Value received = NVVM::ShflOp::create(
      b, b.getI32Type(), /*thread_mask=*/Int::i32(b, -1),
      isOdd.select(forEven, forOdd), /*offset=*/Int::i32(b, 1),
      /*mask_and_clamp=*/Int::i32(b, 31), NVVM::ShflKind::bfly, UnitAttr());
  return {isOdd.select(received, forEven), isOdd.select(forOdd, received)};
}

static Value permute(Emitter &b, Value low, Value high, ArrayRef<int> bytes) {
  return LanePermuteOp::create(b, low, high, bytes);
}

Value sparselt::widenFloat8Pair(Emitter &b, ElementType type, Int pair) {
  return callIntrinsic(b, "nvvm." + getPtxName(type) + "x2.to.f16x2.rn",
                       VectorType::get(2, b.getF16Type()),
                       Value(pair.to(b.getI16Type())));
}

static Value widenPairs(Emitter &b, ElementType type, ArrayRef<Int> pairs) {
  return packVector(b, llvm::map_to_vector(pairs, [&](Int pair) -> Value {
                      return LLVM::BitcastOp::create(
                          b, b.getI32Type(), widenFloat8Pair(b, type, pair));
                    }));
}

static Values widenValues(Emitter &b, ElementType type, Value fragment) {
  Values words = unpack(b, fragment), halves;
  for (int first : {0, 2}) {
    Int upper(b, words[first]), lower(b, words[first + 1]);
    halves.push_back(
        widenPairs(b, type, {upper, lower, upper >> 16, lower >> 16}));
  }
  return halves;
}

static Values widenDense(Emitter &b, ElementType type, Value fragment) {
  Values words = unpack(b, fragment), halves;
  for (int first : {0, 2}) {
    Value front = words[first], back = words[first + 1];
    auto [even, odd] = exchange(b, permute(b, front, back, {0, 1, 4, 5}),
                                permute(b, front, back, {2, 3, 6, 7}));
    halves.push_back(widenPairs(b, type, {even, even >> 16, odd, odd >> 16}));
  }
  return halves;
}

/// One register serves both halves, as its two sets.
static Values reorderPositions(Emitter &b, ElementType, Value positions) {
  auto gatherLowNibbles = [](Int word) {
    Int nibbles = word & 0x0f0f0f0f;
    return nibbles | nibbles >> 4;
  };
  Int word(b, positions);
  auto [upper, lower] =
      exchange(b, gatherLowNibbles(word), gatherLowNibbles(word >> 4));
  return {permute(b, upper, lower, {0, 2, 4, 6})};
}

static void widenBlock(Block *block) {
  using Converter = Values (*)(Emitter &, ElementType, Value);
  std::map<Converter, DenseMap<Value, Values>> converted;
  for (LaneMmaOp op : llvm::make_early_inc_range(block->getOps<LaneMmaOp>())) {
    std::optional<ElementType> type = getFloat8(op.getInput());
    if (!type)
      continue;
    Emitter b(op.getLoc(), op);
    auto once = [&](Converter convert, Value operand) {
      Values &result = converted[convert][operand];
      if (result.empty())
        result = convert(b, *type, operand);
      return result;
    };
    Values values = once(widenValues, op.getValues());
    Values dense = once(widenDense, op.getDense());
    Value positions = once(reorderPositions, op.getPositions()).front();
    Value sums = op.getAccumulator();
    for (int half : {0, 1})
      sums =
          LaneMmaOp::create(b, "mma_sp_16x8x32_b16", b.getF16Type(),
                            values[half], positions, half, dense[half], sums);
    op.replaceAllUsesWith(sums);
    op.erase();
  }
}

void sparselt::widenFloat8Products(gpu::GPUFuncOp kernel) {
  kernel.walk(widenBlock);
}
