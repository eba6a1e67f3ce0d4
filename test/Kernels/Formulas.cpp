//===- Formulas.cpp - The language of epilogues ---------------------------===//

#include "test/Support/Fusion.h"
#include "test/Support/TestTable.h"

#include <cmath>

namespace sparselt::test {
namespace {

using enum Format;

struct Function {
  const char *text;
  double (*compute)(double x, double y);
};

/// x is a multiple of 1/8 that reaches about 15, and y lies in [-1, 1].
const std::vector<Function> kFunctions[] = {
    {{"1 - 2 - x * 3 / 4 / y",
      [](double x, double y) { return -1 - x * 3 / 4 / y; }},
     {"-x - -(y + .5e1)", [](double x, double y) { return y + 5 - x; }},
     {"(x < 1) + 2 * (x <= 1) + 4 * (x > 1 + 1) + 8 * (x >= 2) + 16 * (x == 0) "
      "+ 32 * (x != 3)",
      [](double x, double) -> double {
        return (x < 1) + 2 * (x <= 1) + 4 * (x > 2) + 8 * (x >= 2) +
               16 * (x == 0) + 32 * (x != 3);
      }},
     {"where(x, y, 7)", [](double x, double y) { return x ? y : 7; }},
     {"min(x, y) + 3 * max(x, y)",
      [](double x, double y) { return std::min(x, y) + 3 * std::max(x, y); }},
     {"relu(max(min(sqrt(x), 2), 1))",
      [](double x, double) {
        return x < 0 ? NAN : std::clamp(std::sqrt(x), 1.0, 2.0);
      }}},
    {{"relu(x)", [](double x, double) { return std::max(x, 0.0); }},
     {"sigmoid(x + y)",
      [](double x, double y) { return 1 / (1 + std::exp(-x - y)); }},
     {"silu(x * 16)",
      [](double x, double) { return 16 * x / (1 + std::exp(-16 * x)); }},
     {"gelu(x * y)",
      [](double x, double y) {
        return x * y / 2 * std::erfc(-x * y / std::sqrt(2));
      }},
     {"gelu(x * 1e9)", [](double x, double) { return std::max(x * 1e9, 0.0); }},
     {"gelu_tanh(x)",
      [](double x, double) {
        return x / 2 *
               (1 + std::tanh(0.7978845608 * (x + 0.044715 * x * x * x)));
      }},
     {"tanh(x * y)", [](double x, double y) { return std::tanh(x * y); }}},
    {{"abs(x) + floor(x) * 32",
      [](double x, double) { return std::abs(x) + std::floor(x) * 32; }},
     {"ceil(x) + round(x) * 32",
      [](double x, double) { return std::ceil(x) + std::nearbyint(x) * 32; }},
     {"rsqrt(x)", [](double x, double) { return 1 / std::sqrt(x); }},
     {"exp(x)", [](double x, double) { return std::exp(x); }},
     {"exp2(x)", [](double x, double) { return std::exp2(x); }},
     {"expm1(y)", [](double, double y) { return std::expm1(y); }},
     {"erf(x)", [](double x, double) { return std::erf(x); }}},
    {{"log(x)", [](double x, double) { return std::log(x); }},
     {"log2(x)", [](double x, double) { return std::log2(x); }},
     {"log1p(y)", [](double, double y) { return std::log1p(y); }},
     {"sin(x) + 2 * cos(y)",
      [](double x, double y) { return std::sin(x) + 2 * std::cos(y); }},
     {"pow(abs(x), y)",
      [](double x, double y) { return std::pow(std::abs(x), y); }}}};

TEST_TABLE(Formulas) {
  // Several functions share a kernel, each with an output of its own.
  for (int number = 0; const std::vector<Function> &functions : kFunctions) {
    Fusion fusion{.formula = "x = sum / 8\r\n",
                  .operands = {{"y", Named::Full}},
                  .tolerance = 2e-6};
    for (size_t index = 0; index < functions.size(); ++index) {
      fusion.operands.push_back({join("out", index), Named::Output});
      fusion.formula +=
          join("out", index) + " = " + functions[index].text + ";\n";
    }
    fusion.formula += "\tx;";
    fusion.compute = [&functions](Names &v) {
      v["d"] = v["sum"] / 8;
      for (size_t index = 0; index < functions.size(); ++index)
        v[join("out", index)] = functions[index].compute(v["d"], v["y"]);
    };
    table.add(join("functions", number++), [=] { FusionRunner(fusion).run(); });
  }

  table.add("without_the_product", [] {
    FusionRunner({.formula = "r * c",
                  .compute = [](Names &v) { v["d"] = v["r"] * v["c"]; },
                  .operands = {{"r", Named::PerRow, BF16},
                               {"c", Named::PerColumn, I32}}})
        .run();
  });

  // Under the largest tiles, they overflow the registers.
  table.add("most_operands", [] {
    Fusion fusion{.formula = "sum", .types = {F16, F32}, .m = 33, .n = 17};
    for (int index = 0; index < SPARSELT_MAX_OPERANDS; ++index) {
      fusion.operands.push_back(
          {join("x", index), Named::Kind(std::min(1 + index % 8, 4)), F16});
      fusion.formula += "+" + std::to_string(index) + "*" + join("x", index);
    }
    fusion.compute = [](Names &v) {
      v["d"] = v["sum"];
      for (int index = 0; index < SPARSELT_MAX_OPERANDS; ++index)
        v["d"] += index * v[join("x", index)];
    };
    fusion.tolerance = 1e-4;
    FusionRunner runner(fusion);
    runner.run();
    std::string largest = borrowSchedules(runner.problem, 8192).at(0);
    runner.problem.schedule = largest.c_str();
    runner.run();
  });
}

} // namespace
} // namespace sparselt::test
