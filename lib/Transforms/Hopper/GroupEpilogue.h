//===- GroupEpilogue.h - How a warp group finishes its tile -----*- C++ -*-===//

#ifndef SPARSELT_LIB_TRANSFORMS_HOPPER_GROUPEPILOGUE_H
#define SPARSELT_LIB_TRANSFORMS_HOPPER_GROUPEPILOGUE_H

#include "Transforms/Hopper/Boxes.h"
#include "Transforms/Hopper/WarpGroup.h"

namespace sparselt {

/// The tensor cores idle during an epilogue, so the usual one runs on the sums
/// where they are and leaves the stores to the copy engine. One that reads or
/// writes further matrices, that adds parts of K, or whose group of tokens ends
/// within the tile, goes through slabs.
class GroupEpilogue {
public:
  GroupEpilogue(KernelSignature &signature, const Target &target,
                const Schedule &schedule, Epilogue epilogue, TileType product,
                WarpGroup group, int spareRegisters);

  Values getMaps() const { return boxes ? Values{boxes->map} : Values(); }

  /// Before the K loop: loads the inputs that depend on the row alone.
  void begin(Emitter &b, const Origin &origin);

  /// After it. The group's memory is free again on return.
  void finish(Emitter &b, mlir::Value product, const Origin &origin,
              Allocator borrow);

  /// What the producers do meanwhile.
  void accompany(Emitter &b) const;

private:
  bool isMatrix(mlir::Value input) const;
  Values holdInputs(Emitter &b, const Origin &origin, int &registers) const;
  void storeChunk(Emitter &b, mlir::Value tile, mlir::Value buffer, Int number,
                  const Origin &at) const;
  void storeByBoxes(Emitter &b, const Values &sums, const Origin &origin,
                    Allocator borrow);
  void joinParts(Emitter &b, const Values &sums, const Origin &origin);

  const Target &target;
  int parts, spareRegisters;
  Epilogue epilogue;
  TileType type;
  WarpGroup group;
  Team team;
  Coord chunk;
  std::optional<Boxes> boxes;
  Values perRow;
};

} // namespace sparselt

#endif // SPARSELT_LIB_TRANSFORMS_HOPPER_GROUPEPILOGUE_H
