//===- ProcessTest.cpp - The JIT across processes -------------------------===//

#include "Files.h"

#include <gmock/gmock.h>

using namespace sparselt::test;
using testing::HasSubstr;

namespace {

constexpr const char *kNoCompiler = "SPARSELT_COMPILER=/nonexistent.so";

/// A run of Client.cpp.
class Client {
public:
  // NOLINTNEXTLINE(bugprone-command-processor)
  explicit Client(const std::string &line) : pipe(popen(line.c_str(), "r")) {}

  /// What it printed, and its exit status unless that is 0.
  std::string finish() {
    std::string output;
    for (int next; (next = std::fgetc(pipe)) != EOF;)
      output += char(next);
    if (int status = pclose(pipe))
      output += "status " + std::to_string(status);
    return output;
  }

private:
  FILE *pipe;
};

struct ProcessTest : testing::Test {
  Client start(const std::string &environment = "",
               const std::string &argument = "") {
    std::string client =
        fs::canonical("/proc/self/exe").replace_filename("runtime-client");
    return Client("SPARSELT_CACHE_DIR='" + cache + "' " + environment + " '" +
                  client + "' " + argument + " 2>&1");
  }
  std::string run(const std::string &environment = "",
                  const std::string &argument = "") {
    return start(environment, argument).finish();
  }

  TemporaryFolder root;
  std::string cache = root / "cache";
};

TEST_F(ProcessTest, EightStartOnAnEmptyCacheAndFillIt) {
  std::vector<Client> clients;
  while (clients.size() < 8)
    clients.push_back(start());
  for (Client &client : clients)
    EXPECT_EQ(client.finish(), "");
  EXPECT_EQ(listFiles(cache).size(), 2U) << "one to compress, one to multiply";
  EXPECT_EQ(run(kNoCompiler), "");
}

TEST_F(ProcessTest, AMissWithoutTheCompilerIsAStatus) {
  EXPECT_THAT(run(kNoCompiler),
              HasSubstr("status 7: the kernel is not cached, and the compiler "
                        "cannot be loaded: /nonexistent.so"));
}

TEST_F(ProcessTest, DamagedEntriesAreRebuiltAndNeverRun) {
  ASSERT_EQ(run(), "");
  std::vector<std::string> paths = listFiles(cache);
  ASSERT_EQ(paths.size(), 2U);
  std::string first = readFile(paths[0]), second = readFile(paths[1]);
  std::string altered = second;
  altered[altered.size() / 2] ^= 1;
  writeFile(paths[0], first.substr(0, first.size() / 2));
  writeFile(paths[1], altered);

  EXPECT_THAT(run(kNoCompiler), HasSubstr("the kernel is not cached"));
  EXPECT_EQ(run(), "");
  EXPECT_TRUE(readFile(paths[0]) == first && readFile(paths[1]) == second);
}

TEST_F(ProcessTest, WorksWithoutAUsableCacheFolder) {
  writeFile(cache, "a file, where the folder should be");
  EXPECT_EQ(run(), "");
}

TEST_F(ProcessTest, DumpsKernelsThatComeFromTheCache) {
  ASSERT_EQ(run(), "");
  std::string dump = root / "dump";
  ASSERT_EQ(run("SPARSELT_DUMP_DIR='" + dump + "' " + kNoCompiler), "");
  std::vector<std::string> sources = listFiles(dump, ".mlir");
  ASSERT_EQ(sources.size(), 2U);
  EXPECT_THAT(sources[1], HasSubstr("/matmul-"));
  EXPECT_THAT(readFile(sources[1]), HasSubstr("#sparselt.schedule<"));
  EXPECT_EQ(listFiles(dump, ".launch").size(), 2U);
  EXPECT_EQ(listFiles(dump, ".hsaco").size() + listFiles(dump, ".ptx").size(),
            2U);
}

TEST_F(ProcessTest, RefusesATargetByName) {
  EXPECT_THAT(run("SPARSELT_TARGET=gfx1250"),
              HasSubstr("status 4: unknown target 'gfx1250'"));
}

// This is for HIP. CUDA has shut down by then, and the calls return a status.
TEST_F(ProcessTest, CompilesInAnExitHandler) {
  EXPECT_EQ(run("", "at-exit"), "");
  EXPECT_EQ(listFiles(cache).size(), 4U);
}

TEST_F(ProcessTest, CompilesBesideAnotherLlvm) {
  EXPECT_EQ(run("", OTHER_LLVM), "");
}

} // namespace
