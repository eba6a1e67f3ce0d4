//===- TileLayouts.h - Choosing layouts for tiles ---------------*- C++ -*-===//

#ifndef SPARSELT_MODEL_TILELAYOUTS_H
#define SPARSELT_MODEL_TILELAYOUTS_H

#include "sparselt/Model/Layout.h"
#include "sparselt/Model/Target.h"

#include <optional>

namespace sparselt {

struct Instruction;

/// The most that a lane moves in one access.
inline constexpr int kMaxAccessBytes = 16;

/// The layouts in which a group of waves multiplies tiles. An atom of a factor
/// holds the operands of `sets` instructions, one after the other, that share
/// one register of positions.
struct FragmentLayouts {
  Layout values, positions, dense, accumulator;
  int sets;

  bool operator==(const FragmentLayouts &) const = default;
};
FragmentLayouts getFragmentLayouts(const Instruction &instruction, int wavesM,
                                   int wavesN, int tileK);

/// Deals a tile to `threads` threads so that neighbouring threads take
/// neighbouring runs along `axis`. If there are too many, some hold copies.
Layout getCoalescedLayout(Coord shape, int elementBytes, int axis, int threads,
                          int maxBytes = kMaxAccessBytes);

/// The same for a tile that is loaded along rows and written along columns:
/// each thread takes a block, which it transposes in its registers.
Layout getTransposingLayout(Coord shape, int elementBytes, int threads);

/// How threads reach a tile in shared memory, each access starting at a place
/// that `layout` gives and covering `bytes`.
struct SharedAccess {
  Layout layout;
  int bytes;
  bool isWrite;
};

/// The plain access for a tile in `layout`, where `axis` is contiguous.
SharedAccess getVectorAccess(const Layout &layout, int elementBytes, int axis,
                             bool isWrite);

/// An access that a wave makes together: NVIDIA's ldmatrix or stmatrix, or
/// gfx950's transposing read.
struct MatrixAccess {
  /// The element steps of a word, and of the words of one instruction.
  Steps word, blocks;
  /// Where each thread's address points.
  Steps addresses;
  bool transposed;
  /// What lies at each address.
  int bytes = kMaxAccessBytes;
};
std::optional<MatrixAccess> getMatrixAccess(const Target &target,
                                            const Layout &layout,
                                            int elementBytes, int axis,
                                            bool isWrite);

/// The access that the compiler emits: by matrices if it can, else by vectors.
SharedAccess getSharedAccess(const Target &target, const Layout &layout,
                             int elementBytes, int axis, bool isWrite);

/// A shared layout, contiguous along `axis`, with as few bank conflicts for
/// `accesses` as could be found.
Layout chooseSwizzle(const Target &target, Coord shape, int elementBytes,
                     int axis, std::span<const SharedAccess> accesses);

/// The length of the runs along `axis` that a shared layout keeps in order.
int getUnswizzledRun(const Layout &shared, int axis);

/// How many times slower than at best shared memory serves `access`.
int countConflicts(const Target &target, const Layout &shared, int elementBytes,
                   const SharedAccess &access);

/// The layout in which Hopper's copy engine leaves boxes whose contiguous side,
/// along `axis`, is `width` elements; the atom spans `lines` of them.
Layout getTensorMapLayout(int elementBytes, int axis, int width, int lines);

} // namespace sparselt

#endif // SPARSELT_MODEL_TILELAYOUTS_H
