//===- HostWeights.h - Checkpoints' weights, in host memory -----*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_WEIGHTS_HOSTWEIGHTS_H
#define SPARSELT_RUNTIME_WEIGHTS_HOSTWEIGHTS_H

#include "sparselt.h"

namespace sparselt {

// sparselt.h describes these. Each fails at the first group that breaks a rule.

void checkOnHost(sparseltShape shape, const sparseltMatrix &dense);
void checkPositions(sparseltShape shape, const uint8_t *positions);
void convertBitmask(sparseltShape shape, const uint8_t *bitmask,
                    uint8_t *positions);
void convertE4M3(sparseltType to, uint8_t *values, size_t numValues,
                 float *scales, size_t numScales);

} // namespace sparselt

#endif // SPARSELT_RUNTIME_WEIGHTS_HOSTWEIGHTS_H
