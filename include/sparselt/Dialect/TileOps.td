//===- TileOps.td - Ops that a workgroup executes together -*- tablegen -*-===//
//
// A view is a kernel argument of batches x rows x columns, where a stride of 0
// broadcasts. An origin is the batch, row and column at which a tile starts in
// its view; it is the same in all threads, and splits no thread's run. A fourth
// number is a column at which the view is taken to end.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_DIALECT_TILEOPS_TD
#define SPARSELT_DIALECT_TILEOPS_TD

include "sparselt/Dialect/Base.td"
include "mlir/Interfaces/InferTypeOpInterface.td"

class SparseLt_TileOp<string mnemonic, list<Trait> traits = []>
    : SparseLt_Op<"tile." # mnemonic, traits> {
  let hasVerifier = 1;
}

def SparseLt_Origin : Variadic<I32>;
def SparseLt_Interleave : DefaultValuedOptionalAttr<I32Attr, "0">;

def SparseLt_TileZeroOp : SparseLt_TileOp<"zero", [Pure]> {
  let summary = "A tile of zeros";
  let description = [{ `%acc = sparselt.tile.zero : !sums` }];
  let results = (outs SparseLt_TileType:$tile);
  let assemblyFormat = "attr-dict `:` qualified(type($tile))";
  let hasVerifier = 0;
}

def SparseLt_TileLoadOp : SparseLt_TileOp<"load", [AttrSizedOperandSegments]> {
  let summary = "Loads a tile from global memory";
  let description = [{
    One keyword for the rows and one for the columns say what lies past the
    view's end: `zero`; `clamp`, copies of elements that exist, for a tile that
    starts within the view; or `inside`, a promise that the tile ends in time.
    While `enable` is false nothing is read, and the tile is zero.

    With `interleave`, the tile takes that many rows from the first half of the
    view and as many from the second, in turn. The origin and the edge are then
    those of a half.

    ```mlir
    %t = sparselt.tile.load %x[%b, %n, %k] clamp zero if %more : !view -> !tile
    ```
  }];
  let arguments = (ins Arg<SparseLt_View, "", [MemRead]>:$view,
                       SparseLt_Origin:$origin, SparseLt_EdgeAttr:$row_edge,
                       SparseLt_EdgeAttr:$col_edge, Optional<I1>:$enable,
                       SparseLt_Interleave:$interleave);
  let results = (outs SparseLt_TileType:$tile);
  let assemblyFormat = [{
    $view `[` $origin `]` `` $row_edge `` $col_edge (`if` $enable^)? attr-dict
    `:` type($view) `->` qualified(type($tile))
  }];
}

def SparseLt_TileStoreOp : SparseLt_TileOp<"store"> {
  let summary = "Stores the part of a tile that lies within its view";
  let description = [{
    `sparselt.tile.store %t, %d[%b, %m, %n] : !tile, !view`
  }];
  let arguments = (ins SparseLt_TileType:$tile,
                       Arg<SparseLt_View, "", [MemWrite]>:$view,
                       SparseLt_Origin:$origin);
  let assemblyFormat = [{
    $tile `,` $view `[` $origin `]` attr-dict
    `:` qualified(type($tile)) `,` type($view)
  }];
}

def SparseLt_TileFlagOp : SparseLt_TileOp<"flag"> {
  let summary = "Sets a view's first element to 1 if the tile has a non-zero";
  let description = [{ `sparselt.tile.flag %t, %invalid : !tile, !view` }];
  let arguments = (ins SparseLt_TileType:$tile,
                       Arg<SparseLt_View, "", [MemWrite]>:$view);
  let assemblyFormat = [{
    $tile `,` $view attr-dict `:` qualified(type($tile)) `,` type($view)
  }];
}

def SparseLt_TileLargestOp : SparseLt_TileOp<"largest"> {
  let summary = "The largest magnitude in a tile, or NaN if it has one";
  let description = [{
    The waves meet in `scratch`, which has an f32 for each of them.

    ```mlir
    %largest = sparselt.tile.largest %t, %scratch : !tile, !shared
    ```
  }];
  let arguments = (ins SparseLt_TileType:$tile,
                       Arg<SparseLt_SharedType, "", [MemRead, MemWrite]>:$scratch);
  let results = (outs F32:$largest);
  let assemblyFormat = [{
    $tile `,` $scratch attr-dict
    `:` qualified(type($tile)) `,` qualified(type($scratch))
  }];
}

def SparseLt_TileKeepLargestOp : SparseLt_TileOp<"keep_largest", [
    Pure, AllTypesMatch<["largest", "result"]>]> {
  let summary = "Has each thread note the largest magnitude that it holds";
  let description = [{
    `largest` has one element in each thread. Only the part of the tile counts
    that lies within `bounds`. A NaN is above all numbers.

    ```mlir
    %next = sparselt.tile.keep_largest %t within %d[%b, %m, %n] into %so_far
        : !tile, !view, !few
    ```
  }];
  let arguments = (ins SparseLt_TileType:$tile, SparseLt_TileType:$largest,
                       SparseLt_View:$bounds, SparseLt_Origin:$origin);
  let results = (outs SparseLt_TileType:$result);
  let assemblyFormat = [{
    $tile `within` $bounds `[` $origin `]` `into` $largest attr-dict
    `:` qualified(type($tile)) `,` type($bounds) `,` qualified(type($largest))
  }];
}

def SparseLt_TileMaximizeOp : SparseLt_TileOp<"maximize"> {
  let summary = "Raises a view's first element to a tile's largest magnitude";
  let description = [{
    Workgroups may do this at the same time. A NaN is above all numbers.

    ```mlir
    sparselt.tile.maximize %t, %amax : !tile, !view
    ```
  }];
  let arguments = (ins SparseLt_TileType:$tile,
                       Arg<SparseLt_View, "", [MemRead, MemWrite]>:$view);
  let assemblyFormat = [{
    $tile `,` $view attr-dict `:` qualified(type($tile)) `,` type($view)
  }];
}

def SparseLt_TileFindGroupOp : SparseLt_Op<"tile.find_group"> {
  let summary = "Finds the group of tokens that a column of tiles belongs to";
  let description = [{
    Each batch of `counts` is a group, whose tokens follow those of the last and
    are cut into columns that are `width` wide. For the group that has column
    `number`, the results are the batch, the number of its first column, and
    where its tokens start and end. All are 0 if there is none. Tokens are
    counted up to 2^30.

    ```mlir
    %batch, %first, %start, %end =
        sparselt.tile.find_group %number in %counts width 16 : !view
    ```
  }];
  let arguments = (ins I32:$number,
                       Arg<MemRefRankOf<[I32], [3]>, "", [MemRead]>:$counts,
                       ConfinedAttr<I32Attr, [IntPositive]>:$width);
  let results = (outs I32:$batch, I32:$first, I32:$start, I32:$end);
  let assemblyFormat = [{
    $number `in` $counts `width` $width attr-dict `:` type($counts)
  }];
  let hasVerifier = 1;
}

def SparseLt_TileMmaOp : SparseLt_TileOp<"mma", [
    Pure, AllTypesMatch<["accumulator", "result"]>]> {
  let summary = "Adds the product of a sparse and a dense tile to a third";
  let description = [{
    The dense tile is n x k. All tiles are in the layouts that the instruction
    asks for. With `promote` the product is summed from zero and then added in
    f32, for instructions whose own accumulator is less exact.

    ```mlir
    %next = sparselt.tile.mma "smfmac_16x16x32_b16" %v, %p, %x, %acc
        : !values, !positions, !dense, !sums
    ```
  }];
  let arguments = (ins StrAttr:$instruction, SparseLt_TileType:$values,
                       SparseLt_TileType:$positions, SparseLt_TileType:$dense,
                       SparseLt_TileType:$accumulator, UnitAttr:$promote);
  let results = (outs SparseLt_TileType:$result);
  let assemblyFormat = [{
    $instruction (`promote` $promote^)? $values `,` $positions `,` $dense `,`
    $accumulator attr-dict `:` qualified(type($values)) `,`
    qualified(type($positions)) `,` qualified(type($dense)) `,`
    qualified(type($accumulator))
  }];
}

def SparseLt_TileMapOp : SparseLt_TileOp<"map", [Pure, IsolatedFromAbove]> {
  let summary = "Applies a region to each element, or each block, of tiles";
  let description = [{
    All tiles are cut into the same `grid` of blocks, and a block lies within
    one thread. The region takes and yields the elements of one block of each
    tile, row by row. Scalar operands pass unchanged.

    ```mlir
    %sum = sparselt.tile.map %a, %b grid [64, 16] : (!t, !t) -> !t {
    ^bb0(%x: f32, %y: f32):
      %z = arith.addf %x, %y : f32
      sparselt.yield %z : f32
    }
    ```
  }];
  let arguments = (ins Variadic<AnyType>:$inputs,
                       ConfinedAttr<DenseI32ArrayAttr, [DenseArrayCount<2>]>:$grid);
  let results = (outs Variadic<SparseLt_TileType>:$results);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = [{
    $inputs `grid` $grid attr-dict `:` functional-type($inputs, $results) $region
  }];
  let hasRegionVerifier = 1;
  let extraClassDeclaration = [{
    Coord getBlockShape(TileType type) {
      return {type.getRows() / getGrid()[0], type.getCols() / getGrid()[1]};
    }
    /// What the region sees of inputs or results of these types.
    ::llvm::SmallVector<::mlir::Type> getScalarTypes(::mlir::TypeRange types);
  }];
}

def SparseLt_TileEpilogueOp : SparseLt_TileOp<"epilogue", [
    AttrSizedOperandSegments, IsolatedFromAbove]> {
  let summary = "Runs a matmul's epilogue on a tile of sums, and stores it";
  let description = [{
    The inputs, guards and region are those of `sparselt.matmul`, with every
    shaped operand as a view of batch x m x n. With `interleave`, the region gets
    the two sums that `tile.unzip` gives.

    ```mlir
    sparselt.tile.epilogue %acc[%b, %m, %n] : !sums
        ins(%bias : !view) guards [-1] outs(%d : !view) { ... }
    ```
  }];
  let arguments = (ins SparseLt_TileType:$sums, SparseLt_Origin:$origin,
                       Variadic<AnyTypeOf<[SparseLt_View, SparseLt_Scalar]>>:$inputs,
                       DenseI32ArrayAttr:$guards,
                       Variadic<SparseLt_View>:$outputs,
                       SparseLt_Interleave:$interleave);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = [{
    $sums `[` $origin `]` `:` qualified(type($sums))
    (`ins` `(` $inputs^ `:` type($inputs) `)`)? `guards` $guards
    `outs` `(` $outputs `:` type($outputs) `)` attr-dict-with-keyword $region
  }];
  let hasRegionVerifier = 1;
}

def SparseLt_TileSliceOp : SparseLt_TileOp<"slice", [Pure]> {
  let summary = "Takes whole atoms out of a tile";
  let description = [{
    `%part = sparselt.tile.slice %acc[0, 32] : !whole -> !part`
  }];
  let arguments = (ins SparseLt_TileType:$source,
                       ConfinedAttr<DenseI32ArrayAttr, [DenseArrayCount<2>]>:$origin);
  let results = (outs SparseLt_TileType:$tile);
  let assemblyFormat = [{
    $source `` $origin attr-dict
    `:` qualified(type($source)) `->` qualified(type($tile))
  }];
}

def SparseLt_TileUnzipOp : SparseLt_TileOp<"unzip", [
    Pure, AllTypesMatch<["first", "second"]>]> {
  let summary = "Deals the rows of a tile to two tiles";
  let description = [{
    They get `rows` at a time, in turn. A thread must hold rows that lie so far
    apart, so nothing moves.

    ```mlir
    %gate, %up = sparselt.tile.unzip %acc by 8 : !whole -> !half
    ```
  }];
  let arguments = (ins SparseLt_TileType:$source, I32Attr:$rows);
  let results = (outs SparseLt_TileType:$first, SparseLt_TileType:$second);
  let assemblyFormat = [{
    $source `by` $rows attr-dict
    `:` qualified(type($source)) `->` qualified(type($first))
  }];
  let extraClassDeclaration = [{
    static TileType getHalfType(TileType source, int rows);
  }];
}

//===----------------------------------------------------------------------===//
// Shared memory
//===----------------------------------------------------------------------===//

def SparseLt_TileAllocOp : SparseLt_TileOp<"alloc"> {
  let summary = "Reserves shared memory until its last use";
  let description = [{
    A buffer that is reserved later may take the same place, so a barrier must
    come between the last use of one and the first use of the other.

    ```mlir
    %ring = sparselt.tile.alloc : !sparselt.shared<2x128x64xf16, #swizzled>
    ```
  }];
  let results = (outs Res<SparseLt_SharedType, "", [MemAlloc]>:$buffer);
  let assemblyFormat = "attr-dict `:` qualified(type($buffer))";
  let hasVerifier = 0;
}

def SparseLt_TileWriteOp : SparseLt_TileOp<"write"> {
  let summary = "Writes a tile to a slot of shared memory";
  let description = [{
    `sparselt.tile.write %t, %ring[%slot] : !tile, !shared`
  }];
  let arguments = (ins SparseLt_TileType:$tile,
                       Arg<SparseLt_SharedType, "", [MemWrite]>:$buffer,
                       I32:$slot);
  let assemblyFormat = [{
    $tile `,` $buffer `[` $slot `]` attr-dict
    `:` qualified(type($tile)) `,` qualified(type($buffer))
  }];
}

def SparseLt_TileReadOp : SparseLt_TileOp<"read", [AttrSizedOperandSegments]> {
  let summary = "Reads a tile from a slot of shared memory";
  let description = [{
    The tile starts at `row`, a multiple of the rows of the buffer's atom. With
    `from`, it is read from that workgroup of the cluster.

    ```mlir
    %t = sparselt.tile.read %ring[%slot] : !shared -> !tile
    ```
  }];
  let arguments = (ins Arg<SparseLt_SharedType, "", [MemRead]>:$buffer,
                       I32:$slot, Optional<I32>:$row, Optional<I32>:$rank);
  let results = (outs SparseLt_TileType:$tile);
  let assemblyFormat = [{
    $buffer `[` $slot `]` (`row` $row^)? (`from` $rank^)? attr-dict
    `:` qualified(type($buffer)) `->` qualified(type($tile))
  }];
}

def SparseLt_TileCopyAsyncOp
    : SparseLt_TileOp<"copy_async", [AttrSizedOperandSegments]> {
  let summary = "Starts copying a tile from global to shared memory";
  let description = [{
    The same as `tile.load` into the given layout and then `tile.write`, without
    passing through registers. See `sparselt.await_copies`. gfx950 takes only
    the length of a run and the number of threads from the layout: its threads
    fill the slot in the order of its addresses.

    ```mlir
    sparselt.tile.copy_async %x[%b, %n, %k] clamp zero by #layout
        to %ring[%slot] : !view, !shared
    ```
  }];
  let arguments = (ins Arg<SparseLt_View, "", [MemRead]>:$view,
                       SparseLt_Origin:$origin, SparseLt_EdgeAttr:$row_edge,
                       SparseLt_EdgeAttr:$col_edge, Optional<I1>:$enable,
                       Arg<SparseLt_SharedType, "", [MemWrite]>:$buffer,
                       I32:$slot, SparseLt_LayoutAttr:$layout,
                       SparseLt_Interleave:$interleave);
  let assemblyFormat = [{
    $view `[` $origin `]` `` $row_edge `` $col_edge (`if` $enable^)?
    `by` qualified($layout) `to` $buffer `[` $slot `]` attr-dict
    `:` type($view) `,` qualified(type($buffer))
  }];
  let extraClassDeclaration = [{
    /// The tile as the threads share it out.
    TileType getTileType();
  }];
}

def SparseLt_CommitCopiesOp : SparseLt_Op<"commit_copies"> {
  let summary = "Closes a group of this thread's asynchronous copies";
  let description = [{ `sparselt.commit_copies` }];
  let assemblyFormat = "attr-dict";
}

def SparseLt_AwaitCopiesOp : SparseLt_Op<"await_copies"> {
  let summary = "Waits for all but the latest groups of this thread's copies";
  let description = [{ `sparselt.await_copies pending 1` }];
  let arguments = (ins ConfinedAttr<I32Attr, [IntNonNegative]>:$pending);
  let assemblyFormat = "`pending` $pending attr-dict";
}

def SparseLt_BarrierOp : SparseLt_Op<"barrier"> {
  let summary = "Waits for the workgroup, and orders its use of shared memory";
  let description = [{
    Unlike `gpu.barrier` it leaves global loads in flight. With an `id`, only
    that many `threads` meet, which NVIDIA alone can do.

    ```mlir
    sparselt.barrier
    sparselt.barrier id %id threads 128
    ```
  }];
  let arguments = (ins Optional<I32>:$id, OptionalAttr<I32Attr>:$threads);
  let builders = [OpBuilder<(ins), [{ build($_builder, $_state, ::mlir::Value(), ::mlir::IntegerAttr()); }]>];
  let assemblyFormat = "(`id` $id^ `threads` $threads)? attr-dict";
  let hasVerifier = 1;
}

#endif // SPARSELT_DIALECT_TILEOPS_TD
