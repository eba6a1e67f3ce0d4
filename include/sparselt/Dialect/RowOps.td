//===- RowOps.td - Matrices that are stored by rows --------*- tablegen -*-===//
//
// A patch is a small matrix in one thread's registers: a tensor, or a scalar in
// place of a 1x1 one. Unlike a tile's origin, a patch's is the thread's own.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_DIALECT_ROWOPS_TD
#define SPARSELT_DIALECT_ROWOPS_TD

include "sparselt/Dialect/MatrixOps.td"
include "mlir/Interfaces/InferTypeOpInterface.td"

def SparseLt_RowScheduleAttr : SparseLt_Attr<"RowSchedule", "row_schedule"> {
  let summary = "Every choice that shapes the kernels of an spmm";
  let description = [{
    - `patch`: the rows and columns of the result that a thread sums, and the
      run: how many of a block's columns, or in CSR entries, it takes at once.
    - `lanes`: a workgroup's patches along rows and columns, and the threads
      that share each patch by taking its runs in turn.
    - `unroll`: the runs that a thread loads before it uses the first.
    - `piece`: rows of more entries are cut into pieces of this many, which an
      earlier launch spreads over the device.
    - `repack`: an earlier launch copies the dense matrix to row-major panels.
    - `occupancy`: the workgroups that must fit one of NVIDIA's compute units.

    ```mlir
    #sparselt.row_schedule<patch = [4, 8, 4], lanes = [16, 4, 2], piece = 256>
    ```
  }];
  let parameters = (ins SparseLt_IntList<>:$patch, SparseLt_IntList<>:$lanes,
                        DefaultValuedParameter<"int64_t", "1">:$unroll,
                        DefaultValuedParameter<"int64_t", "0">:$piece,
                        DefaultValuedParameter<"bool", "false">:$repack,
                        DefaultValuedParameter<"int64_t", "1">:$occupancy);
  let builders = [AttrBuilder<(ins "const RowSchedule &":$schedule)>];
  let assemblyFormat = "`<` struct(params) `>`";
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{ RowSchedule getValue() const; }];
}

def SparseLt_Number : AnyTypeOf<[F32, F64, Complex<F32>, Complex<F64>]>;
def SparseLt_Index : AnyTypeOf<[I32, I64, Index]>;
def SparseLt_Numbers : SparseLt_ShapedOf<[SparseLt_Number]>;
def SparseLt_Indices : SparseLt_ShapedOf<[SparseLt_Index]>;

def SparseLt_SpmmOp : SparseLt_MatrixOp<"spmm", "getOutputs().size()", [
    AttrSizedOperandSegments, IsolatedFromAbove]> {
  let summary = "Multiplies a matrix stored by rows of blocks by a dense one";
  let description = [{
    The sparse matrix is m x k, and is cut into square blocks. Each stored block
    is an *entry*: `values` is entries x rows x columns, or with
    `column_major_blocks` entries x columns x rows, and `columns` says in which
    column of blocks each lies. Values of rank 1 are blocks of one element. The
    dense matrix is k x n and the outputs are m x n, or all are vectors.

    The rows of blocks come in slices of `slice` rows. Slice `s` has the entries
    from `offsets[s]` to `offsets[s + 1]`, which go to its rows in turn. So CSR
    and BSR have slices of one row, and sliced ELL has taller ones. ELL has no
    `offsets`: all its rows are one slice. In both kinds of ELL, an entry whose
    column lies before the first is padding. Offsets and columns count from
    `base`, and are below 2^31.

    The region is that of `sparselt.matmul`, and may also hold the `complex` ops
    `create`, `constant`, `re`, `im`, `add`, `sub` and `mul`. An input is a real
    scalar, has rank 0, or is shaped like the outputs. `guards` gives for each
    input the number of the one that guards it, or -1.

    ```mlir
    sparselt.spmm
        sparse(%values, %columns : memref<?x3x3xf64>, memref<?xi32>)
        offsets(%offsets : memref<?xi32>) dense(%x : memref<?xf64>)
        ins(%beta, %y : f64, memref<?xf64>) guards [-1, 0]
        outs(%y : memref<?xf64>) {
    ^bb0(%sum: f64, %scale: f64, %old: f64):
      %new = math.fma %scale, %old, %sum : f64
      sparselt.yield %new : f64
    }
    ```
  }];
  let arguments = (ins
    SparseLt_Numbers:$values, SparseLt_Indices:$columns,
    Optional<SparseLt_Indices>:$offsets, SparseLt_Numbers:$dense,
    Variadic<AnyTypeOf<[SparseLt_Numbers, F32, F64, I32]>>:$inputs,
    Variadic<SparseLt_Numbers>:$outputs,
    DefaultValuedAttr<DenseI32ArrayAttr, "{}">:$guards,
    DefaultValuedAttr<ConfinedAttr<I32Attr, [IntPositive]>, "1">:$slice,
    DefaultValuedAttr<ConfinedAttr<I32Attr, [IntMinValue<0>, IntMaxValue<1>]>,
                      "0">:$base,
    UnitAttr:$column_major_blocks,
    OptionalAttr<SparseLt_RowScheduleAttr>:$schedule);
  let regions = (region SizedRegion<1>:$epilogue);
  let assemblyFormat = [{
    `sparse` `(` $values `,` $columns `:` type($values) `,` type($columns) `)`
    (`offsets` `(` $offsets^ `:` type($offsets) `)`)?
    `dense` `(` $dense `:` type($dense) `)`
    (`ins` `(` $inputs^ `:` type($inputs) `)` `guards` $guards)?
    `outs` `(` $outputs `:` type($outputs) `)` attr-dict-with-keyword $epilogue
    (`->` type($results)^)?
  }];
  let hasRegionVerifier = 1;
  let hasCanonicalizeMethod = 0;
  let extraClassDeclaration = commonDeclaration # [{
    ::mlir::Type getElementType() {
      return getValues().getType().getElementType();
    }
    int64_t getBlockSize() {
      ::mlir::ShapedType type = getValues().getType();
      return type.getRank() == 1 ? 1 : type.getDimSize(1);
    }
    /// Whether the format is a kind of ELL.
    bool isPadded() { return !getOffsets() || getSlice() > 1; }
  }];
}

//===----------------------------------------------------------------------===//
// Patches
//===----------------------------------------------------------------------===//

class SparseLt_PatchOp<string mnemonic, list<Trait> traits = []>
    : SparseLt_Op<"patch." # mnemonic, traits> {
  let hasVerifier = 1;
}

def SparseLt_PatchElement : AnyTypeOf<[SparseLt_Number, SparseLt_Index]>;
def SparseLt_Patch : AnyTypeOf<[SparseLt_PatchElement, RankedTensorOf<
    [SparseLt_PatchElement], [HasAnyRankOfPred<[2]>, HasStaticShapePred]>],
    "patch">;

def SparseLt_PatchZeroOp : SparseLt_PatchOp<"zero", [Pure]> {
  let summary = "A patch of zeros";
  let description = [{ `%sums = sparselt.patch.zero : tensor<4x8xf32>` }];
  let results = (outs SparseLt_Patch:$patch);
  let assemblyFormat = "attr-dict `:` type($patch)";
  let hasVerifier = 0;
}

def SparseLt_PatchLoadOp : SparseLt_PatchOp<"load"> {
  let summary = "Loads a patch from global memory";
  let description = [{
    Each access takes `width` elements along the view's contiguous axis, and is
    aligned to its size. The edges are `clamp` or `inside`, as for `tile.load`.
    If `mask` is false nothing is read, and the patch is zero.

    ```mlir
    %p = sparselt.patch.load %x[%b, %k, %n] inside clamp width 4 if %more
        : !view -> tensor<4x8xf32>
    ```
  }];
  let arguments = (ins Arg<SparseLt_AnyView, "", [MemRead]>:$view, I32:$batch,
                       I32:$row, I32:$column, SparseLt_EdgeAttr:$row_edge,
                       SparseLt_EdgeAttr:$column_edge, I32Attr:$width,
                       Optional<I1>:$mask);
  let results = (outs SparseLt_Patch:$patch);
  let assemblyFormat = [{
    $view `[` $batch `,` $row `,` $column `]` `` $row_edge `` $column_edge
    `width` $width (`if` $mask^)? attr-dict `:` type($view) `->` type($patch)
  }];
}

def SparseLt_PatchStoreOp : SparseLt_PatchOp<"store"> {
  let summary = "Stores a patch to global memory";
  let description = [{
    Leaves out the rows from `end` on, and the columns past the view's.

    ```mlir
    sparselt.patch.store %p, %y[%b, %m, %n] until %end width 4
        : tensor<4x8xf32>, !view
    ```
  }];
  let arguments = (ins SparseLt_Patch:$patch,
                       Arg<SparseLt_AnyView, "", [MemWrite]>:$view, I32:$batch,
                       I32:$row, I32:$column, I32:$end, I32Attr:$width);
  let assemblyFormat = [{
    $patch `,` $view `[` $batch `,` $row `,` $column `]` `until` $end
    `width` $width attr-dict `:` type($patch) `,` type($view)
  }];
}

def SparseLt_PatchUnpackOp : SparseLt_PatchOp<"unpack", [Pure]> {
  let summary = "The elements of a patch, row by row";
  let description = [{
    `%pair:2 = sparselt.patch.unpack %p : tensor<1x2xi32> -> i32, i32`
  }];
  let arguments = (ins SparseLt_Patch:$patch);
  let results = (outs Variadic<SparseLt_PatchElement>:$elements);
  let assemblyFormat = "$patch attr-dict `:` type($patch) `->` type($elements)";
}

def SparseLt_PatchMultiplyOp : SparseLt_PatchOp<"multiply", [
    Pure, AllTypesMatch<["accumulator", "result"]>]> {
  let summary = "Adds the matrix product of two patches to a third";
  let description = [{
    ```mlir
    %next = sparselt.patch.multiply %a, %x, %sums
        : tensor<4x2xf32>, tensor<2x8xf32>, tensor<4x8xf32>
    ```
  }];
  let arguments = (ins SparseLt_Patch:$lhs, SparseLt_Patch:$rhs,
                       SparseLt_Patch:$accumulator);
  let results = (outs SparseLt_Patch:$result);
  let assemblyFormat = [{
    $lhs `,` $rhs `,` $accumulator attr-dict
    `:` type($lhs) `,` type($rhs) `,` type($accumulator)
  }];
}

def SparseLt_PatchExchangeOp : SparseLt_PatchOp<"exchange"> {
  let summary = "Adds the patches of two lanes, which may then halve the sum";
  let description = [{
    The lanes' numbers differ in the bit `distance`, and the whole wave takes
    part. If the result has half the rows or half the columns, the lower lane
    gets the first half.

    ```mlir
    %half = sparselt.patch.exchange %sums distance 2
        : tensor<4x8xf32> -> tensor<4x4xf32>
    ```
  }];
  let arguments = (ins SparseLt_Patch:$patch, I32Attr:$distance);
  let results = (outs SparseLt_Patch:$result);
  let assemblyFormat = [{
    $patch `distance` $distance attr-dict `:` type($patch) `->` type($result)
  }];
}

def SparseLt_PatchMapOp : SparseLt_PatchOp<"map", [Pure, IsolatedFromAbove]> {
  let summary = "Applies a region to each element of patches";
  let description = [{
    Scalar operands pass unchanged.

    ```mlir
    %sum = sparselt.patch.map %a, %b : (!p, !p) -> !p {
    ^bb0(%x: f32, %y: f32):
      %z = arith.addf %x, %y : f32
      sparselt.yield %z : f32
    }
    ```
  }];
  let arguments = (ins Variadic<SparseLt_Patch>:$inputs);
  let results = (outs Variadic<SparseLt_Patch>:$results);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = [{
    $inputs attr-dict `:` functional-type($inputs, $results) $region
  }];
  let hasRegionVerifier = 1;
}

#endif // SPARSELT_DIALECT_ROWOPS_TD
