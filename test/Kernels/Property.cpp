//===- Property.cpp - Random matmuls against the reference ----------------===//
//
// $SPARSELT_TEST_CASES cases are drawn from $SPARSELT_TEST_SEED. Each is a test
// of its own, which depends only on the seed, its number and the device.
//
//===----------------------------------------------------------------------===//

#include "test/Support/Runner.h"
#include "test/Support/TestTable.h"

#include <cmath>

namespace sparselt::test {
namespace {

using enum Format;
using Kind = Activation::Kind;

class CaseDrawer {
public:
  explicit CaseDrawer(uint64_t seed) : random(seed) {}

  Case draw() {
    isOwnApi = random.oneIn(2) || getForcedSchedule();
    isTidy = random.oneIn(2);
    drawn.api = isOwnApi ? Api::SparseLt : Api::HipSparseLt;
    drawn.types = random.pick(getTypeRows());
    drawn.values = random.oneIn(3) ? Values::Reals : Values::SmallIntegers;
    drawn.guard = random.pick({Guard::NaN, Guard::Infinity, Guard::Tight});
    drawn.seed = random.next();
    drawSizes();
    drawLayouts();
    drawScales();
    drawRestOfEpilogue();
    drawn.schedule = random.oneIn(4) ? 0 : random.between(0, 99);
    if (isOwnApi)
      drawn.layerTokens = random.pick({0, 16, 64, 256, 1024, 8192});
    drawn.splitK = random.oneIn(6) ? random.between(1, 5) : 0;
    drawn.workspaceOffset = isTidy ? 0 : random.pick({0, 0, 1, 4, 8});
    return drawn;
  }

private:
  int64_t drawSize(int64_t low, int64_t high, int64_t multiple) {
    return (random.between(low, high) + multiple - 1) / multiple * multiple;
  }

  void drawSizes() {
    int64_t quantum = getBytes(drawn.types.input) == 1 ? 16 : 8;
    int64_t multiple = !isOwnApi ? quantum : random.oneIn(3) ? 16 : 1;
    int64_t kMultiple = isTidy     ? random.pick({32, 128, 128})
                        : isOwnApi ? 8
                                   : quantum;
    auto drawAll = [&](int64_t least, int64_t m, int64_t n, int64_t k) {
      drawn.m = drawSize(least, m, multiple);
      drawn.n = drawSize(least, n, multiple);
      drawn.k = drawSize(1, k, kMultiple);
    };
    if (!isSimulated() && random.oneIn(32)) {
      // More than two waves of the largest tiles.
      drawAll(4200, 4700, 4700, 640);
      return;
    }
    if (!isSimulated() && random.oneIn(6))
      drawAll(1, 2200, random.pick({64, 300, 1100}), 2200);
    else if (random.oneIn(4))
      drawAll(1, 300, 32, 1500);
    else
      drawAll(1, 300, 300, 300);
    if (random.oneIn(4))
      drawn.batch = random.between(2, 3);
  }

  /// A tidy matrix has every line on a multiple of 16 bytes.
  Placement drawPlacement(bool columnMajor, int64_t rows, int64_t cols) {
    Placement placement{.columnMajor = columnMajor};
    if (isTidy || random.oneIn(3)) {
      // Sparse values are half as long, and keep this padding.
      placement.padding =
          (-(columnMajor ? rows : cols) & 15) + random.pick({0, 0, 16, 48});
      placement.batchPadding = random.pick({0, 64});
      placement.offset = random.pick({0, 16});
    } else {
      placement.padding = random.pick({0, 0, 1, 2, 3, 4, 8, 13});
      placement.batchPadding = random.pick({0, 0, 1, 6, 100});
      placement.offset = random.pick({0, 0, 1, 2, 4, 8});
    }
    placement.broadcast = drawn.batch > 1 && random.oneIn(4);
    return placement;
  }

  /// hipSPARSELt wants C and the gate in the order of D.
  Placement drawLikeD() {
    bool differs = isOwnApi && random.oneIn(4);
    return drawPlacement(drawn.d.columnMajor != differs, drawn.m, drawn.n);
  }

  void drawLayouts() {
    if (!isOwnApi) {
      drawn.sparseB = random.oneIn(2);
      drawn.transposeA = random.oneIn(2);
      drawn.transposeB = random.oneIn(2);
    }
    int rarity = isTidy ? 6 : 2;
    drawn.a = drawPlacement(random.oneIn(rarity), drawn.m, drawn.k);
    drawn.b = drawPlacement(random.oneIn(rarity), drawn.n, drawn.k);
    drawn.d = drawPlacement(random.oneIn(2), drawn.m, drawn.n);
    drawn.d.broadcast = false;
    drawn.c = drawLikeD();
    drawn.cIsD = drawn.types.c == drawn.types.output && random.oneIn(3);
  }

  Per drawVector(int rarity) {
    if (!random.oneIn(rarity))
      return Per::None;
    return isOwnApi && random.oneIn(2) ? Per::Column : Per::Row;
  }

  void drawScales() {
    drawn.alpha = random.pick({1.0, 1.0, -2.0, 0.5, 0.0625, 0.3});
    // Keeps the sums of whole bytes from saturating everything.
    if (drawn.types.input == I8 && drawn.values == Values::Reals)
      drawn.alpha /= 1024;
    drawn.beta = random.pick({0.0, 0.0, 1.0, -0.5, 1.7});
    drawn.alphaVector = drawVector(4);
    bool mayHaveBetas =
        isOwnApi || (isNvidia() && drawn.alphaVector == Per::Row);
    if (drawn.beta != 0 && mayHaveBetas)
      drawn.betaVector = drawVector(3);
    if (drawn.alphaVector == Per::None && random.oneIn(32))
      drawn.alpha = 0;
  }

  Activation drawActivation() {
    const Activation activations[] = {{Kind::Relu, 0, INFINITY},
                                      {Kind::Relu, -1, 6},
                                      {Kind::Gelu, 1},
                                      {Kind::Gelu, 0.5},
                                      {Kind::Abs},
                                      {Kind::LeakyRelu, 0.1},
                                      {Kind::Sigmoid},
                                      {Kind::Tanh, 0.25, -2}};
    Activation activation = random.pick(activations);
    bool isBounded =
        activation.kind == Kind::Sigmoid || activation.kind == Kind::Tanh;
    return isBounded && drawn.types.output == I8 ? Activation{} : activation;
  }

  void drawRestOfEpilogue() {
    Format input = drawn.types.input;
    drawn.bias = drawVector(2);
    drawn.biasFormat = getBytes(input) == 2 && random.oneIn(2) ? input : F32;
    drawn.biasPlacement = drawPlacement(false, 0, 0);
    if (random.oneIn(2))
      drawn.activation = drawActivation();
    if (input != I8 && random.oneIn(5)) {
      drawn.gate = random.pick({input, drawn.types.output, F32});
      drawn.gatePlacement = drawLikeD();
    }
  }

  Random random;
  Case drawn;
  bool isOwnApi = false;
  /// Whether the case is like a real layer, which the fastest kernels need.
  bool isTidy = false;
};

TEST_TABLE(Property) {
  uint64_t seed = getSetting("SPARSELT_TEST_SEED", 1);
  uint64_t count = getSetting("SPARSELT_TEST_CASES", 100);
  Random seeds(seed);
  for (uint64_t index = 0; index < count; ++index) {
    table.add(std::to_string(index), [=, caseSeed = seeds.next()] {
      SCOPED_TRACE(testing::Message()
                   << "replay with SPARSELT_TEST_SEED=" << seed
                   << " SPARSELT_TEST_CASES=" << count
                   << " --gtest_filter=Property." << index);
      expectRight(CaseDrawer(caseSeed).draw());
    });
  }
}

} // namespace
} // namespace sparselt::test
