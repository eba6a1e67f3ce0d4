//===- Suite.h - Lists of problems in YAML ----------------------*- C++ -*-===//
//
// A mapping is the cross product of its entries, and a sequence is the union of
// its items. So this is four problems:
//
//   weight: [{m: 4096, k: 4096}, {m: 6144, k: 4096}]
//   n: [16, 64]
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_BENCH_INPUT_SUITE_H
#define SPARSELT_BENCH_INPUT_SUITE_H

#include "Input/Fields.h"

namespace sparselt::bench {

std::vector<Settings> readSuite(const std::string &path);

} // namespace sparselt::bench

#endif // SPARSELT_BENCH_INPUT_SUITE_H
