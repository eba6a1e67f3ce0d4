//===- Groups.cpp - The scalar logic of pruning and packing ---------------===//

#include "Support/Groups.h"

#include "mlir/Dialect/Math/IR/Math.h"

#include <map>

using namespace mlir;
using namespace sparselt;

/// The nibbles of an f32 pair that keeps its first, or its second, element.
static constexpr int kKeepsFirst = 0x4, kKeepsSecond = 0xE;

static Value emitZeroLike(Emitter &b, Value element) {
  return arith::ConstantOp::create(b, b.getZeroAttr(element.getType()));
}

static Value keepIf(Emitter &b, Value condition, Value element) {
  return Int(b, condition).select(element, emitZeroLike(b, element));
}

// By its bits, since 8-bit floats have no comparison.
Int sparselt::isNonZero(Emitter &b, Value element) {
  auto type = dyn_cast<FloatType>(element.getType());
  if (!type)
    return Int(b, element).differs(0);
  Int bits(b, arith::BitcastOp::create(b, b.getIntegerType(type.getWidth()),
                                       element));
  if (isa<Float8E4M3FNUZType, Float8E5M2FNUZType>(type))
    return bits.differs(0);
  return (bits & llvm::maxIntN(type.getWidth())).differs(0);
}

static Value emitMagnitude(Emitter &b, Value element) {
  if (element.getType().isInteger())
    element = arith::SIToFPOp::create(b, b.getF32Type(), element);
  else if (!element.getType().isF32())
    element = arith::ExtFOp::create(b, b.getF32Type(), element);
  return math::AbsFOp::create(b, element);
}

namespace {
/// Sums the magnitudes that a mask keeps. The mask is split in halves, down to
/// single bits, so masks that agree in a half share its sum.
class Scores {
public:
  Scores(Emitter &b, ValueRange elements) : b(b), size(elements.size()) {
    for (auto [index, element] : llvm::enumerate(elements))
      sums[1u << index] = emitMagnitude(b, element);
  }

  Value get(unsigned mask) { return get(mask, 0, size); }

private:
  Value get(unsigned mask, int first, int count) {
    if (!mask || sums.count(mask))
      return mask ? sums[mask] : Value();
    unsigned low = mask & ((1u << (first + count / 2)) - 1);
    Value lhs = get(low, first, count / 2);
    Value rhs = get(mask ^ low, first + count / 2, count / 2);
    if (!lhs || !rhs)
      return lhs ? lhs : rhs;
    return sums[mask] = arith::AddFOp::create(b, lhs, rhs);
  }

  Emitter &b;
  int size;
  std::map<unsigned, Value> sums;
};
} // namespace

/// Keeps the elements of the first mask with the highest score, or those of
/// `otherwise` if every score is NaN.
static Values keepBest(Emitter &b, ValueRange elements,
                       ArrayRef<unsigned> masks, unsigned otherwise) {
  Scores scores(b, elements);
  Value best = arith::ConstantOp::create(b, b.getF32FloatAttr(-1));
  Int kept = Int::i32(b, otherwise);
  for (unsigned mask : masks) {
    Value score = scores.get(mask);
    Int wins(b,
             arith::CmpFOp::create(b, arith::CmpFPredicate::OGT, score, best));
    best = wins.select(score, best);
    kept = wins.select(mask, kept);
  }
  Values pruned;
  for (auto [index, element] : llvm::enumerate(elements))
    pruned.push_back(keepIf(b, (kept & (1 << index)).differs(0), element));
  return pruned;
}

Values sparselt::emitPruneStrip(Emitter &b, ValueRange group) {
  if (group.size() == 2)
    return keepBest(b, group, {0b01, 0b10}, 0b01);
  return keepBest(b, group, {0b0011, 0b0101, 0b1001, 0b0110, 0b1010, 0b1100},
                  0b0001);
}

/// The 90 masks with two elements in each row and column, four bits a column,
/// in the order in which hipSPARSELt prefers them on a tie.
static SmallVector<unsigned> getTileMasks() {
  constexpr unsigned pairs[] = {0b0101, 0b1001, 0b0011, 0b1010, 0b0110, 0b1100};
  std::map<int, unsigned> ranked;
  for (int code = 0; code < 6 * 6 * 6 * 6; ++code) {
    unsigned mask = 0;
    for (int column = 3, rest = code; column >= 0; --column, rest /= 6)
      mask |= pairs[rest % 6] << 4 * column;
    if (llvm::any_of(llvm::seq(4), [&](int row) {
          return llvm::popcount(mask & 0x1111u << row) != 2;
        }))
      continue;
    int number = ranked.size();
    int major = number == 89 ? 7 : llvm::reverseBits<uint8_t>(number % 32) >> 3;
    ranked[(major * 3 + number / 32) * 2 + (number == 89)] = mask;
  }
  return llvm::to_vector(llvm::make_second_range(ranked));
}

Values sparselt::emitPruneTile(Emitter &b, ValueRange square) {
  size_t side = square.size() == 4 ? 2 : 4;
  auto transpose = [&](ValueRange elements) {
    Values transposed;
    for (size_t index = 0; index < elements.size(); ++index)
      transposed.push_back(elements[index % side * side + index / side]);
    return transposed;
  };
  SmallVector<unsigned> masks =
      side == 2 ? SmallVector<unsigned>{0b1001, 0b0110} : getTileMasks();
  return transpose(keepBest(b, transpose(square), masks, masks.front()));
}

Value sparselt::emitCheck(Emitter &b, ValueRange group) {
  Int count = Int::i32(b, 0);
  for (Value element : group)
    count = count + isNonZero(b, element).to(b.getI32Type());
  return (count > group.size() / 2).to(b.getI32Type());
}

/// Appends the group's kept values, and returns its nibble.
static Int compressGroup(Emitter &b, ValueRange x, Values &kept) {
  auto has = llvm::map_to_vector<4>(
      x, [&](Value element) { return isNonZero(b, element); });
  if (x.size() == 2) {
    kept.push_back(has[0].select(x[0], keepIf(b, has[1], x[1])));
    return has[0].select(kKeepsFirst, kKeepsSecond);
  }
  Int secondAt1 = has[0] & has[1];
  Int secondAt2 = (has[0] | has[1]) & has[2];
  kept.push_back(
      has[0].select(x[0], has[1].select(x[1], keepIf(b, has[2], x[2]))));
  kept.push_back(
      secondAt1.select(x[1], secondAt2.select(x[2], keepIf(b, has[3], x[3]))));
  Int first = has[0].select(0, has[1].select(1, 2));
  return first | secondAt1.select(1 << 2, secondAt2.select(2 << 2, 3 << 2));
}

Values sparselt::emitCompress(Emitter &b, ValueRange groups) {
  Values packed;
  size_t size = groups.size() / 2;
  Int low = compressGroup(b, groups.take_front(size), packed);
  Int high = compressGroup(b, groups.drop_front(size), packed);
  packed.push_back((low | high << 4).to(b.getI8Type()));
  return packed;
}

Values sparselt::emitDecompress(Emitter &b, ValueRange packed) {
  Int byte = Int(b, packed.back()).to(b.getI32Type());
  size_t kept = packed.size() / 2;
  Values dense;
  for (int group : {0, 1}) {
    ValueRange x = packed.slice(group * kept, kept);
    Int first = byte >> 4 * group & 3;
    if (kept == 1) {
      dense.push_back(keepIf(b, first.equals(0), x[0]));
      dense.push_back(keepIf(b, first.differs(0), x[0]));
      continue;
    }
    Int second = byte >> (4 * group + 2) & 3;
    for (int position = 0; position < 4; ++position) {
      Value otherwise = keepIf(b, second.equals(position), x[1]);
      dense.push_back(first.equals(position).select(x[0], otherwise));
    }
  }
  return dense;
}
