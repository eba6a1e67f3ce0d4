//===- Choice.cpp - The schedule that suits an spmm -----------------------===//
//
// These kernels are bound by the caches, which deliver whole lines. So the
// rules make neighbouring lanes read neighbouring bytes, and then let each
// thread use what it has read as often as its registers allow. Their numbers
// were measured on an H100.
//
//===----------------------------------------------------------------------===//

#include "sparselt/Model/RowSchedule.h"

#include <algorithm>
#include <bit>
#include <numeric>

using namespace sparselt;

static constexpr int kAccessBytes = 16, kSectorBytes = 32;
/// The threads that keep a compute unit busy.
static constexpr int kBusyThreads = 256;
/// The most columns that a workgroup takes of a row-major dense matrix.
static constexpr int kWidestPanel = 64;

static int64_t divideUp(int64_t number, int64_t divisor) {
  return (number + divisor - 1) / divisor;
}

/// The next power of two from `number` on, but within these two.
static int fit(int64_t number, int low, int high) {
  return std::bit_ceil(uint64_t(std::clamp<int64_t>(number, low, high)));
}

namespace {
class Chooser {
public:
  Chooser(const Target &target, const RowShape &shape)
      : target(target), shape(shape), block(shape.blockSize),
        bytes(shape.elementBytes),
        meanLength(shape.rows ? (shape.entries + shape.rows / 2) / shape.rows
                              : 0) {}

  RowSchedule choose();

private:
  bool paysToRepack() const;
  void shareAlongRows();
  void shareAlongColumns();
  void shareForVector();
  void unrollSmallSteps() {
    s.unroll = s.run * (s.rows + s.columns) * bytes <= 96 ? 2 : 1;
  }
  void fillDevice();
  void sizeWorkgroups();
  int choosePiece() const;

  /// The runs of a row of mean length.
  int64_t countRuns() const { return meanLength * block / s.run; }
  /// The threads that share a row of blocks.
  double countThreadsPerRow() const {
    return double(divideUp(block, s.rows)) * divideUp(shape.n, s.columns) *
           s.depthLanes;
  }
  double countBusyThreads() const {
    return target.throughput.computeUnits * kBusyThreads;
  }

  const Target &target;
  const RowShape &shape;
  int64_t block;
  int bytes;
  int64_t meanLength;
  RowSchedule s;
};
} // namespace

bool Chooser::paysToRepack() const {
  // The copy needs a launch, and each of its rows must be used several times.
  constexpr int kLeastUses = 4, kLeastGathers = 1 << 20;
  double gatheredRows = double(shape.entries) * block;
  // A caller of bsrmm does not expect to need much memory besides its own.
  int64_t panel = fit(shape.n, 1, kWidestPanel);
  bool fits =
      double(shape.k) * divideUp(shape.n, panel) * panel * bytes <= 1 << 30;
  if (!shape.denseIsColumnMajor || shape.n == 1 || !fits ||
      gatheredRows < double(kLeastUses) * shape.k ||
      gatheredRows * shape.n < kLeastGathers)
    return false;
  if (block * bytes < kSectorBytes)
    return true;
  // A wide panel also lets many lanes share the loads of a block.
  if (shape.n <= 16 || (block * bytes > 2 * kSectorBytes && bytes > 4))
    return false;
  return block * bytes == kSectorBytes ||
         gatheredRows >= 3.0 * kLeastUses * shape.k;
}

/// For a row-major dense matrix: neighbouring lanes take neighbouring columns.
void Chooser::shareAlongRows() {
  int most = block <= 2 ? kAccessBytes / bytes : block < 16 ? 4 : 8;
  s.columns = fit(shape.n, 1, bytes == 16 ? std::min(most, 4) : most);
  // A smaller block does less with a row of the panel, which must stay cached.
  int panel = block < 4 || (block < 8 && bytes > 4) ? 32 : kWidestPanel;
  s.columnLanes =
      fit(divideUp(shape.n, s.columns), 1, std::min(panel / s.columns, 16));
  if (s.columnLanes < 8 || block >= 16)
    s.depthLanes = fit(countRuns() / 6, 1, std::min(16 / s.columnLanes, 8));
}

/// For a column-major one: they take neighbouring runs.
void Chooser::shareAlongColumns() {
  s.columns = fit(shape.n, 1, bytes == 16 ? 4 : 8);
  s.columnLanes = fit(divideUp(shape.n, s.columns), 1, block < 16 ? 4 : 8);
  s.depthLanes = fit(countRuns() / 6, 1,
                     s.columnLanes == 1 && block >= 8 * s.run ? 16 : 8);
}

/// For one vector. Eight lanes read whole sectors of the entries.
void Chooser::shareForVector() {
  int64_t runs = countRuns();
  bool isShort = runs < 14;
  s.depthLanes = isShort ? fit(divideUp(runs, 4), runs > 2 ? 2 : 1, 4)
                         : fit(runs / 6, 8, 32);
  // Where a few rows are very long, most are far shorter than the mean.
  if (block == 1 && shape.longestRow > 16 * meanLength)
    s.unroll = 2;
  else if (shape.isCsr() && !isShort && bytes < 16)
    s.run = kAccessBytes / sizeof(int32_t);
  else if (block == 1)
    s.unroll = std::clamp<int64_t>(divideUp(runs, s.depthLanes), 2, 4);
  else
    unrollSmallSteps();
}

/// With few rows, more threads share each.
void Chooser::fillDevice() {
  auto countThreads = [&] { return shape.rows * countThreadsPerRow(); };
  while (s.depthLanes * s.columnLanes < target.waveSize &&
         s.depthLanes * s.unroll < countRuns() &&
         countThreads() < 2 * countBusyThreads())
    s.depthLanes *= 2;
  while (s.columns > 2 && s.depthLanes * s.columnLanes < 128 &&
         countThreads() < countBusyThreads()) {
    s.columns /= 2;
    s.columnLanes *= 2;
  }
}

void Chooser::sizeWorkgroups() {
  // A thread with a single sum does so little that all that fit must be there.
  bool isLight = s.rows * s.columns == 1 && bytes < 16;
  int threads = isLight ? 256 : 128;
  s.rowLanes = std::max(threads / s.columnLanes / s.depthLanes, 1);
  if (target.isAmd())
    return;
  int words = (s.rows * s.columns + s.unroll * s.run * (s.rows + s.columns)) *
              bytes / 4;
  int registers = isLight ? 32 : words <= 48 ? 64 : words + 40;
  s.occupancy =
      std::max(target.registersPerUnit / s.getThreads() / registers, 1);
}

int Chooser::choosePiece() const {
  // Usual rows stay whole, unless they are too few to keep the device busy.
  double share = shape.entries * countThreadsPerRow() / countBusyThreads();
  int64_t usual = std::min<double>(4 * meanLength, share);
  // Each piece costs a search, which is wasted if no row turns out to be long.
  int64_t least = (shape.longestRow ? 128 : 256) / block;
  // Nor does a launch pay that saves only a few steps.
  int64_t inFourSteps = 4 * s.depthLanes * s.unroll * s.run / block;
  int piece = fit(std::max({usual, least, inFourSteps}), 32, 1 << 16);
  return (shape.longestRow ? shape.longestRow : shape.entries) > piece ? piece
                                                                       : 0;
}

RowSchedule Chooser::choose() {
  s.rows = divideUp(block, divideUp(block, 8));
  s.run = block * bytes <= kAccessBytes ? block
                                        : std::gcd(block, kAccessBytes / bytes);
  s.repack = paysToRepack();
  if (shape.n == 1)
    shareForVector();
  else if (s.repack || !shape.denseIsColumnMajor)
    shareAlongRows();
  else
    shareAlongColumns();
  if (shape.n > 1)
    unrollSmallSteps();
  // Here it is neighbouring rows that read neighbouring entries.
  if (shape.isInterleaved) {
    s.depthLanes = 1;
    s.unroll = shape.n == 1 && bytes == 4 ? 4 : std::min(s.unroll, 2);
  }
  fillDevice();
  sizeWorkgroups();
  s.piece = choosePiece();
  return s;
}

RowSchedule sparselt::chooseSchedule(const Target &target,
                                     const RowShape &shape) {
  return Chooser(target, shape).choose();
}
