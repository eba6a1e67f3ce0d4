//===- Selection.h - Algorithm selections -----------------------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_HIPSPARSELT_SELECTION_H
#define SPARSELT_RUNTIME_HIPSPARSELT_SELECTION_H

#include "HipSparseLt/Product.h"

namespace sparselt::dropin {

/// What the caller can set in a selection.
struct Configuration {
  int32_t id = 0;
  /// 0 leaves it to the schedule.
  int32_t splitK = 0;
  int32_t searchIterations = 10;
};

struct Selection {
  static constexpr Tag kTag = makeTag('S');
  static constexpr const char *kInvalid = "the selection is not initialised";

  /// Tells this selection from a later one at the same address.
  uint64_t serial;
  Configuration configuration;
  int32_t numConfigurations;
  /// For the questions about a configuration's schedule.
  Product product;
};

} // namespace sparselt::dropin

#endif // SPARSELT_RUNTIME_HIPSPARSELT_SELECTION_H
