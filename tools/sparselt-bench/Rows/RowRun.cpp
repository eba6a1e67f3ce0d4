//===- RowRun.cpp - Enters the contestants of row problems ----------------===//

#include "Rows/RowRun.h"

#include "llvm/Support/MathExtras.h"

namespace sparselt::bench {

RowRun::RowRun(Harness &harness) : harness(harness), options(harness.options) {
  if (!isSimulated() &&
      (options.wants(Role::Sparse) || options.wants(Role::SparseSearched)))
    peer = RowPeer::open();
}

void RowRun::selectPattern(const Problem &problem) {
  const RowProblem &rows = problem.rows;
  int64_t blockRows = problem.m / rows.blockSize;
  std::tuple key(rows.kind, blockRows, rows.meanLength);
  if (std::exchange(patternKey, key) != key)
    pattern = rows.drawPattern(blockRows);
}

Contestant RowRun::makeOurs(const RowOperands &operands, int64_t longestRow,
                            const std::string &schedule) {
  auto getProblem = [=, &operands](int launch) {
    sparseltSpmmProblem problem = operands.get(launch);
    problem.a.longestRow = longestRow;
    problem.schedule = schedule.empty() ? nullptr : schedule.c_str();
    return problem;
  };
  sparseltSpmmProblem first = getProblem(0);
  sparseltScheduleInfo info;
  size_t bytes;
  require(sparseltGetSpmmSchedule(&first, &info));
  require(sparseltPrepareSpmm(&first, &bytes));
  // A later contestant may move the workspace, so each launch looks it up.
  bool hasWorkspace = !operands.problem.rows.isBsrmm;
  harness.memory.reserve("our workspace", hasWorkspace ? bytes : 0);
  auto launch = [=, this](int launch, Driver::Stream stream) {
    sparseltSpmmProblem problem = getProblem(launch);
    void *workspace =
        hasWorkspace ? harness.memory.get("our workspace") : nullptr;
    require(sparseltSpmm(&problem, workspace, bytes, stream));
  };
  return {launch, operands.countCopies(), info.text};
}

Entry RowRun::enter(Role role, const Peer *library, const RowOperands &operands,
                    llvm::function_ref<Contestant()> make) {
  return Harness::enter(role, library, [&](Entry &entry) {
    entry.contestant = make();
    entry.output = operands.getOutput();
    entry.judge = [&operands, launch = entry.contestant.launch] {
      // Launches update y in place, so only a single one has a known result.
      if (operands.problem.beta != 0) {
        operands.resetOutput();
        launch(0, nullptr);
      }
      return operands.judge();
    };
  });
}

void RowRun::enterOurs(const RowOperands &operands, std::vector<Entry> &entries,
                       ResultSink report) {
  const Problem &problem = operands.problem;
  // This is our counterpart of the peer's preprocessing.
  int64_t longestRow = 0;
  sparseltRowMatrix a = operands.get(0).a;
  if (!problem.rows.isBsrmm)
    require(sparseltCheckIndices(&a, &longestRow, nullptr));
  auto make = [&](Role role, int64_t longest, const std::string &schedule) {
    return enter(role, nullptr, operands,
                 [&] { return makeOurs(operands, longest, schedule); });
  };
  if (options.wants(Role::Ours))
    entries.push_back(make(Role::Ours, longestRow, ""));
  if (options.wants(Role::Unchecked) && longestRow)
    entries.push_back(make(Role::Unchecked, 0, ""));

  std::vector<Entry> candidates;
  candidates.reserve(problem.schedules.size());
  for (const std::string &schedule : problem.schedules)
    candidates.push_back(make(Role::Candidate, longestRow, schedule));
  harness.enterFastest(candidates, Role::Searched, entries);
  report(getResults(candidates));
}

void RowRun::enterPeer(const RowOperands &operands,
                       std::vector<Entry> &entries) {
  std::vector<Entry> candidates;
  if (operands.problem.rows.isBsrmm)
    candidates.push_back(enter(Role::Sparse, peer.get(), operands,
                               [&] { return peer->makeBsrmm(operands); }));
  for (int algorithm : RowPeer::listAlgorithms(operands.problem))
    candidates.push_back(enter(Role::Sparse, peer.get(), operands, [&] {
      return peer->makeProduct(operands, algorithm, harness.memory);
    }));
  if (options.wants(Role::Sparse))
    entries.push_back(candidates.front());
  if (options.wants(Role::SparseSearched))
    harness.enterFastest(candidates, Role::SparseSearched, entries);
}

void RowRun::run(Problem &problem, ResultSink report) {
  selectPattern(problem);
  problem.rows.entries = pattern.indices.size();
  RowOperands operands(problem, pattern, harness.memory,
                       isSimulated() ? 0 : options.rotatingMegabytes * 1e6);
  std::vector<Entry> entries;
  enterOurs(operands, entries, report);
  if (peer)
    enterPeer(operands, entries);
  if (options.wants(Role::Copy) && problem.n == 1 && !isSimulated())
    entries.push_back(Harness::enter(Role::Copy, nullptr, [&](Entry &entry) {
      // A copy both reads and writes each byte, and is fastest on whole pages.
      size_t bytes = llvm::alignTo(problem.getTraffic() / 2, 1 << 16);
      Copies input{nullptr, bytes, 2 * operands.countCopies()};
      input.first = harness.memory.reserve("copy's input", bytes * input.count);
      entry.result.library = "memcpy";
      entry.contestant = makeCopy(
          input, harness.memory.reserve("copy's output", bytes), bytes);
    }));
  harness.race.run(entries, options.budget, /*usesGraphs=*/true);
  report(getResults(entries));
}

} // namespace sparselt::bench
