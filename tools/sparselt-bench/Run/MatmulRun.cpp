//===- MatmulRun.cpp - Enters the contestants of a matmul -----------------===//

#include "Check/MatmulCheck.h"
#include "Contestants/Ours.h"
#include "Run/Harness.h"
#include "sparselt/Model/Schedule.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Parallel.h"

#include <list>
#include <numeric>
#include <random>

namespace sparselt::bench {
namespace {

/// Only NVIDIA's fp8 instructions have an inexact accumulator.
bool allowsFastSums(const Problem &problem) {
  return isFp8(problem.a.format) && !Driver::get().isHip();
}

/// Our kernels that the options ask for.
std::vector<std::pair<Role, Variant>> listVariants(const Options &options,
                                                   const Operands &operands) {
  const Problem &problem = operands.problem;
  bool isFast = allowsFastSums(problem) && !options.hasExactFp8;
  std::vector<std::pair<Role, Variant>> variants;
  if (options.wants(Role::Ours))
    variants.push_back({Role::Ours, {isFast, problem.scheduleIndex}});
  if (options.wants(Role::Exact) && isFast)
    variants.push_back({Role::Exact, {}});

  llvm::StringSet<> seen;
  auto addCandidate = [&](const Variant &variant) {
    auto schedule = findSchedule(operands, variant);
    if (schedule && seen.insert(*schedule).second)
      variants.push_back({Role::Candidate, {isFast, variant.index, *schedule}});
    return schedule.has_value();
  };
  for (int index = 0; options.searches && addCandidate({isFast, index});)
    ++index;
  for (const std::string &schedule : problem.schedules)
    addCandidate({isFast, -1, schedule});
  return variants;
}

class MatmulRun {
public:
  MatmulRun(Harness &harness, const Problem &problem)
      : harness(harness), options(harness.options), problem(problem) {}

  void time(ResultSink report) {
    std::vector<Entry> entries, candidates;
    for (const auto &[role, variant] : listVariants(options, Operands(problem)))
      (role == Role::Candidate ? candidates : entries)
          .push_back(enterOurs(role, variant, problem));

    harness.enterFastest(candidates, Role::Searched, entries);
    report(getResults(candidates));

    enterPlain(entries);
    enterPeers(entries);
    harness.race.run(entries, options.budget, true);
    report(getResults(entries));
  }

  /// The simulator's stand-in for `time`.
  void count(ResultSink report) {
    // Beyond this, simulating takes more than some seconds.
    bool isSmall = problem.getFlops() <= 0x1p30;
    for (const auto &[role, variant] :
         listVariants(options, Operands(problem))) {
      Result result = countLoop(role, variant);
      if (isSmall && !result.verdict.isBad())
        result.verdict = runOnce(role, variant, problem).verdict;
      else if (result.verdict.kind == Verdict::Kind::Right)
        result.verdict.message = "checked on one tile";
      report(result);
    }
    std::vector<Entry> peers;
    if (isSmall)
      enterPeers(peers);
    harness.race.run(peers, options.budget, true);
    report(getResults(peers));
  }

private:
  /// A problem's data and its answer. A peer may need them padded.
  struct Instance {
    Operands operands;
    std::optional<MatmulCheck> check;
  };

  Instance &getInstance(const Problem &wanted) {
    harness.weight.select(wanted);
    auto identify = [](const Problem &problem) {
      return std::tie(problem.d.shape, problem.k, problem.hasColumnVectors,
                      problem.hasBias, problem.activation);
    };
    for (Instance &instance : instances)
      if (identify(instance.operands.problem) == identify(wanted))
        return instance;
    Operands operands(wanted);
    operands.upload(harness.memory, std::to_string(instances.size()));
    return instances.emplace_back(operands);
  }

  Entry enter(Role role, const Peer *peer, const Problem &adapted,
              bool hasFastSums,
              llvm::function_ref<Contestant(const Operands &)> make) {
    return Harness::enter(role, peer, [&](Entry &entry) {
      Instance &instance = getInstance(adapted);
      entry.contestant = make(instance.operands);
      entry.output = {static_cast<char *>(instance.operands.d.data),
                      adapted.d.getBytes()};
      if (!options.verifies)
        return;
      if (!instance.check)
        instance.check.emplace(instance.operands);
      entry.result.referenceFlops = instance.check->getFlops();
      entry.result.referenceMicroseconds = instance.check->getMicroseconds();
      entry.judge = [=, this, &instance] {
        return instance.check->judge({hasFastSums, peer != nullptr},
                                     options.tolerances);
      };
    });
  }

  Entry enterOurs(Role role, const Variant &variant, const Problem &adapted) {
    Entry entry = enter(role, nullptr, adapted, variant.hasFastSums,
                        [&](const Operands &operands) {
                          return makeOurMatmul(operands, variant,
                                               harness.weight, harness.memory);
                        });
    if (entry.result.schedule.empty())
      entry.result.schedule = variant.schedule;
    entry.result.scheduleIndex = variant.index;
    return entry;
  }

  void enterPlain(std::vector<Entry> &entries) {
    if (!options.wants(Role::Plain) ||
        (!problem.hasBias && problem.activation == SPARSELT_IDENTITY))
      return;
    Problem plain = problem;
    plain.hasBias = false;
    plain.activation = SPARSELT_IDENTITY;
    bool isFast = allowsFastSums(problem) && !options.hasExactFp8;
    entries.push_back(
        enterOurs(Role::Plain, {isFast, problem.scheduleIndex}, plain));
  }

  void enterPeers(std::vector<Entry> &entries) {
    bool isFast = allowsFastSums(problem);
    for (Role role : {Role::Sparse, Role::SparseSearched}) {
      if (!harness.sparsePeer || !options.wants(role))
        continue;
      std::optional<int32_t> iterations;
      if (role == Role::SparseSearched)
        iterations = options.peerSearchIterations;
      entries.push_back(
          enter(role, harness.sparsePeer.get(), SparsePeer::adapt(problem),
                isFast, [&](const Operands &operands) {
                  return harness.sparsePeer->makeMatmul(
                      operands, harness.weight, harness.memory, iterations);
                }));
    }
    isFast &= !options.hasExactFp8;
    if (harness.densePeer)
      entries.push_back(
          enter(Role::Dense, harness.densePeer.get(), DensePeer::adapt(problem),
                isFast, [&](const Operands &operands) {
                  return harness.densePeer->makeMatmul(operands, harness.weight,
                                                       harness.memory, isFast);
                }));
  }

  Result runOnce(Role role, const Variant &variant, const Problem &adapted) {
    Entry entry = enterOurs(role, variant, adapted);
    harness.race.run({&entry, 1}, options.budget, false);
    return entry.result;
  }

  /// Runs one tile of the variant's schedule at two values of k.
  Result countLoop(Role role, const Variant &variant) {
    std::optional<std::string> text = findSchedule(Operands(problem), variant);
    if (!text)
      return runOnce(role, variant, problem);
    Schedule schedule = *parseSchedule(*text);
    int64_t rows = problem.getWeightShape().rows, tokens = problem.getTokens();
    double workgroups = double(problem.batch) * schedule.splitK *
                        llvm::divideCeil(rows, schedule.tileM) *
                        llvm::divideCeil(tokens, schedule.tileN);
    schedule.splitK = 1;

    // The tile keeps the problem's strides, and so its alignment.
    Problem tile = problem;
    tile.batch = 1;
    tile.m = std::min<int64_t>(rows, schedule.tileM);
    tile.n = std::min<int64_t>(tokens, schedule.tileN);
    if (tile.isSparseB)
      std::swap(tile.m, tile.n);
    // Whole turns of a loop that is unrolled up to four times.
    int64_t step = std::lcm(12 * schedule.tileK, 256);

    Result result;
    sparseltSimCounts counts[2];
    for (int run : {0, 1}) {
      tile.k = problem.k % step + (run + 1) * step;
      tile.resize();
      result = MatmulRun(harness, tile)
                   .runOnce(role, {.schedule = toString(schedule)}, tile);
      result.schedule = *text;
      result.scheduleIndex = variant.index;
      if (result.verdict.isBad())
        return result;
      counts[run] = getLastCounts();
    }
    // That run has overwritten the buffers of this one.
    instances.clear();
    result.counts =
        describeLoop(counts[0], counts[1], 2.0 * tile.m * tile.n * step,
                     double(step) / schedule.tileK);
    result.counts.insert(result.counts.begin(), {"workgroups", workgroups});
    return result;
  }

  Harness &harness;
  const Options &options;
  const Problem &problem;
  std::list<Instance> instances;
};

} // namespace

void compileAhead(const Options &options, llvm::ArrayRef<Problem> problems) {
  std::vector<std::pair<const Problem *, Variant>> jobs;
  for (const Problem &problem : problems)
    if (problem.function == Function::Matmul)
      for (const auto &[role, variant] :
           listVariants(options, Operands(problem)))
        jobs.emplace_back(&problem, variant);

  // Neighbours often share a kernel, and would wait for each other.
  llvm::shuffle(jobs.begin(), jobs.end(), std::minstd_rand(jobs.size()));
  llvm::parallelForEach(jobs, [&](const auto &job) {
    Driver::get().setDevice(options.device);
    sparseltProblem problem = translate(Operands(*job.first), job.second);
    size_t bytes;
    // A failure comes again, and is reported, when its problem runs.
    sparseltPrepareMatmul(&problem, &bytes);
  });
}

void runMatmul(Harness &harness, const Problem &problem, ResultSink report) {
  MatmulRun run(harness, problem);
  if (isSimulated())
    run.count(report);
  else
    run.time(report);
}

} // namespace sparselt::bench
