//===- CompiledTest.cpp - What LLVM emits gives the host's results --------===//

#include "Harness.h"
#include "Kernels/HostOperations.h"

#include <cmath>

using Compiled = SimulatorTest;

static F64 floatAt(U64 cell, unsigned bytes) {
  return bytes == 2   ? F64(fromCell<F16>(cell))
         : bytes == 4 ? fromCell<F32>(cell)
                      : fromCell<F64>(cell);
}

/// Mixes edge cases, everyday magnitudes and arbitrary bits.
static U64 randomCell(std::mt19937_64 &random, unsigned floatBytes) {
  if (floatBytes == 0) {
    static constexpr I64 edges[] = {
        0, 1, -1, 2, 0x7FFF, 0x8000, INT32_MAX, INT32_MIN, INT64_MIN};
    return random() % 4 ? I64(random()) >> (random() % 2 ? 0 : random() % 64)
                        : edges[random() % std::size(edges)];
  }
  static constexpr F64 edges[] = {0.0, -0.0,     1,         -1, 0.5,
                                  2.5, INFINITY, -INFINITY, NAN};
  U64 cell = 0;
  for (unsigned shift = 0; shift < 64; shift += 8 * floatBytes) {
    F64 value =
        random() % 4 ? I32(random()) / 5e7 : edges[random() % std::size(edges)];
    // Signalling NaNs are left out, since hosts differ on them.
    if (F64 any = floatAt(random(), floatBytes);
        random() % 2 && !std::isnan(any))
      value = any;
    cell |= (floatBytes == 2   ? toCell(F16(value))
             : floatBytes == 4 ? toCell(F32(value))
                               : toCell(value))
            << shift;
  }
  return cell;
}

static bool agree(const Operation &operation, U64 found, U64 expected) {
  unsigned bytes = operation.resultFloatBytes;
  if (bytes == 0)
    return found == expected;
  for (unsigned shift = 0; shift < 64; shift += 8 * bytes) {
    F64 x = floatAt(found >> shift, bytes),
        y = floatAt(expected >> shift, bytes);
    bool isClose = operation.tolerance != 0 &&
                   std::abs(x - y) <= operation.tolerance * std::abs(y) + 1e-35;
    if (toCell(x) != toCell(y) && !(std::isnan(x) && std::isnan(y)) && !isClose)
      return false;
  }
  return true;
}

TEST_F(Compiled, OperationsAgreeWithTheHost) {
  // The last wave is partly empty.
  constexpr unsigned threads = 100, count = 40 * threads;
  std::span<U64> in = allocate<U64>(3 * count), out = allocate<U64>(count);
  hipModule_t module = load(compiledImage("Operations"));
  std::mt19937_64 random = makeRandom();
  for (const Operation &operation : getOperations()) {
    for (U64 &cell : in)
      cell = randomCell(random, operation.inputFloatBytes);
    for (std::string form : {"vector_", "scalar_"}) {
      std::ranges::fill(out, 0xBAD);
      Geometry geometry = form == "vector_" ? Geometry{count / threads, threads}
                                            : Geometry{count, 1};
      ASSERT_EQ(launch(getFunction(module, form + operation.name), geometry,
                       out.data(), in.data()),
                hipSuccess);
      ASSERT_TRUE(finishes());
      for (unsigned i = 0; i < count; ++i)
        if (U64 expected = operation.reference(&in[3 * i]);
            !agree(operation, out[i], expected)) {
          ADD_FAILURE() << (std::ostringstream()
                            << std::hex << form << operation.name << "("
                            << in[3 * i] << ", " << in[3 * i + 1] << ", "
                            << in[3 * i + 2] << ") gave " << out[i] << ", not "
                            << expected)
                               .str();
          break;
        }
    }
  }
}

static void checkLayer(unsigned m, unsigned k) {
  hipModule_t module = load(compiledImage("Layer"));
  std::span<F16> weight = allocate<F16>(m * k), tokens = allocate<F16>(16 * k);
  std::span<F32> result = allocate<F32>(m * 16);
  F16 *values = allocate<F16>(m * k / 2).data();
  U8 *positions = allocate<U8>(m * k / 8).data();
  // Small integers make every sum exact.
  const F16 choices[] = {-3, -2, -1, 0, 0, 1, 2, 3};
  std::mt19937_64 random = makeRandom();
  for (std::span<F16> matrix : {weight, tokens})
    for (F16 &value : matrix)
      value = choices[random() % 8];

  launch(getFunction(module, "prune"), {m * k / 4 / 256, 256}, weight.data());
  launch(getFunction(module, "compress"), {m * k / 8 / 256, 256}, values,
         positions, weight.data());
  launch(getFunction(module, "multiply"), {m / 16 * waveSize() / 256, 256},
         result.data(), values, positions, tokens.data(), k);
  ASSERT_TRUE(finishes());
  EXPECT_EQ(lastCounts().instructions.matrix, m / 16 * k / 32);

  for (unsigned i = 0; i < m * 16; i += m > 256 ? 257 : 1) {
    F32 sum = 0;
    for (unsigned at = 0; at < k; ++at)
      sum += F32(weight[i / 16 * k + at]) * F32(tokens[i % 16 * k + at]);
    ASSERT_EQ(result[i], sum) << "at " << i;
  }
}

TEST_F(Compiled, LayerInEveryWaveOrder) {
  for (const char *order : waveOrders) {
    SCOPED_TRACE(order);
    ASSERT_EQ(sparseltSimSetWaveOrder(order), 0);
    checkLayer(128, 384);
  }
}

TEST_F(Compiled, FullSizeLayer) { checkLayer(4096, 4096); }

TEST_F(Compiled, Atomics) {
  std::span<U32> values = allocate<U32>(2048), bins = allocate<U32>(16),
                 largest = allocate<U32>(1);
  std::ranges::generate(values, makeRandom());
  launch(getFunction(load(compiledImage("Layer")), "histogram"), {8, 256},
         bins.data(), largest.data(), values.data());
  ASSERT_TRUE(finishes());
  EXPECT_EQ(largest[0], std::ranges::max(values));
  for (U32 bin = 0; bin < 16; ++bin)
    EXPECT_EQ(bins[bin], std::ranges::count_if(
                             values, [&](U32 x) { return x % 16 == bin; }));
}

TEST_F(Compiled, ThreeDimensionalIds) {
  U32 width = 2 * 5, height = 3 * 7, depth = 4 * 3;
  std::span<U32> out = allocate<U32>(width * height * depth);
  U32 *pointer = out.data();
  void *params[] = {static_cast<void *>(&pointer), &width, &height};
  hipModuleLaunchKernel(
      getFunction(load(compiledImage("Layer")), "coordinates"), 2, 3, 4, 5, 7,
      3, 0, nullptr, params, nullptr);
  ASSERT_TRUE(finishes());
  for (U32 i = 0; i < out.size(); ++i)
    ASSERT_EQ(out[i], i);
}
