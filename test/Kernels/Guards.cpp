//===- Guards.cpp - The guards themselves, against stray stores -----------===//

#include "test/Support/Memory.h"

#include <gtest/gtest-spi.h>

namespace sparselt::test {
namespace {

void strayStore(void *data, int64_t offset) {
  Driver::get().fill(static_cast<uint8_t *>(data) + offset, 0, 1);
}

TEST(Guards, SurroundEveryLineOfAMatrix) {
  for (int64_t padding : {1, 1 << 20}) {
    int64_t end = 3 * (8 + padding) + 8;
    for (int64_t offset : {int64_t{-1}, int64_t{8}, 7 + padding, end}) {
      DeviceMatrix matrix = DeviceMatrix::makeOutput(
          {Format::I8, {2, 2, 8}, {.padding = padding}});
      strayStore(matrix.getData(), offset);
      EXPECT_NONFATAL_FAILURE(matrix.read("D"),
                              "at byte " + std::to_string(offset));
    }
  }
}

TEST(Guards, SurroundAWorkspace) {
  for (int64_t offset : {-1, 100}) {
    Workspace workspace(100);
    strayStore(workspace.getData(), offset);
    EXPECT_NONFATAL_FAILURE(workspace.expectIntactGuards(), "overwritten");
  }
}

} // namespace
} // namespace sparselt::test
