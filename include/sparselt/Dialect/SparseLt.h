//===- SparseLt.h - The sparselt dialect ------------------------*- C++ -*-===//

#ifndef SPARSELT_DIALECT_SPARSELT_H
#define SPARSELT_DIALECT_SPARSELT_H

#include "sparselt/Model/Instruction.h"
#include "sparselt/Model/RowSchedule.h"
#include "sparselt/Model/Schedule.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace sparselt {

inline llvm::hash_code hash_value(Coord coord) { // NOLINT: LLVM looks for this.
  return llvm::hash_combine(coord.row, coord.col);
}

/// `type` must be one of the dialect's element types.
ElementType toElementType(mlir::Type type);

/// Whether `op` may stand in an elementwise region, such as an epilogue.
bool isScalarArithmetic(mlir::Operation &op);

/// The one number that a constant scalar or splat holds, or null.
mlir::TypedAttr getUniformValue(mlir::Value value);

/// The target that the module around `op` names, or null after an error.
const Target *findTarget(mlir::Operation *op);

/// The axis of a view that has stride 1: 0 for rows, 1 for columns.
std::optional<int> getContiguousAxis(mlir::MemRefType view);

/// Whether a view has stride 0 along one of its three dimensions.
bool isBroadcast(mlir::MemRefType view, int dimension);

/// The type of a complex number's parts; any other type itself.
mlir::Type getPartType(mlir::Type number);

/// The bytes of an element in memory, be it complex or an index.
int getByteWidth(mlir::Type element);

/// The elements along k that share one nibble of positions. Half are kept.
int getGroupSize(mlir::ShapedType matrix);

/// Whether an input of an epilogue is a scalar, or has rank 0.
bool isOneNumber(mlir::Value input);

Coord getPatchShape(mlir::Type patch);

} // namespace sparselt

#include "sparselt/Dialect/Dialect.h.inc"
#include "sparselt/Dialect/Enums.h.inc"

#define GET_ATTRDEF_CLASSES
#include "sparselt/Dialect/Attributes.h.inc"

#define GET_TYPEDEF_CLASSES
#include "sparselt/Dialect/Types.h.inc"

#define GET_OP_CLASSES
#include "sparselt/Dialect/Ops.h.inc"

#endif // SPARSELT_DIALECT_SPARSELT_H
