//===- ScheduleSpace.h - Choosing among schedules ---------------*- C++ -*-===//

#ifndef SPARSELT_MODEL_SCHEDULESPACE_H
#define SPARSELT_MODEL_SCHEDULESPACE_H

#include "sparselt/Model/Schedule.h"

#include <vector>

namespace sparselt {

/// The most schedules that `rankSchedules` returns.
inline constexpr int kMaxSchedules = 24;

/// The schedules worth trying, the best by the cost model first. The order is
/// a function of the arguments alone. Empty only if the target does not
/// multiply the input type.
std::vector<Schedule> rankSchedules(const Target &target, int computeUnits,
                                    const MatmulShape &shape);

/// `planned` if it also serves `shape`, which is the planned problem with
/// poorer alignment; otherwise the best schedule that needs no workspace.
Schedule adaptSchedule(const Target &target, int computeUnits,
                       const MatmulShape &shape, const Schedule &planned);

} // namespace sparselt

#endif // SPARSELT_MODEL_SCHEDULESPACE_H
