//===- Kernel.h - What a kernel's descriptor and metadata say ---*- C++ -*-===//

#ifndef SPARSELT_SIM_LOADER_KERNEL_H
#define SPARSELT_SIM_LOADER_KERNEL_H

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace sparselt::sim {

struct KernelArgument {
  /// The metadata's value kind, such as "by_value" or "hidden_grid_dims".
  std::string kind;
  uint32_t offset;
  uint32_t size;

  bool isHidden() const { return kind.starts_with("hidden_"); }
};

struct Kernel {
  std::string name;
  /// Where the code starts, as the ELF file numbers addresses.
  uint64_t entry = 0;
  /// The code, inside the loaded image.
  std::span<const uint8_t> code;

  std::vector<KernelArgument> arguments;
  uint32_t kernargBytes = 0;
  uint32_t ldsBytes = 0;
  uint32_t scratchBytes = 0;
  uint32_t maxWorkgroupSize = 0;
  unsigned waveSize = 0;

  /// Registers that hardware allocates. AGPRs follow the VGPRs in one file.
  unsigned allocatedVgprs = 0, allocatedAgprs = 0, allocatedSgprs = 0;
  /// Registers that the compiler says it used.
  unsigned usedVgprs = 0, usedAgprs = 0, usedSgprs = 0;

  /// The descriptor's enable bits for the leading user SGPRs.
  unsigned userSgprMask = 0;
  unsigned userSgprCount = 0;
  unsigned preloadDwords = 0, preloadOffsetDwords = 0;
  bool wantsWorkgroupId[3] = {};
  unsigned workItemIdDimensions = 1;

  /// The low byte of the MODE register: rounding, then denormals.
  unsigned floatMode = 0;
  bool clampsHalfOverflow = false;
};

} // namespace sparselt::sim

#endif // SPARSELT_SIM_LOADER_KERNEL_H
