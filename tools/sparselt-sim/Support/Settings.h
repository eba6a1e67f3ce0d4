//===- Settings.h - What the launcher tells the library ---------*- C++ -*-===//

#ifndef SPARSELT_SIM_SUPPORT_SETTINGS_H
#define SPARSELT_SIM_SUPPORT_SETTINGS_H

#include <optional>
#include <string_view>

namespace sparselt::sim {

inline constexpr const char *archVariable = "SPARSELT_SIM_ARCH";
inline constexpr const char *devicesVariable = "SPARSELT_SIM_DEVICES";
inline constexpr const char *waveOrderVariable = "SPARSELT_SIM_WAVE_ORDER";
inline constexpr const char *noScratchVariable = "SPARSELT_SIM_NO_SCRATCH";
inline constexpr const char *countsVariable = "SPARSELT_SIM_COUNTS";
/// Faults are appended to this file, so that the launcher learns of them even
/// from a grandchild, or from a program that ignores HIP's errors.
inline constexpr const char *faultLogVariable = "SPARSELT_SIM_FAULT_LOG";

inline constexpr int maxDevices = 64;

enum class WaveOrder { Forward, Reverse, Interleaved, Random };

inline std::optional<WaveOrder> parseWaveOrder(std::string_view name) {
  if (name == "forward")
    return WaveOrder::Forward;
  if (name == "reverse")
    return WaveOrder::Reverse;
  if (name == "interleaved")
    return WaveOrder::Interleaved;
  if (name == "random")
    return WaveOrder::Random;
  return std::nullopt;
}

} // namespace sparselt::sim

#endif // SPARSELT_SIM_SUPPORT_SETTINGS_H
