//===- DiskCacheTest.cpp - The disk cache, when things go wrong -----------===//

#include "Jit/DiskCache.h"

#include "Files.h"

#include <csignal>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace sparselt;
using namespace sparselt::test;
using namespace std::chrono_literals;

namespace {

constexpr uid_t kNobody = 65534;

CompiledKernel makeKernel(size_t bytes = 100) {
  CompiledKernel kernel{.launch = "a launch\n"};
  // Zero bytes included, since one separates the two parts of an entry.
  for (size_t i = 0; i < bytes; ++i)
    kernel.code.push_back(char(i * 37));
  return kernel;
}

/// Runs `body`, which returns whether it succeeded, in a child process.
template <typename Body>
pid_t spawn(Body body) {
  pid_t child = fork();
  if (child == 0)
    _exit(body() ? 0 : 1);
  return child;
}

int join(pid_t child) {
  int status;
  waitpid(child, &status, 0);
  return status;
}

/// Writing past the limit raises SIGXFSZ, or fails if that is ignored.
void limitFiles(rlim_t bytes) {
  rlimit size{bytes, bytes}, noCore{0, 0};
  setrlimit(RLIMIT_FSIZE, &size);
  setrlimit(RLIMIT_CORE, &noCore);
}

void age(const std::string &path, std::chrono::minutes by) {
  fs::last_write_time(path, fs::file_time_type::clock::now() - by);
}

struct DiskCacheTest : testing::Test {
  std::string getEntry(const std::string &key) {
    return folder + '/' + key + ".sparselt-kernel";
  }

  TemporaryFolder root;
  std::string folder = root / "made/on/demand";
  DiskCache cache{folder, 1 << 20};
  CompiledKernel kernel = makeKernel();
};

TEST_F(DiskCacheTest, ReturnsWhatWasStored) {
  EXPECT_FALSE(cache.load("a"));
  cache.store("a", kernel);
  EXPECT_EQ(cache.load("a"), kernel);
  EXPECT_FALSE(cache.load("b"));
}

TEST_F(DiskCacheTest, IsPrivate) {
  cache.store("a", kernel);
  EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all);
  EXPECT_EQ(fs::status(getEntry("a")).permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(DiskCacheTest, IgnoresAnEntryThatOthersCanWrite) {
  cache.store("a", kernel);
  fs::permissions(getEntry("a"), fs::perms::group_write, fs::perm_options::add);
  EXPECT_FALSE(cache.load("a"));
}

TEST_F(DiskCacheTest, IgnoresAnotherUsersEntry) {
  cache.store("a", kernel);
  if (chown(getEntry("a").c_str(), kNobody, kNobody) != 0)
    GTEST_SKIP() << "only root can give a file away";
  EXPECT_FALSE(cache.load("a"));
}

TEST_F(DiskCacheTest, IgnoresEveryTruncationAndEveryChangedByte) {
  cache.store("a", kernel);
  std::string good = readFile(getEntry("a"));
  for (size_t i = 0; i < good.size(); ++i) {
    writeFile(getEntry("a"), good.substr(0, i));
    EXPECT_FALSE(cache.load("a")) << "cut at " << i;
    std::string changed = good;
    changed[i] ^= 1;
    writeFile(getEntry("a"), changed);
    EXPECT_FALSE(cache.load("a")) << "changed at " << i;
  }
  cache.store("a", kernel);
  EXPECT_EQ(cache.load("a"), kernel);
}

TEST_F(DiskCacheTest, IgnoresAnEntryUnderAnotherName) {
  cache.store("a", kernel);
  fs::rename(getEntry("a"), getEntry("b"));
  EXPECT_FALSE(cache.load("b"));
}

TEST_F(DiskCacheTest, EvictsWhatWasUsedLongestAgo) {
  DiskCache small(folder, 3500);
  kernel = makeKernel(1000);
  std::chrono::minutes when = 30min;
  for (const char *key : {"a", "b", "c"}) {
    small.store(key, kernel);
    age(getEntry(key), when -= 5min);
  }
  writeFile(folder + "/notes.txt", std::string(5000, 'x'));
  age(folder + "/notes.txt", 600min);

  ASSERT_TRUE(small.load("a"));
  small.store("d", kernel);
  EXPECT_EQ(listFiles(folder),
            (std::vector{getEntry("a"), getEntry("c"), getEntry("d"),
                         folder + "/notes.txt"}));
}

TEST_F(DiskCacheTest, CanBeTurnedOff) {
  DiskCache(folder, 0).store("a", kernel);
  EXPECT_TRUE(listFiles(root.path).empty());
}

TEST_F(DiskCacheTest, SurvivesAProcessKilledInMidWrite) {
  cache.store("a", kernel);
  int status = join(spawn([&] {
    limitFiles(1000);
    cache.store("a", makeKernel(100'000));
    return true;
  }));
  ASSERT_TRUE(WIFSIGNALED(status));
  EXPECT_EQ(cache.load("a"), kernel);

  // The remains are removed once no living writer can own them.
  cache.store("a", kernel);
  ASSERT_EQ(listFiles(folder).size(), 2U);
  age(listFiles(folder)[1], 120min);
  cache.store("a", kernel);
  EXPECT_EQ(listFiles(folder), std::vector{getEntry("a")});
}

TEST_F(DiskCacheTest, LeavesNothingOnAFullDisk) {
  EXPECT_EQ(0, join(spawn([&] {
              std::signal(SIGXFSZ, SIG_IGN);
              limitFiles(50);
              cache.store("buffered", kernel);
              cache.store("large", makeKernel(100'000));
              return true;
            })));
  EXPECT_TRUE(listFiles(folder).empty());
}

TEST_F(DiskCacheTest, ServesFromAReadOnlyFolder) {
  cache.store("a", kernel);
  auto setModes = [&](fs::perms mode) {
    fs::permissions(root.path, mode);
    for (auto &entry : fs::recursive_directory_iterator(root.path))
      fs::permissions(entry, mode);
  };
  setModes(fs::perms(0555));
  EXPECT_EQ(0, join(spawn([&] {
              // Root may write anywhere.
              if (geteuid() == 0 && setuid(kNobody) != 0)
                return false;
              cache.store("b", kernel);
              return cache.load("a") == kernel && !cache.load("b");
            })));
  setModes(fs::perms::owner_all);
}

TEST_F(DiskCacheTest, NeverShowsEightWritersAPartialEntry) {
  kernel = makeKernel(100'000);
  std::vector<pid_t> children(8);
  std::ranges::generate(children, [&] {
    return spawn([&] {
      for (int round = 0; round < 10; ++round) {
        cache.store("a", kernel);
        if (cache.load("a") != kernel)
          return false;
      }
      return true;
    });
  });
  for (pid_t child : children)
    EXPECT_EQ(join(child), 0);
  EXPECT_EQ(listFiles(folder), std::vector{getEntry("a")});
}

TEST_F(DiskCacheTest, FindsItsFolderInTheEnvironment) {
  EXPECT_EQ(0, join(spawn([&] {
              unsetenv("SPARSELT_CACHE_DIR");
              unsetenv("SPARSELT_CACHE_MB");
              unsetenv("XDG_CACHE_HOME");
              for (const char *name :
                   {"HOME", "XDG_CACHE_HOME", "SPARSELT_CACHE_DIR"}) {
                setenv(name, (root / name).c_str(), 1);
                DiskCache::fromEnvironment().store("a", kernel);
              }
              return true;
            })));
  for (const char *path : {"HOME/.cache/sparselt", "XDG_CACHE_HOME/sparselt",
                           "SPARSELT_CACHE_DIR"})
    EXPECT_EQ(listFiles(root / path).size(), 1U) << path;
}

} // namespace
