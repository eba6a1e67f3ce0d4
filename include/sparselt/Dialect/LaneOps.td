//===- LaneOps.td - Ops that a single thread executes ------*- tablegen -*-===//
//
// Data travels as 32-bit words, since back ends keep vectors of narrower types
// in registers badly. An access of fewer than four bytes uses the low end of
// one word. Every access is aligned to its size.
//
// A global address is the view's, plus a `base`, plus an `offset`, all in bytes.
// An i32 offset must not be negative, and its base must be the same in all lanes.
// A shared address counts bytes from the start of the workgroup's shared memory.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_DIALECT_LANEOPS_TD
#define SPARSELT_DIALECT_LANEOPS_TD

include "sparselt/Dialect/Base.td"
include "mlir/Interfaces/InferTypeOpInterface.td"

class SparseLt_LaneOp<string mnemonic, list<Trait> traits = []>
    : SparseLt_Op<"lane." # mnemonic, traits> {
  let hasVerifier = 1;
}

def SparseLt_Words : FixedVectorOfRankAndType<[1], [I32, F32]>;
def SparseLt_Offset : AnyTypeOf<[I32, I64]>;

def SparseLt_LaneLoadOp : SparseLt_LaneOp<"load", [AttrSizedOperandSegments]> {
  let summary = "Loads up to 16 bytes from global memory";
  let description = [{
    Gives zeros and reads nothing if the lane's `mask` is false, or `enable`,
    which all lanes share.

    ```mlir
    %w = sparselt.lane.load %x[%base, %offset : i32] bytes 16 mask %inside
        : !view -> vector<4xi32>
    ```
  }];
  let arguments = (ins Arg<SparseLt_AnyView, "", [MemRead]>:$view, I64:$base,
                       SparseLt_Offset:$offset, I32Attr:$bytes,
                       Optional<I1>:$mask, Optional<I1>:$enable);
  let results = (outs SparseLt_Words:$words);
  let assemblyFormat = [{
    $view `[` $base `,` $offset `:` type($offset) `]` `bytes` $bytes
    (`mask` $mask^)? (`if` $enable^)? attr-dict
    `:` type($view) `->` type($words)
  }];
}

def SparseLt_LaneStoreOp : SparseLt_LaneOp<"store"> {
  let summary = "Stores up to 16 bytes to global memory";
  let description = [{
    ```mlir
    sparselt.lane.store %w, %d[%base, %offset : i32] bytes 16 mask %inside
        : vector<4xi32>, !view
    ```
  }];
  let arguments = (ins SparseLt_Words:$words,
                       Arg<SparseLt_AnyView, "", [MemWrite]>:$view, I64:$base,
                       SparseLt_Offset:$offset, I32Attr:$bytes,
                       Optional<I1>:$mask);
  let assemblyFormat = [{
    $words `,` $view `[` $base `,` $offset `:` type($offset) `]` `bytes` $bytes
    (`mask` $mask^)? attr-dict `:` type($words) `,` type($view)
  }];
}

def SparseLt_LaneMaximizeOp : SparseLt_LaneOp<"maximize"> {
  let summary = "Atomically raises a view's first word, taken as unsigned";
  let description = [{ `sparselt.lane.maximize %bits, %amax : !view` }];
  let arguments = (ins I32:$word,
                       Arg<SparseLt_View, "", [MemRead, MemWrite]>:$view);
  let assemblyFormat = "$word `,` $view attr-dict `:` type($view)";
  let hasVerifier = 0;
}

def SparseLt_LaneCopyAsyncOp
    : SparseLt_LaneOp<"copy_async", [AttrSizedOperandSegments]> {
  let summary = "Starts a `lane.load` whose result goes to shared memory";
  let description = [{
    On NVIDIA each lane has its own `address`. On gfx950 a wave has one, from
    which its lanes' 4 or 16 bytes lie side by side.

    ```mlir
    sparselt.lane.copy_async %x[%base, %offset : i32] bytes 16 to %address
        : !view
    ```
  }];
  let arguments = (ins SparseLt_View:$view, I64:$base, SparseLt_Offset:$offset,
                       I32Attr:$bytes, Optional<I1>:$mask, Optional<I1>:$enable,
                       I32:$address);
  let assemblyFormat = [{
    $view `[` $base `,` $offset `:` type($offset) `]` `bytes` $bytes
    (`mask` $mask^)? (`if` $enable^)? `to` $address attr-dict `:` type($view)
  }];
}

def SparseLt_LaneReadOp : SparseLt_LaneOp<"read", [MemoryEffects<[MemRead]>]> {
  let summary = "Reads up to 16 bytes of shared memory";
  let description = [{
    With `from`, it reads that workgroup of the cluster.

    ```mlir
    %w = sparselt.lane.read %address bytes 16 : vector<4xi32>
    ```
  }];
  let arguments = (ins I32:$address, I32Attr:$bytes, Optional<I32>:$rank);
  let results = (outs SparseLt_Words:$words);
  let assemblyFormat = [{
    $address `bytes` $bytes (`from` $rank^)? attr-dict `:` type($words)
  }];
}

def SparseLt_LaneWriteOp
    : SparseLt_LaneOp<"write", [MemoryEffects<[MemWrite]>]> {
  let summary = "Writes up to 16 bytes of shared memory";
  let description = [{
    `sparselt.lane.write %w, %address bytes 16 : vector<4xi32>`
  }];
  let arguments = (ins SparseLt_Words:$words, I32:$address, I32Attr:$bytes);
  let assemblyFormat = [{
    $words `,` $address `bytes` $bytes attr-dict `:` type($words)
  }];
}

def SparseLt_LaneSharedBaseOp : SparseLt_LaneOp<"shared_base", [Pure]> {
  let summary = "Where NVIDIA has put the workgroup's shared memory";
  let description = [{
    PTX takes addresses in a window that does not start there.

    ```mlir
    %base = sparselt.lane.shared_base
    ```
  }];
  let results = (outs I32:$address);
  let assemblyFormat = "attr-dict";
  let hasVerifier = 0;
}

def SparseLt_LaneMapAddressOp : SparseLt_LaneOp<"map_address", [Pure]> {
  let summary = "Where a kernel's tensor map argument is";
  let description = [{ `%address = sparselt.lane.map_address %map` }];
  let arguments = (ins SparseLt_TensorMapType:$map);
  let results = (outs I64:$address);
  let assemblyFormat = "$map attr-dict";
  let hasVerifier = 0;
}

def SparseLt_MatrixWords : FixedVectorOfLengthAndType<[1, 2, 4], [I32, F32]>;

def SparseLt_LaneReadMatrixOp
    : SparseLt_LaneOp<"read_matrix", [MemoryEffects<[MemRead]>]> {
  let summary = "NVIDIA's ldmatrix: a warp reads 8x16-byte blocks together";
  let description = [{
    Lane `8 * i + r` gives the address of row `r` of block `i`. Lane
    `4 * r + c` receives word `c` of that row as its word `i`.

    ```mlir
    %w = sparselt.lane.read_matrix %address : vector<4xi32>
    ```
  }];
  let arguments = (ins I32:$address);
  let results = (outs SparseLt_MatrixWords:$words);
  let assemblyFormat = "$address attr-dict `:` type($words)";
  let hasVerifier = 0;
}

def SparseLt_LaneReadTransposedOp
    : SparseLt_LaneOp<"read_transposed", [MemoryEffects<[MemRead]>]> {
  let summary = "gfx950's read that transposes 16-bit elements among 16 lanes";
  let description = [{
    Each lane gives the address of four elements. Lane `4 * r + c` of the 16
    receives, as its element `i`, element `c` of those of lane `4 * i + r`.

    ```mlir
    %w = sparselt.lane.read_transposed %address : vector<2xi32>
    ```
  }];
  let arguments = (ins I32:$address);
  let results = (outs FixedVectorOfLengthAndType<[2], [I32]>:$words);
  let assemblyFormat = "$address attr-dict `:` type($words)";
  let hasVerifier = 0;
}

def SparseLt_LaneWaveIdOp : SparseLt_LaneOp<"wave_id", [Pure]> {
  let summary = "The wave's number in its workgroup, as one of AMD's scalars";
  let description = [{ `%wave = sparselt.lane.wave_id` }];
  let results = (outs I32:$number);
  let assemblyFormat = "attr-dict";
  let hasVerifier = 0;
}

def SparseLt_LaneWriteMatrixOp
    : SparseLt_LaneOp<"write_matrix", [MemoryEffects<[MemWrite]>]> {
  let summary = "Hopper's stmatrix: the reverse of `lane.read_matrix`";
  let description = [{
    With `transposed`, each block is transposed as 8x8 16-bit elements.

    ```mlir
    sparselt.lane.write_matrix transposed %w, %address : vector<4xi32>
    ```
  }];
  let arguments = (ins SparseLt_MatrixWords:$words, I32:$address,
                       UnitAttr:$transposed);
  let assemblyFormat = [{
    (`transposed` $transposed^)? $words `,` $address attr-dict `:` type($words)
  }];
  let hasVerifier = 0;
}

def SparseLt_LanePermuteOp : SparseLt_LaneOp<"permute", [Pure]> {
  let summary = "Picks four of the eight bytes of two words";
  let description = [{
    Bytes 0 to 3 are those of `low`, and 4 to 7 those of `high`.

    ```mlir
    %halves = sparselt.lane.permute %a, %b [0, 1, 4, 5]
    ```
  }];
  let arguments = (ins I32:$low, I32:$high, DenseI32ArrayAttr:$bytes);
  let results = (outs I32:$word);
  let assemblyFormat = "$low `,` $high $bytes attr-dict";
}

def SparseLt_LaneMmaOp : SparseLt_LaneOp<"mma", [
    Pure, AllTypesMatch<["accumulator", "result"]>]> {
  let summary = "One sparse matrix instruction, executed by a whole wave";
  let description = [{
    `set` picks the part of the positions' register that the instruction uses.

    ```mlir
    %d = sparselt.lane.mma "smfmac_16x16x32_b16" f16 %a, %p set 1, %b, %c
        : vector<2xi32>, vector<4xi32>, vector<4xf32>
    ```
  }];
  let arguments = (ins StrAttr:$instruction,
                       TypeAttrOf<SparseLt_ElementType>:$input,
                       SparseLt_Words:$values, I32:$positions, I32Attr:$set,
                       SparseLt_Words:$dense, SparseLt_Words:$accumulator);
  let results = (outs SparseLt_Words:$result);
  let assemblyFormat = [{
    $instruction $input $values `,` $positions `set` $set `,` $dense `,`
    $accumulator attr-dict
    `:` type($values) `,` type($dense) `,` type($accumulator)
  }];
}

def SparseLt_LaneFenceOp : SparseLt_LaneOp<"fence"> {
  let summary = "Keeps the back end from moving instructions across this point";
  let description = [{ `sparselt.lane.fence` }];
  let assemblyFormat = "attr-dict";
  let hasVerifier = 0;
}

#endif // SPARSELT_DIALECT_LANEOPS_TD
