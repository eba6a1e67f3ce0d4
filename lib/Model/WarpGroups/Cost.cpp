//===- Cost.cpp - How long a kernel of warp groups should take ------------===//

#include "Model/Family.h"

using namespace sparselt;

double warp_groups::estimateTime(const Target &target, int computeUnits,
                                 const MatmulShape &shape,
                                 const Schedule &schedule) {
  return waves::estimateTime(target, computeUnits, shape, schedule);
}
