//===- StaticGetters.cpp - bsrmm in a program that holds the getters ------===//

#include "test/Rows/FakeHipSparse.h"

#include <gtest/gtest.h>

TEST(Bsrmm, FindsGettersThatAreLinkedStatically) {
  FakeHandle handle;
  FakeDescriptor symmetric{.matrixType = 1};
  double one = 1;
  EXPECT_EQ(hipsparseDbsrmm(&handle, 0, 0, 0, 0, 0, 0, 0, &one, &symmetric,
                            nullptr, nullptr, nullptr, 2, nullptr, 1, &one,
                            nullptr, 1),
            HIPSPARSE_STATUS_NOT_SUPPORTED);
}
