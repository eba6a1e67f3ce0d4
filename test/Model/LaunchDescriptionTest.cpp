//===- LaunchDescriptionTest.cpp - Its text and its formulas --------------===//

#include "sparselt/Model/LaunchDescription.h"

#include <gmock/gmock.h>

using namespace sparselt;
using enum Formula::Kind;

namespace {

/// Has every kind of formula and argument.
LaunchDescription getExample() {
  TensorMapArgument map{.elementBytes = 2,
                        .swizzleBytes = 128,
                        .promotionBytes = 64,
                        .address = 0,
                        .sizes = {1, 2},
                        .strides = {5},
                        .box = {2, 7}};
  return {.target = "sm_90a",
          .numInputs = 2,
          .formulas = {{Constant, 64},
                       {Workspace},
                       {CeilDiv, 1, 2},
                       {Mul, 4, 2},
                       {Add, 3, 5},
                       {Min, 1, 2},
                       {Max, 1, 2}},
          .workspaceBytes = 5,
          .launches = {{.kernel = "a \"quoted\" name",
                        .grid = {4, 7, 8},
                        .threads = 384,
                        .cluster = 2,
                        .sharedBytes = 1024,
                        .persistent = true,
                        .arguments = {ScalarArgument{8, 6}, map}},
                       {.kernel = "finish",
                        .grid = {2, 2, 2},
                        .threads = 64,
                        .overlapsPrevious = true}}};
}

TEST(LaunchDescription, SurvivesItsText) {
  EXPECT_EQ(parseLaunchDescription(toString(getExample())), getExample());
}

TEST(LaunchDescription, EvaluatesFormulasInOrder) {
  auto evaluate = [](int64_t size) {
    char workspace = 0;
    std::vector<int64_t> slots(getExample().getNumSlots());
    slots[1] = size;
    getExample().evaluate(slots, &workspace);
    for (int pointer : {3, 6})
      slots[pointer] -= reinterpret_cast<int64_t>(&workspace);
    return std::vector(slots.begin() + 2, slots.end());
  };
  using testing::ElementsAre;
  EXPECT_THAT(evaluate(0), ElementsAre(64, 0, 0, 0, 0, 0, 64));
  EXPECT_THAT(evaluate(64), ElementsAre(64, 0, 1, 64, 64, 64, 64));
  EXPECT_THAT(evaluate(65), ElementsAre(64, 0, 2, 128, 128, 64, 65));
  constexpr int64_t large = int64_t(1) << 40;
  EXPECT_THAT(evaluate(large),
              ElementsAre(64, 0, large / 64, large, large, 64, large));
}

TEST(LaunchDescription, RefusesTruncatedText) {
  std::string text = toString(getExample());
  // Only the final newline can be spared.
  for (size_t length = 0; length + 1 < text.size(); ++length)
    EXPECT_FALSE(parseLaunchDescription(text.substr(0, length))) << length;
}

bool parsesWith(const std::string &before, const std::string &after) {
  std::string text = toString(getExample());
  return parseLaunchDescription(
             text.replace(text.find(before), before.size(), after))
      .has_value();
}

TEST(LaunchDescription, RefusesAnotherVersion) {
  auto getHeader = [](int version) {
    return "sparselt-launch " + std::to_string(version);
  };
  constexpr int version = LaunchDescription::kVersion;
  EXPECT_FALSE(parsesWith(getHeader(version), getHeader(version + 1)));
  EXPECT_FALSE(parsesWith(getHeader(version), getHeader(version - 1)));
}

TEST(LaunchDescription, RefusesSlotsThatAreNotYetComputed) {
  EXPECT_TRUE(parsesWith("mul %4 %2", "mul %3 %2"));
  EXPECT_FALSE(parsesWith("mul %4 %2", "mul %5 %2"));
  EXPECT_FALSE(parsesWith("mul %4 %2", "mul %-1 %2"));
  EXPECT_FALSE(parsesWith("grid %4", "grid %9"));
  EXPECT_FALSE(parsesWith("workspace-bytes %5", "workspace-bytes %9"));
}

TEST(LaunchDescription, RefusesDamagedFields) {
  EXPECT_FALSE(parsesWith("ceildiv", "divide"));
  EXPECT_FALSE(parsesWith("threads 384", "threads 0"));
  EXPECT_FALSE(parsesWith("cluster 2", "cluster 0"));
  EXPECT_FALSE(parsesWith("scalar 8", "scalar 9"));
  EXPECT_FALSE(parsesWith("box 2 %2 %7", "box 1 %2"));
  EXPECT_FALSE(parsesWith("launches 2", "launches 1"));
  EXPECT_FALSE(parsesWith("launches 2", "launches 1000000000000"));
}

} // namespace
