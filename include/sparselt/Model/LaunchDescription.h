//===- LaunchDescription.h - How to run compiled code -----------*- C++ -*-===//
//
// The compiler turns a function into code and a launch description: plain data
// from which a runtime computes every launch, without knowing any kernel.
//
// All numbers live in 64-bit slots. The first slots are the inputs, which stand
// for the function's arguments, in order:
//
//   * a scalar gives its bits;
//   * a memref gives its address, then each `?` of its type in the order
//     offset, sizes, strides.
//
// Each further slot is the result of one formula over earlier slots.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_MODEL_LAUNCHDESCRIPTION_H
#define SPARSELT_MODEL_LAUNCHDESCRIPTION_H

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace sparselt {

using Slot = uint32_t;

struct Formula {
  enum class Kind : uint8_t {
    /// The number `lhs` itself.
    Constant,
    /// The address of the workspace.
    Workspace,
    /// The rest combine the slots `lhs` and `rhs`.
    Add,
    Mul,
    CeilDiv,
    Min,
    Max,
  };
  Kind kind;
  int64_t lhs = 0, rhs = 0;

  bool operator==(const Formula &) const = default;
};

/// A kernel argument that is the low bytes of a slot.
struct ScalarArgument {
  int bytes;
  Slot value;

  bool operator==(const ScalarArgument &) const = default;
};

/// A kernel argument that is a tiled CUDA tensor map, passed by value. Lists
/// start at the contiguous axis. Elements out of bounds read as zero.
struct TensorMapArgument {
  int elementBytes;
  /// 0, 32, 64 or 128.
  int swizzleBytes;
  /// The size of L2 fetches: 0, 64, 128 or 256.
  int promotionBytes;
  Slot address;
  std::vector<Slot> sizes;
  /// In bytes, for every axis but the first.
  std::vector<Slot> strides;
  std::vector<Slot> box;

  bool operator==(const TensorMapArgument &) const = default;
};

using KernelArgument = std::variant<ScalarArgument, TensorMapArgument>;

struct Launch {
  std::string kernel;
  /// In workgroups. A launch with an empty grid is skipped.
  std::array<Slot, 3> grid;
  /// Threads of a workgroup and workgroups of a cluster, both along x.
  int threads;
  int cluster = 1;
  /// Dynamic shared memory.
  int sharedBytes = 0;
  /// The kernel loops over its work, so the grid's x is to be capped at the
  /// workgroups (in whole clusters) that the device holds at once.
  bool persistent = false;
  /// The kernel waits by itself for the one before it in the stream, so it is
  /// to be launched with programmatic stream serialization.
  bool overlapsPrevious = false;
  std::vector<KernelArgument> arguments;

  bool operator==(const Launch &) const = default;
};

struct LaunchDescription {
  static constexpr int kVersion = 1;
  static constexpr int kWorkspaceAlignment = 16;

  std::string target;
  Slot numInputs = 0;
  std::vector<Formula> formulas;
  Slot workspaceBytes = 0;
  std::vector<Launch> launches;

  size_t getNumSlots() const { return numInputs + formulas.size(); }

  /// Computes the slots that follow the inputs.
  void evaluate(std::span<int64_t> slots, const void *workspace) const;

  bool operator==(const LaunchDescription &) const = default;
};

std::string toString(const LaunchDescription &description);

/// Fails on another version, and on text that is malformed or names a slot that
/// does not exist.
std::optional<LaunchDescription> parseLaunchDescription(std::string_view text);

} // namespace sparselt

#endif // SPARSELT_MODEL_LAUNCHDESCRIPTION_H
