//===- Elementwise.h - Linalg ops as parts of an epilogue -------*- C++ -*-===//

#ifndef SPARSELT_LIB_FRONTEND_ELEMENTWISE_H
#define SPARSELT_LIB_FRONTEND_ELEMENTWISE_H

#include "FrontEnd/Rewriting.h"
#include "Support/Int.h"
#include "sparselt/Dialect/SparseLt.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace sparselt {

/// A tensor or scalar, and the map from some loops to its dimensions.
struct Access {
  mlir::Value value;
  mlir::AffineMap map;
};

/// `op` if it maps tensors element by element, with a body that an epilogue can
/// hold; otherwise null. Its inputs may be broadcast and transposed.
mlir::linalg::LinalgOp matchElementwise(mlir::Operation *op);

/// Given `map`, from some loops to the dimensions of `operand` of a linalg op,
/// the map from those loops to the op's own. The operand must span all of them.
mlir::AffineMap mapToLoops(mlir::OpOperand &operand, mlir::AffineMap map);

/// `operand` of a linalg op, seen from the loops that `toLoops` starts from.
Access getAccess(mlir::OpOperand &operand, mlir::AffineMap toLoops);

/// What the body of `op` uses, each with the value that stands for it there.
llvm::SmallVector<std::pair<Access, mlir::Value>>
getReads(mlir::linalg::LinalgOp op, mlir::AffineMap toLoops);

/// The same elements at their source, before fills, broadcasts and transposes.
Access lookThroughCopies(Access access);

/// Whether a sum starts from zero, or from nothing in particular.
bool startsAfresh(Access init);

/// Whether a matmul can have an operand of this type.
bool isStorable(mlir::Type type);

/// Whether kernels can address a factor or an output with this map, once it has
/// a plain layout: the batch must not be its innermost dimension.
bool isAddressable(mlir::AffineMap map);

/// How many inputs an epilogue needs for an access, if it can be read at all.
std::optional<unsigned> countInputs(Access access);

/// A tensor like `init` for an op that overwrites it. It is where `init` itself
/// would have been written, or a `tensor.empty` that nothing else uses.
mlir::Value emitDestination(mlir::OpBuilder &builder, mlir::Value init,
                            mlir::Operation *replaced = nullptr);

/// Appends to the region of a matmul. Maps start from the matmul's axes, and
/// ops on tensors are created at the rewriter's insertion point.
class EpilogueBuilder {
public:
  EpilogueBuilder(mlir::RewriterBase &rewriter, MatmulOp matmul);

  /// Declares that the region computes the elements of `tensor`.
  void define(mlir::Value tensor, mlir::Value element) {
    elements[tensor] = element;
  }

  /// The element of an access, which `countInputs` must accept unless its
  /// tensor is defined.
  mlir::Value read(Access access, int depth = 0);

  /// Copies the body of an elementwise op, and returns what it yields.
  Values compute(mlir::linalg::LinalgOp op, mlir::AffineMap toLoops,
                 int depth = 0);

  /// At the end of the region.
  Emitter b;

private:
  mlir::Value readInput(Access access);

  mlir::RewriterBase &rewriter;
  MatmulOp matmul;
  llvm::DenseMap<mlir::Value, mlir::Value> elements;
};

} // namespace sparselt

#endif // SPARSELT_LIB_FRONTEND_ELEMENTWISE_H
