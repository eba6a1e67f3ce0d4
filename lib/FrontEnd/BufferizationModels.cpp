//===- BufferizationModels.cpp - From tensors to memrefs, op by op --------===//

#include "sparselt/Dialect/SparseLt.h"
#include "sparselt/FrontEnd/Passes.h"

#include "mlir/Dialect/Bufferization/IR/DstBufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/Utils/StructuredOpsUtils.h"

using namespace mlir;
using namespace mlir::bufferization;
using namespace sparselt;

namespace {
template <typename OpT>
struct Model : DstBufferizableOpInterfaceExternalModel<Model<OpT>, OpT> {
  /// Every element of an output is overwritten, unless groups end before it.
  bool bufferizesToMemoryRead(Operation *op, OpOperand &operand,
                              const AnalysisState &) const {
    auto matmul = dyn_cast<MatmulOp>(op);
    return !cast<OpT>(op).isDpsInit(&operand) || (matmul && matmul.isGrouped());
  }

  /// Whether these operands may be one buffer.
  bool bufferizesToElementwiseAccess(Operation *op, const AnalysisState &,
                                     ArrayRef<OpOperand *> operands) const {
    if (auto spmm = dyn_cast<SpmmOp>(op))
      return llvm::all_of(operands, [&](OpOperand *operand) {
        return operand > &spmm.getDenseMutable();
      });
    auto matmul = dyn_cast<MatmulOp>(op);
    if (!matmul)
      return isa<PruneOp>(op);
    return llvm::all_of(operands, [&](OpOperand *operand) {
      return !matmul.getDimension(*operand, MatmulOp::K) &&
             matmul.getDimension(*operand, MatmulOp::M) &&
             matmul.getMap(*operand) == matmul.getMap(*operands.front());
    });
  }

  LogicalResult bufferize(Operation *op, RewriterBase &rewriter,
                          const BufferizationOptions &options,
                          BufferizationState &state) const {
    SmallVector<Value> operands(op->getOperands());
    for (Value &operand : operands) {
      if (!isa<TensorType>(operand.getType()))
        continue;
      FailureOr<Value> buffer = getBuffer(rewriter, operand, options, state);
      if (failed(buffer))
        return failure();
      operand = *buffer;
    }
    rewriter.setInsertionPoint(op);
    clone(rewriter, op, TypeRange(), operands);
    replaceOpWithBufferizedValues(
        rewriter, op, ArrayRef(operands).take_back(op->getNumResults()));
    return success();
  }
};
} // namespace

template <typename... Ops>
static void attachModels(MLIRContext *context, SparseLtDialect *) {
  (Ops::template attachInterface<Model<Ops>>(*context), ...);
}

void sparselt::registerBufferizationModels(DialectRegistry &registry) {
  registry.addExtension(attachModels<PruneOp, CheckOp, CompressOp, DecompressOp,
                                     QuantizeOp, MatmulOp, SpmmOp>);
}
