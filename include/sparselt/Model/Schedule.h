//===- Schedule.h - Every choice that shapes a matmul kernel ----*- C++ -*-===//

#ifndef SPARSELT_MODEL_SCHEDULE_H
#define SPARSELT_MODEL_SCHEDULE_H

#include "sparselt/Model/Target.h"

#include <optional>
#include <string>

namespace sparselt {

struct Instruction;

/// What a schedule needs to know of D[m, n] = A[m, k] * B[k, n], A sparse.
struct MatmulShape {
  struct Operand {
    /// Whether m (for B: n) is the contiguous axis, rather than k. For D,
    /// whether m is, rather than n.
    bool rowsAreContiguous = false;
    /// Bytes that divide the address and every other stride, at most 16.
    int alignment = 16;
    /// Bytes that divide the length of the contiguous axis, at most 16.
    int lineMultiple = 16;
    /// Whether byte offsets within any tile are known to fit 31 bits.
    bool hasSmallStrides = true;

    /// The widest access that suits every line.
    int getAccessBytes() const {
      return alignment < lineMultiple ? alignment : lineMultiple;
    }
    bool operator==(const Operand &) const = default;
  };

  ElementType input;
  ElementType output;
  int64_t batch = 1, m, n, k;
  Operand values, positions, dense, result;
  /// Whether sums may stay in an accumulator that is less exact than f32.
  bool fastAccumulation = false;
  /// If the m rows are two halves that meet in the epilogue: a power of two
  /// that divides a half, at most kMaxPairMultiple. Otherwise 0.
  int pairMultiple = 0;
  /// Whether the batches share the n columns, in runs that the device knows.
  bool isGrouped = false;

  bool operator==(const MatmulShape &) const = default;
};

inline constexpr int kMaxTileSide = 512;
inline constexpr int kMaxPairMultiple = 8;

struct Schedule {
  const Instruction *instruction = nullptr;
  /// The outputs of one workgroup, and the dense columns of one K step.
  int tileM = 0, tileN = 0, tileK = 0;
  /// How the waves that multiply share the tile.
  int wavesM = 1, wavesN = 1;
  /// K steps that shared memory holds at once.
  int stages = 1;
  /// Workgroups that each sum a part of K for the same tile.
  int splitK = 1;
  /// Neighbouring tiles whose workgroups fetch their common operand once.
  int clusterM = 1, clusterN = 1;
  /// Tiles are taken column by column within bands of this many rows of tiles.
  int band = 1;

  int getWaves() const { return wavesM * wavesN; }

  bool operator==(const Schedule &) const = default;
};

/// One word, such as "smfmac_16x16x32_b16/128x128x64/w2x2/s2/k1/c1x1/b8".
std::string toString(const Schedule &schedule);
std::optional<Schedule> parseSchedule(std::string_view text);

/// The rule that `schedule` breaks for this problem, if any.
std::optional<std::string> findBrokenRule(const Target &target,
                                          const MatmulShape &shape,
                                          const Schedule &schedule);

/// Whether partial sums pass through the caller's workspace.
bool needsWorkspace(const Schedule &schedule);

} // namespace sparselt

#endif // SPARSELT_MODEL_SCHEDULE_H
