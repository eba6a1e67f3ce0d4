//===- Plan.cpp - What the launches of an spmm share ----------------------===//

#include "Transforms/Rows/Plan.h"
#include "sparselt/Model/LaunchDescription.h"

#include <numeric>

using namespace mlir;
using namespace sparselt;

Plan::Plan(SpmmOp op, const Target &target, SymbolTable &kernels)
    : op(op), target(target), kernels(kernels),
      schedule(op.getSchedule()->getValue()), host(op.getLoc(), op),
      dense(getRowOperand(op, op.getDenseMutable())), block(op.getBlockSize()),
      k(dense.emitSize(host, 1)),
      blockRows(getRowOperand(op, op.getOutputsMutable()[0])
                    .emitSize(host, 1)
                    .ceilDiv(block)),
      panels(dense.emitSize(host, 2).ceilDiv(schedule.getPanel())),
      pieces(Int::constant(host, 0, host.getIndexType())) {
  // The rows of ELL are all of one length.
  if (!op.getOffsets())
    schedule.piece = 0;
  if (schedule.piece)
    planPieces();
  if (!schedule.piece && !schedule.repack)
    return;
  Int rows = pieces * op.getSlice() * block + k * schedule.repack;
  auto type = MemRefType::get(
      {ShapedType::kDynamic, ShapedType::kDynamic, schedule.getPanel()},
      op.getElementType());
  workspace = HostOperand::get(
      WorkspaceOp::create(host, type, ValueRange{panels, rows}));
}

void Plan::planPieces() {
  // A whole wave shares a piece, unless that would part the neighbouring rows
  // of a slice. Each wave has to search, so it takes several pieces if they are
  // short.
  constexpr int kMostSteps = 32, kLanesPerSearch = 4;
  wide = schedule;
  wide.occupancy = 1;
  while (!op.isPadded() &&
         wide.depthLanes * wide.columnLanes < target.waveSize) {
    wide.depthLanes *= 2;
    wide.rowLanes /= 2;
  }
  int64_t steps = llvm::divideCeil(int64_t(wide.piece) * block / wide.run,
                                   wide.depthLanes * wide.unroll);
  while (!op.isPadded() && 2 * group * steps <= kMostSteps &&
         2 * group * kLanesPerSearch <= target.waveSize)
    group *= 2;

  // The launch of the rows relies on that of the pieces to come before it.
  Int entries = getRowOperand(op, op.getValuesMutable()).emitSize(host, 0);
  Int one = Int::constant(host, 1, host.getIndexType());
  Int count = entries.ceilDiv(int64_t(schedule.piece) * op.getSlice());
  pieces = count.maxUnsigned(one) *
           host.createOrFold<arith::MinUIOp>(blockRows, one);
}

Value Plan::passWorkspace(KernelBuilder &kernel) const {
  // Its dynamic stride is a multiple of a panel's row.
  int64_t align =
      std::gcd(LaunchDescription::kWorkspaceAlignment,
               schedule.getPanel() * dense.getView().getElementBytes());
  return kernel.pass(workspace->emitView(kernel.host),
                     FactsAttr::get(kernel.b.getContext(), align, {}, 0));
}
