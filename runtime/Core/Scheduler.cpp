//===- Scheduler.cpp - The schedule that a call asks for ------------------===//

#include "Core/Scheduler.h"

#include "Support/Hash.h"
#include "sparselt/Model/ScheduleSpace.h"

#include <shared_mutex>
#include <unordered_map>

using namespace sparselt;

namespace {

/// About 5 MB. A server sees a new problem for each token count and layer.
constexpr size_t kMaxRemembered = 1 << 14;
constexpr int kMaxSplitK = 64;

struct Key {
  const Target *target;
  int computeUnits;
  ScheduleRequest request;

  uint64_t hash() const {
    const MatmulShape &shape = request.planned;
    return hashNumbers(shape.input, shape.batch, shape.m, shape.n, shape.k,
                       request.index, request.splitK);
  }
  bool operator==(const Key &) const = default;
};

/// `schedule` with as many parts as it allows, up to `most`.
Schedule split(const Target &target, const MatmulShape &shape,
               const Schedule &schedule, int most) {
  Schedule changed = schedule;
  for (changed.splitK = std::min(most, kMaxSplitK); changed.splitK > 0;
       --changed.splitK)
    if (!findBrokenRule(target, shape, changed))
      return changed;
  return schedule;
}

ScheduleChoice choose(const Key &key) {
  const ScheduleRequest &request = key.request;
  std::vector<Schedule> ranked =
      rankSchedules(*key.target, key.computeUnits, request.planned);
  int count = ranked.size();
  if (count == 0)
    fail(SPARSELT_UNSUPPORTED, "no schedule serves this problem");
  if (request.index < 0 || request.index >= count)
    fail(SPARSELT_INVALID_ARGUMENT,
         "the schedule index must be between 0 and %d, but is %d", count - 1,
         request.index);

  Schedule planned = split(*key.target, request.planned, ranked[request.index],
                           request.splitK);
  return {planned,
          adaptSchedule(*key.target, key.computeUnits, request.actual, planned),
          count};
}

} // namespace

ScheduleChoice sparselt::chooseSchedule(const Context &context,
                                        const ScheduleRequest &request) {
  static auto &mutex = *new std::shared_mutex;
  static auto &choices =
      *new std::unordered_map<Key, ScheduleChoice, MemberHash>;

  Key key{&context.target, context.device.computeUnits, request};
  {
    std::shared_lock lock(mutex);
    if (auto found = choices.find(key); found != choices.end())
      return found->second;
  }
  ScheduleChoice choice = choose(key);
  std::lock_guard lock(mutex);
  if (choices.size() == kMaxRemembered)
    choices.clear();
  choices.emplace(key, choice);
  return choice;
}

Schedule sparselt::forceSchedule(const Context &context,
                                 const MatmulShape &shape, const char *text) {
  std::optional<Schedule> schedule = parseSchedule(text);
  if (!schedule)
    fail(SPARSELT_INVALID_ARGUMENT, "'%s' is not a schedule", text);
  if (auto rule = findBrokenRule(context.target, shape, *schedule))
    fail(SPARSELT_INVALID_ARGUMENT, "the schedule %s breaks a rule: %s", text,
         rule->c_str());
  return *schedule;
}
