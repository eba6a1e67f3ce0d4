//===- KernelSource.h - The compiler's input for a signature ----*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_IR_KERNELSOURCE_H
#define SPARSELT_RUNTIME_IR_KERNELSOURCE_H

#include "Core/Signature.h"

namespace sparselt {

/// The name of the operation's function, such as "matmul".
std::string_view getName(Operation operation);

inline std::string_view getName(const Signature &signature) {
  return getName(signature.operation);
}

/// One function around one whole-matrix op, as MLIR text.
std::string writeKernelSource(const Signature &signature);

} // namespace sparselt

#endif // SPARSELT_RUNTIME_IR_KERNELSOURCE_H
