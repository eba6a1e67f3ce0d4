//===- LayoutTest.cpp - The algebra of layouts ----------------------------===//

#include "Places.h"

#include <gmock/gmock.h>

using namespace sparselt;
using testing::ElementsAre;

namespace {

const Layout kDealt{.element = {col(1)}, .thread = {col(2), row(1)}};
const Layout kSwizzled{.element = {col(1), col(2), row(1) ^ col(2)}};

TEST(Layout, StepsDoubleUpToTheirEnd) {
  EXPECT_THAT(getSteps(0, 2, 16) + getSteps(1, 1, 2),
              ElementsAre(row(2), row(4), row(8), col(1)));
  EXPECT_THAT(getSteps(1, 4, 4), ElementsAre());
}

TEST(Layout, DealsNeighboursToEachThread) {
  EXPECT_EQ(kDealt.getAtomShape(), (Coord{2, 4}));
  for (int thread = 0; thread < 4; ++thread)
    for (int element : {0, 1})
      EXPECT_EQ(kDealt.at(thread, element),
                (Coord{thread / 2, thread % 2 * 2 + element}));
}

TEST(Layout, AZeroStepMakesCopies) {
  Layout copied{.element = {col(1)}, .thread = {Coord{}, row(1)}};
  EXPECT_EQ(copied.getAtomShape(), (Coord{2, 2}));
  EXPECT_EQ(copied.at(2, 1), copied.at(3, 1));
}

TEST(Layout, StepsCombineByXor) {
  EXPECT_EQ(kSwizzled.at(0, 4), (Coord{1, 2}));
  EXPECT_EQ(kSwizzled.at(0, 7), (Coord{1, 1}));
}

TEST(Layout, FindInvertsAt) {
  Layout tangled{.element = {{1, 3}, {0, 1}, {3, 2}, {2, 6}, {1, 0}}};
  ASSERT_TRUE(fillsAtom(tangled));
  for (const Layout &layout : {kDealt, kSwizzled, tangled})
    for (int element = 0; element < layout.getNumElements(); ++element)
      EXPECT_EQ(layout.find(layout.at(0, element)), element);
}

TEST(Layout, FindSeesOnlyThreadZero) {
  EXPECT_EQ(kDealt.find(col(2)), -1);
  EXPECT_EQ(kSwizzled.find(row(2)), -1);
}

TEST(Layout, ARunMayBeInAnyOrderButHasNoGaps) {
  Layout layout{.element = {col(2), row(2), col(1), col(8)}};
  EXPECT_EQ(layout.getRunLength(1), 4);
  EXPECT_EQ(layout.getRunLength(0), 1);
}

TEST(Layout, AtomsRepeatColumnByColumn) {
  EXPECT_THAT(kDealt.getAtomOrigins({6, 8}),
              ElementsAre(Coord{0, 0}, Coord{2, 0}, Coord{4, 0}, Coord{0, 4},
                          Coord{2, 4}, Coord{4, 4}));
}

} // namespace
