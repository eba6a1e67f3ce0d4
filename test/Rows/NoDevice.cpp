//===- NoDevice.cpp - bsrmm without hipSPARSE, and then without a GPU -----===//

#include "test/Rows/FakeHipSparse.h"

#include <dlfcn.h>
#include <gtest/gtest.h>

static hipsparseStatus_t multiplyNothing() {
  FakeHandle handle;
  FakeDescriptor descriptor;
  float one = 1;
  return hipsparseSbsrmm(&handle, 0, 0, 0, 0, 0, 0, 0, &one, &descriptor,
                         nullptr, nullptr, nullptr, 2, nullptr, 1, &one,
                         nullptr, 1);
}

TEST(Bsrmm, FindsAHipSparseThatIsOpenedLaterAndPrivately) {
  EXPECT_EQ(multiplyNothing(), HIPSPARSE_STATUS_NOT_INITIALIZED);
  ASSERT_TRUE(dlopen(FAKE_HIPSPARSE, RTLD_NOW | RTLD_LOCAL));
  EXPECT_EQ(multiplyNothing(), HIPSPARSE_STATUS_ARCH_MISMATCH);
}
