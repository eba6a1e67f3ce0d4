//===- Fusions.cpp - Further outputs, gated pairs and experts -------------===//

#include "test/Support/Fusion.h"
#include "test/Support/TestTable.h"

#include <cmath>

namespace sparselt::test {
namespace {

using enum Format;

double silu(double x) { return x / (1 + std::exp(-x)); }

/// A GPU has the time for every schedule.
int getStride() { return isSimulated() ? 7 : 1; }

void addRun(const TestTable &table, const std::string &name,
            const Fusion &fusion) {
  table.add(name, [=] { FusionRunner(fusion).run(); });
}

void addSchedules(const TestTable &table, const std::string &name,
                  const Fusion &fusion) {
  table.add(name, [=] {
    FusionRunner(fusion).runSchedules({16, 256, 8192}, getStride());
  });
}

/// hipBLASLt's scales, with the value before the last and its amax.
Fusion getScaled() {
  return {.formula =
              "x = alpha * sa * sb * sum + sc * c; top = amax(x); x * sd",
          .compute =
              [](Names &v) {
                v["top"] = v["x"] = v["alpha"] * v["sa"] * v["sb"] * v["sum"] +
                                    v["sc"] * v["c"];
                v["d"] = v["x"] * v["sd"];
              },
          .operands = {{"top", Named::Maximum},
                       {"alpha", Named::Scalar},
                       {"sa", Named::PerRow},
                       {"sb", Named::PerColumn},
                       {"sc", Named::One},
                       {"sd", Named::One},
                       {"c", Named::Full, BF16},
                       {"x", Named::Output, F16}}};
}

/// What lies past the edges would be the largest, if it counted.
Fusion getLargest() {
  return {.formula = "top = amax(1000 - abs(sum) - 5 * abs(bias)); sum",
          .compute =
              [](Names &v) {
                v["top"] = 1000 - std::abs(v["sum"]) - 5 * std::abs(v["bias"]);
                v["d"] = v["sum"];
              },
          .operands = {{"top", Named::Maximum}, {"bias", Named::PerRow, I8}},
          .types = {BF16},
          .m = 72,
          .n = 35};
}

TEST_TABLE(Outputs) {
  Fusion fusion = getScaled();
  addRun(table, "scaled", fusion);
  fusion.types = {getByteFormat(), getByteFormat()};
  fusion.m = 83;
  fusion.batch = 2;
  fusion.d.columnMajor = false;
  addRun(table, "scaled_bytes", fusion);
  fusion.k = 1024;
  fusion.splitK = 2;
  addRun(table, "scaled_split", fusion);
  addRun(table, "amax_within_the_edges", getLargest());
  if (!isSimulated())
    addSchedules(table, "amax_schedules", getLargest());

  addRun(table, "saturates",
         {.formula = "sum * 100",
          .compute = [](Names &v) { v["d"] = v["sum"] * 100; },
          .types = {F16, getByteFormat()}});
  addRun(table, "amax_of_nan",
         {.formula = "top = amax(sqrt(sum)); sum",
          .compute = [](Names &v) { v["top"] = std::sqrt(v["d"] = v["sum"]); },
          .operands = {{"top", Named::Maximum}}});
  table.add("amax_of_nothing", [] {
    FusionRunner runner(getLargest());
    runner.problem.n = 0;
    runner.launch();
    float top = -1;
    Driver::get().copy(&top, runner.problem.operands[0].matrix.data,
                       sizeof top);
    EXPECT_EQ(top, 0);
  });
}

Fusion getSwiGlu() {
  return {.formula = "silu(gate * sg * sx / 8) * (up * su * sx)",
          .compute =
              [](Names &v) {
                v["d"] = silu(v["gate"] * v["sg"] * v["sx"] / 8) * v["up"] *
                         v["su"] * v["sx"];
              },
          .operands = {{"sg", Named::PerRow, F32, true},
                       {"su", Named::PerRow, F32, true},
                       {"sx", Named::PerColumn}},
          .types = {BF16},
          .isPaired = true};
}

TEST_TABLE(Pairs) {
  auto vary = [&](const std::string &name, auto change, auto add) {
    Fusion fusion = getSwiGlu();
    change(fusion);
    add(table, name, fusion);
  };
  for (Format input : getInputFormats())
    vary(
        std::string(getName(input)), [&](Fusion &f) { f.types = {input, F32}; },
        addRun);
  for (int64_t m : {1, 13, 136})
    vary(join("rows", m), [&](Fusion &f) { f.m = m; }, addRun);
  vary("batches", [](Fusion &f) { f.batch = 3; }, addRun);
  vary("no_k", [](Fusion &f) { f.k = 0; }, addRun);
  vary("transposed", [](Fusion &f) { f.a.columnMajor = true; }, addRun);
  vary(
      "unaligned", [](Fusion &f) { f.a = {.padding = 1, .offset = 1}; },
      addRun);
  vary(
      "huge_strides",
      [](Fusion &f) {
        f.a.padding = 3 << 20;
        f.m = 24;
      },
      addRun);
  for (bool columnMajor : {false, true})
    vary(
        join("split", columnMajor),
        [&](Fusion &f) {
          f.batch = 2;
          f.m = columnMajor ? 40 : 37;
          f.k = 1024;
          f.splitK = 2;
          f.d.columnMajor = columnMajor;
        },
        addRun);
  auto addLayer = [&](Types types, int64_t k) {
    vary(
        join("schedules", toString(types), k),
        [&](Fusion &f) {
          f.types = types;
          f.m = 152;
          f.n = isSimulated() ? 40 : 272;
          f.k = k;
        },
        addSchedules);
  };
  addLayer({BF16}, 1152);
  if (isSimulated())
    return;
  addLayer({F16}, 1056);
  addLayer({getByteFormat(), BF16}, 2048);
  addLayer({I8, getByteFormat()}, 1152);
}

Fusion getExperts() {
  return {.formula = "d = sum * route + bias; top = amax(d)",
          .compute =
              [](Names &v) {
                v["top"] = v["d"] = v["sum"] * v["route"] + v["bias"];
              },
          .operands = {{"route", Named::PerColumn, F16},
                       {"bias", Named::PerRow, F32, true},
                       {"top", Named::Maximum}},
          .n = 64,
          .counts = {0, 5, 0, 33, 1, 16, 0, 9}};
}

TEST_TABLE(Experts) {
  auto vary = [&](const std::string &name, auto change) {
    Fusion fusion = getExperts();
    change(fusion);
    addRun(table, name, fusion);
  };
  vary("one", [](Fusion &f) { f.counts = {64}; });
  vary("bytes", [](Fusion &f) { f.types = {getByteFormat(), F16}; });
  vary("tokens_contiguous", [](Fusion &f) {
    f.b.columnMajor = true;
    f.d.columnMajor = false;
  });
  vary("no_k", [](Fusion &f) { f.k = 0; });
  vary("split", [](Fusion &f) {
    f.k = 1024;
    f.splitK = 2;
  });
  vary("many", [](Fusion &f) {
    f.m = 16;
    f.k = 64;
    f.counts.assign(203, 0);
    for (Random random(1); int token : std::vector<int>(f.n, 1))
      f.counts[random.between(0, 202)] += token;
  });

  // The counts change under one captured launch.
  table.add("counts", [] {
    FusionRunner runner(getExperts());
    runner.run();
    Driver &driver = Driver::get();
    Stream stream;
    driver.beginCapture(stream);
    runner.launch(stream);
    Driver::Graph graph = driver.endCapture(stream);
    for (const std::vector<int32_t> &counts : std::vector<std::vector<int32_t>>{
             {0, 0, 0, 0, 0, 0, 0, 0},
             {0, 0, 0, 0, 0, 0, 0, 64},
             {1, 1, 1, 1, 17, 17, 17, 9},
             {3, 0, 4, 0, 0, 0, 0, 0},
             {-7, 20, INT32_MIN, 20, 20, 20, 20, 0},
             {9, INT32_MAX, INT32_MAX, INT32_MAX, INT32_MAX, 1, 1, 1}}) {
      runner.setCounts(counts);
      driver.launchGraph(graph, stream);
      runner.check();
    }
    driver.destroyGraph(graph);
  });

  Fusion gated = getSwiGlu();
  gated.m = 136;
  gated.k = 1024;
  gated.counts =
      isSimulated() ? std::vector{3, 0, 37} : std::vector{3, 0, 517, 0, 64, 1};
  gated.n = isSimulated() ? 42 : 590;
  addSchedules(table, "gated_schedules", gated);
  if (isSimulated())
    return;
  // More tiles than the device holds workgroups.
  vary("large", [](Fusion &f) {
    f.m = 1040;
    f.n = 400;
    f.k = 128;
    f.counts.assign(48, 11);
    std::fill_n(f.counts.begin() + 5, 13, 0);
  });
}

} // namespace
} // namespace sparselt::test
