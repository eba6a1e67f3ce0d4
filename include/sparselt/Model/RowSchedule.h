//===- RowSchedule.h - Every choice that shapes an spmm kernel --*- C++ -*-===//
//
// A thread sums a patch of the result, whose rows lie in one row of blocks. In
// each step it multiplies a run of a block's columns by as many rows of the
// dense matrix. Several threads, the depth lanes, may share a patch: they take
// the row's runs in turn, and add their sums at the end. In CSR, whose blocks
// have one column, a run is several entries instead.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_MODEL_ROWSCHEDULE_H
#define SPARSELT_MODEL_ROWSCHEDULE_H

#include "sparselt/Model/Target.h"

#include <optional>

namespace sparselt {

/// What a schedule depends on.
struct RowShape {
  int elementBytes;
  int64_t blockSize = 1;
  /// The rows and the stored entries count blocks.
  int64_t rows, entries;
  /// Of the dense matrix.
  int64_t k, n;
  /// Whether neighbouring rows have their entries side by side, as in ELL.
  bool isInterleaved = false;
  /// A bound on the entries of a row, or 0 if none is known.
  int64_t longestRow = 0;
  bool denseIsColumnMajor = false;

  bool isCsr() const { return blockSize == 1 && !isInterleaved; }
};

struct RowSchedule {
  /// A thread's patch, and the run of one step.
  int rows = 1, columns = 1, run = 1;
  /// The patches of a workgroup, and the threads that share each.
  int rowLanes = 1, columnLanes = 1, depthLanes = 1;
  /// The runs that a thread loads before it uses the first.
  int unroll = 1;
  /// Rows of more entries are cut into pieces of this many, which an earlier
  /// launch spreads over the device. With 0 no row is cut.
  int piece = 0;
  /// With 1, an earlier launch copies the dense matrix into row-major panels.
  int repack = 0;
  /// The workgroups that must fit one of NVIDIA's compute units. Left to
  /// itself, ptxas saves registers by holding loads back.
  int occupancy = 1;

  int getThreads() const { return rowLanes * columnLanes * depthLanes; }
  /// The columns of a workgroup.
  int getPanel() const { return columns * columnLanes; }

  bool operator==(const RowSchedule &) const = default;
};

/// Such as "4x8x4/l16x4x2/u1/p256/r0/o4".
std::string toString(const RowSchedule &schedule);
std::optional<RowSchedule> parseRowSchedule(std::string_view text);

/// Why `schedule` cannot serve `shape`, if it cannot.
std::optional<std::string> findBrokenRule(const Target &target,
                                          const RowShape &shape,
                                          const RowSchedule &schedule);

RowSchedule chooseSchedule(const Target &target, const RowShape &shape);

} // namespace sparselt

#endif // SPARSELT_MODEL_ROWSCHEDULE_H
