//===- Amd.h - The menu and the registers of AMD's kernels ------*- C++ -*-===//

#ifndef SPARSELT_LIB_MODEL_WAVES_AMD_H
#define SPARSELT_LIB_MODEL_WAVES_AMD_H

#include "Model/Family.h"
#include "sparselt/Model/Route.h"

namespace sparselt::waves::amd {

/// Up to this many tokens, a layer is bound by reading its weight.
inline constexpr int kMaxDecodeTokens = 64;

std::vector<Schedule> listSchedules(const Target &, const MatmulShape &);
int estimateRegisters(const Target &, const MatmulShape &, const Schedule &);

} // namespace sparselt::waves::amd

#endif // SPARSELT_LIB_MODEL_WAVES_AMD_H
