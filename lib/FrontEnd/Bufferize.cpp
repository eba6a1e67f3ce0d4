//===- Bufferize.cpp - Put a module onto the buffers of its caller --------===//

#include "FrontEnd/Deallocation.h"
#include "FrontEnd/Elementwise.h"
#include "FrontEnd/Loops.h"
#include "sparselt/FrontEnd/Passes.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotModuleBufferize.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace sparselt {
#define GEN_PASS_DEF_BUFFERIZEPASS
#include "sparselt/FrontEnd/Passes.h.inc"
} // namespace sparselt

using namespace mlir;
using namespace mlir::bufferization;
using namespace sparselt;

static bool mayRunMatrixOp(scf::ForOp loop) {
  return loop
      ->walk([](Operation *op) {
        return isMatrixOp(op) || isa<func::CallOp>(op) ? WalkResult::interrupt()
                                                       : WalkResult::advance();
      })
      .wasInterrupted();
}

/// The first value within `module` whose type is a tensor that `accepts`.
static Value findTensor(ModuleOp module,
                        function_ref<bool(TensorType)> accepts) {
  Value found;
  auto look = [&](ValueRange values) {
    for (Value value : values)
      if (auto type = dyn_cast<TensorType>(value.getType());
          type && !found && accepts(type))
        found = value;
  };
  module.walk([&](Block *block) {
    look(block->getArguments());
    for (Operation &op : *block)
      look(op.getResults());
  });
  return found;
}

static void canonicalize(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isMatrixOp(op) && op->getNumResults()) {
      // With their producers, which may end up without uses.
      for (Value operand : op->getOperands())
        if (isa_and_present<arith::ConstantOp, tensor::EmptyOp>(
                operand.getDefiningOp()))
          ops.push_back(operand.getDefiningOp());
      op->walk([&](Operation *inner) { ops.push_back(inner); });
    }
  });
  MLIRContext *context = module.getContext();
  RewritePatternSet patterns(context);
  for (RegisteredOperationName name : context->getRegisteredOperations())
    if (isa<SparseLtDialect>(name.getDialect()))
      name.getCanonicalizationPatterns(patterns, context);
  rewriteOnly(ops, std::move(patterns));
}

static MemRefType getPlainBuffer(Type type) {
  auto tensor = cast<RankedTensorType>(type);
  return MemRefType::get(tensor.getShape(), tensor.getElementType());
}

/// Makes `buffer` hold `tensor` by the time that `exit` is reached.
static void writeInto(Value buffer, Value tensor, func::ReturnOp exit) {
  // The op that computes the tensor writes straight there, unless it does that
  // for another result already, or reads what it overwrites.
  auto writer = tensor.getDefiningOp<DestinationStyleOpInterface>();
  if (writer && writer->getBlock() == exit->getBlock()) {
    OpOperand *init = writer.getTiedOpOperand(cast<OpResult>(tensor));
    auto linalgOp = dyn_cast<linalg::LinalgOp>(*writer);
    auto matmul = dyn_cast<MatmulOp>(*writer);
    bool overwrites = (isMatrixOp(writer) && !(matmul && matmul.isGrouped())) ||
                      (matchElementwise(writer) &&
                       !linalgOp.payloadUsesValueFromOperand(init));
    if (overwrites && !init->get().getDefiningOp<ToTensorOp>()) {
      Emitter b(writer.getLoc(), writer);
      Operation *old = init->get().getDefiningOp<tensor::EmptyOp>();
      init->set(ToTensorOp::create(b, tensor.getType(), buffer,
                                   /*restrict=*/true, /*writable=*/true));
      if (IRRewriter rewriter(b); old && old->use_empty())
        eraseWithProducers(rewriter, old);
    }
  }
  Emitter b(exit.getLoc(), exit);
  MaterializeInDestinationOp::create(b, TypeRange(), tensor, buffer,
                                     /*restrict=*/false, /*writable=*/true);
}

static bool isOnlyRead(OpOperand &use) {
  auto user = dyn_cast<DestinationStyleOpInterface>(use.getOwner());
  return user && isMatrixOp(user) && user.isDpsInput(&use);
}

/// Gives a function that is called from outside the convention of a library:
/// the caller owns all buffers, and finds its inputs as it left them.
static void adoptCallersBuffers(func::FuncOp function) {
  Builder builder(function);
  SmallVector<DictionaryAttr> dictionaries;
  for (BlockArgument argument : function.getArguments()) {
    NamedAttrList attrs(function.getArgAttrDict(argument.getArgNumber()));
    // Weights go without the mark: upstream removes marks in quadratic time.
    if (isa<TensorType>(argument.getType()) &&
        !llvm::all_of(argument.getUses(), isOnlyRead) &&
        !attrs.get(BufferizationDialect::kWritableAttrName))
      attrs.set(BufferizationDialect::kWritableAttrName,
                builder.getBoolAttr(false));
    dictionaries.push_back(attrs.getDictionary(function.getContext()));
  }
  function.setAllArgAttrs(dictionaries);

  SmallVector<func::ReturnOp> exits(function.getOps<func::ReturnOp>());
  BitVector moved(function.getNumResults());
  for (auto [number, type] : llvm::enumerate(function.getResultTypes())) {
    if (!isa<RankedTensorType>(type))
      continue;
    moved.set(number);
    (void)function.insertArgument(
        function.getNumArguments(), getPlainBuffer(type),
        function.getResultAttrDict(number), function.getLoc());
    for (func::ReturnOp exit : exits)
      writeInto(function.getArguments().back(), exit.getOperand(number), exit);
  }
  for (func::ReturnOp exit : exits)
    exit->eraseOperands(moved);
  (void)function.eraseResults(moved);
}

/// Upstream searches the module for each constant, which takes quadratic time.
static void outlineConstants(ModuleOp module, unsigned alignment) {
  SymbolTable symbols(module);
  DenseMap<Attribute, memref::GlobalOp> globals;
  module.walk([&](arith::ConstantOp constant) {
    if (!isa<RankedTensorType>(constant.getType()) ||
        constant->getParentWithTrait<OpTrait::SymbolTable>() != module)
      return;
    Emitter b(constant.getLoc(), constant);
    MemRefType type = getPlainBuffer(constant.getType());
    memref::GlobalOp &global = globals[constant.getValue()];
    if (!global) {
      Emitter detached(b.getLoc(), b.getContext());
      global = memref::GlobalOp::create(
          detached, "sparselt_constant_" + std::to_string(globals.size() - 1),
          b.getStringAttr("private"), type, constant.getValue(),
          /*constant=*/true, b.getI64IntegerAttr(alignment));
      symbols.insert(global, module.getBody()->begin());
    }
    Value buffer = memref::GetGlobalOp::create(b, type, global.getName());
    constant.replaceAllUsesWith(Value(
        ToTensorOp::create(b, constant.getType(), buffer, /*restrict=*/true)));
    constant.erase();
  });
}

/// A slice that is updated in place leaves a copy between two equal subviews.
static bool isSameBuffer(Value a, Value b) {
  auto first = a.getDefiningOp<memref::SubViewOp>();
  auto second = b.getDefiningOp<memref::SubViewOp>();
  return a == b ||
         (first && second && first.getSource() == second.getSource() &&
          first.getMixedOffsets() == second.getMixedOffsets() &&
          first.getMixedSizes() == second.getMixedSizes() &&
          first.getMixedStrides() == second.getMixedStrides());
}

namespace {
struct BufferizePass : sparselt::impl::BufferizePassBase<BufferizePass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (!findTensor(module, [](TensorType) { return true; }))
      return;
    // A buffer would silently be taken for a dense matrix.
    if (Value encoded = findTensor(module, [](TensorType type) {
          return type.hasRank() && cast<RankedTensorType>(type).getEncoding();
        })) {
      emitError(encoded.getLoc(), "cannot bufferize a tensor with an encoding; "
                                  "only weights of raised ops may have one");
      return signalPassFailure();
    }
    if (Value odd = findTensor(module, [](TensorType type) {
          return !BaseMemRefType::isValidElementType(type.getElementType());
        })) {
      emitError(odd.getLoc(), "cannot bufferize ") << odd.getType();
      return signalPassFailure();
    }

    canonicalize(module);
    OneShotBufferizationOptions options;
    options.bufferizeFunctionBoundaries = true;
    options.setFunctionBoundaryTypeConversion(
        LayoutMapOption::IdentityLayoutMap);
    SymbolTableCollection tables;
    SymbolUserMap users(tables, module);
    for (auto function : module.getOps<func::FuncOp>())
      if (!function.isExternal() && users.useEmpty(function))
        adoptCallersBuffers(function);
    outlineConstants(module, options.bufferAlignment);
    module.walk([](scf::ForOp loop) {
      if (mayRunMatrixOp(loop))
        keepCarriedBuffers(loop);
    });

    DenseSet<Operation *> foreign;
    module.walk([&](memref::AllocOp alloc) { foreign.insert(alloc); });
    BufferizationState state;
    if (failed(runOneShotModuleBufferize(module, options, state)))
      return signalPassFailure();
    module.walk([](scf::ForOp loop) {
      if (mayRunMatrixOp(loop))
        forwardCarriedBuffers(loop);
    });
    module.walk([&](memref::CopyOp copy) {
      if (isSameBuffer(copy.getSource(), copy.getTarget()))
        copy.erase();
    });
    OpPassManager tracking(ModuleOp::getOperationName());
    freeBuffers(module, foreign, tracking);
    if (!tracking.empty() && failed(runPipeline(tracking, module)))
      signalPassFailure();
  }
};
} // namespace
