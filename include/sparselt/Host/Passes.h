//===- Passes.h - Kernels within a host program -----------------*- C++ -*-===//

#ifndef SPARSELT_HOST_PASSES_H
#define SPARSELT_HOST_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace sparselt {

/// The nested module that `--sparselt-outline` has made in `host`, or null.
mlir::ModuleOp getPrograms(mlir::ModuleOp host);

#define GEN_PASS_DECL
#include "sparselt/Host/Passes.h.inc"

#define GEN_PASS_REGISTRATION
#include "sparselt/Host/Passes.h.inc"

} // namespace sparselt

#endif // SPARSELT_HOST_PASSES_H
