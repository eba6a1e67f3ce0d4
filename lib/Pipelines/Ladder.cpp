//===- Ladder.cpp - From ops on whole matrices to kernels -----------------===//

#include "Transforms/KernelDialects.h"
#include "sparselt/Conversion/Passes.h"
#include "sparselt/Pipelines/Pipelines.h"
#include "sparselt/Transforms/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;

void sparselt::buildLadder(OpPassManager &passes, StringRef target) {
  passes.addPass(createSchedulePass({.target = target.str()}));
  passes.addPass(createTilePass());
  passes.addPass(createSpecializeWarpsPass());
  passes.addPass(createPipelineLoopsPass());
  passes.addPass(createStageEpiloguePass());
  passes.addPass(createConvertTilesToLanesPass());
  passes.addPass(createConvertPatchesToLanesPass());
  OpPassManager &kernels = passes.nest<gpu::GPUModuleOp>();
  kernels.addPass(createLoopInvariantCodeMotionPass());
  kernels.addPass(createCSEPass());
  passes.addPass(createInterleavePass());
  passes.addPass(createConvertLanesToLLVMPass());
}

void sparselt::registerLadderDialects(DialectRegistry &registry) {
  registry
      .insert<SparseLtDialect, arith::ArithDialect, complex::ComplexDialect,
              func::FuncDialect, gpu::GPUDialect, LLVM::LLVMDialect,
              math::MathDialect, memref::MemRefDialect, NVVM::NVVMDialect,
              ROCDL::ROCDLDialect, scf::SCFDialect, vector::VectorDialect>();
}
