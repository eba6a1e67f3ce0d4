//===- Passes.td - Between linalg and sparselt -------------*- tablegen -*-===//

include "mlir/Pass/PassBase.td"

defvar tensorDialects = [
  "::sparselt::SparseLtDialect", "::mlir::arith::ArithDialect",
  "::mlir::linalg::LinalgDialect", "::mlir::tensor::TensorDialect"];

def RaisePass : Pass<"sparselt-raise", "::mlir::ModuleOp"> {
  let summary = "Turns linalg contractions with a 2:4 weight into matmuls";
  let description = [{
    A weight is a constant that is 2:4, which is packed here; a tensor with the
    `structured[2, 4]` encoding; or the result of `sparselt.prune` or
    `sparselt.decompress`. An encoded argument becomes two: its values and its
    positions. Nothing is pruned, and each contraction that is left alone gets
    a remark that says why.

    The sum may be widened to f32 or i32, and taken in any order.

    A product with a matrix in `sparse_tensor`'s CSR or BSR encoding becomes a
    `sparselt.spmm`. Such an argument becomes three: its offsets, its columns
    and its values.
  }];
  let dependentDialects = tensorDialects # [
    "::mlir::bufferization::BufferizationDialect",
    "::mlir::complex::ComplexDialect"];
}

def FuseEpiloguePass : Pass<"sparselt-fuse-epilogue"> {
  let summary = "Moves a matmul's elementwise consumers into its region";
  let description = [{
    Works on tensors, and keeps every op of the consumers' bodies, so the
    results keep their bits. Their other operands become inputs, read through
    broadcasts and transposes. A value that something else needs stays an
    output.
  }];
  let dependentDialects = tensorDialects;
}

def BufferizePass : Pass<"sparselt-bufferize", "::mlir::ModuleOp"> {
  let summary = "Puts a module on tensors onto the buffers of its caller";
  let description = [{
    Canonicalises the sparselt ops and runs one-shot bufferization across
    functions, with identity layouts. In a function that the module does not
    call, each tensor result becomes a trailing argument that the caller
    allocates, and other arguments are only read unless they are marked
    `bufferization.writable`. A module without tensors stays as it is.
  }];
  let dependentDialects = tensorDialects # [
    "::mlir::bufferization::BufferizationDialect", "::mlir::func::FuncDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect"];
}

def ConvertToLinalgPass : Pass<"convert-sparselt-to-linalg"> {
  let summary = "Gives the ops on whole matrices a portable meaning";
  let description = [{
    Each op becomes `linalg.generic` ops on the same tensors or memrefs, which
    upstream's passes lower for a CPU. A matmul sums its kept values in the
    order of k, in f32 or i32. An spmm sums each row in the order of its entries,
    in an `scf.for` within the generic op.
  }];
  let dependentDialects = tensorDialects # [
    "::mlir::complex::ComplexDialect", "::mlir::math::MathDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect"];
}
