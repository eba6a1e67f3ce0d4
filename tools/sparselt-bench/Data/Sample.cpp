//===- Sample.cpp - A part of a matrix that is cheap to check -------------===//

#include "Data/Sample.h"

#include "Driver/Driver.h"
#include "Reference/Random.h"

#include <cstring>

namespace sparselt::bench {

Indices pickIndices(int64_t size, int64_t count, int64_t run) {
  int64_t runs = (size + run - 1) / run;
  int64_t picks = std::min(runs, std::max<int64_t>(count / run, 2));
  reference::Random random(size);
  Indices indices;
  // One run from each of `picks` equal parts.
  for (int64_t pick = 0; pick < picks; ++pick) {
    int64_t low = pick * runs / picks, high = (pick + 1) * runs / picks - 1;
    int64_t chosen = pick == 0           ? low
                     : pick == picks - 1 ? high
                                         : random.between(low, high);
    for (int64_t i = chosen * run; i < std::min(size, (chosen + 1) * run); ++i)
      indices.push_back(i);
  }
  return indices;
}

reference::Matrix download(const sparseltMatrix &matrix, const Sample &sample) {
  if (matrix.rowStride < matrix.columnStride)
    return transpose(download(transpose(matrix),
                              {sample.batches, sample.cols, sample.rows}));

  reference::Matrix result(toFormat(matrix.type), sample.getShape());
  auto [batches, rows, cols] = result.shape;
  int bytes = getBytes(result.format);
  std::vector<char> lines;
  for (int64_t batch = 0; batch < batches; ++batch) {
    for (int64_t row = 0, end; row < rows; row = end) {
      // Each copy costs as much as some 64 KB, so near lines share one.
      auto getByte = [&](int64_t row, int64_t col) {
        return sample.getOffset(matrix, batch, row, col) * bytes;
      };
      end = row + 1;
      while (end < rows && getByte(end, 0) - getByte(end - 1, cols - 1) < 65536)
        ++end;
      int64_t start = getByte(row, 0);
      lines.resize(getByte(end - 1, cols - 1) + bytes - start);
      Driver::get().copy(lines.data(), static_cast<char *>(matrix.data) + start,
                         lines.size());
      for (int64_t line = row; line < end; ++line)
        for (int64_t col = 0; col < cols; ++col)
          std::memcpy(&result.at(batch, line, col),
                      &lines[getByte(line, col) - start], bytes);
    }
  }
  return result;
}

} // namespace sparselt::bench
