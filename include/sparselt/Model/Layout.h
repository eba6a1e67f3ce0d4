//===- Layout.h - Where the elements of a tile live -------------*- C++ -*-===//
//
// A layout maps a thread's number and an element's number within that thread to
// a coordinate of a tile. Each bit of either number has a step, and the
// coordinate is the XOR of the steps of the bits that are set. For example,
//
//   element = {col(1)}, thread = {col(2), row(1)}
//
// deals a 2x4 atom to four threads, two neighbouring elements each:
//
//   t0 t0 t1 t1
//   t2 t2 t3 t3
//
// A zero step makes threads hold copies. Shared memory is the layout without
// threads, whose element number is the address: {col(1), col(2), row(1)} is
// row-major, and {col(1), col(2), row(1) ^ col(2)} swizzles the second row.
//
// The atom's sides are powers of two. A tile repeats it any number of times,
// column by column.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_MODEL_LAYOUT_H
#define SPARSELT_MODEL_LAYOUT_H

#include <span>
#include <vector>

namespace sparselt {

struct Coord {
  int row = 0, col = 0;

  Coord operator^(Coord other) const {
    return {row ^ other.row, col ^ other.col};
  }
  /// Axis 0 is the row and axis 1 the column.
  int operator[](int axis) const { return axis == 0 ? row : col; }
  bool operator==(const Coord &) const = default;
};

constexpr Coord row(int step) { return {step, 0}; }
constexpr Coord col(int step) { return {0, step}; }
constexpr Coord along(int axis, int step) {
  return axis == 0 ? row(step) : col(step);
}

using Steps = std::vector<Coord>;

/// The largest power of two that divides `value`.
constexpr int getPowerOfTwoPart(int value) { return value & -value; }

/// The steps `first`, 2 * `first`, ... along `axis` that stay below `end`.
Steps getSteps(int axis, int first, int end);
Steps operator+(Steps lhs, const Steps &rhs);

/// The XOR of the steps of the bits that are set in `number`.
Coord combine(std::span<const Coord> steps, unsigned number);

struct Layout {
  Steps element;
  Steps thread;

  int getNumElements() const { return 1 << element.size(); }
  Coord getAtomShape() const;

  Coord at(unsigned threadNumber, unsigned elementNumber) const {
    return combine(thread, threadNumber) ^ combine(element, elementNumber);
  }

  /// The number of thread 0's element at `coord`, or -1 if it holds none.
  int find(Coord coord) const;

  /// How many neighbours along `axis` a thread holds, in any order.
  int getRunLength(int axis) const;

  /// The corner of each atom of a tile, in order.
  std::vector<Coord> getAtomOrigins(Coord tileShape) const;

  bool operator==(const Layout &) const = default;
};

} // namespace sparselt

#endif // SPARSELT_MODEL_LAYOUT_H
