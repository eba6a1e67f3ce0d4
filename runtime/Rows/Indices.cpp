//===- Indices.cpp - Checking the indices of a matrix on the host ---------===//

#include "Rows/RowMatrix.h"

#include <algorithm>
#include <cinttypes>

using namespace sparselt;

static std::vector<int32_t> download(const int32_t *indices, size_t count) {
  std::vector<int32_t> copy(count);
  if (count)
    Driver::get().copy(copy.data(), indices, count * sizeof(int32_t));
  return copy;
}

/// Returns the entries of the longest row.
static int64_t checkOffsets(const RowMatrix &a) {
  if (!a.rows && a.entries)
    fail(SPARSELT_INVALID_ARGUMENT, "A has entries, but no rows");
  if (!a.rows)
    return 0;
  if (!a.hasOffsets())
    return a.entries / a.rows;

  std::vector<int32_t> offsets = download(a.offsets, a.countSlices() + 1);
  if (offsets.front() != a.indexBase ||
      offsets.back() != a.entries + a.indexBase)
    fail(SPARSELT_INVALID_ARGUMENT,
         "the offsets must run from %d to %" PRId64 ", but run from %d to %d",
         a.indexBase, a.entries + a.indexBase, offsets.front(), offsets.back());
  int64_t longest = 0;
  for (size_t i = 1; i < offsets.size(); ++i) {
    int64_t length = int64_t(offsets[i]) - offsets[i - 1];
    if (length < 0)
      fail(SPARSELT_INVALID_ARGUMENT,
           "offsets[%zu] is %d, which is below the %d before it", i, offsets[i],
           offsets[i - 1]);
    if (length % a.sliceHeight)
      fail(SPARSELT_INVALID_ARGUMENT,
           "slice %zu has %" PRId64 " entries, which do not fill its %d rows "
           "evenly",
           i - 1, length, a.sliceHeight);
    longest = std::max(longest, length / a.sliceHeight);
  }
  return longest;
}

static void checkColumns(const RowMatrix &a) {
  std::vector<int32_t> columns = download(a.columnIndices, a.entries);
  int32_t first = a.isPadded() ? INT32_MIN : a.indexBase;
  int32_t end = a.columns / a.blockSize + a.indexBase;
  auto wrong = std::ranges::find_if(
      columns, [&](int32_t column) { return column < first || column >= end; });
  if (wrong == columns.end())
    return;
  bool meansPadding = a.format == SPARSELT_SLICED_ELL && *wrong < first;
  fail(SPARSELT_INVALID_ARGUMENT,
       "columnIndices[%td] is %d, but must be at least %d and below %d%s",
       wrong - columns.begin(), *wrong, a.indexBase, end,
       meansPadding ? "; slices of one row have no padding" : "");
}

int64_t sparselt::checkIndices(const RowMatrix &matrix, Driver::Stream stream) {
  matrix.requireArrays();
  Driver &driver = Driver::get();
  if (driver.isCapturing(stream))
    fail(SPARSELT_INVALID_ARGUMENT,
         "a check of indices cannot be captured in a graph");
  driver.synchronize(stream);
  int64_t longest = checkOffsets(matrix);
  checkColumns(matrix);
  return longest;
}
