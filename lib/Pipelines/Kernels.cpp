//===- Kernels.cpp - From any input to a module of kernels ----------------===//

#include "sparselt/Host/Passes.h"
#include "sparselt/Pipelines/Pipelines.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace sparselt;

/// Whether the module is a host program to find matmuls in, rather than
/// functions on a rung of the ladder.
static bool isHostProgram(ModuleOp module) {
  return module
      .walk([](Operation *op) {
        bool isHigher =
            op->getName().getDialectNamespace() == "linalg" ||
            isa<memref::AllocOp, memref::GetGlobalOp>(op) ||
            llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>);
        return isHigher ? WalkResult::interrupt() : WalkResult::advance();
      })
      .wasInterrupted();
}

FailureOr<ModuleOp> sparselt::lowerToKernels(ModuleOp module, StringRef target,
                                             PassManager &passes) {
  bool isHost = isHostProgram(module);
  if (isHost) {
    PipelineOptions options;
    options.target = target.str();
    options.stopAt = Stage::Kernels;
    buildPipeline(passes, options);
  } else {
    buildLadder(passes, target);
  }
  if (failed(passes.run(module)))
    return failure();
  if (ModuleOp kernels = isHost ? getPrograms(module) : module)
    return kernels;
  return emitError(module.getLoc(), "found no matmul with a 2:4 weight");
}
