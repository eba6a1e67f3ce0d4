//===- Target.h - The chips that kernels are compiled for -------*- C++ -*-===//

#ifndef SPARSELT_MODEL_TARGET_H
#define SPARSELT_MODEL_TARGET_H

#include "sparselt/Model/ElementType.h"

#include <span>
#include <string>
#include <vector>

namespace sparselt {

/// Chips of one generation have the same matrix instructions.
enum class Generation : uint8_t { CDNA3, CDNA4, RDNA4, Ampere, Ada, Hopper };

/// How shared memory serves a wave. Only lanes of one phase can conflict; a
/// phase is the set of lane numbers that XORs of the listed ones give.
struct BankModel {
  struct Phase {
    std::vector<unsigned> lanes;
    /// Bytes that all banks together deliver.
    int lineBytes = 128;
  };
  /// Indexed by the access width: up to 4 bytes, 8 bytes, 16 bytes.
  Phase reads[3];
  Phase writes[3];

  const Phase &getPhase(bool isWrite, int bytes) const {
    return (isWrite ? writes : reads)[bytes / 8];
  }
};

/// The figures of a typical card, for the cost model.
struct Throughput {
  int computeUnits;
  double gigahertz;
  /// Dense-equivalent 16-bit operations per clock and compute unit.
  double sparseOpsPerClock;
  double memoryBytesPerNanosecond;
  /// What one compute unit can fetch from the L2 cache.
  double cacheBytesPerClock;
};

struct Target {
  std::string_view name;
  /// The processor that LLVM generates code for.
  std::string_view processor;
  Generation generation;
  int waveSize;
  /// The most that one workgroup can have.
  int sharedMemoryBytes;
  /// 32-bit registers: of a whole compute unit, and the most for one thread.
  int registersPerUnit;
  int registersPerThread;
  /// Dies with an L2 cache of their own, which take workgroups in turn.
  int chiplets = 1;
  const BankModel *banks;
  Throughput throughput;
  /// Whether an mma.sp on 8-bit floats has to run as two on f16.
  bool widensFloat8 = false;

  bool isAmd() const { return generation <= Generation::RDNA4; }

  /// Whether the chip multiplies sparse matrices of this type.
  bool multiplies(ElementType type) const;

  /// Whether it converts this type to and from f32. Only 8-bit floats vary.
  bool converts(ElementType type) const;
};

/// The target called `name`, such as "gfx942" or "sm_90a", or null.
const Target *lookupTarget(std::string_view name);

/// The message that refuses `name` and lists the targets that exist.
std::string describeUnknownTarget(std::string_view name);

std::span<const Target> getTargets();

} // namespace sparselt

#endif // SPARSELT_MODEL_TARGET_H
