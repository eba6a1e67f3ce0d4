//===- TestTable.h - Tests that are made once the device is known -*- C++ -*-=//
//
// Each row is a test of its own, so that it can be run alone and sharded:
//
//   TEST_TABLE(Types) {
//     for (Types types : getTypeRows())
//       table.add(toString(types), Case{.types = types});
//   }
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_TEST_SUPPORT_TESTTABLE_H
#define SPARSELT_TEST_SUPPORT_TESTTABLE_H

#include "test/Support/Case.h"

#include <functional>
#include <gtest/gtest.h>
#include <sstream>

namespace sparselt::test {

class TestTable {
public:
  using Fill = void (*)(const TestTable &);

  /// Notes the table, for `registerAll` to fill.
  TestTable(const char *suite, Fill fill, const char *file, int line);
  static void registerAll();

  void add(const std::string &name, std::function<void()> body) const;
  /// Adds a test that the case gives the right result.
  void add(const std::string &name, const Case &testCase) const;

private:
  const char *suite;
  Fill fill;
  const char *file;
  int line;
};

#define TEST_TABLE(Suite)                                                      \
  void fill##Suite(const TestTable &table);                                    \
  const TestTable kTable##Suite(#Suite, fill##Suite, __FILE__, __LINE__);      \
  void fill##Suite(const TestTable &table)

/// Joins the parts of a test's name with underscores.
template <typename First, typename... Rest>
std::string join(const First &first, const Rest &...rest) {
  std::ostringstream out;
  ((out << first), ..., (out << '_' << rest));
  return out.str();
}

/// The number in an environment variable.
uint64_t getSetting(const char *variable, uint64_t fallback);

/// Adds `trace` to any failure of `body`, thrown or not. Unless the output is
/// brief, it is also printed at once, in case the process dies.
void runTraced(const std::string &trace, const std::function<void()> &body);

} // namespace sparselt::test

#endif // SPARSELT_TEST_SUPPORT_TESTTABLE_H
