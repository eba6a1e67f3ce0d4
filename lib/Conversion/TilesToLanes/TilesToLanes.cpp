//===- TilesToLanes.cpp - Deal tiles to lanes by their layouts ------------===//

#include "Conversion/TilesToLanes/LaneTile.h"
#include "Conversion/TilesToLanes/Patterns.h"
#include "sparselt/Conversion/Passes.h"

#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SCF/Transforms/Patterns.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace sparselt {
#define GEN_PASS_DEF_CONVERTTILESTOLANESPASS
#include "sparselt/Conversion/Passes.h.inc"
} // namespace sparselt

using namespace mlir;
using namespace sparselt;

/// Refuses ops that an earlier pass should have removed, or that `target`
/// lacks.
static LogicalResult verifyLowerable(Operation *op, const Target &target) {
  if (isa<TileEpilogueOp>(op))
    return op->emitOpError(
        "must first be expanded by --sparselt-stage-epilogue");
  if (auto mma = dyn_cast<TileMmaOp>(op);
      mma && lookupInstruction(mma.getInstruction())->family ==
                 InstructionFamily::Wgmma)
    return op->emitOpError(
        "must first be expanded by --sparselt-specialize-warps");
  if (auto copy = dyn_cast<TileCopyAsyncOp>(op); copy && target.isAmd())
    return verifyAmdCopy(copy, target);
  if (op->getName().getStringRef().starts_with("sparselt.hopper.") &&
      target.generation != Generation::Hopper)
    return op->emitOpError() << "needs sm_90a, not " << target.name;
  return success();
}

static LogicalResult convert(gpu::GPUFuncOp kernel, const Target &target) {
  TypeConverter converter;
  converter.addConversion([](Type type) { return type; });
  converter.addConversion([](TileType type, SmallVectorImpl<Type> &pieces) {
    pieces.append(LaneTile::getPieceTypes(type));
    return success();
  });
  Type address = IntegerType::get(kernel.getContext(), 32);
  converter.addConversion([=](SharedType) { return address; });
  converter.addConversion([=](SignalsType) { return address; });

  ConversionTarget legal(*kernel.getContext());
  legal.markUnknownOpDynamicallyLegal([&](Operation *op) {
    return converter.isLegal(op) && !isa<HopperPrefetchOp, TileFindGroupOp>(op);
  });
  RewritePatternSet patterns(kernel.getContext());
  scf::populateSCFStructuralTypeConversionsAndLegality(converter, patterns,
                                                       legal);
  Lowerings lowerings(patterns, converter, target);
  addMemoryLowerings(lowerings);
  addComputeLowerings(lowerings);
  addReductionLowerings(lowerings);
  addHopperLowerings(lowerings);
  return applyFullConversion(kernel, legal, std::move(patterns));
}

namespace {
struct ConvertTilesToLanesPass
    : sparselt::impl::ConvertTilesToLanesPassBase<ConvertTilesToLanesPass> {
  void runOnOperation() override {
    DenseMap<Operation *, int64_t> sharedBytes;
    WalkResult result = getOperation().walk([&](gpu::GPUFuncOp kernel) {
      const Target *target = findTarget(kernel);
      if (!target || kernel
                         .walk([&](Operation *op) {
                           return WalkResult(verifyLowerable(op, *target));
                         })
                         .wasInterrupted())
        return WalkResult::interrupt();
      int64_t bytes = sharedBytes[kernel] = placeBuffers(kernel);
      if (bytes > target->sharedMemoryBytes)
        return WalkResult(kernel.emitOpError()
                          << "takes " << bytes
                          << " bytes of shared memory, but " << target->name
                          << " has " << target->sharedMemoryBytes);
      return WalkResult(convert(kernel, *target));
    });
    if (result.wasInterrupted())
      return signalPassFailure();

    SymbolTableCollection symbols;
    getOperation().walk([&](gpu::LaunchFuncOp launch) {
      Emitter b(launch.getLoc(), launch);
      if (int64_t bytes = sharedBytes.lookup(
              symbols.lookupNearestSymbolFrom(launch, launch.getKernel())))
        launch.getDynamicSharedMemorySizeMutable().assign(Int::i32(b, bytes));
    });
  }
};
} // namespace
