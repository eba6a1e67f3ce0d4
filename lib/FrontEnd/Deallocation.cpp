//===- Deallocation.cpp - Freeing what bufferization allocates ------------===//
//
// Upstream's passes handle any control flow. But they keep a buffer to the end
// of its block, take more than linear time, and refuse a module that frees
// buffers itself. So they only get the modules that need them.
//
//===----------------------------------------------------------------------===//

#include "FrontEnd/Deallocation.h"
#include "FrontEnd/Elementwise.h"
#include "FrontEnd/Rewriting.h"

#include "mlir/Conversion/BufferizationToMemRef/BufferizationToMemRef.h"
#include "mlir/Dialect/Bufferization/Pipelines/Passes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace sparselt;

static bool makesNoAlias(Operation *user) {
  return isMatrixOp(user) ||
         isa<linalg::LinalgOp, memref::CopyOp, memref::DimOp>(user);
}

/// The last op of its block that uses `buffer`, or null if it may have aliases.
static Operation *findLastUser(OpResult buffer) {
  Operation *last = buffer.getOwner();
  for (Operation *user : buffer.getUsers()) {
    if (user->getBlock() != last->getBlock() || !makesNoAlias(user))
      return nullptr;
    if (last->isBeforeInBlock(user))
      last = user;
  }
  return last;
}

/// Whether its function, of one block, plainly hands `buffer` to the caller.
static bool isHandedOver(Value buffer) {
  auto exit = dyn_cast<func::ReturnOp>(buffer.getParentBlock()->back());
  return exit && buffer.getDefiningOp<memref::AllocOp>() &&
         buffer.getParentRegion()->hasOneBlock() &&
         llvm::count(exit.getOperands(), buffer) == 1 &&
         llvm::all_of(buffer.getUsers(), [&](Operation *user) {
           return user == exit || makesNoAlias(user);
         });
}

/// Whether bufferization has allocated `buffer`, here or in a function that
/// hands it over.
static bool isOwned(OpResult buffer, const DenseSet<Operation *> &foreign,
                    SymbolTableCollection &tables) {
  auto isOurs = [&](Value value) {
    auto alloc = value.getDefiningOp<memref::AllocOp>();
    return alloc && !foreign.contains(alloc);
  };
  auto call = buffer.getDefiningOp<func::CallOp>();
  if (!call)
    return isOurs(buffer);
  auto callee =
      tables.lookupNearestSymbolFrom<func::FuncOp>(call, call.getCalleeAttr());
  if (!callee || callee.isExternal() ||
      !isa<func::ReturnOp>(callee.front().back()))
    return false;
  Value returned = callee.front().back().getOperand(buffer.getResultNumber());
  return isOurs(returned) && isHandedOver(returned);
}

void sparselt::freeBuffers(ModuleOp module,
                           const DenseSet<Operation *> &foreign,
                           OpPassManager &later) {
  bool freesItself =
      module.walk([](memref::DeallocOp) { return WalkResult::interrupt(); })
          .wasInterrupted();
  // The op before which `buffer` can go, if that is plain.
  auto findEnd = [&](OpResult buffer) -> Operation * {
    if (Operation *last = findLastUser(buffer))
      return last->getNextNode();
    Operation *exit = &buffer.getParentBlock()->back();
    bool nothingOutlives =
        isa<func::ReturnOp>(exit) && !freesItself &&
        llvm::none_of(exit->getOperandTypes(), llvm::IsaPred<BaseMemRefType>);
    return nothingOutlives ? exit : nullptr;
  };

  SymbolTableCollection tables;
  SmallVector<std::pair<Value, Operation *>> ends;
  SmallVector<Value> endless;
  module.walk([&](Operation *op) {
    for (OpResult buffer : op->getResults()) {
      if (!isOwned(buffer, foreign, tables) || isHandedOver(buffer) ||
          !mayHaveSSADominance(*op->getParentRegion()))
        continue;
      if (Operation *end = findEnd(buffer))
        ends.emplace_back(buffer, end);
      else
        endless.push_back(buffer);
    }
  });

  if (!endless.empty() && foreign.empty() && !freesItself) {
    bufferization::buildBufferDeallocationPipeline(later, {});
    later.addPass(createConvertBufferizationToMemRefPass());
    return;
  }
  for (auto [buffer, end] : ends) {
    Emitter b(buffer.getLoc(), end);
    memref::DeallocOp::create(b, buffer);
  }
  for (Value buffer : endless)
    emitWarning(buffer.getLoc(), "the module manages its own memory, so it has "
                                 "to free this value's buffer too");
}
