//===- Passes.td - The lower rungs of the ladder -----------*- tablegen -*-===//

include "mlir/Pass/PassBase.td"

def ConvertTilesToLanesPass
    : Pass<"convert-sparselt-tiles-to-lanes", "::mlir::ModuleOp"> {
  let summary = "Deals tiles to lanes by their layouts";
  let description = [{
    A tile becomes one vector of words for each atom of its layout, and a buffer
    becomes its address in shared memory. Accesses get the greatest width that
    the layout and the facts allow, and are checked against an edge only where
    the facts leave one possible.
  }];
  let dependentDialects = [
    "::sparselt::SparseLtDialect", "::mlir::arith::ArithDialect",
    "::mlir::gpu::GPUDialect", "::mlir::LLVM::LLVMDialect",
    "::mlir::memref::MemRefDialect", "::mlir::NVVM::NVVMDialect",
    "::mlir::scf::SCFDialect", "::mlir::vector::VectorDialect"];
}

def ConvertPatchesToLanesPass
    : Pass<"convert-sparselt-patches-to-lanes", "::mlir::ModuleOp"> {
  let summary = "Unrolls the ops on patches";
  let description = [{
    A patch becomes its elements, a product becomes fused multiply-adds, and an
    exchange becomes `gpu.shuffle`s. Addresses have 64 bits.
  }];
  let dependentDialects = [
    "::sparselt::SparseLtDialect", "::mlir::arith::ArithDialect",
    "::mlir::complex::ComplexDialect", "::mlir::gpu::GPUDialect",
    "::mlir::math::MathDialect", "::mlir::memref::MemRefDialect",
    "::mlir::vector::VectorDialect"];
}

def ConvertLanesToLLVMPass
    : Pass<"convert-sparselt-lanes-to-llvm", "::mlir::ModuleOp"> {
  let summary = "Lowers kernels to ROCDL or NVVM";
  let description = [{
    Every `gpu.module` ends up in the LLVM dialect and that of the module's
    target. The host functions stay as they are. An op that the target cannot
    execute is refused.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::cf::ControlFlowDialect",
    "::mlir::LLVM::LLVMDialect", "::mlir::math::MathDialect",
    "::mlir::NVVM::NVVMDialect", "::mlir::ROCDL::ROCDLDialect",
    "::mlir::scf::SCFDialect", "::mlir::vector::VectorDialect"];
}
