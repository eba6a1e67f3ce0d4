//===- CostModel.h - How long a schedule should take ------------*- C++ -*-===//

#ifndef SPARSELT_MODEL_COSTMODEL_H
#define SPARSELT_MODEL_COSTMODEL_H

#include "sparselt/Model/Schedule.h"

namespace sparselt {

/// Nanoseconds, from bytes, operations and waves of workgroups. Good for
/// ranking the schedules of one problem, not for predicting a time.
double estimateTime(const Target &target, int computeUnits,
                    const MatmulShape &shape, const Schedule &schedule);

} // namespace sparselt

#endif // SPARSELT_MODEL_COSTMODEL_H
