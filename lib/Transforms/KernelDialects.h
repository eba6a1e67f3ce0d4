//===- KernelDialects.h - The dialects that kernels are made of -*- C++ -*-===//

#ifndef SPARSELT_LIB_TRANSFORMS_KERNELDIALECTS_H
#define SPARSELT_LIB_TRANSFORMS_KERNELDIALECTS_H

#include "sparselt/Dialect/SparseLt.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

#endif // SPARSELT_LIB_TRANSFORMS_KERNELDIALECTS_H
