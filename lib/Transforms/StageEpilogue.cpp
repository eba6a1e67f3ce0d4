//===- StageEpilogue.cpp - Run epilogues through shared memory ------------===//

#include "Transforms/Epilogue.h"
#include "Transforms/KernelDialects.h"
#include "sparselt/Model/Resources.h"
#include "sparselt/Transforms/Passes.h"

namespace sparselt {
#define GEN_PASS_DEF_STAGEEPILOGUEPASS
#include "sparselt/Transforms/Passes.h.inc"
} // namespace sparselt

using namespace mlir;
using namespace sparselt;

namespace {
struct StageEpiloguePass
    : sparselt::impl::StageEpiloguePassBase<StageEpiloguePass> {
  void runOnOperation() override {
    getOperation().walk([&](TileEpilogueOp op) {
      const Target *target = findTarget(op);
      if (!target)
        return signalPassFailure();
      Emitter b(op.getLoc(), op);
      Team workgroup{1 << op.getSums().getType().getLayout().thread.size()};
      Epilogue::get(op).runStaged(b, *target, op.getSums(),
                                  Origin::get(b, op.getOrigin()), workgroup,
                                  kStagedSumsPerThread);
      op.erase();
    });
  }
};
} // namespace
