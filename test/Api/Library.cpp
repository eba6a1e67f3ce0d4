//===- Library.cpp - The handle, versions and names -----------------------===//

#include "Expect.h"

namespace sparselt::test {
namespace {

TEST(Library, DestroysNullButNotGarbage) {
  EXPECT_OK(hipsparseLtDestroy(nullptr));
  auto handle = makeGarbage<hipsparseLtHandle_t>();
  EXPECT_INVALID(hipsparseLtDestroy(&handle));
  EXPECT_OK(hipsparseLtInit(&handle));
  EXPECT_OK(hipsparseLtDestroy(&handle));
  EXPECT_INVALID(hipsparseLtDestroy(&handle));
}

TEST(Library, AcceptsACopyOfAHandle) {
  hipsparseLtInitialize();
  Descriptors api({});
  hipsparseLtHandle_t copy = api.handle;
  EXPECT_OK(hipsparseLtDenseDescriptorInit(&copy, &api.b, 8, 8, 8, 16,
                                           HIP_R_16F, kRow));
}

TEST(Library, VersionAgreesWithPropertiesAndMacros) {
  auto getProperty = [](hipLibraryPropertyType property) {
    int value = -1;
    EXPECT_OK(hipsparseLtGetProperty(property, &value));
    return value;
  };
  EXPECT_EQ(getProperty(HIP_LIBRARY_MAJOR_VERSION), hipsparseltVersionMajor);
  EXPECT_EQ(getProperty(HIP_LIBRARY_MINOR_VERSION), hipsparseltVersionMinor);
  EXPECT_EQ(getProperty(HIP_LIBRARY_PATCH_LEVEL), hipsparseltVersionPatch);
  EXPECT_EQ(getProperty(kUnknown<hipLibraryPropertyType>), -1);

  int version = -1;
  EXPECT_OK(hipsparseLtGetVersion(nullptr, &version));
  EXPECT_EQ(version, 100000 * hipsparseltVersionMajor +
                         100 * hipsparseltVersionMinor +
                         hipsparseltVersionPatch);
}

TEST(Library, GitRevisionIgnoresTheHandleAndFits64Bytes) {
  char revision[128];
  std::memset(revision, 'x', sizeof(revision));
  EXPECT_OK(
      hipsparseLtGetGitRevision(makeGarbage<hipsparseLtHandle_t>(), revision));
  EXPECT_LT(strnlen(revision, sizeof(revision)), 64u);
  EXPECT_EQ(revision[64], 'x');
}

TEST(Library, ArchNameIsTheChipsAndIsFreedByTheCaller) {
  char *name = nullptr;
  EXPECT_OK(hipsparseLtGetArchName(&name));
  // The target of an sm_90 is sm_90a.
  EXPECT_TRUE(
      std::string_view(name).starts_with(Driver::get().getDevice().chip))
      << name;
  std::free(name);
}

} // namespace
} // namespace sparselt::test
