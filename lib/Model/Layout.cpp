//===- Layout.cpp - Where the elements of a tile live ---------------------===//

#include "sparselt/Model/Layout.h"

#include <algorithm>
#include <bit>
#include <cstdint>

using namespace sparselt;

Steps sparselt::getSteps(int axis, int first, int end) {
  Steps steps;
  for (int step = first; step < end; step *= 2)
    steps.push_back(along(axis, step));
  return steps;
}

Steps sparselt::operator+(Steps lhs, const Steps &rhs) {
  lhs.insert(lhs.end(), rhs.begin(), rhs.end());
  return lhs;
}

Coord sparselt::combine(std::span<const Coord> steps, unsigned number) {
  Coord coord;
  for (size_t bit = 0; bit < steps.size(); ++bit)
    if (number >> bit & 1)
      coord = coord ^ steps[bit];
  return coord;
}

Coord Layout::getAtomShape() const {
  unsigned rows = 0, cols = 0;
  for (const Steps *steps : {&element, &thread})
    for (Coord step : *steps) {
      rows |= step.row;
      cols |= step.col;
    }
  return {int(std::bit_ceil(rows + 1)), int(std::bit_ceil(cols + 1))};
}

int Layout::find(Coord coord) const {
  // Gaussian elimination over GF(2), tracking which steps each pivot combines.
  struct Pivot {
    uint64_t bits;
    unsigned number;
  };
  std::vector<Pivot> pivots;
  auto reduce = [&](Coord step, unsigned number) {
    Pivot rest{uint64_t(step.row) << 32 | unsigned(step.col), number};
    for (Pivot pivot : pivots)
      if ((rest.bits ^ pivot.bits) < rest.bits)
        rest = {rest.bits ^ pivot.bits, rest.number ^ pivot.number};
    return rest;
  };
  for (size_t bit = 0; bit < element.size(); ++bit)
    pivots.push_back(reduce(element[bit], 1u << bit));
  Pivot rest = reduce(coord, 0);
  return rest.bits ? -1 : int(rest.number);
}

int Layout::getRunLength(int axis) const {
  int length = 1;
  while (std::ranges::contains(element, along(axis, length)))
    length *= 2;
  return length;
}

std::vector<Coord> Layout::getAtomOrigins(Coord tileShape) const {
  Coord atom = getAtomShape();
  std::vector<Coord> origins;
  for (int c = 0; c < tileShape.col; c += atom.col)
    for (int r = 0; r < tileShape.row; r += atom.row)
      origins.push_back({r, c});
  return origins;
}
