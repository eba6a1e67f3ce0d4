//===- Fusions.cpp - The rules of formulas, pairs and groups --------------===//

#include "Expect.h"
#include "test/Support/Fusion.h"

namespace sparselt::test {
namespace {

using Problem = sparseltProblem;

sparseltStatus prepare(const Problem &problem) {
  size_t bytes;
  return sparseltPrepareMatmul(&problem, &bytes);
}

TEST(FusionRules, NamesEachMistakeOfAFormula) {
  FusionRunner runner({.operands = {{"x", Named::Scalar}}});
  const std::pair<std::string, const char *> cases[] = {
      {"", "expected an expression for 'd'"},
      {"t = sum * x", "expected an expression for 'd'"},
      {"d = amax(sum * x)", "expected an expression for 'd'"},
      {"sum * x +", "character 10 of the epilogue: expected a number"},
      {"(sum * x", "expected ')'"},
      {"sum x", "expected an operator"},
      {"sum ** x", "character 6"},
      {"sum * x\n + 1", "expected a number"},
      {"sum * x } // \"", "character 9"},
      {"sum \xC3\x97 x", "character 5"},
      {"swish(sum * x)", "no function 'swish'"},
      {"max(sum * x)", "max takes 2 arguments"},
      {"sum * x * 1e39", "range of f32"},
      {"sum * x * y", "'y' is no operand"},
      {"gate * up * x", "the product is called 'sum'"},
      {"sum", "does not mention the operand 'x'"},
      {"sum * x; sum", "'d' is assigned after"},
      {"x = x + 1; sum", "'x' is assigned after"},
      {"sum = x; sum", "cannot assign 'sum'"},
      {"x = sum; x", "x must have an element type"},
      {"x = amax(sum); sum", "one F32 with strides of 0"},
      {"t = amax(sum * x); sum", "'t' is no operand"},
      {"x = amax(sum); sum / x", "not known before the kernel ends"},
      {"x * amax(sum)", "all that a statement assigns"},
      {std::string(2000, '(') + "x", "nested at most 100 deep"},
      {std::string(2000, '-') + "x", "nested at most 100 deep"},
      {std::string(4096, ' ') + "x", "at most 4096 characters"}};
  for (const auto &[formula, message] : cases) {
    runner.problem.epilogue = formula.c_str();
    expectError(prepare(runner.problem), message);
  }
}

TEST_TABLE(FusionProblems) {
  auto add = [&](const char *name, const char *word,
                 void (*spoil)(Problem &, sparseltOperand *),
                 sparseltStatus expected = SPARSELT_INVALID_ARGUMENT) {
    table.add(name, [=] {
      FusionRunner runner(
          {.formula = "gate * up * x + y",
           .operands = {{"x", Named::Scalar}, {"y", Named::Full}},
           .isPaired = true,
           .counts = {8, 40}});
      spoil(runner.problem,
            const_cast<sparseltOperand *>(runner.problem.operands));
      expectError(sparseltMatmul(&runner.problem, nullptr, 0, nullptr), word,
                  expected);
    });
  };
  add("alpha", "replaces alpha", [](Problem &p, auto *) { p.alpha = 2; });
  add("bias", "the bias", [](Problem &p, auto *) { p.bias = p.d; });
  add("no_formula", "need an epilogue",
      [](Problem &p, auto *) { p.epilogue = nullptr; });
  add("many_operands", "0 to 32",
      [](Problem &p, auto *) { p.numOperands = 33; });
  add("null_operands", "null",
      [](Problem &p, auto *) { p.operands = nullptr; });
  add("null_name", "null", [](Problem &, auto *o) { o[0].name = nullptr; });
  add("null_data", "y must not be null",
      [](Problem &, auto *o) { o[1].matrix.data = nullptr; });
  add("same_name", "two operands", [](Problem &, auto *o) { o[0].name = "y"; });
  add("name_of_a_sum", "the name 'up'",
      [](Problem &, auto *o) { o[0].name = "up"; });
  add("no_counts", "counts must not be null",
      [](Problem &p, auto *) { p.tokenCounts = nullptr; });
  add("counts_without_flag", "SPARSELT_GROUPED", [](Problem &p, auto *) {
    p.flags = SPARSELT_PAIRED;
    p.batch = 1;
  });
  add("shared_weight", "differs among experts",
      [](Problem &p, auto *) { p.a.values.batchStride = 0; });
  add("twice_too_many_rows", "twice m",
      [](Problem &p, auto *) { p.m = 1 << 30; });
  add(
      "distant_halves", "2 GiB",
      [](Problem &p, auto *) { p.a.values.rowStride = 1 << 23; },
      SPARSELT_UNSUPPORTED);
}

TEST(FusionRules, AnAmaxIsNoInput) {
  FusionRunner runner(
      {.formula = "new = amax(sum); sum / old",
       .operands = {{"new", Named::Maximum}, {"old", Named::One}}});
  auto *operands = const_cast<sparseltOperand *>(runner.problem.operands);
  operands[1].matrix = operands[0].matrix;
  expectError(prepare(runner.problem),
              "new is cleared first, so it cannot also be old");
}

TEST(FusionRules, Quantize) {
  DeviceMatrix wide(Matrix(Format::F16, {1, 4, 16})),
      narrow(Matrix(Format::I8, {1, 4, 16}));
  sparseltMatrix in = wide.getView(), out = narrow.getView();
  auto *scales = static_cast<float *>(wide.getData());
  expectError(sparseltQuantize({1, 4, 16}, &in, &out, nullptr, nullptr),
              "the scales");
  expectError(sparseltQuantize({1, 4, 16}, &out, &out, scales, nullptr),
              "from F16");
  expectError(sparseltQuantize({1, 4, 16}, &in, &in, scales, nullptr), "to I8");
  expectError(sparseltQuantize({1, 4, 12}, &in, &out, scales, nullptr),
              "multiple of 8");
  EXPECT_EQ(sparseltQuantize({1, 0, 16}, &in, &out, nullptr, nullptr),
            SPARSELT_SUCCESS);
  wide.expectUnchanged("the input");
}

/// Version 0.1's struct ended before the formula.
TEST(FusionRules, ShorterProblemsKeepWorking) {
  SparseLtRunner runner;
  runner.problem.structSize = 440;
  static_assert(offsetof(Problem, epilogue) == 440);
  runner.problem.epilogue = "what follows the struct on the stack";
  runner.problem.numOperands = -1;
  runner.prepare();
  runner.run();
}

} // namespace
} // namespace sparselt::test
