//===- Functions.h - Elementary functions without a library -----*- C++ -*-===//
//
// Each holds for every argument, to a few units in the last place, and treats
// zeros, infinities and NaN as C does. None branches. They need only what every
// chip rounds correctly, so they give the same bits on all of them.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_LIB_SUPPORT_MATH_FUNCTIONS_H
#define SPARSELT_LIB_SUPPORT_MATH_FUNCTIONS_H

#include "Support/Math/Real.h"

namespace sparselt {

// On f32 and f64.
Real emitExp(Real x);
Real emitExp2(Real x);
Real emitExpM1(Real x);
Real emitLog(Real x);
Real emitLog2(Real x);
Real emitLog10(Real x);
Real emitLog1p(Real x);
Real emitCbrt(Real x);
Real emitSinh(Real x);
Real emitCosh(Real x);
Real emitTanh(Real x);
Real emitAsinh(Real x);
Real emitAcosh(Real x);
Real emitAtanh(Real x);
Real emitAsin(Real x);
Real emitAcos(Real x);
Real emitAtan(Real x);
Real emitAtan2(Real y, Real x);
Real emitPowI(Real x, Int exponent);

// On f32 only, since they work in f64.
Real emitPow(Real x, Real y);
Real emitSin(Real x);
Real emitCos(Real x);
Real emitTan(Real x);

/// As `math.ipowi`.
Int emitPowI(Emitter &b, Int x, Int exponent);

/// Between f32 and any of the four 8-bit floats, by integer arithmetic. What is
/// too large becomes infinite, or NaN in a format without infinities.
Real emitFloat8ToF32(Real x);
Real emitF32ToFloat8(Real x, mlir::FloatType type);

} // namespace sparselt

#endif // SPARSELT_LIB_SUPPORT_MATH_FUNCTIONS_H
