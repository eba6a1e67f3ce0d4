//===- Launch.h - Runs a grid of workgroups ---------------------*- C++ -*-===//

#ifndef SPARSELT_SIM_MACHINE_LAUNCH_H
#define SPARSELT_SIM_MACHINE_LAUNCH_H

#include "Decode/Program.h"
#include "Machine/AddressSpace.h"
#include "Support/Settings.h"
#include "sparselt-sim.h"

namespace sparselt::sim {

using Dim3 = std::array<U32, 3>;

inline U64 volume(const Dim3 &size) { return U64(size[0]) * size[1] * size[2]; }

/// The coordinates of the `index`th point of a box, with x running fastest.
inline Dim3 coordinatesOf(U64 index, const Dim3 &size) {
  return {U32(index % size[0]), U32(index / size[0] % size[1]),
          U32(index / size[0] / size[1])};
}

struct Launch {
  const Program *program;
  int device;
  /// In workgroups and in work-items.
  Dim3 grid, block;
  U32 dynamicLdsBytes;
  /// The kernarg segment, with the explicit arguments filled in.
  std::vector<U8> arguments;
};

struct LaunchResult {
  sparseltSimCounts counts = {};
  /// The message is the whole report, with kernel, address and instruction.
  std::optional<Fault> fault;
};

/// Runs a launch to its end or to its first fault. Nobody else may use `memory`
/// meanwhile.
LaunchResult run(const Launch &launch, AddressSpace &memory, WaveOrder order,
                 bool allowsScratch);

} // namespace sparselt::sim

#endif // SPARSELT_SIM_MACHINE_LAUNCH_H
