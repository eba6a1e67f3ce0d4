//===- PlaceBuffers.cpp - Give buffers their place in shared memory -------===//

#include "Conversion/TilesToLanes/Patterns.h"
#include "sparselt/Dialect/SparseLt.h"

#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace sparselt;

/// Hopper's swizzles repeat after this many bytes, counted from address 0.
static constexpr int kSwizzlePeriod = 1024;

int64_t sparselt::placeBuffers(gpu::GPUFuncOp kernel) {
  // In post-order, a loop's time is that of its end.
  DenseMap<Operation *, int> times;
  kernel.walk([&](Operation *op) { times.try_emplace(op, times.size()); });
  auto getLastUse = [&](Operation *alloc) {
    int last = times[alloc];
    for (Operation *user : alloc->getUsers())
      for (Operation *op = user; !op->isAncestor(alloc); op = op->getParentOp())
        if (op == user || isa<LoopLikeOpInterface>(op))
          last = std::max(last, times[op]);
    return last;
  };

  Builder builder(kernel);
  int64_t total = 0;
  auto assign = [&](Operation *op, int64_t address, int64_t bytes) {
    op->setAttr(kAddressAttrName, builder.getI64IntegerAttr(address));
    total = std::max(total, address + bytes);
  };

  // A buffer goes above all that are still in use.
  SmallVector<std::pair<int, int64_t>> lastUseAndEnd;
  kernel.walk([&](TileAllocOp op) {
    int64_t address = 0;
    for (auto [lastUse, end] : lastUseAndEnd)
      if (lastUse > times[op])
        address = std::max(address, end);
    SharedType type = op.getType();
    address =
        llvm::alignTo(address, std::clamp(getPowerOfTwoPart(type.getBytes()),
                                          16, kSwizzlePeriod));
    int64_t bytes = int64_t(type.getSlots()) * type.getBytes();
    assign(op, address, bytes);
    lastUseAndEnd.emplace_back(getLastUse(op), address + bytes);
  });

  // Other workgroups may signal until the kernel ends.
  kernel.walk([&](HopperSignalsOp op) {
    assign(op, llvm::alignTo(total, kSignalBytes),
           op.getCount() * kSignalBytes);
  });
  return total;
}
