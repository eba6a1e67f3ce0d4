//===- Simulator.h - Host arrays as the simulator's memory ------*- C++ -*-===//

#ifndef SPARSELT_PYTHON_SIMULATOR_H
#define SPARSELT_PYTHON_SIMULATOR_H

#include "Array.h"

#include <functional>
#include <vector>

namespace sparselt::python {

/// Whether the runtime's device is sparselt-sim. Fails if it has none.
bool isSimulated();

/// Calls `work` while kernels may touch `extents` and no other host memory.
/// Throws if one faults. Needs no GIL.
sparseltStatus simulate(std::vector<Extent> extents,
                        const std::function<sparseltStatus()> &work);

} // namespace sparselt::python

#endif // SPARSELT_PYTHON_SIMULATOR_H
