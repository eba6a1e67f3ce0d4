//===- Main.cpp - Runs the tests on whichever device there is -------------===//

#include "test/Support/TestTable.h"

#include <cstdio>

using namespace sparselt;

namespace {

/// What CTest is told to count as a skip.
constexpr int kNoDevice = 77;

/// A kernel's fault would fail all later tests too, and bury its own report.
class StopAfterFault : public testing::EmptyTestEventListener {
  void OnTestEnd(const testing::TestInfo &info) override {
    if (info.result()->Passed() ||
        test::succeeds([] { Driver::get().synchronize(); }))
      return;
    std::printf("The device has faulted, so the other tests are skipped.\n");
    GTEST_FLAG_SET(fail_fast, true);
  }
};

} // namespace

int main(int argc, char **argv) {
  testing::InitGoogleTest(&argc, argv);
  sparseltDeviceInfo device;
  if (sparseltStatus status = sparseltGetDeviceInfo(&device)) {
    std::printf("No tests were run: %s\n", sparseltGetLastError());
    return status == SPARSELT_NO_DEVICE ? kNoDevice : 1;
  }
  std::printf("Testing %s on %s\n", device.target, device.name);
  test::TestTable::registerAll();
  testing::UnitTest::GetInstance()->listeners().Append(new StopAfterFault);
  return RUN_ALL_TESTS();
}
