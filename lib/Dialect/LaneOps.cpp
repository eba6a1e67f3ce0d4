//===- LaneOps.cpp - Rules of the lane ops --------------------------------===//

#include "Verifiers.h"

using namespace mlir;
using namespace sparselt;

static int64_t countWords(Value words) {
  return cast<VectorType>(words.getType()).getNumElements();
}

template <typename OpT>
static LogicalResult verifyAccess(OpT op) {
  uint32_t bytes = op.getBytes();
  if (!llvm::isPowerOf2_32(bytes) || bytes > 16)
    return op.emitOpError()
           << "expected 1, 2, 4, 8 or 16 bytes, but got " << bytes;
  if (countWords(op.getWords()) != llvm::divideCeil(bytes, 4))
    return op.emitOpError() << "expected " << llvm::divideCeil(bytes, 4)
                            << " words for " << bytes << " bytes";
  return success();
}

LogicalResult LaneLoadOp::verify() { return verifyAccess(*this); }
LogicalResult LaneStoreOp::verify() { return verifyAccess(*this); }
LogicalResult LaneReadOp::verify() { return verifyAccess(*this); }
LogicalResult LaneWriteOp::verify() { return verifyAccess(*this); }

LogicalResult LaneCopyAsyncOp::verify() {
  if (!llvm::is_contained({4u, 8u, 16u}, getBytes()))
    return emitOpError() << "expected 4, 8 or 16 bytes, but got " << getBytes();
  return success();
}

LogicalResult LanePermuteOp::verify() {
  if (getBytes().size() != 4 ||
      llvm::any_of(getBytes(), [](uint32_t byte) { return byte > 7; }))
    return emitOpError("expected four byte numbers from 0 to 7");
  return success();
}

LogicalResult LaneMmaOp::verify() {
  const Instruction *instruction = lookupInstruction(getInstruction());
  int bytes = getInput().getIntOrFloatBitWidth() / 8;
  if (!instruction || instruction->family == InstructionFamily::Wgmma ||
      instruction->elementBytes != bytes || getInput().isInteger(32))
    return emitOpError() << "cannot multiply " << getInput() << " by "
                         << getInstructionAttr();
  if (getSet() >= unsigned(instruction->getNumSets()))
    return emitOpError() << "expected a set below "
                         << instruction->getNumSets();

  int values = instruction->values.getNumElements() * bytes / 4;
  int dense = instruction->dense.getNumElements() * bytes / 4;
  int sums = instruction->accumulator.getNumElements();
  if (countWords(getValues()) != values || countWords(getDense()) != dense ||
      countWords(getAccumulator()) != sums ||
      getType().getElementType().isInteger() != getInput().isInteger())
    return emitOpError() << "expected " << values << ", " << dense << " and "
                         << sums << " words, the last "
                         << (getInput().isInteger() ? "i32" : "f32");
  return success();
}
