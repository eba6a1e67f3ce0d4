//===- SpmmCase.cpp - An spmm on the device, and its reference ------------===//

#include "test/Rows/SpmmCase.h"

namespace sparselt::test {

static constexpr Number kNaN{NAN, NAN};

/// Follows each line of x and y, and must stay as it is.
static constexpr Number kGuard{1e30, -1e30};

namespace {
/// The rows of row-major vectors, or the columns of column-major ones.
struct Lines {
  explicit Lines(const sparseltVectors &vectors)
      : areColumns(vectors.rowStride == 1 &&
                   (vectors.columnStride != 1 || vectors.columns == 1)),
        count(areColumns ? vectors.columns : vectors.rows),
        length(areColumns ? vectors.rows : vectors.columns),
        stride(areColumns ? vectors.columnStride : vectors.rowStride),
        columns(vectors.columns) {}

  /// With a guard, unless the line is the last or the next follows at once.
  int64_t getExtent(int64_t line) const {
    return length + (line + 1 < count && stride > length);
  }
  int64_t getIndex(int64_t line, int64_t place) const {
    return areColumns ? place * columns + line : line * columns + place;
  }

  bool areColumns;
  int64_t count, length, stride, columns;
};
} // namespace

DeviceSpmm::DeviceSpmm(SpmmCase given)
    : spec(std::move(given)), random(spec.seed) {
  auto getLength = [&](int64_t row) -> int64_t {
    if (spec.longLength &&
        (row == 0 || row == spec.rows - 1 || random.oneIn(8)))
      return random.between(spec.longLength / 2, spec.longLength);
    return random.oneIn(4) ? 0 : random.between(0, spec.length);
  };
  pattern =
      makePattern(random, spec.rows, spec.columns, spec.columns, getLength);
  int64_t block = spec.blockSize;
  a = draw(pattern.indices.size() * block * block, spec.alpha != 0.0);
  x = draw(spec.columns * block * spec.n, spec.alpha != 0.0);
  y = draw(spec.rows * block * spec.n, spec.beta != 0.0);

  sparseltInitSpmm(&problem);
  placeMatrix();
  problem.x = placeVectors(problem.a.columns, spec.x);
  problem.y = placeVectors(problem.a.rows, spec.y);
  problem.alpha = placeScalar(spec.alpha);
  problem.beta = placeScalar(spec.beta);
  if (spec.shift != 0.0)
    problem.shift = placeScalar(spec.shift);
  problem.schedule = spec.schedule.empty() ? nullptr : spec.schedule.c_str();
  write(problem.x, x);
  reset();
}

DeviceSpmm::Numbers DeviceSpmm::draw(size_t count, bool isRead) {
  Numbers numbers(count, kNaN);
  if (isRead)
    for (Number &number : numbers)
      number = spec.number.draw(random, spec.hasIntegers);
  return numbers;
}

void *DeviceSpmm::allocate(size_t bytes, size_t skipped) {
  return bytes ? allocations.emplace_back(skipped + bytes).get() + skipped
               : nullptr;
}

void *DeviceSpmm::upload(const void *data, size_t bytes, size_t skipped) {
  void *copy = allocate(bytes, skipped);
  if (bytes)
    Driver::get().copy(copy, data, bytes);
  return copy;
}

std::vector<uint8_t> DeviceSpmm::encode(const Numbers &numbers) const {
  std::vector<uint8_t> bytes(numbers.size() * spec.number.getBytes());
  for (size_t i = 0; i < numbers.size(); ++i)
    spec.number.encode(numbers[i], &bytes[i * spec.number.getBytes()]);
  return bytes;
}

void DeviceSpmm::placeMatrix() {
  int64_t block = spec.blockSize, unused = spec.unusedEntries;
  Slices slices(pattern,
                spec.format == SPARSELT_ELL ? spec.rows : spec.sliceHeight,
                spec.base);
  for (int32_t &offset : slices.offsets)
    offset += unused;
  Numbers stored;
  for (int64_t source : slices.sources)
    for (int64_t i = 0; i < block * block; ++i) {
      int64_t place =
          spec.hasColumnMajorBlocks ? i % block * block + i / block : i;
      stored.push_back(source < 0 ? kNaN : a[source * block * block + place]);
    }

  auto uploadArray = [&](const auto &array, int64_t before, int64_t offset) {
    auto *data = static_cast<char *>(
        upload(array.data(), array.size() * sizeof array[0], before + offset));
    return data - before;
  };
  int bytes = spec.number.getBytes();
  constexpr sparseltType kTypes[] = {
      SPARSELT_F32, SPARSELT_F64, SPARSELT_COMPLEX_F32, SPARSELT_COMPLEX_F64};
  problem.a = {.format = spec.format,
               .type = kTypes[spec.number.isDouble + 2 * spec.number.isComplex],
               .rows = spec.rows * block,
               .columns = spec.columns * block,
               .entries = int64_t(slices.indices.size()) + unused,
               .values =
                   uploadArray(encode(stored), unused * block * block * bytes,
                               spec.valueOffset * bytes),
               .columnIndices = reinterpret_cast<int32_t *>(
                   uploadArray(slices.indices, 4 * unused, 0)),
               .indexBase = spec.base,
               .blockSize = spec.blockSize,
               .hasColumnMajorBlocks = spec.hasColumnMajorBlocks,
               .sliceHeight = spec.sliceHeight,
               .longestRow = spec.longestRow};
  if (spec.format != SPARSELT_ELL)
    problem.a.offsets =
        reinterpret_cast<int32_t *>(uploadArray(slices.offsets, 0, 0));
}

sparseltVectors DeviceSpmm::placeVectors(int64_t rows,
                                         const Placement &placement) {
  int64_t stride = std::max<int64_t>(placement.columnMajor ? rows : spec.n, 1) +
                   placement.padding;
  sparseltVectors vectors{.type = problem.a.type,
                          .rows = rows,
                          .columns = spec.n,
                          .rowStride = placement.columnMajor ? 1 : stride,
                          .columnStride = placement.columnMajor ? stride : 1};
  if (rows && spec.n) {
    int64_t last =
        (rows - 1) * vectors.rowStride + (spec.n - 1) * vectors.columnStride;
    vectors.data = allocate((last + 1) * spec.number.getBytes(),
                            placement.offset * spec.number.getBytes());
  }
  return vectors;
}

sparseltScalar DeviceSpmm::placeScalar(Number number) {
  if (!spec.hasDeviceScalars)
    return {number.real(), number.imag()};
  return {.onDevice = upload(encode({number}).data(), spec.number.getBytes())};
}

void DeviceSpmm::write(const sparseltVectors &vectors,
                       const Numbers &numbers) const {
  Lines lines(vectors);
  for (int64_t line = 0; vectors.data && line < lines.count; ++line) {
    Numbers content(lines.getExtent(line), kGuard);
    for (int64_t place = 0; place < lines.length; ++place)
      content[place] = numbers[lines.getIndex(line, place)];
    std::vector<uint8_t> bytes = encode(content);
    Driver::get().copy(static_cast<char *>(vectors.data) +
                           line * lines.stride * spec.number.getBytes(),
                       bytes.data(), bytes.size());
  }
}

void DeviceSpmm::reset() { write(problem.y, y); }

std::vector<uint8_t> DeviceSpmm::readResult() const {
  Driver::get().synchronize();
  Lines lines(problem.y);
  int bytes = spec.number.getBytes();
  std::vector<uint8_t> result(y.size() * bytes), guard = encode({kGuard});
  for (int64_t line = 0; problem.y.data && line < lines.count; ++line) {
    std::vector<uint8_t> content(lines.getExtent(line) * bytes);
    Driver::get().copy(content.data(),
                       static_cast<char *>(problem.y.data) +
                           line * lines.stride * bytes,
                       content.size());
    for (int64_t place = 0; place < lines.length; ++place)
      std::copy_n(&content[place * bytes], bytes,
                  &result[lines.getIndex(line, place) * bytes]);
    EXPECT_TRUE(std::equal(content.begin() + lines.length * bytes,
                           content.end(), guard.begin()))
        << "a store went past line " << line << " of y";
  }
  return result;
}

void DeviceSpmm::expectRight() const {
  int64_t block = spec.blockSize, n = spec.n;
  RowProduct product{
      .pattern = pattern,
      .blockSize = block,
      .a = [&](int64_t entry, int64_t i,
               int64_t j) { return a[(entry * block + i) * block + j]; },
      .x = [&](int64_t i, int64_t j) { return x[i * n + j]; },
      .y = [&](int64_t i, int64_t j) { return y[i * n + j]; },
      .alpha = spec.alpha,
      .beta = spec.beta,
      .shift = spec.shift};
  std::vector<uint8_t> result = readResult();
  for (size_t i = 0; i < y.size(); ++i) {
    auto [expected, tolerance] = product.compute(i / n, i % n, spec.number);
    Number found = spec.number.decode(&result[i * spec.number.getBytes()]);
    ASSERT_LE(std::abs(found - expected), spec.hasIntegers ? 0 : tolerance)
        << "y(" << i / n << ", " << i % n << ") is " << found << ", not "
        << expected;
  }
}

void expectRight(const SpmmCase &spec) {
  DeviceSpmm spmm(spec);
  sparseltScheduleInfo schedule;
  REQUIRE(sparseltGetSpmmSchedule(&spmm.problem, &schedule));
  runTraced(join(spec.number.getLetter(), "format", spec.format, "block",
                 spec.blockSize, "n", spec.n, schedule.text),
            [&] {
              size_t bytes;
              REQUIRE(sparseltPrepareSpmm(&spmm.problem, &bytes));
              Workspace workspace(bytes, spec.valueOffset);
              workspace.poison(0xff);
              REQUIRE(sparseltSpmm(&spmm.problem, workspace.getData(), bytes,
                                   nullptr));
              spmm.expectRight();
              workspace.expectIntactGuards();
            });
}

} // namespace sparselt::test
