//===- KernelBuilder.h - Building a kernel and its launch -------*- C++ -*-===//

#ifndef SPARSELT_LIB_TRANSFORMS_TILE_KERNELBUILDER_H
#define SPARSELT_LIB_TRANSFORMS_TILE_KERNELBUILDER_H

#include "Transforms/Epilogue.h"
#include "Transforms/Operands.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace sparselt {

/// Builds one kernel. `host` emits before the op that the kernel stands for,
/// and `b` within the kernel.
class KernelBuilder {
public:
  KernelBuilder(mlir::SymbolTable &kernels, mlir::Operation *op,
                llvm::StringRef name, int threads);

  /// Makes a value of the host an argument of the kernel.
  mlir::Value pass(mlir::Value scalarOrView, FactsAttr facts = {});
  mlir::Value pass(const HostOperand &operand);

  /// Lets the kernel start before the one ahead of it in the stream has ended,
  /// where the chip can. It must not have touched memory yet, unless that one
  /// is known not to write it, and has called `releaseNext`.
  void overlapNeighbours(const Target &target);

  /// Only lets the next kernel start early. This one starts as usual.
  void releaseNext(const Target &target);

  /// Finishes the kernel, and launches `workgroups` of it.
  mlir::gpu::GPUFuncOp launch(mlir::Value workgroups, int cluster = 1);

  /// The workgroups that give each tile of `operand` one, and the tile of this
  /// one, where the kernel has the operand as `view`.
  Int countTiles(const HostOperand &operand, Coord tile);
  Origin findTile(mlir::Value view, Coord tile);

  Emitter host, b;

private:
  mlir::gpu::GPUFuncOp kernel;
  int threads;
  Values arguments;
  bool overlaps = false;
};

/// Launches a kernel before `op` that zeroes a memref of one 32-bit element.
void launchClear(mlir::Operation *op, mlir::SymbolTable &kernels,
                 mlir::Value memref);

/// Replace an op by its kernels, which go into `kernels`.
void tileMatmul(MatmulOp op, const Target &target, mlir::SymbolTable &kernels);
void tileQuantize(QuantizeOp op, const Target &target,
                  mlir::SymbolTable &kernels);
void tilePacking(mlir::Operation *op, mlir::SymbolTable &kernels);

} // namespace sparselt

#endif // SPARSELT_LIB_TRANSFORMS_TILE_KERNELBUILDER_H
