//===- LanesToLLVM.cpp - Lower kernels to ROCDL or NVVM -------------------===//

#include "Conversion/LanesToLLVM/Patterns.h"
#include "sparselt/Conversion/Passes.h"

#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ComplexToLLVM/ComplexToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/GPUCommon/GPUCommonPass.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace sparselt {
#define GEN_PASS_DEF_CONVERTLANESTOLLVMPASS
#include "sparselt/Conversion/Passes.h.inc"
} // namespace sparselt

using namespace mlir;
using namespace sparselt;

static bool isAvailable(Operation *op, const Target &target) {
  if (auto mma = dyn_cast<LaneMmaOp>(op))
    return lookupInstruction(mma.getInstruction())->runsOn(target) &&
           target.multiplies(toElementType(mma.getInput()));
  if (auto barrier = dyn_cast<BarrierOp>(op); barrier && barrier.getId())
    return !target.isAmd();
  if (isa<LaneReadTransposedOp, LaneWaveIdOp>(op))
    return target.generation == Generation::CDNA4;
  if (auto copy = dyn_cast<LaneCopyAsyncOp>(op);
      copy && target.isAmd() &&
      (copy.getBytes() == 8 || !copy.getOffset().getType().isInteger(32)))
    return false;
  if (isa<LaneCopyAsyncOp, CommitCopiesOp, AwaitCopiesOp>(op))
    return !target.isAmd() || target.generation == Generation::CDNA4;
  auto read = dyn_cast<LaneReadOp>(op);
  if ((read && read.getRank()) || isa<LaneWriteMatrixOp>(op))
    return target.generation == Generation::Hopper;
  return !target.isAmd() || !isa<NVVM::NVVMDialect>(op->getDialect());
}

/// Upstream's GPU patterns send math to the vendors' device libraries, which
/// `legalizeScalars` has made needless.
static void dropLibraryCalls(RewritePatternSet &patterns) {
  llvm::erase_if(patterns.getNativePatterns(), [](const auto &pattern) {
    return pattern->getDebugName().contains("OpToFuncCallLowering") ||
           pattern->getDebugName().contains("ScalarizeVectorOpLowering");
  });
}

static LogicalResult convert(gpu::GPUModuleOp module, const Target &target) {
  const Vendor &vendor = target.isAmd() ? getAmd() : getNvidia();
  llvm::StringMap<int> threads;
  for (auto kernel : module.getOps<gpu::GPUFuncOp>()) {
    if (!kernel.getKnownBlockSize())
      return kernel.emitOpError("must have a known_block_size");
    threads[kernel.getName()] = kernel.getKnownBlockSize()->front();
    WalkResult check = kernel.walk([&](Operation *op) -> WalkResult {
      if (!isAvailable(op, target))
        return op->emitOpError() << "is not available on " << target.name;
      return WalkResult::advance();
    });
    if (check.wasInterrupted())
      return failure();
    kernel.removeArgAttrsAttr();
    vendor.prepare(kernel, target);
    if (failed(legalizeScalars(kernel, target)))
      return failure();
  }

  MLIRContext *context = module.getContext();
  LLVMTypeConverter converter(context);
  populateGpuMemorySpaceAttributeConversions(
      converter, [](gpu::AddressSpace space) {
        return space == gpu::AddressSpace::Global ? kGlobalSpace : kSharedSpace;
      });
  converter.addConversion(
      [=](TensorMapType) { return LLVM::LLVMPointerType::get(context); });

  RewritePatternSet patterns(context);
  vendor.addPatterns(converter, patterns, target);
  dropLibraryCalls(patterns);
  arith::populateArithToLLVMConversionPatterns(converter, patterns);
  cf::populateControlFlowToLLVMConversionPatterns(converter, patterns);
  ub::populateUBToLLVMConversionPatterns(converter, patterns);
  populateComplexToLLVMConversionPatterns(converter, patterns);
  populateFinalizeMemRefToLLVMConversionPatterns(converter, patterns);
  populateMathToLLVMConversionPatterns(converter, patterns);
  populateSCFToControlFlowConversionPatterns(patterns);
  populateVectorToLLVMConversionPatterns(converter, patterns);

  ConversionTarget legal(*context);
  legal.addLegalDialect<LLVM::LLVMDialect, NVVM::NVVMDialect,
                        ROCDL::ROCDLDialect>();
  legal.addLegalOp<gpu::GPUModuleOp>();
  if (failed(applyFullConversion(module, legal, std::move(patterns))))
    return failure();
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    if (int count = threads.lookup(function.getName()))
      vendor.finish(function, count);
  return success();
}

namespace {
struct ConvertLanesToLLVMPass
    : sparselt::impl::ConvertLanesToLLVMPassBase<ConvertLanesToLLVMPass> {
  void runOnOperation() override {
    for (auto module : getOperation().getOps<gpu::GPUModuleOp>()) {
      const Target *target = findTarget(module);
      if (!target || failed(convert(module, *target)))
        return signalPassFailure();
    }
  }
};
} // namespace
