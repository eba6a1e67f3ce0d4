//===- Target.h - The chips that can be simulated ---------------*- C++ -*-===//

#ifndef SPARSELT_SIM_SUPPORT_TARGET_H
#define SPARSELT_SIM_SUPPORT_TARGET_H

#include <cstdint>
#include <string_view>

namespace sparselt::sim {

enum class Family { Cdna3, Cdna4, Rdna4 };

struct Target {
  std::string_view name;
  /// What the HIP runtime appends to the name in gcnArchName.
  std::string_view features;
  std::string_view product;
  Family family;
  /// The low byte of a code object's e_flags.
  unsigned elfMachine;
  int major, minor;
  unsigned waveSize;
  /// As HIP reports it: CUs on CDNA, pairs of CUs (WGPs) on RDNA.
  unsigned multiprocessors;
  unsigned clockMHz;
  unsigned ldsBytes;
  unsigned l2Bytes;
  uint64_t memoryBytes;

  bool isCdna() const { return family != Family::Rdna4; }
  unsigned ldsPerMultiprocessor() const {
    return ldsBytes * (isCdna() ? 1 : 2);
  }
};

inline constexpr Target targets[] = {
    {.name = "gfx942",
     .features = ":sramecc+:xnack-",
     .product = "AMD Instinct MI300X",
     .family = Family::Cdna3,
     .elfMachine = 0x4C,
     .major = 9,
     .minor = 4,
     .waveSize = 64,
     .multiprocessors = 304,
     .clockMHz = 2100,
     .ldsBytes = 64 << 10,
     .l2Bytes = 4 << 20,
     .memoryBytes = 192ULL << 30},
    {.name = "gfx950",
     .features = ":sramecc+:xnack-",
     .product = "AMD Instinct MI355X",
     .family = Family::Cdna4,
     .elfMachine = 0x4F,
     .major = 9,
     .minor = 5,
     .waveSize = 64,
     .multiprocessors = 256,
     .clockMHz = 2400,
     .ldsBytes = 160 << 10,
     .l2Bytes = 4 << 20,
     .memoryBytes = 288ULL << 30},
    {.name = "gfx1200",
     .product = "AMD Radeon RX 9060 XT",
     .family = Family::Rdna4,
     .elfMachine = 0x48,
     .major = 12,
     .minor = 0,
     .waveSize = 32,
     .multiprocessors = 16,
     .clockMHz = 3130,
     .ldsBytes = 64 << 10,
     .l2Bytes = 4 << 20,
     .memoryBytes = 16ULL << 30},
    {.name = "gfx1201",
     .product = "AMD Radeon RX 9070 XT",
     .family = Family::Rdna4,
     .elfMachine = 0x4E,
     .major = 12,
     .minor = 0,
     .waveSize = 32,
     .multiprocessors = 32,
     .clockMHz = 2970,
     .ldsBytes = 64 << 10,
     .l2Bytes = 8 << 20,
     .memoryBytes = 16ULL << 30},
};

inline const Target *findTarget(std::string_view name) {
  for (const Target &target : targets)
    if (target.name == name)
      return &target;
  return nullptr;
}

} // namespace sparselt::sim

#endif // SPARSELT_SIM_SUPPORT_TARGET_H
