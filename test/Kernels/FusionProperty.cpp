//===- FusionProperty.cpp - Random fusions against the reference ----------===//
//
// Takes the settings of Property.cpp, and draws a quarter as many cases.
//
//===----------------------------------------------------------------------===//

#include "test/Support/Fusion.h"
#include "test/Support/TestTable.h"

namespace sparselt::test {
namespace {

using enum Format;

class FusionDrawer {
public:
  explicit FusionDrawer(uint64_t seed)
      : random(seed), isTidy(random.oneIn(2)) {}

  void run() {
    drawn.seed = random.next();
    drawn.isPaired = random.oneIn(2);
    drawn.types = {random.pick(getInputFormats()), drawFormat()};
    drawSizes();
    drawn.a = drawPlacement(random.oneIn(4));
    drawn.b = drawPlacement(random.oneIn(4));
    drawn.d = drawPlacement(!random.oneIn(4));
    drawFormula();

    FusionRunner runner(drawn);
    std::vector<std::string> schedules =
        borrowSchedules(runner.problem, random.pick({16, 64, 256, 1024, 8192}));
    if (!schedules.empty() && !random.oneIn(4))
      runner.problem.schedule =
          schedules[random.next() % schedules.size()].c_str();
    runTraced(join(drawn.formula, toString(drawn.types), drawn.batch, drawn.m,
                   drawn.n, drawn.k, drawn.counts.size()),
              [&] { runner.run(); });
  }

private:
  Format drawFormat() {
    return random.pick({F16, BF16, BF16, F32, I8, getByteFormat()});
  }

  Placement drawPlacement(bool columnMajor) {
    if (isTidy)
      return {columnMajor, random.pick({0, 0, 128})};
    return {columnMajor, random.pick({0, 0, 1, 16}), random.pick({0, 3, 16}),
            random.pick({0, 0, 1})};
  }

  void drawSizes() {
    int64_t most = isSimulated() ? 160 : 400;
    drawn.m =
        isTidy ? 16 * random.between(1, most / 16) : random.between(1, most);
    drawn.n = random.between(1, random.oneIn(2) ? 20 : most);
    drawn.k = isTidy ? 32 * random.between(1, 36) : 8 * random.between(1, 80);
    if (random.oneIn(3))
      drawn.counts.resize(random.pick({1, 2, 5, 9}));
    else if (random.oneIn(4))
      drawn.batch = 2;
    // They may end before the tokens do, or after.
    for (int32_t &count : drawn.counts)
      count = random.oneIn(3)
                  ? 0
                  : random.between(1, 1 + 3 * drawn.n / drawn.counts.size());
  }

  /// Each operand is added or multiplied by in turn.
  void drawFormula() {
    drawn.formula = drawn.isPaired ? "x = (gate - 3 * up)" : "x = (sum)";
    int count = random.between(0, 4);
    for (int index = 0; index < count; ++index) {
      drawn.operands.push_back(
          {join("a", index),
           Named::Kind(random.between(Named::Scalar, Named::Full)),
           drawFormat(), random.oneIn(2), drawPlacement(!random.oneIn(4))});
      drawn.formula.insert(4, "(");
      drawn.formula += (index % 2 ? " + " : " * ") + join("a", index) + ")";
    }
    if (random.oneIn(3))
      drawn.operands.push_back({"x", Named::Output, drawFormat(), false,
                                drawPlacement(!random.oneIn(4))});
    if (random.oneIn(3)) {
      drawn.operands.push_back({"top", Named::Maximum});
      drawn.formula += "; top = amax(2000 - abs(x))";
    }
    drawn.formula += "; x / 4";
    drawn.tolerance = 2e-4;
    drawn.compute = [count](Names &v) {
      double x = v.contains("sum") ? v["sum"] : v["gate"] - 3 * v["up"];
      for (int index = 0; index < count; ++index)
        x = index % 2 ? x + v[join("a", index)] : x * v[join("a", index)];
      v["x"] = x;
      v["top"] = 2000 - std::abs(x);
      v["d"] = x / 4;
    };
  }

  Random random;
  /// Whether the case is like a real layer, which the fastest kernels need.
  bool isTidy;
  Fusion drawn;
};

TEST_TABLE(FusionProperty) {
  Random seeds(getSetting("SPARSELT_TEST_SEED", 1));
  for (uint64_t index = 0; index < getSetting("SPARSELT_TEST_CASES", 100) / 4;
       ++index)
    table.add(std::to_string(index),
              [seed = seeds.next()] { FusionDrawer(seed).run(); });
}

} // namespace
} // namespace sparselt::test
