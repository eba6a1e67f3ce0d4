//===- TestTable.cpp - Tests that are made once the device is known -------===//

#include "test/Support/TestTable.h"

#include "test/Support/Runner.h"

#include <cstdio>
#include <cstdlib>

namespace sparselt::test {
namespace {

std::vector<const TestTable *> &getTables() {
  static std::vector<const TestTable *> tables;
  return tables;
}

class Row : public testing::Test {
public:
  explicit Row(std::function<void()> body) : body(std::move(body)) {}

  void TestBody() override { body(); }

private:
  std::function<void()> body;
};

} // namespace

TestTable::TestTable(const char *suite, Fill fill, const char *file, int line)
    : suite(suite), fill(fill), file(file), line(line) {
  getTables().push_back(this);
}

void TestTable::registerAll() {
  for (const TestTable *table : getTables())
    table->fill(*table);
}

void TestTable::add(const std::string &name, std::function<void()> body) const {
  // The base class as the fixture lets a suite mix rows with plain TESTs.
  testing::RegisterTest(
      suite, name.c_str(), nullptr, nullptr, file, line,
      [body = std::move(body)]() -> testing::Test * { return new Row(body); });
}

void TestTable::add(const std::string &name, const Case &testCase) const {
  add(name, [testCase] { expectRight(testCase); });
}

uint64_t getSetting(const char *variable, uint64_t fallback) {
  const char *text = std::getenv(variable);
  return text ? std::stoull(text) : fallback;
}

void runTraced(const std::string &trace, const std::function<void()> &body) {
  if (!GTEST_FLAG_GET(brief)) {
    std::printf("             %s\n", trace.c_str());
    std::fflush(stdout);
  }
  SCOPED_TRACE(trace);
  try {
    body();
  } catch (const std::exception &error) {
    ADD_FAILURE() << error.what();
  }
}

} // namespace sparselt::test
