//===- Rewriting.cpp - Change some ops and leave the others alone ---------===//

#include "FrontEnd/Rewriting.h"
#include "sparselt/Dialect/SparseLt.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

bool sparselt::isMatrixOp(Operation *op) {
  return isa<DestinationStyleOpInterface>(op) &&
         isa_and_present<SparseLtDialect>(op->getDialect());
}

void sparselt::rewriteOnly(ArrayRef<Operation *> ops,
                           RewritePatternSet &&patterns) {
  // It fails only at a limit on the number of rewrites, and there is none.
  (void)applyOpPatternsGreedily(
      ops, std::move(patterns),
      GreedyRewriteConfig().setStrictness(
          GreedyRewriteStrictness::ExistingAndNewOps));
}

void sparselt::eraseWithProducers(RewriterBase &rewriter,
                                  ArrayRef<Operation *> ops) {
  SetVector<Operation *> producers;
  SmallPtrSet<Operation *, 8> given(llvm::from_range, ops);
  auto erase = [&](Operation *dead) {
    dead->walk([&](Operation *inner) {
      for (Value operand : inner->getOperands())
        if (Operation *producer = operand.getDefiningOp();
            producer && !given.contains(producer) &&
            !dead->isAncestor(producer))
          producers.insert(producer);
    });
    rewriter.eraseOp(dead);
  };
  for (Operation *op : llvm::reverse(ops))
    erase(op);
  while (!producers.empty())
    if (Operation *producer = producers.pop_back_val();
        isOpTriviallyDead(producer))
      erase(producer);
}
