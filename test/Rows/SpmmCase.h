//===- SpmmCase.h - An spmm on the device, and its reference ----*- C++ -*-===//

#ifndef SPARSELT_TEST_ROWS_SPMMCASE_H
#define SPARSELT_TEST_ROWS_SPMMCASE_H

#include "Reference/Rows.h"
#include "test/Support/Memory.h"
#include "test/Support/TestTable.h"

#include <list>

namespace sparselt::test {

inline constexpr NumberFormat kNumberFormats[] = {
    {}, {.isDouble = true}, {.isComplex = true}, {true, true}};

struct SpmmCase {
  sparseltRowFormat format = SPARSELT_CSR;
  NumberFormat number;
  int blockSize = 1, sliceHeight = 1;
  /// In blocks.
  int rows = 37, columns = 29;
  int n = 1;
  /// Rows have up to this many entries, and a quarter have none.
  int length = 9;
  /// If not 0, the first, the last and some other rows have up to this many.
  int longLength = 0;
  int base = 0;
  bool hasColumnMajorBlocks = false;
  Placement x, y;
  int valueOffset = 0;
  /// Entries before the first row's, which are allocated but never touched.
  int unusedEntries = 0;
  Number alpha = 2, beta = -3, shift = 0;
  bool hasDeviceScalars = false;
  /// With small integers, every order of summing gives the same result.
  bool hasIntegers = true;
  int longestRow = 0;
  std::string schedule;
  uint64_t seed = 1;
};

/// Each array ends with its allocation, so the simulator sees any stray access.
class DeviceSpmm {
public:
  explicit DeviceSpmm(SpmmCase spec);

  /// Gives y its first content again.
  void reset();
  /// Waits for the device.
  std::vector<uint8_t> readResult() const;
  void expectRight() const;

  sparseltSpmmProblem problem;

private:
  /// Row by row.
  using Numbers = std::vector<Number>;

  Numbers draw(size_t count, bool isRead);
  void *allocate(size_t bytes, size_t skipped);
  void *upload(const void *data, size_t bytes, size_t skipped = 0);
  std::vector<uint8_t> encode(const Numbers &numbers) const;
  void placeMatrix();
  sparseltVectors placeVectors(int64_t rows, const Placement &placement);
  sparseltScalar placeScalar(Number number);
  void write(const sparseltVectors &vectors, const Numbers &numbers) const;

  SpmmCase spec;
  Random random;
  Pattern pattern;
  Numbers a, x, y;
  std::list<Allocation> allocations;
};

/// Runs the case through sparselt.h, with a workspace of its own.
void expectRight(const SpmmCase &spec);

} // namespace sparselt::test

#endif // SPARSELT_TEST_ROWS_SPMMCASE_H
