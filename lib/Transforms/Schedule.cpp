//===- Schedule.cpp - Choose a schedule for each matmul -------------------===//

#include "Transforms/KernelDialects.h"
#include "Transforms/Operands.h"
#include "sparselt/Model/ScheduleSpace.h"
#include "sparselt/Transforms/Passes.h"

#include "mlir/IR/TypeUtilities.h"

namespace sparselt {
#define GEN_PASS_DEF_SCHEDULEPASS
#include "sparselt/Transforms/Passes.h.inc"
} // namespace sparselt

using namespace mlir;
using namespace sparselt;

static LogicalResult schedule(DestinationStyleOpInterface op,
                              const Target &target, int64_t dynamicSize) {
  if (failed(verifyAddressable(op)))
    return failure();
  Type element = getElementTypeOrSelf(op->getOperand(0));
  if (!target.multiplies(toElementType(element)))
    return op->emitOpError() << "is on " << element << ", which " << target.name
                             << " has no sparse instruction for";

  auto matmul = dyn_cast<MatmulOp>(*op);
  if (!matmul || !matmul.usesSum())
    return success();
  MatmulShape shape = getMatmulShape(matmul, dynamicSize);
  if (!matmul.getSchedule()) {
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
    if (!target.empty()) {
      if (!lookupTarget(target.getValue())) {
        emitError(module.getLoc(), describeUnknownTarget(target.getValue()));
        return signalPassFailure();
      }
      module->setAttr(SparseLtDialect::kTargetAttrName,
                      StringAttr::get(&getContext(), target));
    }
    const Target *chip = findTarget(module);
    if (!chip)
      return signalPassFailure();
    for (DestinationStyleOpInterface op : getMatrixOps(module))
      if (failed(schedule(op, *chip, dynamicSize)))
        signalPassFailure();
  }
};
} // namespace
