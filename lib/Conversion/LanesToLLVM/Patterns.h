//===- Patterns.h - The lowerings of lane ops, by vendor --------*- C++ -*-===//

#ifndef SPARSELT_LIB_CONVERSION_LANESTOLLVM_PATTERNS_H
#define SPARSELT_LIB_CONVERSION_LANESTOLLVM_PATTERNS_H

#include "Support/Intrinsics.h"
#include "Support/Lowering.h"
#include "sparselt/Dialect/SparseLt.h"

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace sparselt {

/// What differs between AMD and NVIDIA on the way to LLVM.
struct Vendor {
  virtual ~Vendor() = default;

  /// Rewrites what the patterns cannot.
  virtual void prepare(mlir::gpu::GPUFuncOp kernel,
                       const Target &target) const = 0;

  /// Gives a lowered kernel the attributes that the back end needs.
  virtual void finish(mlir::LLVM::LLVMFuncOp kernel, int threads) const = 0;

  virtual void addPatterns(const mlir::LLVMTypeConverter &converter,
                           mlir::RewritePatternSet &patterns,
                           const Target &target) const = 0;
};
const Vendor &getAmd();
const Vendor &getNvidia();

/// The part of AMD's vendor that moves data.
void prepareAmdAccesses(mlir::gpu::GPUFuncOp kernel);
void addAmdMemoryLowerings(Lowerings &lowerings);

/// For NVIDIA: two 8-bit floats as a vector of f16, and every `lane.mma` on
/// such floats as two on f16.
mlir::Value widenFloat8Pair(Emitter &b, ElementType type, Int pair);
void widenFloat8Products(mlir::gpu::GPUFuncOp kernel);

/// Rewrites the scalar ops of `kernel` into those that LLVM compiles for
/// `target` without a library, or says which it cannot.
mlir::LogicalResult legalizeScalars(mlir::gpu::GPUFuncOp kernel,
                                    const Target &target);

/// Whether `op` is on f32 and allows approximation.
bool isApproximate(mlir::Operation *op);

/// Both vendors number their address spaces alike.
inline constexpr unsigned kGlobalSpace = 1, kSharedSpace = 3;

/// The address of `view` plus byte offsets.
mlir::Value emitGlobalPointer(Lowering &b, mlir::Value view,
                              mlir::ValueRange offsets);

void lowerMaximize(Lowering &b, LaneMaximizeOp op);

/// The type in which an access of `bytes` travels, and `words` to and from it.
mlir::Type getAccessType(mlir::Builder &b, mlir::VectorType words, int bytes);
mlir::Value fromWords(Emitter &b, mlir::Value words, int bytes);
mlir::Value toWords(Emitter &b, mlir::Value accessed, mlir::VectorType words);

/// `lane.permute`'s byte numbers, `bits` bits each, the first lowest.
Int emitSelector(Emitter &b, LanePermuteOp op, int bits);

/// The 8-bit float that `type` is, if it is one.
std::optional<ElementType> getFloat8(mlir::Type type);

} // namespace sparselt

#endif // SPARSELT_LIB_CONVERSION_LANESTOLLVM_PATTERNS_H
