//===- LaneTile.h - One thread's share of a tile ----------------*- C++ -*-===//

#ifndef SPARSELT_LIB_CONVERSION_TILESTOLANES_LANETILE_H
#define SPARSELT_LIB_CONVERSION_TILESTOLANES_LANETILE_H

#include "Support/Lowering.h"
#include "sparselt/Dialect/SparseLt.h"

namespace sparselt {

/// A tile is lowered to pieces: for each atom, one vector of words that holds
/// the thread's elements in order. This class moves elements between pieces and
/// other values. It names an element by the place where thread 0 has it.
class LaneTile {
public:
  /// An empty tile, or one made of `pieces`.
  LaneTile(Emitter &b, TileType type, mlir::ValueRange pieces = {});

  static llvm::SmallVector<mlir::Type> getPieceTypes(TileType type);

  /// The corners of the blocks of this shape that a thread holds.
  llvm::SmallVector<Coord> getCorners(Coord block) const;

  /// Elements as the words of an access, and back.
  mlir::Value takeWords(llvm::ArrayRef<Coord> places);
  void putWords(llvm::ArrayRef<Coord> places, mlir::Value words);
  mlir::VectorType getWordsType(int elements) const;

  mlir::Value takeScalar(Coord place);
  void putScalar(Coord place, mlir::Value scalar);

  Values getPieces();

private:
  /// Element `index` of a vector of words, or (with no index) a scalar.
  struct Element {
    mlir::Value source;
    int index = -1;
  };

  Element &at(Coord place);
  mlir::Value pack(llvm::ArrayRef<Element> list);
  mlir::Value packWord(llvm::ArrayRef<Element> list);
  mlir::Value getWord(Element element);

  Emitter &b;
  TileType type;
  Layout layout;
  Coord atom;
  int perWord;
  std::vector<Element> elements;
  llvm::DenseMap<std::pair<mlir::Value, int>, mlir::Value> words;
};

/// The places of a block, row by row, and of all XORs of `steps`, in order.
llvm::SmallVector<Coord> getPlaces(Coord corner, Coord block);
llvm::SmallVector<Coord> getPlaces(Coord corner, const Steps &steps);

/// The shape of a run of `length` elements along `axis`.
inline Coord getRunShape(int axis, int length) {
  return along(axis, length) ^ along(1 - axis, 1);
}

/// The XOR of `image(step)` over the steps of this thread's set bits.
Int emitThreadOffset(Emitter &b, const Steps &thread,
                     llvm::function_ref<int(Coord)> image);

/// Whether this thread is the first of those that hold the same elements; null
/// if all are.
mlir::Value emitIsOwner(Emitter &b, const Layout &layout);

} // namespace sparselt

#endif // SPARSELT_LIB_CONVERSION_TILESTOLANES_LANETILE_H
