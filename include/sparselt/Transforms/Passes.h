//===- Passes.h - The upper rungs of the ladder -----------------*- C++ -*-===//

#ifndef SPARSELT_TRANSFORMS_PASSES_H
#define SPARSELT_TRANSFORMS_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace sparselt {

#define GEN_PASS_DECL
#include "sparselt/Transforms/Passes.h.inc"

#define GEN_PASS_REGISTRATION
#include "sparselt/Transforms/Passes.h.inc"

} // namespace sparselt

#endif // SPARSELT_TRANSFORMS_PASSES_H
