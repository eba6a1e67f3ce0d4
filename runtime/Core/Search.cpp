//===- Search.cpp - Timing a problem's schedules --------------------------===//

#include "Core/Matmul.h"

using namespace sparselt;

namespace {

class ScopedEvent {
public:
  explicit ScopedEvent(Driver &driver)
      : driver(driver), event(driver.createEvent()) {}
  ScopedEvent(const ScopedEvent &) = delete;
  ~ScopedEvent() {
    try {
      driver.destroyEvent(event);
    } catch (...) { // NOLINT(bugprone-empty-catch): an earlier error says more.
    }
  }

  operator Driver::Event() const { return event; }

private:
  Driver &driver;
  Driver::Event event;
};

} // namespace

int sparselt::countSchedules(sparseltProblem problem) {
  problem.schedule = nullptr;
  problem.scheduleIndex = 0;
  return Matmul(problem).countSchedules();
}

int sparselt::searchSchedules(sparseltProblem problem, void *workspace,
                              size_t workspaceBytes, Driver::Stream stream,
                              int iterations) {
  Driver &driver = Driver::get();
  if (iterations < 1)
    fail(SPARSELT_INVALID_ARGUMENT, "a search needs at least one iteration");
  if (driver.isCapturing(stream))
    fail(SPARSELT_INVALID_ARGUMENT, "a search cannot be captured in a graph");
  if (!workspace)
    workspaceBytes = 0;
  else if (workspaceBytes == SPARSELT_REST_OF_ALLOCATION)
    workspaceBytes = driver.getBytesLeft(workspace).value_or(0);

  problem.schedule = nullptr;
  int count = countSchedules(problem);
  ScopedEvent start(driver), stop(driver);
  std::optional<std::pair<float, int>> best;
  for (int index = 0; index < count; ++index) {
    problem.scheduleIndex = index;
    Matmul matmul(problem);
    // The first test saves compiling a kernel that cannot run.
    if ((!workspaceBytes && needsWorkspace(matmul.getSchedule())) ||
        matmul.prepare() > workspaceBytes)
      continue;

    matmul.run(workspace, workspaceBytes, stream);
    driver.record(start, stream);
    for (int i = 0; i < iterations; ++i)
      matmul.run(workspace, workspaceBytes, stream);
    driver.record(stop, stream);
    std::pair result(driver.getElapsedMilliseconds(start, stop), index);
    if (!best || result < *best)
      best = result;
  }
  if (!best)
    fail(SPARSELT_INVALID_ARGUMENT, "no schedule fits a workspace of %zu bytes",
         workspaceBytes);
  return best->second;
}
