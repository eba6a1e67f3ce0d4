//===- RowOperands.cpp - The data of a row problem, and its check ---------===//

#include "Rows/RowOperands.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

namespace sparselt::bench {

using reference::Number;

static constexpr int kSliceHeight = 32;

RowOperands::Numbers::Numbers(reference::NumberFormat format, size_t period)
    : format(format), bytes(period * format.getBytes()) {
  reference::Random random(period);
  for (size_t at = 0; at < bytes.size(); at += format.getBytes())
    format.encode(format.draw(random, /*isInteger=*/false), &bytes[at]);
}

Number RowOperands::Numbers::operator[](int64_t index) const {
  return format.decode(&bytes[index * format.getBytes() % bytes.size()]);
}

void RowOperands::Numbers::upload(void *to, size_t count) const {
  size_t total = count * format.getBytes();
  Driver::get().copy(to, bytes.data(), std::min(total, bytes.size()));
  repeat(static_cast<char *>(to), bytes.size(), total);
}

static int64_t locate(const sparseltVectors &vectors, int64_t row,
                      int64_t column) {
  return row * vectors.rowStride + column * vectors.columnStride;
}

static int64_t getSpan(const sparseltVectors &vectors) {
  return locate(vectors, vectors.rows - 1, vectors.columns - 1) + 1;
}

RowOperands::RowOperands(const Problem &problem,
                         const reference::Pattern &pattern, Memory &memory,
                         double rotatingBytes)
    : problem(problem), pattern(pattern), a(problem.rows.number, 100'003),
      x(problem.rows.number, 100'019), y(problem.rows.number, 100'043) {
  sparseltInitSpmm(&first);
  uploadMatrix(memory, rotatingBytes);
  auto place = [&](const char *name, const Storage &storage) {
    sparseltMatrix view = storage.view();
    sparseltVectors vectors{nullptr,   first.a.type,   problem.m,
                            problem.n, view.rowStride, view.columnStride};
    vectors.data = memory.reserve(name, getSpan(vectors) * a.format.getBytes());
    return vectors;
  };
  first.x = place("x", problem.b);
  first.y = place("y", problem.d);
  x.upload(first.x.data, getSpan(first.x));
  first.alpha.real = problem.alpha;
  first.beta.real = problem.beta;
  drawSamples();
}

void RowOperands::uploadMatrix(Memory &memory, double rotatingBytes) {
  const RowProblem &rows = problem.rows;
  std::optional<reference::Slices> slices;
  if (rows.format >= SPARSELT_ELL) {
    int64_t height = rows.format == SPARSELT_ELL ? problem.m : kSliceHeight;
    if (rows.format == SPARSELT_ELL &&
        height * pattern.getLongestRow() > 1 << 30)
      fail(SPARSELT_INVALID_ARGUMENT, "%s needs too much padding",
           problem.name.c_str());
    slices.emplace(pattern, height, /*base=*/0);
    places.resize(pattern.indices.size());
    for (auto [place, source] : llvm::enumerate(slices->sources))
      if (source >= 0)
        places[source] = place;
  }
  std::span offsets(slices ? slices->offsets : pattern.offsets);
  std::span columns(slices ? slices->indices : pattern.indices);

  auto align = [](size_t bytes) { return llvm::alignTo(bytes, 256); };
  size_t count = columns.size() * rows.blockSize * rows.blockSize;
  size_t columnsAt = align(count * a.format.getBytes());
  size_t offsetsAt = columnsAt + align(columns.size_bytes());
  matrices.stride = offsetsAt + align(offsets.size_bytes());
  matrices.count =
      std::clamp(std::ceil(rotatingBytes / matrices.stride), 1.0, 64.0);
  char *data = matrices.first =
      memory.reserve("matrices", matrices.count * matrices.stride);
  a.upload(data, count);
  Driver::get().copy(data + columnsAt, columns.data(), columns.size_bytes());
  Driver::get().copy(data + offsetsAt, offsets.data(), offsets.size_bytes());
  repeat(data, matrices.stride, matrices.count * matrices.stride);

  first.a = {.format = rows.format,
             .type = rows.getType(),
             .rows = problem.m,
             .columns = problem.k,
             .entries = int64_t(columns.size()),
             .values = data,
             .columnIndices = reinterpret_cast<int32_t *>(data + columnsAt),
             .offsets = reinterpret_cast<int32_t *>(data + offsetsAt),
             .blockSize = int32_t(rows.blockSize),
             .sliceHeight =
                 rows.format == SPARSELT_SLICED_ELL ? kSliceHeight : 0};
}

sparseltSpmmProblem RowOperands::get(int launch) const {
  sparseltSpmmProblem copy = first;
  auto move = [&](const void *array) {
    return matrices.get(launch) +
           (static_cast<const char *>(array) - matrices.first);
  };
  copy.a.values = move(first.a.values);
  copy.a.columnIndices =
      reinterpret_cast<int32_t *>(move(first.a.columnIndices));
  copy.a.offsets = reinterpret_cast<int32_t *>(move(first.a.offsets));
  return copy;
}

std::span<char> RowOperands::getOutput() const {
  return {static_cast<char *>(first.y.data),
          size_t(getSpan(first.y) * y.format.getBytes())};
}

void RowOperands::resetOutput() const {
  y.upload(first.y.data, getSpan(first.y));
}

void RowOperands::drawSamples() {
  int64_t block = problem.rows.blockSize;
  reference::RowProduct product{
      .pattern = pattern,
      .blockSize = block,
      .a =
          [&](int64_t entry, int64_t i, int64_t j) {
            return a[((places.empty() ? entry : places[entry]) * block + i) *
                         block +
                     j];
          },
      .x = [&](int64_t i, int64_t j) { return x[locate(first.x, i, j)]; },
      .y = [&](int64_t i, int64_t j) { return y[locate(first.y, i, j)]; },
      .alpha = problem.alpha,
      .beta = problem.beta};

  // The first, the last and the longest row, and others at random.
  constexpr size_t kRows = 1024;
  int64_t longest = 0;
  for (int64_t row = 0; row < pattern.getRows(); ++row)
    if (pattern.getLength(row) > pattern.getLength(longest))
      longest = row;
  reference::Random random(1);
  std::vector<int64_t> rows{0, problem.m - 1, longest * block};
  while (rows.size() < kRows)
    rows.push_back(random.between(0, problem.m - 1));
  std::vector<int64_t> columns{0, problem.n / 3, problem.n - 1};
  columns.erase(llvm::unique(columns), columns.end());
  for (int64_t column : columns)
    for (int64_t row : rows)
      samples.push_back({row, column, product.compute(row, column, a.format)});
}

Verdict RowOperands::judge() const {
  int bytes = y.format.getBytes();
  std::vector<char> found((locate(first.y, problem.m - 1, 0) + 1) * bytes);
  Verdict verdict{Verdict::Kind::Right};
  double errors = 0, squares = 0;
  int64_t loaded = -1;
  for (const auto &[row, column, expected] : samples) {
    if (std::exchange(loaded, column) != column)
      Driver::get().copy(found.data(),
                         &getOutput()[locate(first.y, 0, column) * bytes],
                         found.size());
    Number number = y.format.decode(&found[locate(first.y, row, 0) * bytes]);
    errors += std::norm(number - expected.value);
    squares += std::norm(expected.value);
    if (!(std::abs(number - expected.value) <= expected.tolerance) &&
        !verdict.isBad())
      verdict = {Verdict::Kind::Wrong,
                 llvm::formatv("y[{0}][{1}] is {2:e}, not {3:e}", row, column,
                               number.real(), expected.value.real())};
  }
  verdict.normError = squares ? std::sqrt(errors / squares) : 0;
  return verdict;
}

} // namespace sparselt::bench
