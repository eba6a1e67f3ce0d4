//===- sparselt-bench.cpp - Times and checks sparselt beside its peers ----===//
//
// docs/benchmark.md is the manual.
//
//===----------------------------------------------------------------------===//

#include "Report/Console.h"
#include "Report/Csv.h"
#include "Report/Summary.h"
#include "Rows/RowRun.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

#include <chrono>
#include <future>

using namespace sparselt;
using namespace sparselt::bench;
using llvm::errs;
using llvm::formatv;
using llvm::outs;

enum ExitStatus { kSuccess, kBadResult, kStopped };

static std::vector<Problem> selectProblems(const Options &options,
                                           const sparseltDeviceInfo &device) {
  llvm::Regex filter(options.filter.empty() ? "^" : options.filter);
  if (std::string reason; !filter.isValid(reason))
    fail(SPARSELT_INVALID_ARGUMENT, "--filter: %s", reason.c_str());

  std::vector<Problem> problems;
  for (const Settings &settings : options.problems) {
    Problem problem = makeProblem(settings, device);
    if (!(filter.match(problem.name) || filter.match(problem.label)) ||
        !llvm::StringRef(problem.functionName).contains(options.functionFilter))
      continue;
    try {
      if (problem.function != bench::Function::Rows)
        layOutCompressed(problem, nullptr);
    } catch (const Error &error) {
      fail(error.status, "%s: %s", problem.name.c_str(), error.what());
    }
    problems.push_back(std::move(problem));
  }
  if (problems.empty())
    fail(SPARSELT_INVALID_ARGUMENT, "no problem matches the filter");
  return problems;
}

static void printContestants(const Harness &harness, const RowRun *rows,
                             const std::string &device) {
  const Options &options = harness.options;
  errs() << device << ", sparselt " << sparseltGetVersion();
  auto print = [](bool isWanted, const Peer *peer, const char *kind) {
    if (peer)
      errs() << ", " << peer->getName();
    else if (isWanted && !isSimulated())
      errs() << ", no " << kind << " peer found";
  };
  bool wantsSparse =
      options.wants(Role::Sparse) || options.wants(Role::SparseSearched);
  if (rows)
    print(wantsSparse, rows->getPeer(), "bsrmm or spmv");
  print(wantsSparse && !rows, harness.sparsePeer.get(), "sparse");
  print(options.wants(Role::Dense) && !rows, harness.densePeer.get(), "dense");
  errs() << '\n';
}

static ExitStatus run(const Options &options) {
  auto start = std::chrono::steady_clock::now();
  // Mistakes in the input are found without a device.
  std::vector<Problem> problems = selectProblems(options, {});
  if (options.onlyLists) {
    for (const Problem &problem : problems)
      outs() << problem.name << '\t' << problem.label << '\n';
    return kSuccess;
  }

  Driver &driver = Driver::get();
  if (options.device < 0 || options.device >= driver.getDeviceCount())
    fail(SPARSELT_INVALID_ARGUMENT, "--device: expected 0 to %d, but got %d",
         driver.getDeviceCount() - 1, options.device);
  driver.setDevice(options.device);
  sparseltDeviceInfo info;
  require(sparseltGetDeviceInfo(&info));
  problems = selectProblems(options, info);
  std::string device = formatv("{0} {1}", info.name, info.target);
  std::optional<Csv> csv;
  if (!options.csv.empty())
    csv.emplace(options.csv, device);

  // The peers take seconds to load, and so do the kernels.
  auto compiling = std::async(std::launch::async, [&] {
    driver.setDevice(options.device);
    if (!isSimulated())
      compileAhead(options, problems);
  });
  Harness harness(options);
  std::optional<RowRun> rows;
  if (std::ranges::contains(problems, bench::Function::Rows,
                            &Problem::function))
    rows.emplace(harness);
  printContestants(harness, rows ? &*rows : nullptr, device);
  compiling.get();

  Summary summary;
  int badResults = 0;
  for (auto [index, problem] : llvm::enumerate(problems)) {
    std::chrono::duration<double> time =
        std::chrono::steady_clock::now() - start;
    errs() << formatv("[{0}/{1} {2:f0}s] {3}: ", index + 1, problems.size(),
                      time.count(), problem.name);
    std::vector<Result> results;
    auto report = [&](llvm::ArrayRef<Result> finished) {
      for (const Result &result : finished) {
        if (csv)
          csv->write(problem, result);
        badResults += result.verdict.isBad();
        results.push_back(result);
      }
    };
    bool isByRows = problem.function == bench::Function::Rows;
    if (isByRows)
      rows->run(problem, report);
    else
      (problem.function == bench::Function::Matmul ? runMatmul : runPacking)(
          harness, problem, report);

    printResults(errs(), options, results);
    summary.add(problem, results);
    const Result *ours = findResult(results, Role::Searched);
    if (!ours)
      ours = findResult(results, Role::Ours);
    if (!options.isSuite && !isByRows && ours &&
        ours->verdict.kind != Verdict::Kind::Failed)
      printColumns(outs(), options, problem, *ours);
  }

  // Scripts that were written for hipsparselt-bench expect its columns alone.
  summary.print(options.isSuite ? outs() : errs());
  outs().flush();
  if (badResults)
    errs() << "wrong or failed results: " << badResults << '\n';
  return badResults ? kBadResult : kSuccess;
}

int main(int argc, char **argv) {
  try {
    return run(parseOptions(argc, argv));
  } catch (const std::exception &error) {
    errs() << "sparselt-bench: error: " << error.what() << '\n';
    return kStopped;
  }
}
