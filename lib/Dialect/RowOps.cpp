//===- RowOps.cpp - Rules of sparselt.spmm and of the patch ops -----------===//

#include "Verifiers.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace sparselt;

RowScheduleAttr RowScheduleAttr::get(MLIRContext *context,
                                     const RowSchedule &s) {
  return get(context, {s.rows, s.columns, s.run},
             {s.rowLanes, s.columnLanes, s.depthLanes}, s.unroll, s.piece,
             s.repack, s.occupancy);
}

RowSchedule RowScheduleAttr::getValue() const {
  SmallVector<int> patch(getPatch()), lanes(getLanes());
  return {.rows = patch[0],
          .columns = patch[1],
          .run = patch[2],
          .rowLanes = lanes[0],
          .columnLanes = lanes[1],
          .depthLanes = lanes[2],
          .unroll = int(getUnroll()),
          .piece = int(getPiece()),
          .repack = getRepack(),
          .occupancy = int(getOccupancy())};
}

LogicalResult
RowScheduleAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                        ArrayRef<int64_t> patch, ArrayRef<int64_t> lanes,
                        int64_t unroll, int64_t piece, bool,
                        int64_t occupancy) {
  if (patch.size() != 3 || lanes.size() != 3)
    return emitError() << "expected three numbers each for patch and lanes";
  int64_t others[] = {unroll, piece, occupancy};
  for (int64_t number : llvm::concat<const int64_t>(patch, lanes, others))
    if (!llvm::isUInt<31>(number))
      return emitError() << "expected numbers from 0 to 2^31 - 1";
  return success();
}

static bool isRealOrComplexArithmetic(Operation &op) {
  if (!isa<complex::AddOp, complex::ConstantOp, complex::CreateOp,
           complex::ImOp, complex::MulOp, complex::ReOp, complex::SubOp>(op) &&
      !(isa<arith::SelectOp>(op) &&
        isa<ComplexType>(op.getResult(0).getType())))
    return isScalarArithmetic(op);
  Type part = getPartType(op.getResult(0).getType());
  return part.isF32() || part.isF64();
}

//===----------------------------------------------------------------------===//
// Spmm
//===----------------------------------------------------------------------===//

static ShapedType getShapedType(Value value) {
  return cast<ShapedType>(value.getType());
}

static LogicalResult verifySparseMatrix(SpmmOp op) {
  ArrayRef<int64_t> values = op.getValues().getType().getShape();
  if (values.size() != 1 &&
      (values.size() != 3 || values[1] != values[2] || values[1] < 1))
    return op.emitOpError("expected the values to be a vector, or a list of "
                          "square blocks of a static size");
  if (failed(verifyCompatibleShape(op.getColumns().getType().getShape(),
                                   values.take_front())))
    return op.emitOpError("expected one column for each entry of the values");
  if (op.getOffsets() ? getShapedType(op.getOffsets()).getRank() != 1
                      : op.getSlice() != 1)
    return op.emitOpError("expected a vector of offsets, or neither offsets "
                          "nor a slice");
  return success();
}

static LogicalResult verifyShapes(SpmmOp op) {
  ArrayRef<int64_t> dense = op.getDense().getType().getShape();
  ArrayRef<int64_t> result = getShapedType(op.getOutputs()[0]).getShape();
  if (dense.empty() || dense.size() > 2 || result.empty() ||
      failed(verifyCompatibleShape(dense.drop_front(), result.drop_front())))
    return op.emitOpError("expected the dense matrix and the outputs to be "
                          "vectors, or to have the same columns");
  for (Value operand : llvm::concat<Value>(op.getInputs(), op.getOutputs()))
    if (auto type = dyn_cast<ShapedType>(operand.getType());
        type && failed(verifyCompatibleShape(type.getShape(), result)) &&
        (type.getRank() || llvm::is_contained(op.getOutputs(), operand)))
      return op.emitOpError()
             << "expected the shape of the first output, but got " << type;

  int64_t block = op.getBlockSize(), m = result[0];
  for (int64_t size : {m, dense[0]})
    if (ShapedType::isStatic(size) && size % block)
      return op.emitOpError() << "expected whole blocks of " << block
                              << " rows, but got " << size;
  if (ShapedType::isDynamic(m))
    return success();
  if (!op.getOffsets()) {
    int64_t entries = op.getValues().getType().getDimSize(0), rows = m / block;
    if (ShapedType::isStatic(entries) && (rows ? entries % rows : entries))
      return op.emitOpError() << "expected the entries to fill " << rows
                              << " rows evenly, but got " << entries;
    return success();
  }
  int64_t count = llvm::divideCeil(m / block, op.getSlice()) + 1;
  if (failed(verifyCompatibleShape(getShapedType(op.getOffsets()).getShape(),
                                   count)))
    return op.emitOpError() << "expected " << count << " offsets";
  return success();
}

LogicalResult SpmmOp::verify() {
  if (Type dense = getDense().getType().getElementType();
      dense != getElementType())
    return emitOpError() << "expected both factors to have one type, but got "
                         << getElementType() << " and " << dense;
  if (isa<MemRefType>(getDense().getType()) &&
      llvm::is_contained(getOutputs(), getDense()))
    return emitOpError("cannot overwrite the dense matrix that it multiplies");
  return failure(failed(verifyDestinations(*this)) ||
                 failed(verifySparseMatrix(*this)) ||
                 failed(verifyShapes(*this)));
}

static SmallVector<Type> getElementTypes(ValueRange values) {
  return llvm::map_to_vector(
      values, [](Value value) { return getElementTypeOrSelf(value); });
}

LogicalResult SpmmOp::verifyRegions() {
  if (getGuards().size() != getInputs().size())
    return emitOpError("expected one entry of guards for each input");
  auto isUniform = [&](size_t input) {
    return input < getInputs().size() && isOneNumber(getInputs()[input]);
  };
  for (auto [input, guard] : llvm::enumerate(getGuards()))
    if (guard != -1 && (isUniform(input) || !isUniform(guard)))
      return emitOpError() << "expected input " << input
                           << " to be a matrix, and its guard one number";

  SmallVector<Type> arguments{getElementType()};
  arguments.append(getElementTypes(getInputs()));
  return verifyElementwiseRegion(getEpilogue(), arguments,
                                 getElementTypes(getOutputs()),
                                 isRealOrComplexArithmetic);
}

bool sparselt::isOneNumber(Value input) {
  auto type = dyn_cast<ShapedType>(input.getType());
  return !type || type.getRank() == 0;
}

//===----------------------------------------------------------------------===//
// Patches
//===----------------------------------------------------------------------===//

Coord sparselt::getPatchShape(Type patch) {
  if (auto type = dyn_cast<RankedTensorType>(patch))
    return {int(type.getDimSize(0)), int(type.getDimSize(1))};
  return {1, 1};
}

template <typename OpT>
static LogicalResult verifyPatchAccess(OpT op) {
  MemRefType view = op.getView().getType();
  Type patch = op.getPatch().getType();
  if (getElementTypeOrSelf(patch) != view.getElementType())
    return op.emitOpError("expected the patch to have the view's elements");
  std::optional<int> axis = getContiguousAxis(view);
  int64_t width = op.getWidth();
  if (!view.isStrided() || !llvm::isPowerOf2_64(width) ||
      width * getByteWidth(view.getElementType()) > 16 ||
      (axis ? getPatchShape(patch)[*axis] : 1) % width)
    return op.emitOpError("expected the width to be a power of two, of up to "
                          "16 bytes, that divides the patch's contiguous side");
  return success();
}

LogicalResult PatchLoadOp::verify() {
  if (getRowEdge() == Edge::Zero || getColumnEdge() == Edge::Zero)
    return emitOpError("expected each edge to be clamp or inside");
  return verifyPatchAccess(*this);
}

LogicalResult PatchStoreOp::verify() { return verifyPatchAccess(*this); }

LogicalResult PatchUnpackOp::verify() {
  auto [rows, columns] = getPatchShape(getPatch().getType());
  auto isElement = [&](Type type) {
    return type == getElementTypeOrSelf(getPatch());
  };
  if (getNumResults() != int64_t(rows) * columns ||
      !llvm::all_of(getResultTypes(), isElement))
    return emitOpError("expected one result for each element of the patch");
  return success();
}

LogicalResult PatchMultiplyOp::verify() {
  Coord lhs = getPatchShape(getLhs().getType());
  Coord rhs = getPatchShape(getRhs().getType());
  if (lhs.col != rhs.row ||
      getPatchShape(getType()) != Coord{lhs.row, rhs.col} ||
      !llvm::all_equal(getElementTypes(getOperands())) ||
      getElementTypeOrSelf(getType()).isIntOrIndex())
    return emitOpError("expected m x k, k x n and m x n numbers of one type");
  return success();
}

LogicalResult PatchExchangeOp::verify() {
  Coord whole = getPatchShape(getPatch().getType());
  Coord kept = getPatchShape(getType());
  Type element = getElementTypeOrSelf(getType());
  if (!llvm::is_contained(
          {kept, Coord{2 * kept.row, kept.col}, Coord{kept.row, 2 * kept.col}},
          whole) ||
      element != getElementTypeOrSelf(getPatch()) || element.isIndex())
    return emitOpError("expected the result to be the patch, or half of it");
  if (!llvm::isPowerOf2_32(getDistance()) || getDistance() > 32)
    return emitOpError("expected the distance to be a power of two up to 32");
  return success();
}

LogicalResult PatchMapOp::verify() {
  if (getResults().empty())
    return emitOpError("expected at least one result");
  Coord shape = getPatchShape(getType(0));
  auto differs = [&](Type type) { return getPatchShape(type) != shape; };
  if (llvm::any_of(getResultTypes(), differs) ||
      llvm::any_of(getOperandTypes(), [&](Type type) {
        return isa<TensorType>(type) && differs(type);
      }))
    return emitOpError("expected all patches to have one shape");
  return success();
}

LogicalResult PatchMapOp::verifyRegions() {
  return verifyElementwiseRegion(getRegion(), getElementTypes(getInputs()),
                                 getElementTypes(getResults()),
                                 isRealOrComplexArithmetic);
}
