//===- Random.h - Reproducible random data ----------------------*- C++ -*-===//

#ifndef SPARSELT_REFERENCE_RANDOM_H
#define SPARSELT_REFERENCE_RANDOM_H

#include "Reference/Matrix.h"

#include <initializer_list>
#include <iterator>

namespace sparselt::reference {

/// SplitMix64. Unlike the standard distributions, it gives the same numbers
/// with every C++ library, so a seed names a case on any machine.
class Random {
public:
  explicit Random(uint64_t seed) : state(seed) {}

  uint64_t next() {
    uint64_t mixed = state += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
  }

  /// Both ends are included.
  int64_t between(int64_t low, int64_t high) {
    return low + next() % (high - low + 1);
  }

  bool oneIn(int count) { return next() % count == 0; }

  template <typename Range>
  auto pick(const Range &choices) {
    return std::data(choices)[next() % std::size(choices)];
  }
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return pick<std::initializer_list<T>>(choices);
  }

private:
  uint64_t state;
};

/// None of these holds a zero, which would hide a misplaced neighbour.
enum class Values {
  /// 1, 2 or 3 with either sign. Sums are exact, and magnitudes often tie.
  SmallIntegers,
  /// Uniform in [-1, 1], or over all of I8.
  Reals,
  /// Uniform in [0.5, 1], or the top half of I8. Errors do not cancel.
  Positive,
};

Matrix makeDense(Random &random, Format format, Shape shape, Values values);

/// Draws a mask for each group: mostly full, but also with one non-zero or
/// none, at any position. Half of the zeros are -0, as after `weight * mask`.
Matrix makeSparse(Random &random, Format format, Shape shape, Values values);

} // namespace sparselt::reference

#endif // SPARSELT_REFERENCE_RANDOM_H
