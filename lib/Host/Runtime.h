//===- Runtime.h - Calls into libsparselt.so --------------------*- C++ -*-===//

#ifndef SPARSELT_LIB_HOST_RUNTIME_H
#define SPARSELT_LIB_HOST_RUNTIME_H

#include "Support/Int.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"

namespace sparselt {

/// Emits calls of the functions that sparselt.h has for compiled programs, and
/// keeps the declarations and globals that they need in a host module.
class Runtime {
public:
  explicit Runtime(mlir::ModuleOp host);

  /// Returns the result, which is a pointer, if `returnsPointer` is set.
  mlir::Value emitCall(Emitter &b, llvm::StringRef name,
                       mlir::ValueRange arguments, bool returnsPointer = false);

  /// The address of the pointer in which the runtime keeps what it has loaded.
  mlir::Value emitState(Emitter &b);

  /// A constant with these bytes, and a zero after them.
  mlir::LLVM::GlobalOp addText(const llvm::Twine &name, llvm::StringRef text);

  /// Whether `op` calls a function that stands for an op on whole matrices.
  bool isProgramCall(mlir::Operation *op) const;

  mlir::SymbolTable symbols;

private:
  Emitter detached;
  mlir::LLVM::GlobalOp state;
};

/// An i64 from an index.
inline mlir::Value emitWord(Emitter &b, mlir::Value index) {
  return b.createOrFold<mlir::arith::IndexCastOp>(b.getI64Type(), index);
}

/// The base pointer of a memref, as an i64.
mlir::Value emitAddress(Emitter &b, mlir::Value memref);

/// Moves the allocations and constants that programs use to the device.
void moveBuffersToDevice(mlir::ModuleOp host, Runtime &runtime);

} // namespace sparselt

#endif // SPARSELT_LIB_HOST_RUNTIME_H
