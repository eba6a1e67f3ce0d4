//===- Schedule.cpp - The operands and the schedule of an spmm ------------===//

#include "Transforms/Rows/Spmm.h"

using namespace mlir;
using namespace sparselt;

HostOperand sparselt::getRowOperand(SpmmOp op, OpOperand &operand) {
  Value memref = operand.get();
  int64_t rank = cast<MemRefType>(memref.getType()).getRank();
  if (rank == 3 && op.getColumnMajorBlocks())
    return {memref, {0, 2, 1}};
  if (rank != 1)
    return HostOperand::get(memref);
  if (operand.getOperandNumber() < op.getDenseMutable().getOperandNumber())
    return {memref, {0, std::nullopt, std::nullopt}};
  return {memref, {std::nullopt, 0, std::nullopt}};
}

static RowShape getShape(SpmmOp op, int64_t tokens) {
  // What the types leave open is taken to be a large matrix with short rows.
  constexpr int64_t kUsualRows = 1 << 16, kUsualLength = 16;
  auto getSize = [](View view, int dimension, int64_t otherwise) {
    int64_t size = view.getType().getDimSize(dimension);
    return ShapedType::isStatic(size) ? size : otherwise;
  };
  View values = getRowOperand(op, op.getValuesMutable()).getView();
  View dense = getRowOperand(op, op.getDenseMutable()).getView();
  View result = getRowOperand(op, op.getOutputsMutable()[0]).getView();
  int64_t block = op.getBlockSize();
  int64_t rows = getSize(result, 1, kUsualRows * block) / block;
  return {.elementBytes = values.getElementBytes(),
          .blockSize = block,
          .rows = rows,
          .entries = getSize(values, 0, rows * kUsualLength),
          .k = getSize(dense, 1, rows * block),
          .n = getSize(dense, 2, tokens),
          .isInterleaved = op.isPadded(),
          .denseIsColumnMajor = dense.getFastAxis() == 0};
}

LogicalResult sparselt::assignSchedule(SpmmOp op, const Target &target,
                                       int64_t tokens) {
  if (!op.getSchedule())
    op.setScheduleAttr(RowScheduleAttr::get(
        op.getContext(), chooseSchedule(target, getShape(op, tokens))));
  return verifySchedule(op, target);
}

LogicalResult sparselt::verifySchedule(SpmmOp op, const Target &target) {
  if (!op.getSchedule())
    return op.emitOpError("has no schedule; --sparselt-schedule chooses one");
  if (auto rule = findBrokenRule(target, getShape(op, /*tokens=*/1),
                                 op.getSchedule()->getValue()))
    return op.emitOpError() << "cannot take its schedule: " << *rule;
  return success();
}
