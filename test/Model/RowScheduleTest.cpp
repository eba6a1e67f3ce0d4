//===- RowScheduleTest.cpp - The schedules of spmms -----------------------===//

#include "sparselt/Model/RowSchedule.h"

#include <gmock/gmock.h>

using namespace sparselt;

static const Target &getHopper() { return *lookupTarget("sm_90a"); }

TEST(RowSchedule, EveryChoiceIsLegalAndSurvivesItsText) {
  for (const char *name : {"gfx942", "gfx1200", "sm_90a"})
    for (int bytes : {4, 8, 16})
      for (int block : {1, 2, 3, 4, 7, 8, 12, 16, 37, 1024})
        for (int64_t rows : {0, 3, 1000, 1'000'000})
          for (int64_t length : {0, 5, 20, 2000})
            for (int64_t n : {0, 1, 3, 8, 100})
              for (int layout = 0; layout < 4; ++layout) {
                const Target &target = *lookupTarget(name);
                RowShape shape{.elementBytes = bytes,
                               .blockSize = block,
                               .rows = rows,
                               .entries = rows * length,
                               .k = rows * block,
                               .n = n,
                               .isInterleaved = layout > 1,
                               .denseIsColumnMajor = layout % 2 == 1};
                RowSchedule schedule = chooseSchedule(target, shape);
                ASSERT_EQ(findBrokenRule(target, shape, schedule), std::nullopt)
                    << toString(schedule);
                ASSERT_EQ(parseRowSchedule(toString(schedule)), schedule);
              }
}

TEST(RowSchedule, RowsAreCutUnlessTheyAreKnownToBeShort) {
  RowShape shape{
      .elementBytes = 4, .rows = 1 << 20, .entries = 1 << 24, .n = 1};
  EXPECT_GT(chooseSchedule(getHopper(), shape).piece, 0);
  shape.longestRow = 100'000;
  EXPECT_GT(chooseSchedule(getHopper(), shape).piece, 0);
  shape.longestRow = 27;
  EXPECT_EQ(chooseSchedule(getHopper(), shape).piece, 0);
}

TEST(RowSchedule, OnlyAColumnMajorMatrixIsRepacked) {
  RowShape shape{.elementBytes = 4,
                 .blockSize = 2,
                 .rows = 50'000,
                 .entries = 1'000'000,
                 .k = 100'000,
                 .n = 64};
  EXPECT_FALSE(chooseSchedule(getHopper(), shape).repack);
  shape.denseIsColumnMajor = true;
  EXPECT_TRUE(chooseSchedule(getHopper(), shape).repack);

  // The copy is 1 GiB at most, padding included.
  shape.k = 4'000'000;
  shape.entries = 40'000'000;
  EXPECT_TRUE(chooseSchedule(getHopper(), shape).repack);
  shape.n = 65;
  EXPECT_FALSE(chooseSchedule(getHopper(), shape).repack);
}
