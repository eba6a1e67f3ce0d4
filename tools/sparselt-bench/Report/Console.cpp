//===- Console.cpp - One problem's results, for a reader ------------------===//

#include "Report/Console.h"

#include "Report/Csv.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace sparselt::bench {

const Result *findResult(llvm::ArrayRef<Result> results, Role role) {
  const Result *found = std::ranges::find(results, role, &Result::role);
  return found == results.end() ? nullptr : found;
}

static void printDetails(llvm::raw_ostream &out, const Result &result) {
  out << "    " << getName(result.role);
  if (result.microseconds)
    out << formatv(" {0,9:f2} us", *result.microseconds);
  if (!result.schedule.empty())
    out << ' ' << result.schedule;
  out << ": " << result.verdict.getName();
  if (!result.verdict.message.empty())
    out << " (" << result.verdict.message << ')';
  for (auto [name, value] : result.counts)
    out << ' ' << name << '=' << formatNumber(value);
  out << '\n';
}

void printResults(llvm::raw_ostream &out, const Options &options,
                  llvm::ArrayRef<Result> results) {
  std::vector<Result> sorted = results;
  llvm::sort(sorted, [](const Result &left, const Result &right) {
    return std::tie(left.role, left.microseconds) <
           std::tie(right.role, right.microseconds);
  });

  llvm::ListSeparator comma;
  for (const Result &result : sorted)
    if (result.role != Role::Candidate && result.microseconds)
      out << comma << getName(result.role)
          << formatv(" {0:f1}", *result.microseconds);
  out << (llvm::StringRef(comma).empty() ? "\n" : " us\n");

  for (const Result &result : sorted) {
    bool isWanted = !options.isSuite ||
                    (result.role == Role::Candidate && options.showsCandidates);
    if (isWanted || result.verdict.isBad() || isSimulated())
      printDetails(out, result);
  }
}

void printColumns(llvm::raw_ostream &out, const Options &options,
                  const Problem &problem, const Result &result) {
  std::vector<std::string> names, values;
  auto addText = [&](const char *name, const std::string &value) {
    names.emplace_back(name);
    values.push_back(value);
  };
  auto add = [&](const char *name, double value) {
    addText(name, formatNumber(value));
  };
  bool isMatmul = problem.function == Function::Matmul;

  if (options.printsFunction)
    addText("function", problem.functionName);
  if (isMatmul)
    add("sparse_b", problem.isSparseB);
  addText("transA", problem.a.isTransposed ? "T" : "N");
  addText("transB", problem.b.isTransposed ? "T" : "N");
  add("M", problem.m);
  add("N", problem.n);
  add("K", problem.k);
  if (isMatmul)
    add("alpha", problem.alpha);
  add("lda", problem.a.ld);
  add("stride_a", problem.a.stride);
  if (isMatmul) {
    add("beta", problem.beta);
    add("ldb", problem.b.ld);
    add("stride_b", problem.b.stride);
    add("ldc", problem.c.ld);
    add("stride_c", problem.c.stride);
    add("ldd", problem.d.ld);
    add("stride_d", problem.d.stride);
  }
  if (!isMatmul || problem.batch > 1 ||
      problem.functionName.ends_with("_batched"))
    add("batch_count", problem.batch);
  if (isMatmul)
    add("config_id", result.scheduleIndex);

  for (auto [name, value] : result.counts)
    add(name, value);
  if (result.microseconds) {
    // Pruning and checking count one operation for each element.
    double flops =
        isMatmul ? problem.getFlops() : problem.getWeight().shape.getCount();
    if (problem.function != Function::Compress)
      add("hipsparselt-Gflops", flops / *result.microseconds / 1e3);
    add("us", *result.microseconds);
  }
  if (options.printsVerification && result.verdict.normError) {
    if (result.microseconds) {
      add("CPU-Gflops",
          result.referenceFlops / result.referenceMicroseconds / 1e3);
      add("CPU-us", result.referenceMicroseconds);
    }
    add("norm_error_1", *result.verdict.normError);
  }
  out << llvm::join(names, ",") << '\n' << llvm::join(values, ",") << '\n';
  out.flush();
}

} // namespace sparselt::bench
