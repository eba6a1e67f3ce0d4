//===- Pool.cpp - Random data of any size, at little cost -----------------===//

#include "Data/Pool.h"

#include "Reference/Random.h"

#include "llvm/Support/Parallel.h"

#include <cmath>
#include <cstring>
#include <numbers>

namespace sparselt::bench {

/// A large prime keeps rows from repeating, and 16 keeps copies aligned.
constexpr int64_t kPeriod = 16 * 65521;

static int64_t getStart(Input input) { return int(input) * 16 * 10007; }

static double draw(Format format, Initialization initialization,
                   int64_t index) {
  reference::Random random(index);
  auto uniform = [&] { return (random.next() >> 11) * 0x1p-53; };
  // Integers use most of the range of I8.
  bool isWhole = isInteger(format);
  switch (initialization) {
  case Initialization::Integers:
    return random.between(-3, 3);
  case Initialization::Hpl:
    return (uniform() - 0.5) * (isWhole ? 254 : 1);
  case Initialization::Trigonometric:
    return std::sin(index) * (isWhole ? 127 : 1);
  case Initialization::Normal:
    break;
  }
  double radius = std::sqrt(-2 * std::log(1 - uniform()));
  return radius * std::cos(2 * std::numbers::pi * uniform()) *
         (isWhole ? 32 : 1);
}

Pool::Pool(Format format, Initialization initialization)
    : format(format), bits(kPeriod) {
  int bytes = getBytes(format);
  std::vector<char> packed(kPeriod * bytes);
  llvm::parallelFor(0, kPeriod, [&](size_t index) {
    bits[index] = encode(format, draw(format, initialization, index));
    std::memcpy(&packed[index * bytes], &bits[index], bytes);
  });
  device = memory.reserve("pool", 2 * packed.size());
  Driver::get().copy(device, packed.data(), packed.size());
  repeat(device, packed.size(), 2 * packed.size());
}

const Pool &Pool::get(Format format, Initialization initialization) {
  static std::map<std::pair<Format, Initialization>, Pool> pools;
  return pools.try_emplace({format, initialization}, format, initialization)
      .first->second;
}

void Pool::fill(Input input, char *data, size_t bytes) const {
  size_t period = kPeriod * getBytes(format);
  Driver::get().copy(data, device + getStart(input) * getBytes(format),
                     std::min(period, bytes));
  repeat(data, period, bytes);
}

reference::Matrix Pool::gather(Input input, const sparseltMatrix &matrix,
                               const Sample &sample) const {
  reference::Matrix result(format, sample.getShape());
  forEachIndex(result.shape, [&](int64_t batch, int64_t row, int64_t col) {
    int64_t offset = sample.getOffset(matrix, batch, row, col);
    result.at(batch, row, col) = bits[(getStart(input) + offset) % kPeriod];
  });
  return result;
}

} // namespace sparselt::bench
