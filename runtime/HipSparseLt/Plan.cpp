//===- Plan.cpp - Plans, and running them ---------------------------------===//

#include "HipSparseLt/Plan.h"

#include "HipSparseLt/Library.h"
#include "HipSparseLt/MatmulDescriptor.h"

#include <cinttypes>

using namespace sparselt;
using namespace sparselt::dropin;

bool Plan::hasSelection() const {
  return holds<Selection>(selection) &&
         load<Selection>(selection).serial == selectionSerial;
}

Configuration Plan::getConfiguration() const {
  return hasSelection() ? load<Selection>(selection).configuration : fallback;
}

sparseltProblem Plan::getProblem(const Operands &operands) const {
  Configuration configuration = getConfiguration();
  sparseltProblem problem = product.getProblem(operands);
  // The list may have shrunk, if the batches changed after the selection.
  problem.scheduleIndex =
      configuration.id < numSchedules ? configuration.id : 0;
  problem.splitK = configuration.splitK;
  return problem;
}

size_t Plan::getWorkspaceBytes() const {
  sparseltProblem problem = getProblem();
  size_t bytes;
  check(sparseltPrepareMatmul(&problem, &bytes));
  return bytes;
}

Plan dropin::loadPlan(const hipsparseLtHandle_t *handle,
                      const hipsparseLtMatmulPlan_t *plan) {
  load<Handle>(handle);
  return load<Plan>(plan);
}

/// Checks the arguments that Matmul and MatmulSearch share.
static sparseltProblem getProblem(const Plan &plan, const Operands &operands,
                                  const char *function) {
  auto [alpha, a, b, beta, c, d] = operands;
  requirePointers(alpha, a, b, beta, c, d);
  sparseltProblem problem = plan.getProblem(operands);

  sparseltScheduleInfo schedule;
  if (isLogged(LogLevel::Trace) &&
      sparseltGetSchedule(&problem, &schedule) == SPARSELT_SUCCESS)
    log(LogLevel::Trace, function,
        "M=%" PRId64 " N=%" PRId64 " K=%" PRId64 " batches=%" PRId64
        " sparse=%c config_id=%d schedule=%s",
        plan.product.d.rows, plan.product.d.columns, problem.k, problem.batch,
        plan.product.a.isStructured ? 'A' : 'B', problem.scheduleIndex,
        schedule.text);
  return problem;
}

static hipStream_t getStream(hipStream_t *streams, int32_t numStreams) {
  require(numStreams == 0 || (numStreams > 0 && streams),
          "numStreams must be 0, or the positive length of streams");
  return numStreams ? streams[0] : nullptr;
}

hipsparseStatus_t
hipsparseLtMatmulPlanInit(const hipsparseLtHandle_t *handle,
                          hipsparseLtMatmulPlan_t *plan,
                          const hipsparseLtMatmulDescriptor_t *matmulDescr,
                          const hipsparseLtMatmulAlgSelection_t *algSelection) {
  return API_CALL(handle, plan, matmulDescr, algSelection).run([&] {
    Product product = loadProduct(handle, matmulDescr);
    auto selection = load<Selection>(algSelection);
    requirePointers(plan);
    product.verifyForPlan();

    Plan state{.product = product,
               .selection =
                   const_cast<hipsparseLtMatmulAlgSelection_t *>(algSelection),
               .selectionSerial = selection.serial,
               .fallback = selection.configuration};
    sparseltProblem problem = product.getProblem();
    check(sparseltCountSchedules(&problem, &state.numSchedules));
    state.getWorkspaceBytes();
    store(plan, state);
  });
}

hipsparseStatus_t
hipsparseLtMatmulPlanDestroy(const hipsparseLtMatmulPlan_t *plan) {
  return API_CALL(plan).run([&] { destroy<Plan>(plan); });
}

hipsparseStatus_t
hipsparseLtMatmulGetWorkspace(const hipsparseLtHandle_t *handle,
                              const hipsparseLtMatmulPlan_t *plan,
                              size_t *workspaceSize) {
  return API_CALL(handle, plan, workspaceSize).run([&] {
    Plan state = loadPlan(handle, plan);
    requirePointers(workspaceSize);
    *workspaceSize = state.getWorkspaceBytes();
  });
}

hipsparseStatus_t hipsparseLtMatmul(const hipsparseLtHandle_t *handle,
                                    const hipsparseLtMatmulPlan_t *plan,
                                    const void *alpha, const void *a,
                                    const void *b, const void *beta,
                                    const void *c, void *d, void *workspace,
                                    hipStream_t *streams, int32_t numStreams) {
  return API_CALL(handle, plan, alpha, a, b, beta, c, d, workspace, streams,
                  numStreams)
      .run([&] {
        sparseltProblem problem =
            getProblem(loadPlan(handle, plan), {alpha, a, b, beta, c, d},
                       "hipsparseLtMatmul");
        check(sparseltMatmul(&problem, workspace, SPARSELT_REST_OF_ALLOCATION,
                             getStream(streams, numStreams)));
      });
}

hipsparseStatus_t hipsparseLtMatmulSearch(const hipsparseLtHandle_t *handle,
                                          hipsparseLtMatmulPlan_t *plan,
                                          const void *alpha, const void *a,
                                          const void *b, const void *beta,
                                          const void *c, void *d,
                                          void *workspace, hipStream_t *streams,
                                          int32_t numStreams) {
  return API_CALL(handle, plan, alpha, a, b, beta, c, d, workspace, streams,
                  numStreams)
      .run([&] {
        Plan state = loadPlan(handle, plan);
        sparseltProblem problem = getProblem(state, {alpha, a, b, beta, c, d},
                                             "hipsparseLtMatmulSearch");
        hipStream_t stream = getStream(streams, numStreams);
        // Only what GetWorkspace asked for is surely the caller's to overwrite:
        // with a caching allocator, the rest of the allocation is other
        // tensors.
        Configuration best = state.getConfiguration();
        check(sparseltSearchMatmul(&problem, workspace,
                                   state.getWorkspaceBytes(), stream,
                                   best.searchIterations, &best.id));

        state.fallback = best;
        store(plan, state);
        if (state.hasSelection()) {
          auto selection = load<Selection>(state.selection);
          selection.configuration = best;
          selection.numConfigurations = state.numSchedules;
          selection.product = state.product;
          store(state.selection, selection);
        }
      });
}
