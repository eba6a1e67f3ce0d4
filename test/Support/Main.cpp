//===- Main.cpp - Runs the tests on whichever device there is -------------===//

#include "test/Support/TestTable.h"

#include <cstdio>

/// What CTest is told to count as a skip.
static constexpr int kNoDevice = 77;

int main(int argc, char **argv) {
  testing::InitGoogleTest(&argc, argv);
  sparseltDeviceInfo device;
  if (sparseltStatus status = sparseltGetDeviceInfo(&device)) {
    std::printf("No tests were run: %s\n", sparseltGetLastError());
    return status == SPARSELT_NO_DEVICE ? kNoDevice : 1;
  }
  std::printf("Testing %s on %s\n", device.target, device.name);
  sparselt::test::TestTable::registerAll();
  return RUN_ALL_TESTS();
}
