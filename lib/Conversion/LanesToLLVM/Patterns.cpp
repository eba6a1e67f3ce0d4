//===- Patterns.cpp - What the lowerings of both vendors share ------------===//

#include "Conversion/LanesToLLVM/Patterns.h"

#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"

using namespace mlir;
using namespace sparselt;

bool sparselt::isApproximate(Operation *op) {
  auto fast = dyn_cast<arith::ArithFastMathInterface>(op);
  return fast && fast.getFastMathFlagsAttr() &&
         op->getResult(0).getType().isF32() &&
         arith::bitEnumContainsAny(fast.getFastMathFlagsAttr().getValue(),
                                   arith::FastMathFlags::afn);
}

Value sparselt::emitGlobalPointer(Lowering &b, Value view, ValueRange offsets) {
  Value pointer =
      MemRefDescriptor(b.get(view))
          .bufferPtr(b, b.getLoc(),
                     static_cast<const LLVMTypeConverter &>(b.converter),
                     cast<MemRefType>(view.getType()));
  for (Value offset : offsets)
    pointer = LLVM::GEPOp::create(b, pointer.getType(), b.getI8Type(), pointer,
                                  Value(b.getInt(offset).to(b.getI64Type())));
  return pointer;
}

void sparselt::lowerMaximize(Lowering &b, LaneMaximizeOp op) {
  LLVM::AtomicRMWOp::create(
      b, LLVM::AtomicBinOp::umax, emitGlobalPointer(b, op.getView(), {}),
      b.get(op.getWord()), LLVM::AtomicOrdering::monotonic,
      b.target.isAmd() ? "agent" : "device");
}

Type sparselt::getAccessType(Builder &b, VectorType words, int bytes) {
  if (bytes < 4)
    return b.getIntegerType(8 * bytes);
  return bytes == 4 ? words.getElementType() : words;
}

Value sparselt::fromWords(Emitter &b, Value words, int bytes) {
  if (bytes > 4)
    return words;
  Value word = unpack(b, words).front();
  if (bytes == 4)
    return word;
  return Int(b, b.createOrFold<arith::BitcastOp>(b.getI32Type(), word))
      .to(b.getIntegerType(8 * bytes));
}

Value sparselt::toWords(Emitter &b, Value accessed, VectorType words) {
  if (accessed.getType() == words)
    return accessed;
  if (accessed.getType() != words.getElementType())
    accessed = b.createOrFold<arith::BitcastOp>(
        words.getElementType(), Int(b, accessed).to(b.getI32Type()));
  return packVector(b, accessed);
}

Int sparselt::emitSelector(Emitter &b, LanePermuteOp op, int bits) {
  int selector = 0;
  for (int byte : llvm::reverse(op.getBytes()))
    selector = selector << bits | byte;
  return Int::i32(b, selector);
}

std::optional<ElementType> sparselt::getFloat8(Type type) {
  if (isa<FloatType>(type) && type.getIntOrFloatBitWidth() == 8)
    return toElementType(type);
  return std::nullopt;
}
