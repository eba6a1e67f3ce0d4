//===- PackingOps.cpp - Prune, check, compress and quantize ---------------===//

#include "Verifiers.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace sparselt;

int sparselt::getGroupSize(ShapedType matrix) {
  return getColumnsPerPositionByte(getByteWidth(matrix.getElementType())) / 2;
}

static LogicalResult verifyMultiple(Operation *op, StringRef name, int64_t size,
                                    int multiple) {
  if (ShapedType::isStatic(size) && size % multiple)
    return op->emitOpError() << "expected " << name << " to be a multiple of "
                             << multiple << ", but got " << size;
  return success();
}

static LogicalResult verifyDense(DestinationStyleOpInterface op,
                                 ShapedType dense, int kMultiple) {
  if (dense.getRank() != 2 && dense.getRank() != 3)
    return op->emitOpError()
           << "expected [batch x] rows x k, but got " << dense;
  return failure(
      failed(verifyDestinations(op)) ||
      failed(verifyFactorType(op, dense.getElementType())) ||
      failed(verifyMultiple(op, "k", dense.getShape().back(), kMultiple)));
}

/// Checks that `type` is `dense` with `columns` of its columns in each element.
static LogicalResult verifyCounterpart(Operation *op, StringRef name,
                                       ShapedType type, ShapedType dense,
                                       int columns, Type element) {
  SmallVector<int64_t> shape(dense.getShape());
  if (ShapedType::isStatic(shape.back()))
    shape.back() /= columns;
  if (type.getElementType() != element ||
      failed(verifyCompatibleShape(type.getShape(), shape)))
    return op->emitOpError()
           << "expected the " << name << " to be like "
           << RankedTensorType::get(shape, element) << ", but got " << type;
  return success();
}

template <typename OpT>
static LogicalResult verifyPacking(OpT op) {
  ShapedType dense = op.getDense().getType();
  ShapedType positions = op.getPositions().getType();
  int perByte = 2 * getGroupSize(dense);
  return failure(
      failed(verifyDense(op, dense, perByte)) ||
      failed(verifyCounterpart(op, "values", op.getValues().getType(), dense, 2,
                               dense.getElementType())) ||
      failed(verifyCounterpart(op, "positions", positions, dense, perByte,
                               positions.getElementType())));
}

LogicalResult CompressOp::verify() { return verifyPacking(*this); }
LogicalResult DecompressOp::verify() { return verifyPacking(*this); }

LogicalResult PruneOp::verify() {
  ShapedType dense = getDense().getType();
  int group = getGroupSize(dense);
  if (failed(verifyDense(*this, dense, group)) ||
      failed(verifyCounterpart(*this, "output", getPruned().getType(), dense, 1,
                               dense.getElementType())))
    return failure();
  if (getMethod() == PruneMethod::Strip)
    return success();
  return verifyMultiple(*this, "the rows", dense.getShape().end()[-2], group);
}

LogicalResult CheckOp::verify() {
  if (getInvalid().getType().getRank() != 0)
    return emitOpError("expected an output of rank 0");
  ShapedType dense = getDense().getType();
  return verifyDense(*this, dense, getGroupSize(dense));
}

LogicalResult QuantizeOp::verify() {
  ShapedType input = getInput().getType(), output = getOutput().getType();
  if (failed(verifyDense(*this, input, 1)) ||
      failed(verifyCounterpart(*this, "output", output, input, 1,
                               output.getElementType())))
    return failure();
  if (failed(verifyCompatibleShape(getScales().getType().getShape(),
                                   input.getShape().drop_back())))
    return emitOpError() << "expected a scale for each row of " << input
                         << ", but got " << getScales().getType();
  return success();
}

LogicalResult WorkspaceOp::verify() {
  MemRefType type = getType();
  if (!type.getLayout().isIdentity() ||
      getSizes().size() != size_t(type.getNumDynamicDims()))
    return emitOpError("expected a plain layout, and a size for each '?'");
  return success();
}
