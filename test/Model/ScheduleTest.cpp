//===- ScheduleTest.cpp - A schedule's text and rules ---------------------===//

#include "sparselt/Model/Schedule.h"
#include "sparselt/Model/Instruction.h"

#include <gmock/gmock.h>

using namespace sparselt;
using testing::HasSubstr;

namespace {

TEST(ScheduleText, NamesEveryField) {
  Schedule schedule{.instruction = lookupInstruction("wgmma_64xNx32_b16"),
                    .tileM = 128,
                    .tileN = 192,
                    .tileK = 64,
                    .wavesM = 8,
                    .wavesN = 1,
                    .stages = 4,
                    .splitK = 3,
                    .clusterM = 2,
                    .clusterN = 5,
                    .band = 7};
  std::string text = "wgmma_64xNx32_b16/128x192x64/w8x1/s4/k3/c2x5/b7";
  EXPECT_EQ(toString(schedule), text);
  EXPECT_EQ(parseSchedule(text), schedule);
}

TEST(ScheduleText, MustBeWholeAndWellFormed) {
  std::string text = "smfmac_16x16x32_b16/64x64x64/w2x2/s2/k1/c1x1/b8";
  ASSERT_TRUE(parseSchedule(text));
  for (size_t length = 0; length < text.size(); ++length)
    EXPECT_FALSE(parseSchedule(text.substr(0, length))) << length;
  for (const std::string &damaged :
       {text + "/", text + "9999999999", " " + text, text.substr(1)})
    EXPECT_FALSE(parseSchedule(damaged)) << damaged;
}

struct ScheduleRules : testing::Test {
  /// The rule that the instruction, followed by `rest`, breaks.
  std::string check(const char *target, const std::string &instruction,
                    const char *rest) const {
    return findBrokenRule(*lookupTarget(target), shape,
                          parseSchedule(instruction + '/' + rest).value())
        .value_or("");
  }
  std::string amd(const char *rest) const {
    return check("gfx942", "smfmac_16x16x32_b16", rest);
  }
  std::string hopper(const char *rest = "128x64x64/w8x1/s4/k1/c1x1/b1") const {
    return check("sm_90a", "wgmma_64xNx32_b16", rest);
  }

  MatmulShape shape{.input = ElementType::F16,
                    .output = ElementType::F16,
                    .m = 4096,
                    .n = 4096,
                    .k = 4096};
};

TEST_F(ScheduleRules, TheInstructionSuitsChipAndType) {
  const char *rest = "64x64x64/w2x2/s2/k1/c1x1/b1";
  EXPECT_EQ(amd(rest), "");
  EXPECT_EQ(check("gfx942", "swmmac_16x16x32_b16", rest),
            "gfx942 has no swmmac_16x16x32_b16");
  EXPECT_EQ(check("gfx942", "smfmac_16x16x64_b8", rest),
            "smfmac_16x16x64_b8 does not multiply f16 on gfx942");
  shape.input = ElementType::E4M3;
  EXPECT_EQ(check("gfx942", "smfmac_16x16x64_b8", rest),
            "smfmac_16x16x64_b8 does not multiply f8E4M3FN on gfx942");
}

TEST_F(ScheduleRules, NumbersAreInRange) {
  EXPECT_THAT(amd("64x64x64/w2x2/s2/k1/c1x1/b0"), HasSubstr("from 1 to 512"));
  EXPECT_THAT(amd("1024x64x64/w2x2/s2/k1/c1x1/b1"), HasSubstr("from 1 to 512"));
  EXPECT_THAT(amd("64x64x96/w2x2/s2/k1/c1x1/b1"), HasSubstr("power of two"));
  EXPECT_THAT(amd("64x64x16/w2x2/s2/k1/c1x1/b1"), HasSubstr("at least 32"));
  EXPECT_THAT(amd("64x64x64/w2x2/s17/k1/c1x1/b1"), HasSubstr("16 stages"));
  EXPECT_THAT(amd("64x64x64/w2x2/s2/k33/c1x1/b1"), HasSubstr("32 parts of K"));
}

TEST_F(ScheduleRules, TheKernelFitsTheChip) {
  EXPECT_THAT(amd("128x128x256/w2x2/s2/k1/c1x1/b1"),
              HasSubstr("bytes of shared memory, but gfx942 has 65536"));
  EXPECT_THAT(amd("256x256x32/w1x1/s1/k1/c1x1/b1"),
              HasSubstr("registers, but a thread can have 512"));
}

TEST_F(ScheduleRules, WavesShareTheTileEvenly) {
  EXPECT_THAT(amd("96x64x64/w3x1/s2/k1/c1x1/b1"), HasSubstr("powers of two"));
  EXPECT_THAT(amd("128x64x64/w8x4/s2/k1/c1x1/b1"), HasSubstr("1024 threads"));
  EXPECT_THAT(amd("48x64x64/w2x2/s2/k1/c1x1/b1"),
              HasSubstr("m must be a multiple of 32"));
  EXPECT_THAT(amd("64x48x64/w2x2/s2/k1/c1x1/b1"),
              HasSubstr("n must be a multiple of 32"));
  EXPECT_THAT(amd("64x64x64/w2x2/s2/k1/c2x1/b1"), HasSubstr("have clusters"));
  EXPECT_EQ(check("sm_80", "mma_sp_16x8x32_b16", "64x64x64/w2x2/s1/k1/c1x1/b1"),
            "mma.sp needs at least two stages");
}

TEST_F(ScheduleRules, WarpGroupsHaveTheirOwnShapes) {
  EXPECT_EQ(hopper(), "");
  for (auto [rest, rule] :
       {std::pair("128x64x64/w4x2/s4/k1/c1x1/b1", "wgmma needs waves ="),
        {"192x64x64/w8x1/s4/k1/c1x1/b1", "m must be a multiple of 128"},
        {"128x24x64/w8x1/s4/k1/c1x1/b1", "n must be a multiple of 16"},
        {"128x272x64/w8x1/s4/k1/c1x1/b1", "at most 256x256"},
        {"128x64x32/w8x1/s4/k1/c1x1/b1", "128 bytes of k a step"},
        {"192x208x64/w12x1/s4/k1/c1x1/b1", "three warp groups"},
        {"128x64x64/w8x1/s1/k1/c1x1/b1", "at least two stages"},
        {"128x64x64/w8x1/s4/k1/c1x3/b1", "a cluster has 1, 2 or 4 tiles"},
        {"128x64x128/w8x1/s4/k9/c1x1/b1", "up to 8 parts of K"},
        {"128x64x128/w8x1/s4/k2/c2x1/b1", "a cluster of its own"},
        {"128x64x64/w8x1/s4/k2/c1x1/b1", "256 bytes of k a step"}})
    EXPECT_THAT(hopper(rest), HasSubstr(rule)) << rest;
}

TEST_F(ScheduleRules, WarpGroupsNeedAlignedFactors) {
  shape.dense.alignment = 8;
  EXPECT_THAT(hopper(), HasSubstr("16-byte aligned factors"));
}

TEST_F(ScheduleRules, WarpGroupsNeedWholeWordsOfPositions) {
  shape.positions.lineMultiple = 2;
  EXPECT_THAT(hopper(), HasSubstr("multiples of 4 bytes"));
}

TEST_F(ScheduleRules, WarpGroupsTransposeOnlyHalves) {
  shape.dense.rowsAreContiguous = true;
  EXPECT_EQ(hopper(), "");
  shape.input = ElementType::I8;
  EXPECT_THAT(
      check("sm_90a", "wgmma_64xNx64_b8", "128x64x128/w8x1/s4/k1/c1x1/b1"),
      HasSubstr("transposes 16-bit types only"));
}

} // namespace
