//===- Operands.h - Matrix operands as the views of a kernel ----*- C++ -*-===//

#ifndef SPARSELT_LIB_TRANSFORMS_OPERANDS_H
#define SPARSELT_LIB_TRANSFORMS_OPERANDS_H

#include "Support/View.h"

namespace sparselt {

/// A memref of the host, and which of its dimensions serve as the batch, the
/// rows and the columns of a view. It is broadcast along those that it lacks.
struct HostOperand {
  mlir::Value memref;
  std::array<std::optional<unsigned>, 3> dimensions;
  /// A dimension along which runs start anywhere, as groups and pairs make
  /// them.
  std::optional<unsigned> ragged;

  /// Factors have k as their columns; all else is m x n.
  static HostOperand get(MatmulOp op, mlir::OpOperand &operand);
  /// For [[batch x] rows x columns].
  static HostOperand get(mlir::Value memref);

  View getView() const;
  mlir::Value emitView(Emitter &b) const;

  /// As an index.
  Int emitSize(Emitter &b, int dimension) const;
};

/// The ops on whole matrices within `root`.
llvm::SmallVector<mlir::DestinationStyleOpInterface>
getMatrixOps(mlir::Operation *root);

/// Checks that `op` lies in a function of `module`, and not in a kernel.
mlir::LogicalResult verifyOnHost(mlir::Operation *op, mlir::Operation *module);

/// Checks that `op` has buffers that a kernel can address.
mlir::LogicalResult verifyAddressable(mlir::DestinationStyleOpInterface op);

/// `dynamicSize` stands for an m, n or k that the types do not give.
MatmulShape getMatmulShape(MatmulOp op, int64_t dynamicSize = 1);

/// Checks that `op` has a schedule, and that it serves `op` on `target`.
mlir::LogicalResult verifySchedule(MatmulOp op, const Target &target);

} // namespace sparselt

#endif // SPARSELT_LIB_TRANSFORMS_OPERANDS_H
