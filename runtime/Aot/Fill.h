//===- Fill.h - Filling a cache ahead of time -------------------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_AOT_FILL_H
#define SPARSELT_RUNTIME_AOT_FILL_H

#include "sparselt.h"

#include <string>

namespace sparselt {

/// sparseltFillCache, but throwing.
sparseltFillCounts fillCache(const std::string &folder, std::string_view list,
                             const std::string &targetName, int computeUnits);

} // namespace sparselt

#endif // SPARSELT_RUNTIME_AOT_FILL_H
