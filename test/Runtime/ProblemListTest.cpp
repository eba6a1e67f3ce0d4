//===- ProblemListTest.cpp - Problems as lines of text --------------------===//

#include "Aot/ProblemList.h"

#include <gtest/gtest.h>

using namespace sparselt;
using Lines = std::vector<std::string>;

namespace {

/// Each problem of the list as the recorder would write it, or the error.
Lines rewrite(std::string_view list) try {
  Lines lines;
  readProblems(
      list,
      {[&](const sparseltProblem &problem, const Device &device) {
         lines.push_back(toLine(problem, device));
       },
       [&](const Packing &packing) { lines.push_back(toLine(packing)); }});
  return lines;
} catch (const Error &error) {
  return {error.what()};
}

TEST(ProblemList, EveryFieldSurvives) {
  for (const char *line :
       {"matmul m=64 n=3 k=128 type=bf16",
        "matmul batch=2 m=64 n=3 k=128 type=f8E4M3FN values=f8E4M3FN:1,64,0 "
        "positions=i8@4 b=f8E4M3FN:3,1,512@2 d=bf16 c=f16 alpha_vector=f32 "
        "beta_vector=f32:0,1,0 bias=f32@8 gate=f16 activation=scaled_gelu "
        "zero_alpha=1 fast_accumulation=1 schedule_index=3 split_k=2 "
        "target=sm_90a compute_units=114",
        "matmul m=8 n=8 k=8 type=i8 schedule=a/1x2x3",
        "matmul batch=4 m=64 n=3 k=128 type=i8 paired=1 grouped=1",
        "matmul m=8 n=8 k=8 type=i8 epilogue=s*(r>=1) .r=f16:0,1@4 .s=scalar",
        "quantize m=3 k=128 type=bf16 quantized=f8E4M3FN",
        "prune_strip m=64 k=128 type=f16 pruned=f16:136,1",
        "prune_tile m=64 k=128 type=f32 dense=f32:1,64",
        "check batch=3 m=64 k=128 type=i8",
        "compress m=64 k=128 type=f16 positions=i8:32,1",
        "decompress m=64 k=128 type=f16 values=f16@2"})
    EXPECT_EQ(rewrite(line), Lines{line});
}

TEST(ProblemList, TheUsualLayoutsAreThoseOfALinearLayer) {
  EXPECT_EQ(
      rewrite("matmul m=64 n=3 k=128 type=f16 values=f16:64,1 "
              "positions=i8:16,1 b=f16:1,128 d=f16:1,64 bias=f32:1,0@256"),
      Lines{"matmul m=64 n=3 k=128 type=f16 bias=f32"});
}

TEST(ProblemList, AFormulaBecomesOneWord) {
  sparseltProblem problem;
  sparseltInitProblem(&problem);
  problem.b.type = SPARSELT_F16;
  problem.epilogue = "x = sum * 2\r\n\tgelu(x)";
  EXPECT_TRUE(toLine(problem, {}).contains(" epilogue=x=sum*2;gelu(x)"));
}

TEST(ProblemList, ExpandsTokenCounts) {
  Lines expected;
  for (const char *n : {"1", "2", "3", "512"})
    expected.push_back(std::string("matmul m=8 n=") + n + " k=8 type=f16");
  EXPECT_EQ(rewrite("matmul type=f16 k=8 n=1..3,512 m=8"), expected);
}

TEST(ProblemList, ReadsWhatEditorsSave) {
  EXPECT_EQ(
      rewrite("\xEF\xBB\xBF# A comment\r\n\r\n  check\tm=4  k=8 type=i8\r\n"
              "\n\xEF\xBB\xBF"
              "check m=8 k=8 type=i8 # Another"),
      (Lines{"check m=4 k=8 type=i8", "check m=8 k=8 type=i8"}));
}

TEST(ProblemList, NamesEachMistake) {
  using namespace std::string_literals;
  const std::string good = "matmul m=8 n=8 k=8 type=f16 ";
  const std::pair<std::string, const char *> cases[] = {
      {"\n\ngemm m=8",
       "line 3: unknown operation 'gemm'; expected one of matmul,"},
      {"matmul m=8 n=8 type=f16", "line 1: k=... is missing"},
      {"check m=8 k=8 type=fp16", "unknown type 'fp16'; expected one of f16,"},
      {"check m=8 n=8 k=8 type=f16", "unknown field 'n'"},
      {"check m=-8 k=8 type=f16", "for m, but got '-8'"},
      {"check m=99999999999999999999 k=8 type=f16",
       "from 0 to 1073741824 for m"},
      {"matmul m=8 n=8, k=8 type=f16", "for n, but got ''"},
      {"matmul m=8 n=9..1 k=8 type=f16", "a range of n must rise"},
      {"matmul m=8 n=1..9999999 k=8 type=f16", "at most 1048576 counts"},
      {good + "m=16", "m is given twice"},
      {good + "gelu", "expected NAME=VALUE, but got 'gelu'"},
      {good + "bias=", "expected NAME=VALUE, but got 'bias='"},
      {good + "activation=silu", "unknown activation 'silu'"},
      {good + "d=f16:1", "expected two or three strides for d"},
      {good + "d=f16@3", "the alignment of d must be a power of two"},
      {"\xFF\xFEm\0"s, "expected text in UTF-8"}};
  for (const auto &[list, message] : cases) {
    std::string error = rewrite(list).at(0);
    EXPECT_TRUE(error.contains(message)) << list << "\n" << error;
  }
}

} // namespace
