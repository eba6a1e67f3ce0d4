//===- Passes.td - Kernels within a host program -----------*- tablegen -*-===//

include "mlir/Pass/PassBase.td"

def OutlinePass : Pass<"sparselt-outline", "::mlir::ModuleOp"> {
  let summary = "Moves each op on whole matrices into a program of its own";
  let description = [{
    A *program* is a function around one scheduled op, with facts on its
    arguments. Programs live in the nested module `@sparselt_programs`. The host
    declares them, and calls them where the ops were. Equal ops share theirs.

    A memref without stated facts is taken to have a 16-byte aligned base
    pointer. Where a fast kernel also needs something of a dynamic offset, size
    or stride, the host tests for it, and otherwise calls a general program. It
    likewise chooses between a decode and a prefill program if the token count
    is dynamic and the op has no schedule.
  }];
  let options = [
    Option<"target", "target", "std::string", [{""}],
           "The chip, such as gfx942 or sm_90a; by default the module's own">,
    Option<"decodeTokens", "decode-tokens", "int64_t", "64",
           "The most tokens that the decode kernel gets">,
    Option<"prefillTokens", "prefill-tokens", "int64_t", "2048",
           "The token count that the prefill kernel is chosen for">];
  let dependentDialects = [
    "::sparselt::SparseLtDialect", "::mlir::arith::ArithDialect",
    "::mlir::func::FuncDialect", "::mlir::gpu::GPUDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect"];
}

def LowerProgramsPass : Pass<"sparselt-lower-programs", "::mlir::ModuleOp"> {
  let summary = "Takes the programs down the ladder";
  let description = [{
    Runs `--sparselt-ladder` on `@sparselt_programs` alone, so the host's own
    ops and `gpu.module`s stay as they are.
  }];
}

def SerializeProgramsPass
    : Pass<"sparselt-serialize-programs", "::mlir::ModuleOp"> {
  let summary = "Replaces lowered programs by code and launch descriptions";
  let description = [{
    The host module gets the code object or PTX of all kernels as
    `sparselt.code`, and the declaration of each program gets its launch
    description as `sparselt.launch`.
  }];
}

def ConvertProgramsToCallsPass
    : Pass<"convert-sparselt-programs-to-calls", "::mlir::ModuleOp"> {
  let summary = "Defines each program as a call into libsparselt.so";
  let description = [{
    The code and the launch descriptions become globals. An allocation that only
    programs use becomes device memory on the caller's stream, and a plain
    `memref.copy` out of it runs on that stream too. Programs read a constant
    global from a copy on the device. Nothing of this dialect is left, so
    upstream passes take the module from here.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::LLVM::LLVMDialect",
    "::mlir::memref::MemRefDialect"];
}
