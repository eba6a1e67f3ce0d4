//===- Csv.h - Every result, as a file --------------------------*- C++ -*-===//

#ifndef SPARSELT_BENCH_REPORT_CSV_H
#define SPARSELT_BENCH_REPORT_CSV_H

#include "Measure/Result.h"

#include <fstream>

namespace sparselt::bench {

class Csv {
public:
  Csv(const std::string &path, std::string device);

  /// The row is on disk on return, so a crash loses nothing.
  void write(const Problem &problem, const Result &result);

private:
  void writeLine(const std::string &line);

  std::string path, device;
  std::ofstream file;
};

/// Six significant digits, or all of a whole number.
std::string formatNumber(double value);

} // namespace sparselt::bench

#endif // SPARSELT_BENCH_REPORT_CSV_H
