//===- Passes.h - The lower rungs of the ladder -----------------*- C++ -*-===//

#ifndef SPARSELT_CONVERSION_PASSES_H
#define SPARSELT_CONVERSION_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace sparselt {

#define GEN_PASS_DECL
#include "sparselt/Conversion/Passes.h.inc"

#define GEN_PASS_REGISTRATION
#include "sparselt/Conversion/Passes.h.inc"

} // namespace sparselt

#endif // SPARSELT_CONVERSION_PASSES_H
