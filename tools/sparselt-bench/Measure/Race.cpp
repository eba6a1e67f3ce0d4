//===- Race.cpp - Checks and times contestants in turn --------------------===//

#include "Measure/Race.h"

#include "llvm/Support/MathExtras.h"

#include <chrono>
#include <cmath>
#include <list>
#include <random>

namespace sparselt::bench {

static double getMedian(std::vector<double> values) {
  llvm::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// One contestant's replays. A replay is a fixed run of launches.
class Race::Lane {
public:
  Lane(Race &race, Entry &entry, const Budget &budget)
      : race(race), options(race.options), entry(entry), budget(budget),
        // Whole turns, so that a replay does not start where the last ended.
        launches(isSimulated() ? 1
                               : llvm::alignTo(options.launches,
                                               entry.contestant.copies)) {}
  Lane(const Lane &) = delete;

  ~Lane() {
    try {
      if (graph)
        driver.destroyGraph(graph);
    } catch (const Error &) { // NOLINT(bugprone-empty-catch)
      // The device has faulted, and that error is already on its way.
    }
  }

  /// Captures, warms up, and checks the result of the very replay to be timed.
  void prepare(bool usesGraph) {
    if (!isSimulated())
      for (unsigned launch = 0; launch < options.coldLaunches; ++launch)
        entry.contestant.launch(launch, race.stream);
    if (usesGraph) {
      driver.beginCapture(race.stream);
      try {
        launchAll();
      } catch (const Error &) {
        graph = driver.endCapture(race.stream);
        throw;
      }
      graph = driver.endCapture(race.stream);
    }
    driver.fill(entry.output.data(), kPoison, entry.output.size(), race.stream);
    do {
      queue();
      collect();
    } while (spent < budget.warmupTime && !isSimulated());
    times.clear();
    spent = 0;
    if (entry.judge && options.verifies)
      entry.result.verdict = entry.judge();
  }

  /// Whether to queue a replay beyond those that are in flight.
  bool wantsMore() const {
    size_t count = times.size() + pending.size();
    double time = spent + latest * pending.size();
    if (count == 0)
      return true;
    if (count >= budget.maxReplays || time >= budget.maxTime ||
        entry.result.verdict.isBad())
      return false;
    return count < budget.minReplays || time < budget.minTime ||
           (!times.empty() && getNoise() > budget.noise);
  }

  void queue() {
    if (options.flushes) {
      // Twice the largest cache of any target.
      constexpr size_t kFlushBytes = 512 << 20;
      driver.fill(race.memory.reserve("flush", kFlushBytes), 0, kFlushBytes,
                  race.stream);
    }
    if (options.usesHostTimer) {
      driver.synchronize(race.stream);
      auto start = std::chrono::steady_clock::now();
      launchAll();
      driver.synchronize(race.stream);
      return record(std::chrono::duration<double, std::milli>(
                        std::chrono::steady_clock::now() - start)
                        .count());
    }
    auto [start, stop] =
        pending.emplace_back(driver.createEvent(), driver.createEvent());
    driver.record(start, race.stream);
    if (graph)
      driver.launchGraph(graph, race.stream);
    else
      launchAll();
    driver.record(stop, race.stream);
  }

  void collect() {
    for (auto [start, stop] : std::exchange(pending, {})) {
      record(driver.getElapsedMilliseconds(start, stop));
      driver.destroyEvent(start);
      driver.destroyEvent(stop);
    }
  }

  void report() {
    entry.result.microseconds = getMedian(times) * 1000 / launches;
    entry.result.noise = getNoise();
    entry.result.replays = times.size();
  }

private:
  void launchAll() {
    for (int launch = 0; launch < launches; ++launch)
      entry.contestant.launch(launch, race.stream);
  }

  void record(double milliseconds) {
    times.push_back(milliseconds);
    spent += latest = milliseconds;
  }

  double getNoise() const {
    double median = getMedian(times);
    std::vector<double> deviations = times;
    for (double &time : deviations)
      time = std::abs(time - median);
    return getMedian(deviations) / median;
  }

  Driver &driver = Driver::get();
  Race &race;
  const Options &options;
  Entry &entry;
  const Budget &budget;
  int launches;
  Driver::Graph graph = nullptr;
  std::vector<std::pair<Driver::Event, Driver::Event>> pending;
  /// Milliseconds.
  std::vector<double> times;
  double spent = 0, latest = 0;
};

Race::Race(const Options &options, Memory &memory)
    : options(options), memory(memory), stream(Driver::get().createStream()) {}

void Race::run(std::span<Entry> entries, const Budget &budget,
               bool usesGraphs) {
  std::list<Lane> lanes;
  for (Entry &entry : entries) {
    if (!entry.contestant.launch)
      continue;
    try {
      lanes.emplace_back(*this, entry, budget)
          .prepare(usesGraphs && !options.usesHostTimer);
    } catch (const Error &error) {
      lanes.pop_back();
      entry.result.verdict = {Verdict::Kind::Failed, error.what()};
      try {
        Driver::get().synchronize();
      } catch (const Error &) {
        fail(SPARSELT_DRIVER_ERROR, "the device faulted in %s %s: %s",
             entry.result.library.c_str(), entry.result.schedule.c_str(),
             error.what());
      }
    }
  }
  if (isSimulated())
    return;

  // Several rounds are in flight at once, so that the device does not wait for
  // the host between a replay's first event and its first kernel.
  constexpr int kRoundsInFlight = 9;
  auto order = llvm::to_vector(llvm::make_pointer_range(lanes));
  std::minstd_rand random(order.size());
  while (llvm::any_of(lanes, std::mem_fn(&Lane::wantsMore))) {
    for (int round = 0; round < kRoundsInFlight; ++round) {
      // At the power limit, a time depends on who ran just before.
      llvm::shuffle(order.begin(), order.end(), random);
      for (Lane *lane : order)
        if (lane->wantsMore())
          lane->queue();
    }
    for (Lane &lane : lanes)
      lane.collect();
  }
  for (Lane &lane : lanes)
    lane.report();
}

} // namespace sparselt::bench
