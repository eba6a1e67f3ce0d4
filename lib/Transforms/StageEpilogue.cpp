//===- StageEpilogue.cpp - Run epilogues through shared memory ------------===//

#include "Transforms/Epilogue.h"
#include "Transforms/KernelDialects.h"
#include "sparselt/Model/Resources.h"
#include "sparselt/Model/TileLayouts.h"
#include "sparselt/Transforms/Passes.h"

namespace sparselt {
#define GEN_PASS_DEF_STAGEEPILOGUEPASS
#include "sparselt/Transforms/Passes.h.inc"
} // namespace sparselt

using namespace mlir;
using namespace sparselt;

/// The registers that a round takes for each of its sums: the sum itself, and
/// a share of the data and the address of every access.
static double getRegistersPerSum(const Epilogue &epilogue) {
  int axis = epilogue.getFastAxis();
  int widest = kMaxAccessBytes / View(epilogue.outputs[0]).getElementBytes();
  Layout run{getSteps(axis, 1, widest)};
  double registers = 1;
  for (Value operand :
       llvm::concat<const Value>(epilogue.inputs, epilogue.outputs)) {
    if (!isa<MemRefType>(operand.getType()))
      continue;
    View view(operand);
    int width = view.isBroadcastAlong(axis) ? widest : view.getAccessWidth(run);
    int address = view.describe().hasSmallStrides ? 2 : 4;
    registers +=
        (llvm::divideCeil(width * view.getElementBytes(), 4) + address) /
        double(width);
  }
  return registers;
}

/// The most sums that a thread can take in a round, beside those that wait.
static int chooseSumsPerThread(const Target &target, TileEpilogueOp op,
                               int threads) {
  constexpr int kOtherRegisters = 48;
  if (!target.isAmd())
    return kStagedSumsPerThread;
  TileType sums = op.getSums().getType();
  int waiting = sums.getRows() * sums.getCols() / threads;
  int limit =
      std::min(target.registersPerThread, target.registersPerUnit / threads);
  int free = keepsSumsApart(target, waiting)
                 ? kAmdVectorRegisters
                 : std::min(limit, kAmdVectorRegisters) - waiting;
  // Taking more than the K loop did could cost a resident workgroup.
  int spare = std::min(free - kOtherRegisters, std::max(waiting, 64));
  double cost = getRegistersPerSum(Epilogue::get(op));
  int perThread = kStagedSumsPerThread;
  while (perThread > 1 && perThread * cost > spare)
    perThread /= 2;
  return perThread;
}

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
      Epilogue epilogue = Epilogue::get(op);
      epilogue.runStaged(
          b, *target, epilogue.emitSums(b, op.getSums()),
          Origin::get(b, op.getOrigin()), workgroup,
          chooseSumsPerThread(*target, op, workgroup.threads),
          [&](SharedType type) { return TileAllocOp::create(b, type); });
      op.erase();
    });
  }
};
} // namespace
