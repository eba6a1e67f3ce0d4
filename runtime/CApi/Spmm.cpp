//===- Spmm.cpp - sparselt.h's functions for matrices stored by rows ------===//

#include "Rows/Spmm.h"
#include "CApi/Guard.h"

using namespace sparselt;

static const sparseltSpmmProblem &require(const sparseltSpmmProblem *problem) {
  size_t size = require(problem, "problem").structSize;
  if (size != sizeof *problem)
    fail(SPARSELT_INVALID_ARGUMENT,
         "structSize must be %zu, but is %zu; start from sparseltInitSpmm",
         sizeof *problem, size);
  return *problem;
}

sparseltStatus sparseltCheckIndices(const sparseltRowMatrix *a,
                                    int64_t *longestRow,
                                    sparseltStream stream) {
  return guard([&] {
    int64_t longest = checkIndices(RowMatrix(require(a, "a")), stream);
    if (longestRow)
      *longestRow = longest;
  });
}

sparseltStatus sparseltPrepareSpmm(const sparseltSpmmProblem *problem,
                                   size_t *workspaceBytes) {
  return guard([&] {
    require(workspaceBytes, "workspaceBytes");
    *workspaceBytes = Spmm(require(problem)).prepare();
  });
}

sparseltStatus sparseltSpmm(const sparseltSpmmProblem *problem, void *workspace,
                            size_t workspaceBytes, sparseltStream stream) {
  return guard(
      [&] { Spmm(require(problem)).run(workspace, workspaceBytes, stream); });
}

sparseltStatus sparseltGetSpmmSchedule(const sparseltSpmmProblem *problem,
                                       sparseltScheduleInfo *info) {
  return guard([&] {
    require(info, "info") = {.splitK = 1};
    toString(Spmm(require(problem)).getSignature().schedule)
        .copy(info->text, sizeof info->text - 1);
  });
}
