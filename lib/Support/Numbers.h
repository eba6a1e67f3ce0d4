//===- Numbers.h - Arithmetic on real and complex numbers alike -*- C++ -*-===//

#ifndef SPARSELT_LIB_SUPPORT_NUMBERS_H
#define SPARSELT_LIB_SUPPORT_NUMBERS_H

#include "Support/Int.h"

namespace sparselt::numbers {

/// A real number or an integer is its own only part.
Values getParts(Emitter &b, mlir::Value number);
mlir::Value fromParts(Emitter &b, mlir::ValueRange parts);

mlir::Value zero(Emitter &b, mlir::Type type);
mlir::Value add(Emitter &b, mlir::Value lhs, mlir::Value rhs);
mlir::Value multiply(Emitter &b, mlir::Value lhs, mlir::Value rhs);
/// `lhs * rhs + sum`, by fused multiply-adds.
mlir::Value multiplyAdd(Emitter &b, mlir::Value lhs, mlir::Value rhs,
                        mlir::Value sum);
mlir::Value isNonZero(Emitter &b, mlir::Value number);

} // namespace sparselt::numbers

#endif // SPARSELT_LIB_SUPPORT_NUMBERS_H
