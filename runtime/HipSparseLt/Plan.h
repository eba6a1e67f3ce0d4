//===- Plan.h - Plans -------------------------------------------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_HIPSPARSELT_PLAN_H
#define SPARSELT_RUNTIME_HIPSPARSELT_PLAN_H

#include "HipSparseLt/Selection.h"

namespace sparselt::dropin {

/// Only a description. The kernels belong to the process-wide cache.
struct Plan {
  static constexpr Tag kTag = makeTag('P');
  static constexpr const char *kInvalid = "the plan is not initialised";

  Product product;
  /// A reference, since CONFIG_ID may be set later, and a search writes it.
  hipsparseLtMatmulAlgSelection_t *selection;
  uint64_t selectionSerial;
  /// What applies once that selection is gone.
  Configuration fallback;
  int32_t numSchedules;

  bool hasSelection() const;
  Configuration getConfiguration() const;
  sparseltProblem getProblem(const Operands &operands = {}) const;

  /// Loads the kernel for well-aligned pointers.
  size_t getWorkspaceBytes() const;
};

/// Checks the handle too.
Plan loadPlan(const hipsparseLtHandle_t *handle,
              const hipsparseLtMatmulPlan_t *plan);

} // namespace sparselt::dropin

#endif // SPARSELT_RUNTIME_HIPSPARSELT_PLAN_H
