//===- Loops.h - One buffer for each tensor that a loop carries -*- C++ -*-===//

#ifndef SPARSELT_LIB_FRONTEND_LOOPS_H
#define SPARSELT_LIB_FRONTEND_LOOPS_H

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace sparselt {

/// Before bufferization: makes each iteration leave its tensors in the buffers
/// that it got them in. Skips those whose size may change.
void keepCarriedBuffers(mlir::scf::ForOp loop);

/// After it: uses those buffers directly, so that their users are plain to see.
void forwardCarriedBuffers(mlir::scf::ForOp loop);

} // namespace sparselt

#endif // SPARSELT_LIB_FRONTEND_LOOPS_H
