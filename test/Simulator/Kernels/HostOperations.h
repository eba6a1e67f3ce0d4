//===- HostOperations.h - Operations.def on the host ------------*- C++ -*-===//

#ifndef SPARSELT_TEST_SIMULATOR_KERNELS_HOSTOPERATIONS_H
#define SPARSELT_TEST_SIMULATOR_KERNELS_HOSTOPERATIONS_H

#include "Types.h"

#include <span>

struct Operation {
  const char *name;
  unsigned resultFloatBytes, inputFloatBytes;
  F64 tolerance;
  U64 (*reference)(const U64 *inputs);
};

std::span<const Operation> getOperations();

#endif // SPARSELT_TEST_SIMULATOR_KERNELS_HOSTOPERATIONS_H
