//===- Scheduler.h - The schedule that a call asks for ----------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_CORE_SCHEDULER_H
#define SPARSELT_RUNTIME_CORE_SCHEDULER_H

#include "Core/Context.h"
#include "sparselt/Model/Schedule.h"

namespace sparselt {

struct ScheduleRequest {
  /// The problem with well-aligned pointers, which decides the numbering.
  MatmulShape planned;
  /// The problem with the pointers that it has.
  MatmulShape actual;
  /// As in sparseltProblem.
  int index, splitK;

  bool operator==(const ScheduleRequest &) const = default;
};

struct ScheduleChoice {
  Schedule planned, actual;
  /// How many indices there are.
  int count;
};

/// Remembers recent answers, since ranking costs more than a launch.
ScheduleChoice chooseSchedule(const Context &context,
                              const ScheduleRequest &request);

/// Fails, naming the rule, unless `text` is a schedule for this shape.
Schedule forceSchedule(const Context &context, const MatmulShape &shape,
                       const char *text);

} // namespace sparselt

#endif // SPARSELT_RUNTIME_CORE_SCHEDULER_H
