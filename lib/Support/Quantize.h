//===- Quantize.h - The scalar logic of scales and maxima -------*- C++ -*-===//

#ifndef SPARSELT_LIB_SUPPORT_QUANTIZE_H
#define SPARSELT_LIB_SUPPORT_QUANTIZE_H

#include "Support/Math/Real.h"

namespace sparselt {

/// The bits of a float's magnitude as an f32. They have the order of the
/// magnitudes, with NaN on top.
Int emitMagnitudeBits(Emitter &b, mlir::Value number);

/// The largest magnitude of some floats, as an f32.
mlir::Value emitLargestMagnitude(Emitter &b, mlir::ValueRange numbers);

/// For a row with this `largest` magnitude that goes to the 8-bit `type`.
struct Scaling {
  Scaling(Real largest, mlir::Type type);

  /// What the row is multiplied by, and what undoes that.
  mlir::Value factor, scale;
};

mlir::Value emitQuantized(Real number, Real factor, mlir::Type type);

} // namespace sparselt

#endif // SPARSELT_LIB_SUPPORT_QUANTIZE_H
