//===- Status.cpp - How the drop-in refuses a call ------------------------===//

#include "HipSparseLt/Status.h"

#include "HipSparse/Translate.h"

void sparselt::dropin::check(sparseltStatus status) {
  if (status != SPARSELT_SUCCESS)
    throw Refusal{translate(status), sparseltGetLastError()};
}
