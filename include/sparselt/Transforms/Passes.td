//===- Passes.td - The upper rungs of the ladder -----------*- tablegen -*-===//

include "mlir/Pass/PassBase.td"

defvar kernelDialects = [
  "::sparselt::SparseLtDialect", "::mlir::arith::ArithDialect",
  "::mlir::gpu::GPUDialect", "::mlir::math::MathDialect",
  "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect"];

def SchedulePass : Pass<"sparselt-schedule", "::mlir::ModuleOp"> {
  let summary = "Chooses a schedule for each matmul";
  let description = [{
    Records the target on the module, where later passes find it, and refuses
    what that target cannot run. A matmul without a schedule gets the cost
    model's best; one that has a schedule keeps it, or is rejected with the rule
    that it breaks.
  }];
  let options = [
    Option<"target", "target", "std::string", [{""}],
           "The chip, such as gfx942 or sm_90a; by default the module's own">,
    Option<"dynamicSize", "dynamic-size", "int64_t", "1024",
           "The size that the cost model assumes for a dynamic m, n or k">];
  let dependentDialects = kernelDialects;
}

def TilePass : Pass<"sparselt-tile", "::mlir::ModuleOp"> {
  let summary = "Turns ops on whole matrices into kernels over tiles";
  let description = [{
    Each op becomes a `gpu.func` and its launch. A matmul's kernel finds its
    tile, loops over K with `tile.load` and `tile.mma`, and ends in a
    `tile.epilogue`. If it splits K through the workspace, it stores its sums
    instead, and a second kernel adds them in order and runs the epilogue.

    An spmm's kernel works on `patch` ops. Before it, one kernel may repack the
    dense matrix, and another sum the pieces of long rows.
  }];
  let dependentDialects = kernelDialects # [
    "::mlir::complex::ComplexDialect", "::mlir::NVVM::NVVMDialect"];
}

def PipelineLoopsPass : Pass<"sparselt-pipeline-loops", "::mlir::ModuleOp"> {
  let summary = "Fetches the tiles of later K steps while one is multiplied";
  let description = [{
    Each tile of a K loop goes through a ring of swizzled slots in shared
    memory: straight there where the chip can copy asynchronously, otherwise by
    way of registers, which is also where a tile is transposed unless the chip
    can do that while it reads. On AMD chips, a tile of which no two waves need
    the same part is streamed into registers instead. A load is issued a whole
    step before its result is needed.
  }];
  let dependentDialects = kernelDialects;
}

def SpecializeWarpsPass
    : Pass<"sparselt-specialize-warps", "::mlir::ModuleOp"> {
  let summary = "Splits a wgmma kernel into producer and consumer warps";
  let description = [{
    Hopper's counterpart of `--sparselt-pipeline-loops`. One warp drives the
    copy engine and the other warp groups multiply; they meet at a ring of
    signals. Workgroups persist over tiles, so the next tile's loads overlap
    this one's epilogue, and the kernel starts while the one before it ends.
  }];
  let dependentDialects = kernelDialects # ["::mlir::NVVM::NVVMDialect"];
}

def StageEpiloguePass : Pass<"sparselt-stage-epilogue", "::mlir::ModuleOp"> {
  let summary = "Runs each epilogue in rounds through shared memory";
  let description = [{
    The accumulator's layout suits the matrix instruction, not memory. Each
    round passes a slab of sums through shared memory into a layout with wide,
    coalesced accesses, and runs the region there. The rounds are a loop, so the
    region's code appears once, however large the tile.
  }];
  let dependentDialects = kernelDialects;
}

def InterleavePass : Pass<"sparselt-interleave", "::mlir::ModuleOp"> {
  let summary = "Spreads a K loop's memory ops among its matrix instructions";
  let description = [{
    Works on lane ops. Reads are placed shortly before their first use, and
    writes and loads evenly between matrix instructions, which hide them.

    On AMD chips the order is pinned, and each load directly follows the last
    use of its registers. On CDNA, a large tile's last instructions move to the
    start of the next step, to hide its barrier and first reads.
  }];
  let dependentDialects = ["::sparselt::SparseLtDialect"];
}
