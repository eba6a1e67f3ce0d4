//===- Places.h - What a layout covers --------------------------*- C++ -*-===//

#ifndef SPARSELT_TEST_MODEL_PLACES_H
#define SPARSELT_TEST_MODEL_PLACES_H

#include "sparselt/Model/Layout.h"

#include <ostream>
#include <set>

namespace sparselt {

inline std::ostream &operator<<(std::ostream &out, Coord coord) {
  return out << '(' << coord.row << ", " << coord.col << ')';
}

/// Whether every place of the layout's atom is held by some thread.
inline bool fillsAtom(const Layout &layout) {
  std::set<std::pair<int, int>> places;
  for (int thread = 0; thread < 1 << layout.thread.size(); ++thread)
    for (int element = 0; element < layout.getNumElements(); ++element) {
      Coord place = layout.at(thread, element);
      places.emplace(place.row, place.col);
    }
  Coord atom = layout.getAtomShape();
  return int(places.size()) == atom.row * atom.col;
}

} // namespace sparselt

#endif // SPARSELT_TEST_MODEL_PLACES_H
