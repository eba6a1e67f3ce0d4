//===- Frameworks.cpp - What sparselt.h has for frameworks ----------------===//
//
// test/Python covers the conversions on whole checkpoints.
//
//===----------------------------------------------------------------------===//

#include "Expect.h"
#include "test/Support/Device.h"

namespace sparselt::test {
namespace {

TEST(Frameworks, ASecondExchangeUndoesTheFirst) {
  Driver &driver = Driver::get();
  int first = driver.getDevice().ordinal, last = driver.getDeviceCount() - 1;
  int32_t device = last;
  REQUIRE(sparseltExchangeDevice(&device));
  EXPECT_EQ(driver.getDevice().ordinal, last);
  EXPECT_EQ(device, first);
  REQUIRE(sparseltExchangeDevice(&device));
  EXPECT_EQ(driver.getDevice().ordinal, first);

  device = last + 1;
  expectError(sparseltExchangeDevice(&device), "no device");
}

TEST(Frameworks, CheckOnHostFollowsStrides) {
  // Two rows, stored by columns. The second has three non-zeros in a group.
  int8_t data[16] = {1, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, -128};
  sparseltMatrix matrix{data, SPARSELT_I8, 1, 2};
  expectError(sparseltCheckOnHost({1, 2, 8}, &matrix), "row 1, group 1");
  // As an fp8, its last is a zero.
  matrix.type = SPARSELT_E4M3;
  REQUIRE(sparseltCheckOnHost({1, 2, 8}, &matrix));
}

TEST(Frameworks, EveryMaskGetsItsPositions) {
  const uint8_t mask[] = {0x53, 0x96, 0xCA};
  std::array<uint8_t, 3> positions;
  REQUIRE(sparseltConvertBitmask({1, 1, 24}, mask, positions.data()));
  EXPECT_EQ(positions, (std::array<uint8_t, 3>{0x84, 0xC9, 0xED}));
  REQUIRE(sparseltCheckPositions({1, 1, 24}, positions.data()));
}

TEST(Frameworks, BadArguments) {
  uint8_t byte = 0x33;
  sparseltMatrix absent{nullptr, SPARSELT_F16, 8, 1};
  expectError(sparseltExchangeDevice(nullptr), "null");
  expectError(sparseltCheckOnHost({1, 1, 8}, &absent), "null");
  expectError(sparseltCheckPositions({1, 1, 8}, nullptr), "null");
  expectError(sparseltConvertBitmask({1, 1, 4}, &byte, &byte), "multiple of 8");
  expectError(sparseltConvertE4M3(SPARSELT_I8, &byte, 1, nullptr, 0), "type");
}

} // namespace
} // namespace sparselt::test
