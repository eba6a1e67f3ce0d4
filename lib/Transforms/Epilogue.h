//===- Epilogue.h - Running an epilogue on tiles ----------------*- C++ -*-===//

#ifndef SPARSELT_LIB_TRANSFORMS_EPILOGUE_H
#define SPARSELT_LIB_TRANSFORMS_EPILOGUE_H

#include "Support/View.h"

namespace sparselt {

/// Where a tile starts in a view.
struct Origin {
  Int batch, row, col;
  /// If not null, the column at which the view is taken to end.
  mlir::Value end;

  static Origin get(Emitter &b, mlir::ValueRange values) {
    return {{b, values[0]},
            {b, values[1]},
            {b, values[2]},
            values.size() > 3 ? values[3] : nullptr};
  }
  Origin shift(Int::Operand rows, Int::Operand cols) const {
    return {batch, row + rows, col + cols, end};
  }
  Values getValues() const {
    return end ? Values{batch, row, col, end} : Values{batch, row, col};
  }
};

/// The threads that run an epilogue together.
struct Team {
  int threads;
  /// A workgroup may hold several teams, each with a barrier of its own.
  int count = 1;
  mlir::Value number;

  void emitBarrier(Emitter &b) const;
};

/// Emits `tile.map`; `body` maps the region's arguments to what it yields.
mlir::ValueRange emitMap(Emitter &b, mlir::ValueRange inputs,
                         mlir::TypeRange results, Coord grid,
                         llvm::function_ref<Values(mlir::ValueRange)> body);

/// Adds the tiles of sums that each of the parts of K has, from first to last.
Values addParts(Emitter &b, int parts, llvm::function_ref<Values(int)> getPart);

/// The largest block of `sums` atoms, by doubling, that holds at most `limit`
/// elements and divides the tile. It grows along `axis` first.
Coord chooseSlab(TileType sums, int axis, int limit);

/// Gives a team shared memory of its own.
using Allocator = llvm::function_ref<mlir::Value(SharedType)>;

/// The parts of a tile that an epilogue takes one after the other, in a loop.
struct Rounds {
  /// The sums of one round.
  TileType type;
  /// The rounds are the numbers from `first`, or from 0, up to `count`.
  int count = 1;
  mlir::Value first;
  int step = 1;

  llvm::function_ref<Origin(Int round)> locate;
  /// Runs while the inputs are on their way.
  llvm::function_ref<Values(Int round)> getSums;
  /// For each input, if any: null, or all of it, from which `pick` takes a
  /// round's share.
  Values held;
  llvm::function_ref<mlir::Value(Int round, mlir::Value tile)> pick;
  /// If there is one, it stores the first output.
  llvm::function_ref<void(Int round, mlir::Value tile)> store;

  /// Registers in which the inputs of later rounds can wait; needs a step of 1.
  int spareRegisters = 0;
};

/// An epilogue's region with its operands, which are a kernel's arguments.
struct Epilogue {
  mlir::Region *region;
  Values inputs;
  llvm::ArrayRef<int32_t> guards;
  Values outputs;
  /// As in `tile.epilogue`.
  int interleave = 0;

  static Epilogue get(TileEpilogueOp op) {
    return {&op.getRegion(), op.getInputs(), op.getGuards(), op.getOutputs(),
            int(op.getInterleave())};
  }

  /// Emits the op that `get` reads.
  void emitOp(Emitter &b, mlir::Value product, const Origin &origin) const;

  /// The tiles of sums that the region takes from a tile of the product.
  int getNumSums() const { return interleave ? 2 : 1; }
  TileType getSumsType(TileType product) const;
  Values emitSums(Emitter &b, mlir::Value product) const;

  static bool isMaximum(mlir::Value output) {
    return View(output).isBroadcastAlong(0) && View(output).isBroadcastAlong(1);
  }

  /// The axis along which the first output is contiguous.
  int getFastAxis() const { return View(outputs.front()).getFastAxis(); }

  /// The type of a tile of sums from which the outputs are stored coalesced.
  TileType getStoreType(Coord shape, mlir::Type sum, int threads) const;

  /// Whether a guarded input is to be read; null if it has no guard.
  mlir::Value emitGuard(Emitter &b, size_t input) const;

  /// An input as a tile like `sums`, or as the scalar that it is.
  mlir::Value load(Emitter &b, size_t input, TileType sums,
                   const Origin &origin) const;

  /// The registers that a thread needs for a view's share of such a tile.
  int countRegisters(size_t input, TileType sums) const;

  /// Loads the inputs, applies the region and stores, round by round.
  void run(Emitter &b, const Rounds &rounds) const;

  /// The same for `sums` in any layout, a slab at a time through shared memory,
  /// with up to `perThread` sums for each thread.
  void runStaged(Emitter &b, const Target &target, const Values &sums,
                 const Origin &origin, const Team &team, int perThread,
                 Allocator allocate, int spareRegisters = 0) const;
};

/// Cuts tiles of sums into slabs that pass through shared memory. A slot has
/// room for a slab of each tile.
struct Slabs {
  Slabs(const Target &target, const Epilogue &epilogue, Values tiles,
        int threads, int perThread);

  int getCount() const { return down * (whole.getCols() / type.getCols()); }
  SharedType getBufferType(int slots) const {
    return SharedType::get(slots * sums.size(), type.getShape(),
                           type.getElementType(), swizzle);
  }
  void write(Emitter &b, int slab, mlir::Value buffer, Int slot) const;
  /// With a `rank`, from that workgroup of the cluster.
  Values read(Emitter &b, mlir::Value buffer, Int slot,
              mlir::Value rank = {}) const;
  Origin getOrigin(const Origin &tile, Int slab) const;

  Values sums;
  TileType whole;
  /// A slab as it is read back.
  TileType type;
  Layout swizzle;
  /// Slabs are numbered column by column, with this many in one.
  int down;
};

} // namespace sparselt

#endif // SPARSELT_LIB_TRANSFORMS_EPILOGUE_H
