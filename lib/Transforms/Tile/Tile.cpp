//===- Tile.cpp - Turn ops on whole matrices into kernels over tiles ------===//

#include "Transforms/KernelDialects.h"
#include "Transforms/Rows/Spmm.h"
#include "Transforms/Tile/KernelBuilder.h"
#include "sparselt/Transforms/Passes.h"

#include "mlir/Dialect/LLVMIR/NVVMDialect.h"

namespace sparselt {
#define GEN_PASS_DEF_TILEPASS
#include "sparselt/Transforms/Passes.h.inc"
} // namespace sparselt

using namespace mlir;
using namespace sparselt;

static LogicalResult verifyTileable(DestinationStyleOpInterface op,
                                    ModuleOp module, const Target &target) {
  if (failed(verifyOnHost(op, module)) || failed(verifyAddressable(op)))
    return failure();
  if (auto spmm = dyn_cast<SpmmOp>(*op))
    return verifySchedule(spmm, target);
  auto matmul = dyn_cast<MatmulOp>(*op);
  return matmul && matmul.usesSum() ? verifySchedule(matmul, target)
                                    : success();
}

/// A kernel for it would divide by a count of tiles that is known to be 0.
static bool isEmpty(DestinationStyleOpInterface op) {
  Value extent = op.getDpsInits()[0];
  if (auto check = dyn_cast<CheckOp>(*op))
    extent = check.getDense();
  if (auto quantize = dyn_cast<QuantizeOp>(*op))
    extent = quantize.getScales();
  return llvm::is_contained(cast<MemRefType>(extent.getType()).getShape(), 0);
}

static void tile(Operation *op, const Target &target, SymbolTable &kernels) {
  if (auto matmul = dyn_cast<MatmulOp>(op))
    tileMatmul(matmul, target, kernels);
  else if (auto quantize = dyn_cast<QuantizeOp>(op))
    tileQuantize(quantize, target, kernels);
  else if (auto spmm = dyn_cast<SpmmOp>(op))
    tileSpmm(spmm, target, kernels);
  else
    tilePacking(op, kernels);
}

namespace {
struct TilePass : sparselt::impl::TilePassBase<TilePass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    SmallVector<DestinationStyleOpInterface> ops = getMatrixOps(module);
    if (ops.empty())
      return;
    const Target *target = findTarget(module);
    if (!target || llvm::any_of(ops, [&](DestinationStyleOpInterface op) {
          return failed(verifyTileable(op, module, *target));
        }))
      return signalPassFailure();

    OpBuilder builder(&getContext());
    auto container =
        gpu::GPUModuleOp::create(builder, module.getLoc(), "sparselt_kernels");
    SymbolTable(module).insert(container);
    module->setAttr(gpu::GPUDialect::getContainerModuleAttrName(),
                    builder.getUnitAttr());
    SymbolTable kernels(container);
    for (DestinationStyleOpInterface op : ops) {
      // Flags and maxima start at zero.
      for (Value output : op.getDpsInits())
        if (cast<MemRefType>(output.getType()).getRank() == 0)
          launchClear(op, kernels, output);
      if (!isEmpty(op))
        tile(op, *target, kernels);
      op->erase();
    }
  }
};
} // namespace
