//===- View.cpp - A kernel's picture of a matrix in global memory ---------===//

#include "Support/View.h"
#include "sparselt/Model/TileLayouts.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

#include <numeric>

using namespace mlir;
using namespace sparselt;

FactsAttr sparselt::lookupFacts(Value memref) {
  auto argument = dyn_cast<BlockArgument>(memref);
  if (!argument || !argument.getOwner()->isEntryBlock())
    return {};
  auto function =
      dyn_cast<FunctionOpInterface>(argument.getOwner()->getParentOp());
  if (!function || argument.getArgNumber() >= function.getNumArguments())
    return {};
  return function.getArgAttrOfType<FactsAttr>(argument.getArgNumber(),
                                              SparseLtDialect::kFactsAttrName);
}

View::View(Value memref)
    : View(cast<MemRefType>(memref.getType()), lookupFacts(memref)) {}

int View::getAlignment() const {
  int64_t alignment = facts ? facts.getAlign() : 1;
  alignment =
      std::clamp<int64_t>(alignment, getElementBytes(), kMaxAccessBytes);
  for (auto [dimension, stride] :
       llvm::enumerate(type.getStridesAndOffset().first))
    if (ShapedType::isStatic(stride) && type.getDimSize(dimension) != 1 &&
        int(dimension) != getFastAxis() + 1)
      alignment = std::gcd(alignment, stride % alignment * getElementBytes());
  return alignment;
}

int64_t View::getMultiple(int axis) const {
  if (!type.isDynamicDim(axis + 1))
    return type.getDimSize(axis + 1);
  bool isKnown = facts && !facts.getMultiples().empty();
  return isKnown ? facts.getMultiples()[axis + 1] : 1;
}

int View::getAccessWidth(const Layout &layout) const {
  std::optional<int> axis = getContiguousAxis(type);
  if (!axis)
    return 1;
  int aligned = getAlignment() / getElementBytes();
  return std::gcd(std::min(layout.getRunLength(*axis), aligned),
                  getMultiple(*axis));
}

bool View::hasNarrowOffsets(Coord shape) const {
  double span = 0;
  for (int axis : {0, 1}) {
    int64_t stride = type.getStridesAndOffset().first[axis + 1];
    bool isKnown = ShapedType::isStatic(stride);
    if (isKnown ? stride < 0 : !facts || facts.getMaxStride() == 0)
      return false;
    double bytes =
        isKnown ? double(stride) * getElementBytes() : facts.getMaxStride();
    span += bytes * (shape[axis] - 1);
  }
  return span + kMaxAccessBytes < std::numeric_limits<int32_t>::max();
}

MatmulShape::Operand View::describe() const {
  int64_t multiple = getMultiple(getFastAxis()) % kMaxAccessBytes;
  return {.rowsAreContiguous = getFastAxis() == 0,
          .alignment = getAlignment(),
          .lineMultiple =
              int(std::gcd(kMaxAccessBytes, multiple * getElementBytes())),
          .hasSmallStrides = hasNarrowOffsets({kMaxTileSide, kMaxTileSide})};
}

Int sparselt::emitSize(Emitter &b, Value view, int dimension) {
  return Int(b, b.createOrFold<memref::DimOp>(view, dimension))
      .to(b.getI32Type());
}

Int sparselt::emitByteStride(Emitter &b, Value view, int dimension) {
  auto type = cast<MemRefType>(view.getType());
  int64_t stride = type.getStridesAndOffset().first[dimension];
  Int elements = ShapedType::isStatic(stride)
                     ? Int::constant(b, stride, b.getI64Type())
                     : Int(b, memref::ExtractStridedMetadataOp::create(b, view)
                                  .getStrides()[dimension])
                           .to(b.getI64Type());
  return elements * getByteWidth(type.getElementType());
}
