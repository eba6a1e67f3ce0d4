//===- TileLayoutsTest.cpp - Layouts of tiles, and their swizzles ---------===//

#include "sparselt/Model/TileLayouts.h"
#include "Places.h"
#include "sparselt/Model/Instruction.h"

#include <gmock/gmock.h>

using namespace sparselt;

namespace {

TEST(TileLayouts, CoalescedThreadsTakeNeighbouringRuns) {
  for (int axis : {0, 1}) {
    Layout layout = getCoalescedLayout({64, 64}, 2, axis, 256);
    EXPECT_TRUE(fillsAtom(layout));
    EXPECT_EQ(layout.getRunLength(axis), 8);
    EXPECT_EQ(layout.at(1, 0), along(axis, 8));
  }
}

TEST(TileLayouts, SurplusThreadsHoldCopies) {
  Layout layout = getCoalescedLayout({16, 8}, 1, 1, 64);
  EXPECT_EQ(layout.getAtomShape(), (Coord{16, 8}));
  EXPECT_EQ(layout.at(32, 0), layout.at(0, 0));
}

TEST(TileLayouts, ATransposingThreadHasWholeWordsAlongBothAxes) {
  for (int bytes : {1, 2, 4}) {
    Layout layout = getTransposingLayout({64, 64}, bytes, 256);
    EXPECT_TRUE(fillsAtom(layout));
    EXPECT_GE(layout.getRunLength(0) * bytes, 4);
    EXPECT_GE(layout.getRunLength(1) * bytes, 4);
  }
}

/// Sixteen-byte reads down a column of 128-byte rows all hit the same banks.
TEST(Swizzle, CountsTheConflictsOfAColumn) {
  const Target &target = *lookupTarget("sm_80");
  SharedAccess column{.layout = {.thread = getSteps(0, 1, 32)}, .bytes = 16};
  Layout plain{getSteps(1, 1, 64) + getSteps(0, 1, 32)};
  EXPECT_EQ(countConflicts(target, plain, 2, column), 8);
  EXPECT_EQ(countConflicts(target, getTensorMapLayout(2, 1, 64, 32), 2, column),
            1);
}

/// The 16-byte chunk is XORed with the line's number, as CUDA defines it.
TEST(Swizzle, MatchesTheCopyEngines128ByteMode) {
  Layout layout = getTensorMapLayout(1, 1, 128, 8);
  for (int line = 0; line < 8; ++line)
    for (int byte = 0; byte < 128; ++byte)
      EXPECT_EQ(layout.find({line, byte}), 128 * line + (byte ^ 16 * line));
}

void expectFreeOfConflicts(const Target &target, Coord shape, int bytes,
                           const Layout &fragments) {
  Layout fetched =
      getCoalescedLayout(shape, bytes, 1, 1 << fragments.thread.size());
  SharedAccess accesses[] = {
      getVectorAccess(fetched, bytes, 1, /*isWrite=*/true),
      getSharedAccess(target, fragments, bytes, 1, /*isWrite=*/false)};
  Layout shared = chooseSwizzle(target, shape, bytes, 1, accesses);
  EXPECT_TRUE(fillsAtom(shared));
  for (const SharedAccess &access : accesses) {
    SCOPED_TRACE(testing::Message()
                 << shape << (access.isWrite ? " write" : " read"));
    EXPECT_EQ(countConflicts(target, shared, bytes, access), 1);
    EXPECT_GE(getUnswizzledRun(shared, 1) * bytes, access.bytes);
  }
}

TEST(Swizzle, FreesEveryInstructionsFragmentsOfConflicts) {
  for (const char *name : {"gfx942", "gfx950", "gfx1201", "sm_80"}) {
    const Target &target = *lookupTarget(name);
    for (const Instruction &instruction : getInstructions()) {
      if (!instruction.runsOn(target))
        continue;
      SCOPED_TRACE(testing::Message() << name << ' ' << instruction.name);
      int bytes = instruction.elementBytes;
      for (int k : {128 / bytes, 256 / bytes, 512 / bytes}) {
        FragmentLayouts layouts = getFragmentLayouts(instruction, 2, 2, k);
        int positions = k / getColumnsPerPositionByte(bytes);
        expectFreeOfConflicts(target, {64, k / 2}, bytes, layouts.values);
        // Longer rows are written in runs too wide for a swizzle to help.
        if (positions <= 16)
          expectFreeOfConflicts(target, {64, positions}, 1, layouts.positions);
        expectFreeOfConflicts(target, {64, k}, bytes, layouts.dense);
      }
    }
  }
}

} // namespace
