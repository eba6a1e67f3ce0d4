//===- LdsAccess.h - The LDS bytes that an instruction touches --*- C++ -*-===//

#ifndef SPARSELT_SIM_MACHINE_LDSACCESS_H
#define SPARSELT_SIM_MACHINE_LDSACCESS_H

#include "Machine/Lanes.h"

namespace sparselt::sim {

struct LdsAccess {
  enum Kind { Read, Write, Atomic };
  Kind kind;
  U64 lanes;
  unsigned bytesPerLane;
  /// The span of all active lanes; filled in by the range check.
  U32 begin = 0, end = 0;
  Row addresses;
};

} // namespace sparselt::sim

#endif // SPARSELT_SIM_MACHINE_LDSACCESS_H
