//===- TargetTest.cpp - The chips and what they multiply ------------------===//

#include "sparselt/Model/Target.h"

#include <gmock/gmock.h>

using namespace sparselt;
using enum ElementType;

namespace {

TEST(Target, OthersAreRefusedByName) {
  for (const char *name :
       {"", "gfx90a", "gfx1250", "gfx942 ", "sm_", "sm_75", "sm_99", "sm_101x"})
    EXPECT_EQ(lookupTarget(name), nullptr) << name;
  EXPECT_THAT(describeUnknownTarget("gfx1250"),
              testing::ContainsRegex("'gfx1250'.*gfx942.*sm_90a"));
}

TEST(Target, LaterNvidiaChipsGetPortablePtx) {
  const Target *later = lookupTarget("sm_121");
  ASSERT_NE(later, nullptr);
  EXPECT_EQ(later->processor, "sm_90");
}

TEST(Target, MultipliesItsOwnTypes) {
  auto getTypes = [](const char *name) {
    std::vector<ElementType> types;
    for (auto type : {F16, BF16, F32, I8, I32, E4M3, E5M2, E4M3FNUZ, E5M2FNUZ})
      if (lookupTarget(name)->multiplies(type))
        types.push_back(type);
    return types;
  };
  EXPECT_EQ(getTypes("gfx942"),
            std::vector({F16, BF16, I8, E4M3FNUZ, E5M2FNUZ}));
  for (const char *name : {"gfx950", "gfx1200", "gfx1201"})
    EXPECT_EQ(getTypes(name), std::vector({F16, BF16, I8, E4M3, E5M2}));
  EXPECT_EQ(getTypes("sm_80"), std::vector({F16, BF16, F32, I8}));
  for (const char *name : {"sm_89", "sm_90a"})
    EXPECT_EQ(getTypes(name), std::vector({F16, BF16, F32, I8, E4M3, E5M2}));
}

} // namespace
