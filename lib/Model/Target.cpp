//===- Target.cpp - The chips that kernels are compiled for ---------------===//

#include "sparselt/Model/Target.h"

#include <algorithm>
#include <charconv>

using namespace sparselt;

namespace {

/// The phase of `count` consecutive lanes.
BankModel::Phase consecutive(unsigned count, int lineBytes = 128) {
  BankModel::Phase phase{.lineBytes = lineBytes};
  for (unsigned lane = 1; lane < count; lane *= 2)
    phase.lanes.push_back(lane);
  return phase;
}

std::vector<Target> buildTargets() {
  static const BankModel plainBanks{
      .reads = {consecutive(32), consecutive(16), consecutive(8)},
      .writes = {consecutive(32), consecutive(16), consecutive(8)}};
  static const BankModel cdna3Banks{
      .reads = {consecutive(32), consecutive(16), {.lanes = {1, 2, 20}}},
      .writes = {consecutive(32), consecutive(16), consecutive(8)}};
  static const BankModel cdna4Banks{
      .reads = {consecutive(64, 256),
                consecutive(32, 256),
                {.lanes = {1, 2, 12, 20}, .lineBytes = 256}},
      .writes = {consecutive(32), consecutive(16), consecutive(8)}};

  auto cdna = [](std::string_view name, Generation generation, int sharedKiB,
                 const BankModel &banks, Throughput throughput) {
    return Target{.name = name,
                  .processor = name,
                  .generation = generation,
                  .waveSize = 64,
                  .sharedMemoryBytes = sharedKiB * 1024,
                  .registersPerUnit = 4 * 64 * 512,
                  .registersPerThread = 512,
                  .chiplets = 8,
                  .banks = &banks,
                  .throughput = throughput};
  };
  // HIP counts a workgroup processor, which is two CUs, as one unit.
  auto rdna = [](std::string_view name, int units, double memory) {
    return Target{.name = name,
                  .processor = name,
                  .generation = Generation::RDNA4,
                  .waveSize = 32,
                  .sharedMemoryBytes = 64 * 1024,
                  .registersPerUnit = 4 * 32 * 1536,
                  .registersPerThread = 256,
                  .banks = &plainBanks,
                  .throughput = {.computeUnits = units,
                                 .gigahertz = 2.97,
                                 .sparseOpsPerClock = 4096,
                                 .memoryBytesPerNanosecond = memory,
                                 .cacheBytesPerClock = 32}};
  };
  auto nvidia = [](std::string_view name, std::string_view processor,
                   Generation generation, int sharedKiB, Throughput throughput,
                   bool widensFloat8 = false) {
    return Target{.name = name,
                  .processor = processor,
                  .generation = generation,
                  .waveSize = 32,
                  .sharedMemoryBytes = sharedKiB * 1024,
                  .registersPerUnit = 65536,
                  .registersPerThread = 255,
                  .banks = &plainBanks,
                  .throughput = throughput,
                  .widensFloat8 = widensFloat8};
  };

  constexpr Throughput mi300x{.computeUnits = 304,
                              .gigahertz = 2.1,
                              .sparseOpsPerClock = 4096,
                              .memoryBytesPerNanosecond = 5300,
                              .cacheBytesPerClock = 32};
  constexpr Throughput mi355x{.computeUnits = 256,
                              .gigahertz = 2.4,
                              .sparseOpsPerClock = 8192,
                              .memoryBytesPerNanosecond = 8000,
                              .cacheBytesPerClock = 48};
  constexpr Throughput a100{.computeUnits = 108,
                            .gigahertz = 1.41,
                            .sparseOpsPerClock = 4096,
                            .memoryBytesPerNanosecond = 1900,
                            .cacheBytesPerClock = 32};
  constexpr Throughput rtx4090{.computeUnits = 128,
                               .gigahertz = 2.5,
                               .sparseOpsPerClock = 1024,
                               .memoryBytesPerNanosecond = 1000,
                               .cacheBytesPerClock = 16};
  constexpr Throughput h100{.computeUnits = 132,
                            .gigahertz = 1.75,
                            .sparseOpsPerClock = 8192,
                            .memoryBytesPerNanosecond = 3100,
                            .cacheBytesPerClock = 32};

  // Without the "a" suffix a chip has mma.sp only, as Ada does.
  using enum Generation;
  return {cdna("gfx942", CDNA3, 64, cdna3Banks, mi300x),
          cdna("gfx950", CDNA4, 160, cdna4Banks, mi355x),
          rdna("gfx1200", 16, 320),
          rdna("gfx1201", 32, 640),
          nvidia("sm_80", "sm_80", Ampere, 163, a100),
          nvidia("sm_86", "sm_86", Ampere, 99, rtx4090),
          nvidia("sm_87", "sm_87", Ampere, 163, rtx4090),
          nvidia("sm_88", "sm_86", Ampere, 99, rtx4090),
          nvidia("sm_89", "sm_89", Ada, 99, rtx4090),
          nvidia("sm_90", "sm_90", Ada, 227, h100, /*widensFloat8=*/true),
          nvidia("sm_90a", "sm_90a", Hopper, 227, h100, /*widensFloat8=*/true),
          nvidia("sm_100", "sm_90", Ada, 227, h100, /*widensFloat8=*/true),
          nvidia("sm_103", "sm_90", Ada, 227, h100, /*widensFloat8=*/true),
          nvidia("sm_110", "sm_90", Ada, 227, h100, /*widensFloat8=*/true),
          nvidia("sm_120", "sm_90", Ada, 99, rtx4090)};
}

} // namespace

bool Target::converts(ElementType type) const {
  if (!isFloat8(type))
    return true;
  bool isFnuz = type == ElementType::E4M3FNUZ || type == ElementType::E5M2FNUZ;
  return generation != Generation::Ampere &&
         isFnuz == (generation == Generation::CDNA3);
}

bool Target::multiplies(ElementType type) const {
  if (type == ElementType::F32)
    return !isAmd();
  return getBytes(type) < 4 && converts(type);
}

std::span<const Target> sparselt::getTargets() {
  // Never destroyed: clients call the library from their own exit handlers.
  static const auto &targets = *new std::vector<Target>(buildTargets());
  return targets;
}

const Target *sparselt::lookupTarget(std::string_view name) {
  std::span<const Target> targets = getTargets();
  auto known = std::ranges::find(targets, name, &Target::name);
  if (known != targets.end())
    return &*known;

  // PTX runs on later chips, so they get the row that assumes the least.
  if (!name.starts_with("sm_"))
    return nullptr;
  int capability = 0;
  const char *last = name.data() + name.size();
  auto [end, error] = std::from_chars(name.data() + 3, last, capability);
  bool isLater = error == std::errc() && end == last && capability > 100;
  return isLater && capability < 200 ? &targets.back() : nullptr;
}

std::string sparselt::describeUnknownTarget(std::string_view name) {
  std::string message =
      "unknown target '" + std::string(name) + "'; the targets are ";
  for (const Target &target : getTargets())
    message += std::string(target.name) + ", ";
  return message + "and later NVIDIA chips";
}
