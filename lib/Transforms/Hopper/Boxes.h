//===- Boxes.h - Cutting tiles into the copy engine's boxes -----*- C++ -*-===//

#ifndef SPARSELT_LIB_TRANSFORMS_HOPPER_BOXES_H
#define SPARSELT_LIB_TRANSFORMS_HOPPER_BOXES_H

#include "Transforms/Epilogue.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace sparselt {

/// Adds arguments to a kernel that has one launch.
struct KernelSignature {
  mlir::gpu::GPUFuncOp kernel;
  mlir::gpu::LaunchFuncOp launch;

  mlir::Value getHostValue(mlir::Value argument);
  mlir::Value pass(mlir::Value hostValue);
};

/// How tiles of one view travel by the copy engine. A box is at most 128 bytes
/// wide. Workgroups that share a tile each fetch a part of its lines.
class Boxes {
public:
  Boxes(KernelSignature &signature, mlir::Value view, Coord tile, int parts,
        int interleave = 0);

  static bool canCarry(mlir::Value view);

  SharedType getBufferType(int slots) const;

  /// Calls `move` with the origin, as the map orders it, and the byte offset in
  /// the slot of each box of one part.
  void forEach(Emitter &b, const Origin &origin, Int part,
               llvm::function_ref<void(mlir::ValueRange, Int)> move) const;

  /// The copy engine fills lines past the edge with zeros, more slowly than it
  /// fetches real ones. A second map lets the last tile of rows leave them out.
  void omitMissingRows(KernelSignature &signature);

  /// The map for the tile at `origin`, and the bytes that its boxes bring.
  std::pair<mlir::Value, Int> choose(Emitter &b, const Origin &origin) const;

  mlir::Value map, lastMap;

private:
  mlir::Value addMap(KernelSignature &signature, bool isLast) const;

  mlir::Value memref;
  View view;
  Coord tile;
  int axis, width, partLines, interleave;
};

} // namespace sparselt

#endif // SPARSELT_LIB_TRANSFORMS_HOPPER_BOXES_H
