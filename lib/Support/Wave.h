//===- Wave.h - Integers that the lanes of a wave combine -------*- C++ -*-===//
//
// Every lane of the wave must take part.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_LIB_SUPPORT_WAVE_H
#define SPARSELT_LIB_SUPPORT_WAVE_H

#include "Support/Int.h"
#include "sparselt/Model/Target.h"

namespace sparselt {

class Wave {
public:
  using Combine = llvm::function_ref<Int(Int, Int)>;

  Wave(Emitter &b, const Target &target) : b(b), target(target) {}

  Int getLane() const { return Int::threadId(b) % target.waveSize; }

  /// The value of another lane.
  Int getFrom(Int value, Int lane) const;

  /// The largest unsigned value among each `lanes` neighbours, or among all.
  Int getLargest(Int value, int lanes = 0) const;

  /// The combined values of the lanes before this one, or 0 for the first.
  Int scan(Int value, Combine combine) const;

  /// Tells the back end that all lanes have the same value.
  Int markUniform(Int value) const;

private:
  Emitter &b;
  const Target &target;
};

} // namespace sparselt

#endif // SPARSELT_LIB_SUPPORT_WAVE_H
