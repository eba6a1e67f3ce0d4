//===- Pipelines.cpp - The whole ladder -----------------------------------===//

#include "sparselt/Pipelines/Pipelines.h"
#include "Transforms/KernelDialects.h"
#include "sparselt/Conversion/Passes.h"
#include "sparselt/Transforms/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;

void sparselt::buildPipeline(OpPassManager &passes, StringRef target) {
  passes.addPass(createSchedulePass({.target = target.str()}));
  passes.addPass(createTilePass());
  passes.addPass(createSpecializeWarpsPass());
  passes.addPass(createPipelineLoopsPass());
  passes.addPass(createStageEpiloguePass());
  passes.addPass(createConvertTilesToLanesPass());
  OpPassManager &kernels = passes.nest<gpu::GPUModuleOp>();
  kernels.addPass(createLoopInvariantCodeMotionPass());
  kernels.addPass(createCSEPass());
  passes.addPass(createInterleavePass());
  passes.addPass(createConvertLanesToLLVMPass());
}

void sparselt::registerDialects(DialectRegistry &registry) {
  registry.insert<SparseLtDialect, arith::ArithDialect, func::FuncDialect,
                  gpu::GPUDialect, LLVM::LLVMDialect, math::MathDialect,
                  memref::MemRefDialect, NVVM::NVVMDialect, ROCDL::ROCDLDialect,
                  scf::SCFDialect, vector::VectorDialect>();
}

namespace {
struct Options : PassPipelineOptions<Options> {
  Option<std::string> target{
      *this, "target", llvm::cl::desc("The chip, such as gfx942 or sm_90a")};
};
} // namespace

void sparselt::registerPasses() {
  registerTransformPasses();
  registerConversionPasses();
  PassPipelineRegistration<Options>(
      "sparselt-pipeline",
      "Lowers ops on whole matrices to ROCDL or NVVM kernels",
      [](OpPassManager &passes, const Options &options) {
        buildPipeline(passes, options.target);
      });
}
