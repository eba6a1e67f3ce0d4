//===- Logging.cpp - The HIPSPARSELT_LOG_* variables ----------------------===//

#include "Expect.h"
#include "test/Support/WeightCalls.h"

#include <fstream>
#include <unistd.h>

namespace sparselt::test {
namespace {

bool matches(const std::string &text, const std::string &pattern) {
  return testing::Matcher<std::string>(testing::ContainsRegex(pattern))
      .Matches(text);
}

class Logging : public testing::Test {
protected:
  void SetUp() override { clear(); }

  void TearDown() override {
    clear();
    // The variables are read by each Init.
    Descriptors api({});
    std::remove(path.c_str());
  }

  /// Returns what sound calls and one wrong call write to stderr.
  static std::string makeCalls() {
    testing::internal::CaptureStderr();
    EXPECT_NO_THROW({
      Descriptors api({});
      EXPECT_INVALID(api.set(HIPSPARSELT_MATMUL_ALG_CONFIG_ID, -1));
    });
    return testing::internal::GetCapturedStderr();
  }

  /// Which of the lowest and the highest level are written.
  static std::string getLevels(const char *variable, const char *value) {
    setenv(variable, value, 1);
    std::string log = makeCalls();
    return std::string(matches(log, R"(\[Error\])") ? "errors" : "") +
           (matches(log, R"(\[Api\])") ? "+calls" : "");
  }

  std::string readFile() const {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
  }

  const std::string prefix = testing::TempDir() + "sparselt-log-";
  const std::string path = prefix + std::to_string(getpid());

private:
  static void clear() {
    for (const char *variable :
         {"HIPSPARSELT_LOG_LEVEL", "HIPSPARSELT_LOG_MASK",
          "HIPSPARSELT_LOG_FILE"})
      unsetenv(variable);
  }
};

TEST_F(Logging, IsSilentUnlessAsked) { EXPECT_EQ(makeCalls(), ""); }

TEST_F(Logging, LevelsAreCumulative) {
  EXPECT_EQ(getLevels("HIPSPARSELT_LOG_LEVEL", "1"), "errors");
  EXPECT_EQ(getLevels("HIPSPARSELT_LOG_LEVEL", "4"), "errors");
  EXPECT_EQ(getLevels("HIPSPARSELT_LOG_LEVEL", "5"), "errors+calls");
  for (const char *off : {"0", "6", "-1", "verbose"})
    EXPECT_EQ(getLevels("HIPSPARSELT_LOG_LEVEL", off), "") << off;
}

TEST_F(Logging, MaskIsANumberInAnyBase) {
  EXPECT_EQ(getLevels("HIPSPARSELT_LOG_MASK", "1"), "errors");
  EXPECT_EQ(getLevels("HIPSPARSELT_LOG_MASK", "17"), "errors+calls");
  EXPECT_EQ(getLevels("HIPSPARSELT_LOG_MASK", "0x10"), "+calls");
  EXPECT_EQ(getLevels("HIPSPARSELT_LOG_MASK", "017"), "errors");
}

TEST_F(Logging, LevelOverridesMask) {
  setenv("HIPSPARSELT_LOG_MASK", "31", 1);
  EXPECT_EQ(getLevels("HIPSPARSELT_LOG_LEVEL", "1"), "errors");
  EXPECT_EQ(getLevels("HIPSPARSELT_LOG_LEVEL", "0"), "");
}

TEST_F(Logging, FileHasTheProcessIdAndIsTruncatedByInit) {
  setenv("HIPSPARSELT_LOG_LEVEL", "1", 1);
  setenv("HIPSPARSELT_LOG_FILE", (prefix + "%i").c_str(), 1);
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(makeCalls(), "");
    EXPECT_PRED2(
        matches, readFile(),
        R"(^\[[0-9]{4}-[0-9]{2}-[0-9]{2} [0-9:]{8}\]\[HIPSPARSELT\]\[)" +
            std::to_string(getpid()) +
            "\\]\\[Error\\]\\[[^]]*AlgSetAttribute\\][^\n]+\n$");
  }
}

/// Compress does not wait for its kernel, so it cannot tell whether there were
/// any, and always gives the hint.
TEST_F(Logging, CompressHintsThatSurplusNonZerosAreDropped) {
  auto logCompress = [&](const char *level) {
    setenv("HIPSPARSELT_LOG_LEVEL", level, 1);
    setenv("HIPSPARSELT_LOG_FILE", path.c_str(), 1);
    WeightCalls(Form::Descriptor, {}).compress(drawOperands({}).a);
    return readFile();
  };
  EXPECT_EQ(logCompress("2"), "");
  EXPECT_PRED2(matches, logCompress("3"),
               R"(\[Hints\]\[hipsparseLtSpMMACompress\].*non-zeros are )"
               "dropped.*hipsparseLtSpMMAPruneCheck");
}

TEST_F(Logging, DoesNotDisturbAMatmul) {
  setenv("HIPSPARSELT_LOG_LEVEL", "5", 1);
  setenv("HIPSPARSELT_LOG_FILE", path.c_str(), 1);
  expectRight({});
  EXPECT_PRED2(matches, readFile(), R"(\[Api\]\[hipsparseLtMatmul\])");
}

} // namespace
} // namespace sparselt::test
