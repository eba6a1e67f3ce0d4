//===- Schedule.cpp - Choose a schedule for each matmul -------------------===//

#include "Transforms/Schedule.h"
#include "Transforms/KernelDialects.h"
#include "Transforms/Rows/Spmm.h"
#include "sparselt/Model/ScheduleSpace.h"
#include "sparselt/Transforms/Passes.h"

#include "mlir/IR/TypeUtilities.h"

namespace sparselt {
#define GEN_PASS_DEF_SCHEDULEPASS
#include "sparselt/Transforms/Passes.h.inc"
} // namespace sparselt

using namespace mlir;
using namespace sparselt;

const Target *sparselt::resolveTarget(ModuleOp module, StringRef name) {
  if (name.empty())
    return findTarget(module);
  const Target *target = lookupTarget(name);
  if (!target)
    emitError(module.getLoc(), describeUnknownTarget(name));
  return target;
}

bool sparselt::hasDynamicTokens(MatmulOp op) {
  return ShapedType::isDynamic(getMatmulShape(op, ShapedType::kDynamic).n);
}

LogicalResult sparselt::assignSchedule(DestinationStyleOpInterface op,
                                       const Target &target, int64_t tokens,
                                       int64_t dynamicSize) {
  if (failed(verifyAddressable(op)))
    return failure();
  if (auto spmm = dyn_cast<SpmmOp>(*op))
    return assignSchedule(spmm, target, tokens);
  auto quantize = dyn_cast<QuantizeOp>(*op);
  Type element =
      getElementTypeOrSelf(quantize ? quantize.getOutput() : op->getOperand(0));
  if (!target.multiplies(toElementType(element)))
    return op->emitOpError() << "is on " << element << ", which " << target.name
                             << " has no sparse instruction for";

  auto matmul = dyn_cast<MatmulOp>(*op);
  if (!matmul || !matmul.usesSum())
    return success();
  if (!matmul.getSchedule()) {
    MatmulShape shape = getMatmulShape(matmul, dynamicSize);
    if (hasDynamicTokens(matmul))
      shape.n = tokens;
    Schedule best =
        rankSchedules(target, target.throughput.computeUnits, shape).front();
    matmul.setScheduleAttr(ScheduleAttr::get(op.getContext(), best));
  }
  return verifySchedule(matmul, target);
}

namespace {
struct SchedulePass : sparselt::impl::SchedulePassBase<SchedulePass> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    const Target *chip = resolveTarget(module, target);
    if (!chip)
      return signalPassFailure();
    module->setAttr(SparseLtDialect::kTargetAttrName,
                    StringAttr::get(&getContext(), chip->name));
    for (DestinationStyleOpInterface op : getMatrixOps(module))
      if (failed(assignSchedule(op, *chip, dynamicSize, dynamicSize)))
        signalPassFailure();
  }
};
} // namespace
