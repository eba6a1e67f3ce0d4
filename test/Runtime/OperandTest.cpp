//===- OperandTest.cpp - The facts that kernels are told ------------------===//

#include "Core/Operand.h"

#include "IR/KernelSource.h"
#include "Support/Error.h"

#include <gtest/gtest.h>

using namespace sparselt;

namespace {

constexpr Use kInput{"X", Use::Dense};
constexpr Use kOutput{.name = "X", .columns = Use::Tokens, .isWritten = true};
constexpr Use kEpilogue{
    .name = "X", .columns = Use::Tokens, .broadcasts = true};

sparseltMatrix makeF16(int64_t rowStride, int64_t columnStride,
                       int64_t batchStride = 0, uintptr_t address = 0) {
  return {reinterpret_cast<void *>(address), SPARSELT_F16, rowStride,
          columnStride, batchStride};
}

/// The operand's type and facts, as the IR has them, on one line.
std::string describe(const sparseltMatrix &matrix, sparseltShape shape,
                     Use use) {
  Signature signature{Operation::Check};
  try {
    signature.operands[kDense] = describeOperand(matrix, shape, use).type;
  } catch (const Error &error) {
    return error.what();
  }
  std::string source = writeKernelSource(signature);
  auto between = [&](std::string_view before, std::string_view after) {
    size_t start = source.find(before) + before.size();
    return source.substr(start, source.find(after, start) - start);
  };
  return between("%dense: memref<", ">\n") + "; " + between("facts<", ">");
}

TEST(Operand, StatesWhatDividesKAndTheStrides) {
  EXPECT_EQ(describe(makeF16(1376, 1), {1, 33, 1376}, kInput),
            "?x?xf16, strided<[?, 1]>; align = 16, multiples = [1, 32], "
            "max_stride = 4194304");
  EXPECT_EQ(describe(makeF16(1, 36, 1 << 22), {2, 36, 4096}, kInput),
            "?x?x?xf16, strided<[?, 1, ?]>; align = 8, "
            "multiples = [1, 4, 256], max_stride = 4194304");
}

TEST(Operand, TakesTheAddressIntoTheAlignment) {
  EXPECT_EQ(describe(makeF16(8, 1, 0, 0x1004), {1, 2, 8}, kInput),
            "?x?xf16, strided<[?, 1]>; align = 4, multiples = [1, 8], "
            "max_stride = 4194304");
}

TEST(Operand, PromisesSmallStridesOnlyUpToTheLimit) {
  EXPECT_TRUE(describe(makeF16(2 << 20, 1), {1, 2, 8}, kInput)
                  .ends_with("max_stride = 4194304"));
  EXPECT_TRUE(describe(makeF16((2 << 20) + 8, 1), {1, 2, 8}, kInput)
                  .ends_with("multiples = [1, 8]"));
}

TEST(Operand, HasOneTypeForEveryTokenCount) {
  std::string usual = describe(makeF16(1, 4096), {1, 4096, 64}, kOutput);
  for (int64_t tokens : {1, 2, 33, 8192})
    EXPECT_EQ(describe(makeF16(1, 4096), {1, 4096, tokens}, kOutput), usual);
  // A single column's stride is never applied.
  EXPECT_EQ(describe(makeF16(1, 1), {1, 4096, 1}, kOutput), usual);
}

TEST(Operand, LeavesOutAxesThatRepeat) {
  EXPECT_EQ(describe(makeF16(0, 1), {3, 10, 6}, kEpilogue),
            "?xf16, strided<[1]>; align = 16, multiples = [2]");
  EXPECT_EQ(describe(makeF16(0, 0), {3, 10, 6}, kEpilogue), "f16; align = 16");
}

TEST(Operand, NamesTheBrokenRule) {
  EXPECT_EQ(describe(makeF16(16, 2), {1, 4, 8}, kInput),
            "X must be contiguous along rows or columns, but has the strides "
            "16 and 2");
  EXPECT_EQ(describe(makeF16(7, 1), {1, 4, 8}, kInput),
            "X overlaps itself: its lines have 8 elements, but lie 7 apart");
  EXPECT_EQ(describe(makeF16(-8, 1), {1, 4, 8}, kInput),
            "X must have no negative stride");
  EXPECT_EQ(describe(makeF16(8, 1, 0, 1), {1, 4, 8}, kInput),
            "X must be aligned to its 2-byte elements");
  EXPECT_EQ(describe(makeF16(8, 1), {2, 4, 8}, kOutput),
            "X is written, so its batch stride must not be 0");
  EXPECT_EQ(describe(makeF16(INT64_MAX, 1), {1, 4, 8}, kInput),
            "X must span at most 2^52 bytes");
  EXPECT_EQ(
      describe(makeF16(1 << 20, 1, 1), {1 << 30, 1 << 20, 1 << 20}, kInput),
      "X must span at most 2^52 bytes");
}

} // namespace
