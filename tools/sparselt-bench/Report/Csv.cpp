//===- Csv.cpp - Every result, as a file ----------------------------------===//

#include "Report/Csv.h"

#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

#include <cmath>
#include <cstring>

using llvm::StringRef;

namespace sparselt::bench {

constexpr const char *kColumns =
    "problem,label,function,type,m,n,k,batch,contestant,library,schedule,us,"
    "tflops,gbps,noise,replays,check,norm_error,ulps,note,device";

/// These follow under the simulator. A row has those of its function.
constexpr StringRef kCountColumns[] = {"workgroups",
                                       "other_per_matrix",
                                       "bytes_per_kflop",
                                       "moves_per_matrix",
                                       "conflicts_per_matrix",
                                       "steps_ahead",
                                       "instructions",
                                       "bytes_read",
                                       "bytes_written",
                                       "lds_conflicts",
                                       "code_bytes",
                                       "vgprs",
                                       "agprs",
                                       "lds_bytes",
                                       "scratch_bytes"};

std::string formatNumber(double value) {
  bool isWhole = value == std::trunc(value) && std::abs(value) < 1e15;
  std::string text;
  llvm::raw_string_ostream(text)
      << llvm::format(isWhole ? "%.0f" : "%.6g", value);
  return text;
}

static std::string quote(StringRef text) {
  std::string cell = llvm::join(llvm::split(text, '"'), "\"\"");
  // A spreadsheet would run such a cell as a formula.
  if (text.ltrim().find_first_of("=+-@") == 0 ||
      text.find_first_of("\t\r") == 0)
    cell.insert(0, "'");
  return text.find_first_of(",;\"\r\n\t") == StringRef::npos ? cell
                                                             : '"' + cell + '"';
}

Csv::Csv(const std::string &path, std::string device)
    : path(path), device(std::move(device)), file(path) {
  writeLine(kColumns +
            (isSimulated()
                 ? "," + llvm::join(llvm::ArrayRef(kCountColumns), ",")
                 : ""));
}

void Csv::writeLine(const std::string &line) {
  if (!(file << line << '\n' << std::flush))
    fail(SPARSELT_INVALID_ARGUMENT, "cannot write %s: %s", path.c_str(),
         std::strerror(errno));
}

void Csv::write(const Problem &problem, const Result &result) {
  std::vector<std::string> cells;
  auto addText = [&](std::initializer_list<StringRef> texts) {
    llvm::append_range(cells, llvm::map_range(texts, quote));
  };
  auto addNumber = [&](std::optional<double> value) {
    cells.push_back(value ? formatNumber(*value) : "");
  };

  addText({problem.name, problem.label, problem.functionName,
           problem.function == Function::Rows ? problem.rows.getTypeName()
                                              : getName(problem.a.format)});
  for (int64_t size : {problem.m, problem.n, problem.k, problem.batch})
    addNumber(size);
  addText({getName(result.role), result.library, result.schedule});
  double us = result.microseconds.value_or(1);
  for (double value :
       {us, problem.getFlops() / us / 1e6, problem.getTraffic() / us / 1e3,
        result.noise, double(result.replays)})
    addNumber(result.microseconds ? std::optional(value) : std::nullopt);
  addText({result.verdict.getName()});
  addNumber(result.verdict.normError);
  addNumber(result.verdict.ulps);
  addText({result.verdict.message, device});

  if (isSimulated()) {
    for (StringRef column : kCountColumns) {
      cells.emplace_back();
      for (const Count &count : result.counts)
        if (count.name == column)
          cells.back() = formatNumber(count.value);
    }
  }
  writeLine(llvm::join(cells, ","));
}

} // namespace sparselt::bench
