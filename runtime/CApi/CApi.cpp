//===- CApi.cpp - The functions of sparselt.h -----------------------------===//

#include "sparselt.h"

#include "Aot/Fill.h"
#include "CApi/Guard.h"
#include "Core/Matmul.h"
#include "Core/Packing.h"

#include <cstdio>
#include <cstring>

using namespace sparselt;

/// Fields that the caller's header did not have yet are zero.
static sparseltProblem require(const sparseltProblem *problem) {
  size_t size = require(problem, "problem").structSize;
  if (size != sizeof *problem && size != offsetof(sparseltProblem, epilogue))
    fail(SPARSELT_INVALID_ARGUMENT,
         "structSize must be %zu, but is %zu; start from sparseltInitProblem",
         sizeof *problem, size);
  sparseltProblem whole = {};
  std::memcpy(&whole, problem, size);
  return whole;
}

const char *sparseltGetLastError() { return lastError; }

const char *sparseltGetVersion() { return SPARSELT_VERSION; }

sparseltStatus sparseltGetDeviceInfo(sparseltDeviceInfo *info) {
  return guard([&] {
    require(info, "info");
    Context context = Context::getCurrent();
    *info = {.name = context.device.name.c_str(),
             .target = context.device.target.c_str(),
             .computeUnits = context.device.computeUnits};
    for (int type = SPARSELT_F16; type <= SPARSELT_E5M2_FNUZ; ++type)
      if (context.target.multiplies(getElementType("", sparseltType(type))))
        info->inputTypes |= 1U << type;
  });
}

sparseltStatus sparseltLayOutCompressed(sparseltShape shape,
                                        const sparseltMatrix *dense,
                                        void *buffer,
                                        sparseltSparseMatrix *sparse,
                                        size_t *bytes) {
  return guard([&] {
    sparseltSparseMatrix layout;
    size_t size =
        layOutCompressed(shape, require(dense, "dense"), buffer, layout);
    if (sparse)
      *sparse = layout;
    if (bytes)
      *bytes = size;
  });
}

sparseltStatus sparseltPrune(sparseltShape shape, const sparseltMatrix *in,
                             const sparseltMatrix *out,
                             sparseltPruneMethod method,
                             sparseltStream stream) {
  return guard([&] {
    run({.operation = getOperation(method),
         .shape = shape,
         .dense = require(in, "in"),
         .result = require(out, "out")},
        stream);
  });
}

sparseltStatus sparseltCheck(sparseltShape shape, const sparseltMatrix *in,
                             int32_t *invalid, sparseltStream stream) {
  return guard([&] {
    run({.operation = Operation::Check,
         .shape = shape,
         .dense = require(in, "in"),
         .result = {&require(invalid, "invalid")}},
        stream);
  });
}

sparseltStatus sparseltCompress(sparseltShape shape, const sparseltMatrix *in,
                                const sparseltSparseMatrix *out,
                                sparseltStream stream) {
  return guard([&] {
    run({Operation::Compress, shape, require(in, "in"), require(out, "out")},
        stream);
  });
}

sparseltStatus sparseltDecompress(sparseltShape shape,
                                  const sparseltSparseMatrix *in,
                                  const sparseltMatrix *out,
                                  sparseltStream stream) {
  return guard([&] {
    run({Operation::Decompress, shape, require(out, "out"), require(in, "in")},
        stream);
  });
}

sparseltStatus sparseltQuantize(sparseltShape shape, const sparseltMatrix *in,
                                const sparseltMatrix *out, float *scales,
                                sparseltStream stream) {
  return guard([&] {
    run({.operation = Operation::Quantize,
         .shape = shape,
         .dense = require(in, "in"),
         .result = require(out, "out"),
         .scales = scales},
        stream);
  });
}

sparseltStatus sparseltPrepareMatmul(const sparseltProblem *problem,
                                     size_t *workspaceBytes) {
  return guard([&] {
    require(workspaceBytes, "workspaceBytes");
    *workspaceBytes = Matmul(require(problem)).prepare();
  });
}

sparseltStatus sparseltMatmul(const sparseltProblem *problem, void *workspace,
                              size_t workspaceBytes, sparseltStream stream) {
  return guard(
      [&] { Matmul(require(problem)).run(workspace, workspaceBytes, stream); });
}

sparseltStatus sparseltCountSchedules(const sparseltProblem *problem,
                                      int32_t *count) {
  return guard([&] {
    require(count, "count");
    *count = countSchedules(require(problem));
  });
}

sparseltStatus sparseltGetSchedule(const sparseltProblem *problem,
                                   sparseltScheduleInfo *info) {
  return guard([&] {
    require(info, "info");
    Schedule schedule = Matmul(require(problem)).getSchedule();
    std::snprintf(info->text, sizeof info->text, "%s",
                  toString(schedule).c_str());
    info->splitK = schedule.splitK;
  });
}

sparseltStatus sparseltSearchMatmul(const sparseltProblem *problem,
                                    void *workspace, size_t workspaceBytes,
                                    sparseltStream stream, int32_t iterations,
                                    int32_t *scheduleIndex) {
  return guard([&] {
    require(scheduleIndex, "scheduleIndex");
    *scheduleIndex = searchSchedules(require(problem), workspace,
                                     workspaceBytes, stream, iterations);
  });
}

sparseltStatus sparseltFillCache(const char *folder, const char *list,
                                 size_t listBytes, const char *target,
                                 int32_t computeUnits,
                                 sparseltFillCounts *counts) {
  return guard([&] {
    sparseltFillCounts result = fillCache(
        &require(folder, "folder"), {&require(list, "list"), listBytes},
        &require(target, "target"), computeUnits);
    if (counts)
      *counts = result;
  });
}
