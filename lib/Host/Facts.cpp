//===- Facts.cpp - What programs may assume of memrefs --------------------===//

#include "Host/Facts.h"
#include "Transforms/Rows/Spmm.h"
#include "sparselt/Model/TileLayouts.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

#include <numeric>

using namespace mlir;
using namespace sparselt;

/// Lines this close keep the offsets within any tile in 32 bits.
static constexpr int64_t kSmallStrideBytes = 4 << 20;

HostOperand sparselt::getHostOperand(OpOperand &operand) {
  if (auto matmul = dyn_cast<MatmulOp>(operand.getOwner()))
    return HostOperand::get(matmul, operand);
  if (auto spmm = dyn_cast<SpmmOp>(operand.getOwner()))
    return getRowOperand(spmm, operand);
  return HostOperand::get(operand.get());
}

/// A view of an argument that is stated to be poorly aligned is no better.
static int64_t getBaseAlignment(Value memref) {
  while (auto view = memref.getDefiningOp<ViewLikeOpInterface>())
    memref = view.getViewSource();
  FactsAttr stated = lookupFacts(memref);
  return stated ? std::min<int64_t>(stated.getAlign(), kMaxAccessBytes)
                : kMaxAccessBytes;
}

/// A divisor of a dynamic stride. In a plain layout, the static sizes of the
/// later dimensions are its factors.
static int64_t getStrideDivisor(MemRefType type, unsigned dimension) {
  int64_t divisor = 1;
  if (type.getLayout().isIdentity())
    for (int64_t size : type.getShape().drop_front(dimension + 1))
      if (ShapedType::isStatic(size))
        divisor = std::gcd<int64_t>(divisor * size, kMaxAccessBytes);
  return divisor;
}

OperandFacts sparselt::inferFacts(OpOperand &operand) {
  auto type = dyn_cast<MemRefType>(operand.get().getType());
  if (!type)
    return {};
  if (FactsAttr stated = lookupFacts(operand.get()))
    return {stated, stated};

  int64_t bytes = getByteWidth(type.getElementType());
  auto [strides, offset] = type.getStridesAndOffset();
  int64_t wanted = std::max(getBaseAlignment(operand.get()), bytes);
  if (ShapedType::isStatic(offset))
    wanted = std::gcd(wanted, offset % wanted * bytes);
  int64_t proven = ShapedType::isStatic(offset) ? wanted : bytes;

  SmallVector<int64_t> multiples;
  int64_t maxStride = 0;
  std::optional<unsigned> batch = getHostOperand(operand).dimensions[0];
  for (auto [dimension, stride] : llvm::enumerate(strides)) {
    if (ShapedType::isDynamic(stride)) {
      proven = std::gcd(proven, getStrideDivisor(type, dimension) * bytes);
      if (dimension != batch)
        maxStride = kSmallStrideBytes;
    } else if (stride == 1 && type.isDynamicDim(dimension) && wanted > bytes) {
      multiples.resize(type.getRank(), 1);
      multiples[dimension] = wanted / bytes;
    }
  }
  auto facts = FactsAttr::get(type.getContext(), proven, {}, 0);
  // A vector is too little of the traffic to be worth a second kernel.
  if (type.getRank() < 2)
    return {facts, facts};
  return {facts,
          FactsAttr::get(type.getContext(), wanted, multiples, maxStride)};
}

void sparselt::emitConditions(Emitter &b, const HostOperand &operand,
                              const OperandFacts &facts, Values &conditions) {
  if (facts.wanted == facts.proven)
    return;
  auto type = cast<MemRefType>(operand.memref.getType());
  int64_t bytes = getByteWidth(type.getElementType());
  auto metadata = memref::ExtractStridedMetadataOp::create(b, operand.memref);
  auto requireMultiple = [&](Value number, int64_t divisor) {
    if (divisor > 1)
      conditions.push_back((Int(b, number) % divisor).equals(0));
  };

  int64_t aligned = facts.wanted.getAlign() / bytes;
  auto [strides, offset] = type.getStridesAndOffset();
  if (ShapedType::isDynamic(offset))
    requireMultiple(metadata.getOffset(), aligned);
  for (auto [size, multiple] :
       llvm::zip(metadata.getSizes(), facts.wanted.getMultiples()))
    requireMultiple(size, multiple);
  for (auto [dimension, stride] : llvm::enumerate(metadata.getStrides())) {
    if (ShapedType::isStatic(strides[dimension]))
      continue;
    requireMultiple(stride, aligned);
    // Unsigned, so that a negative stride fails.
    if (dimension != operand.dimensions[0])
      conditions.push_back(arith::CmpIOp::create(
          b, arith::CmpIPredicate::ule, stride,
          arith::ConstantIndexOp::create(b, kSmallStrideBytes / bytes)));
  }
}
