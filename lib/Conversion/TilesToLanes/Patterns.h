//===- Patterns.h - The lowerings of tile ops, by subject -------*- C++ -*-===//

#ifndef SPARSELT_LIB_CONVERSION_TILESTOLANES_PATTERNS_H
#define SPARSELT_LIB_CONVERSION_TILESTOLANES_PATTERNS_H

#include "Support/Lowering.h"
#include "sparselt/Dialect/SparseLt.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace sparselt {

void addMemoryLowerings(Lowerings &lowerings);
void addComputeLowerings(Lowerings &lowerings);
void addReductionLowerings(Lowerings &lowerings);
void addHopperLowerings(Lowerings &lowerings);

/// Checks that an AMD chip can make this copy.
mlir::LogicalResult verifyAmdCopy(TileCopyAsyncOp op, const Target &target);

inline constexpr int kSignalBytes = 8;

/// The attribute in which `placeBuffers` leaves an address.
inline constexpr llvm::StringLiteral kAddressAttrName = "address";

/// Gives each buffer and array of signals its place in shared memory, and
/// returns the bytes that the kernel takes.
int64_t placeBuffers(mlir::gpu::GPUFuncOp kernel);

inline Int emitPlacedAddress(Emitter &b, mlir::Operation *op) {
  return Int::i32(
      b, op->getAttrOfType<mlir::IntegerAttr>(kAddressAttrName).getInt());
}

} // namespace sparselt

#endif // SPARSELT_LIB_CONVERSION_TILESTOLANES_PATTERNS_H
