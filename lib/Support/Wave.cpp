//===- Wave.cpp - Integers that the lanes of a wave combine ---------------===//

#include "Support/Wave.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

using namespace mlir;
using namespace sparselt;

static Int shuffle(Emitter &b, const Target &target, Int value, int distance,
                   gpu::ShuffleMode mode) {
  return {b, gpu::ShuffleOp::create(b, value, distance, target.waveSize, mode)
                 .getShuffleResult()};
}

Int Wave::getFrom(Int value, Int lane) const {
  Value width = Int::i32(b, target.waveSize);
  return {b,
          gpu::ShuffleOp::create(b, value, lane, width, gpu::ShuffleMode::IDX)
              .getShuffleResult()};
}

Int Wave::getLargest(Int value, int lanes) const {
  for (int bit = 1; bit < (lanes ? lanes : target.waveSize); bit *= 2)
    value = value.maxUnsigned(
        shuffle(b, target, value, bit, gpu::ShuffleMode::XOR));
  return value;
}

Int Wave::scan(Int value, Combine combine) const {
  // `value` is that of an aligned block of lanes, which doubles in each round.
  Int lane = getLane(), before = Int::i32(b, 0);
  for (int bit = 1; bit < target.waveSize; bit *= 2) {
    Int other = shuffle(b, target, value, bit, gpu::ShuffleMode::XOR);
    Int isSecond = (lane & bit).differs(0);
    before = isSecond.select(combine(other, before), before);
    value = combine(value, other);
  }
  return before;
}

Int Wave::markUniform(Int value) const {
  if (!target.isAmd())
    return value;
  return {b, gpu::SubgroupBroadcastOp::create(
                 b, value.getType(), value, /*lane=*/nullptr,
                 gpu::BroadcastType::first_active_lane)};
}
