//===- Expect.h - What the tests of statuses share --------------*- C++ -*-===//

#ifndef SPARSELT_TEST_API_EXPECT_H
#define SPARSELT_TEST_API_EXPECT_H

#include "test/Support/HipSparseLtRunner.h"
#include "test/Support/TestTable.h"

#include <cstring>

#define EXPECT_OK(call) EXPECT_EQ(call, HIPSPARSE_STATUS_SUCCESS)
#define EXPECT_INVALID(call) EXPECT_EQ(call, HIPSPARSE_STATUS_INVALID_VALUE)
#define EXPECT_UNSUPPORTED(call) EXPECT_EQ(call, HIPSPARSE_STATUS_NOT_SUPPORTED)

namespace sparselt::test {

constexpr hipsparseOrder_t kRow = HIPSPARSE_ORDER_ROW;
constexpr hipsparseOrder_t kCol = HIPSPARSE_ORDER_COL;
constexpr hipsparseOperation_t kN = HIPSPARSE_OPERATION_NON_TRANSPOSE;
constexpr hipsparseOperation_t kT = HIPSPARSE_OPERATION_TRANSPOSE;
constexpr hipsparseOperation_t kConjugate =
    HIPSPARSE_OPERATION_CONJUGATE_TRANSPOSE;

/// A value that no enum of the API has.
template <typename Enum>
constexpr Enum kUnknown = static_cast<Enum>(99);

/// The message must name the rule or the argument, by having `word` in it.
inline void expectError(sparseltStatus status, const char *word,
                        sparseltStatus expected = SPARSELT_INVALID_ARGUMENT) {
  ASSERT_EQ(status, expected) << sparseltGetLastError();
  EXPECT_NE(strcasestr(sparseltGetLastError(), word), nullptr)
      << '"' << sparseltGetLastError() << "\" does not mention " << word;
}

/// One of the API's structs, as a C program finds it on its stack.
template <typename Opaque>
Opaque makeGarbage() {
  Opaque garbage;
  Random random(1);
  for (uint8_t &byte : garbage.data)
    byte = random.next();
  return garbage;
}

template <typename Opaque>
bool haveSameBytes(const Opaque &left, const Opaque &right) {
  return std::memcmp(left.data, right.data, sizeof(left.data)) == 0;
}

/// Checks that Set takes exactly `size` bytes, and that Get takes at least that
/// many and writes no more. Both are called with an address and a size.
template <typename Set, typename Get>
void expectSizeRules(size_t size, Set set, Get get) {
  alignas(8) uint8_t bytes[16];
  std::memset(bytes, 0x5a, sizeof(bytes));
  EXPECT_INVALID(get(bytes, size - 1));
  EXPECT_OK(get(bytes, sizeof(bytes)));
  EXPECT_EQ(bytes[size], 0x5a);
  EXPECT_INVALID(set(bytes, size - 1));
  EXPECT_INVALID(set(bytes, size + 1));
  EXPECT_OK(set(bytes, size));
}

/// Has the descriptors of the default case: f16, with m = 80, n = 48, k = 144.
struct ApiTest : testing::Test, Descriptors {
  ApiTest() : Descriptors({}) {}
};

} // namespace sparselt::test

#endif // SPARSELT_TEST_API_EXPECT_H
