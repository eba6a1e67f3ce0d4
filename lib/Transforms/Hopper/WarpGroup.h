//===- WarpGroup.h - A thread's place among Hopper's warps ------*- C++ -*-===//

#ifndef SPARSELT_LIB_TRANSFORMS_HOPPER_WARPGROUP_H
#define SPARSELT_LIB_TRANSFORMS_HOPPER_WARPGROUP_H

#include "Support/Int.h"
#include "sparselt/Model/Resources.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"

namespace sparselt {

inline constexpr int kWarpThreads = 32;

/// ptxas keeps the copy engine's operands in uniform registers only where it
/// can see that a whole warp, or one elected thread, is running.
struct WarpGroup {
  static WarpGroup get(Emitter &b) {
    constexpr int kWarps = kWarpGroupThreads / kWarpThreads;
    auto shuffle = mlir::gpu::ShuffleOp::create(
        b, Int::threadId(b) / kWarpThreads, /*offset=*/0, kWarpThreads,
        mlir::gpu::ShuffleMode::IDX);
    Int warp(b, shuffle.getShuffleResult());
    return {warp / kWarps, (warp % kWarps).equals(0)};
  }

  /// Emits `body` for one thread of the group, always the same.
  void asLeader(Emitter &b, llvm::function_ref<void()> body) const {
    emitIf(b, isFirstWarp, [&] {
      emitIf(b,
             mlir::NVVM::ElectSyncOp::create(b, b.getI1Type(), mlir::Value()),
             body);
    });
  }

  mlir::Value number, isFirstWarp;
};

/// Also lets the next kernel start, up to its own wait.
inline void awaitPreviousKernel(Emitter &b) {
  using Action = mlir::NVVM::GridDepActionKind;
  mlir::NVVM::GriddepcontrolOp::create(b, Action::wait);
  mlir::NVVM::GriddepcontrolOp::create(b, Action::launch_dependents);
}

/// One that `publishes` this thread's writes also waits for its global stores.
inline void emitClusterBarrier(Emitter &b, bool publishes) {
  if (publishes)
    mlir::NVVM::ClusterArriveOp::create(b, /*aligned=*/mlir::UnitAttr());
  else
    mlir::NVVM::ClusterArriveRelaxedOp::create(b, /*aligned=*/mlir::UnitAttr());
  mlir::NVVM::ClusterWaitOp::create(b, /*aligned=*/mlir::UnitAttr());
}

} // namespace sparselt

#endif // SPARSELT_LIB_TRANSFORMS_HOPPER_WARPGROUP_H
