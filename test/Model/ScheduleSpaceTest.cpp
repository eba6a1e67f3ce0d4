//===- ScheduleSpaceTest.cpp - The schedules that are offered -------------===//

#include "sparselt/Model/ScheduleSpace.h"

#include <gmock/gmock.h>
#include <set>

using namespace sparselt;
using enum ElementType;

namespace {

std::vector<Schedule> rank(const Target &target, const MatmulShape &shape) {
  return rankSchedules(target, target.throughput.computeUnits, shape);
}

MatmulShape getLayer(ElementType input, int64_t tokens) {
  return {.input = input,
          .output = getAccumulatorType(input),
          .m = 4096,
          .n = tokens,
          .k = 4096};
}

/// The same problem with nothing but element alignment.
MatmulShape misalign(MatmulShape shape) {
  shape.values.alignment = shape.dense.alignment = getBytes(shape.input);
  shape.positions.alignment = 1;
  shape.result.alignment = getBytes(shape.output);
  return shape;
}

std::vector<MatmulShape> getShapes(ElementType input) {
  MatmulShape tiny = getLayer(input, 1), transposed = getLayer(input, 512);
  tiny.m = 1;
  tiny.k = 8;
  transposed.values.rowsAreContiguous = true;
  transposed.dense.rowsAreContiguous = true;
  MatmulShape worst = misalign(transposed);
  for (auto *operand : {&worst.values, &worst.positions, &worst.dense})
    operand->hasSmallStrides = false;
  return {getLayer(input, 16), getLayer(input, 8192), tiny, transposed, worst};
}

template <typename Check>
void forEachProblem(Check check) {
  for (const Target &target : getTargets())
    for (auto input : {F16, BF16, F32, I8, E4M3, E5M2, E4M3FNUZ, E5M2FNUZ}) {
      if (!target.multiplies(input))
        continue;
      int number = 0;
      for (const MatmulShape &shape : getShapes(input)) {
        SCOPED_TRACE(testing::Message() << target.name << ' ' << getName(input)
                                        << " shape " << number++);
        check(target, shape);
      }
    }
}

TEST(ScheduleSpace, OffersLegalAndDistinctSchedulesInAFixedOrder) {
  forEachProblem([](const Target &target, const MatmulShape &shape) {
    std::vector<Schedule> schedules = rank(target, shape);
    EXPECT_THAT(schedules.size(),
                testing::AllOf(testing::Ge(1), testing::Le(kMaxSchedules)));
    EXPECT_EQ(rank(target, shape), schedules);
    std::set<std::string> texts;
    for (const Schedule &schedule : schedules) {
      std::string text = toString(schedule);
      EXPECT_EQ(findBrokenRule(target, shape, schedule), std::nullopt) << text;
      EXPECT_TRUE(texts.insert(text).second) << text;
      EXPECT_EQ(parseSchedule(text), schedule) << text;
    }
  });
}

TEST(ScheduleSpace, AdaptsToPoorAlignmentWithoutANewWorkspace) {
  forEachProblem([](const Target &target, const MatmulShape &shape) {
    int units = target.throughput.computeUnits;
    Schedule planned = rank(target, shape).at(0);
    EXPECT_EQ(adaptSchedule(target, units, shape, planned), planned);
    Schedule adapted = adaptSchedule(target, units, misalign(shape), planned);
    EXPECT_EQ(findBrokenRule(target, misalign(shape), adapted), std::nullopt);
    EXPECT_TRUE(adapted == planned || !needsWorkspace(adapted));
  });
}

TEST(ScheduleSpace, IsEmptyForATypeThatTheChipLacks) {
  EXPECT_TRUE(rank(*lookupTarget("gfx942"), getLayer(F32, 16)).empty());
  EXPECT_TRUE(rank(*lookupTarget("sm_80"), getLayer(E4M3, 16)).empty());
}

TEST(ScheduleSpace, DoesNotMulticastManyMissingTokens) {
  const Target &target = *lookupTarget("sm_90a");
  MatmulShape shape = getLayer(BF16, 768);
  shape.m = 27648;
  EXPECT_EQ(rank(target, shape).at(0).clusterM, 2);
  shape.n = 640;
  EXPECT_EQ(rank(target, shape).at(0).clusterM, 1);
}

TEST(ScheduleSpace, TheBestTileWidensWithTheTokens) {
  for (const Target &target : getTargets()) {
    SCOPED_TRACE(target.name);
    EXPECT_LE(rank(target, getLayer(BF16, 16)).at(0).tileN, 16);
    EXPECT_GE(rank(target, getLayer(BF16, 8192)).at(0).tileN, 64);
  }
}

} // namespace
