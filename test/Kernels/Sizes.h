//===- Sizes.h - One case at the sizes of each kind of kernel ---*- C++ -*-===//

#ifndef SPARSELT_TEST_KERNELS_SIZES_H
#define SPARSELT_TEST_KERNELS_SIZES_H

#include "test/Support/TestTable.h"

namespace sparselt::test {

/// The default sizes get small tiles and leave a tail in k, which keeps a GPU
/// off its fastest path. These have whole steps of k, and span several of the
/// largest tiles with ragged edges.
inline Case widen(Case testCase) {
  testCase.m = 336;
  testCase.n = 272;
  testCase.k = 384;
  if (!testCase.sparseB && !testCase.types.computesInHalf) {
    testCase.api = Api::SparseLt;
    testCase.layerTokens = 8192;
  }
  return testCase;
}

/// Adds the case and, where that is cheap, its wide twin.
inline void addBothSizes(const TestTable &table, const std::string &name,
                         const Case &testCase) {
  table.add(name, testCase);
  if (!isSimulated())
    table.add(name + "_wide", widen(testCase));
}

} // namespace sparselt::test

#endif // SPARSELT_TEST_KERNELS_SIZES_H
