//===- HopperOps.td - sm_90a's asynchronous units ----------*- tablegen -*-===//

#ifndef SPARSELT_DIALECT_HOPPEROPS_TD
#define SPARSELT_DIALECT_HOPPEROPS_TD

include "sparselt/Dialect/TileOps.td"

class SparseLt_HopperOp<string mnemonic, list<Trait> traits = []>
    : SparseLt_Op<"hopper." # mnemonic, traits>;

def SparseLt_Box : ConfinedAttr<DenseI32ArrayAttr, [
    DenseArrayCount<2>, DenseArrayStrictlyPositive<DenseI32ArrayAttr>]>;

def SparseLt_HopperTensorMapOp : SparseLt_HopperOp<"tensor_map", [Pure]> {
  let summary = "Describes a view to the copy engine, on the host";
  let description = [{
    One copy moves a `box` of rows and columns. In shared memory its contiguous
    side is swizzled by its own width, if that is 32, 64 or 128 bytes. With
    `last`, the box has only the lines that are left for the last of its kind.
    With `interleave`, as in `tile.load`, a row has three coordinates: its place
    in a run, its half, and its run.

    ```mlir
    %map = sparselt.hopper.tensor_map %x box [128, 64] : !view
    ```
  }];
  let arguments = (ins SparseLt_View:$view, SparseLt_Box:$box, UnitAttr:$last,
                       SparseLt_Interleave:$interleave);
  let results = (outs SparseLt_TensorMapType:$map);
  let assemblyFormat = [{
    $view `box` $box (`last` $last^)? attr-dict `:` type($view)
  }];
  let hasVerifier = 1;
}

def SparseLt_HopperSignalsOp : SparseLt_HopperOp<"signals"> {
  let summary = "Reserves and initialises mbarriers";
  let description = [{
    Each flips its phase after `arrivals` arrivals and all expected bytes. A
    barrier must come before their first use.

    ```mlir
    %full = sparselt.hopper.signals 4 arrivals 1
    ```
  }];
  let arguments = (ins ConfinedAttr<I32Attr, [IntPositive, IntMaxValue<16>]>:$count,
                       ConfinedAttr<I32Attr, [IntPositive]>:$arrivals);
  let results = (outs SparseLt_SignalsType:$signals);
  let assemblyFormat = "$count `arrivals` $arrivals attr-dict";
}

def SparseLt_HopperWaitOp : SparseLt_HopperOp<"wait"> {
  let summary = "Waits until a signal has completed the phase of this parity";
  let description = [{ `sparselt.hopper.wait %full[%slot], %parity` }];
  let arguments = (ins SparseLt_SignalsType:$signals, I32:$slot, I32:$parity);
  let assemblyFormat = "$signals `[` $slot `]` `,` $parity attr-dict";
}

def SparseLt_HopperArriveOp : SparseLt_HopperOp<"arrive", [AttrSizedOperandSegments]> {
  let summary = "Arrives at a signal";
  let description = [{
    `at` names another workgroup of the cluster. With `expect` the signal also
    waits for that many bytes of copies. With `after_copies` the arrival happens
    once this thread's `tile.copy_async` ops have finished.

    ```mlir
    sparselt.hopper.arrive %full[%slot] expect %bytes
    ```
  }];
  let arguments = (ins SparseLt_SignalsType:$signals, I32:$slot,
                       Optional<I32>:$rank, Optional<I32>:$expect,
                       UnitAttr:$after_copies);
  let assemblyFormat = [{
    $signals `[` $slot `]`
    oilist(`at` $rank | `expect` $expect | `after_copies` $after_copies)
    attr-dict
  }];
  let hasVerifier = 1;
}

def SparseLt_HopperLoadOp
    : SparseLt_HopperOp<"load", [AttrSizedOperandSegments]> {
  let summary = "Has the copy engine fetch one box into shared memory";
  let description = [{
    The origin is in the order of the map, contiguous axis first. The box lands
    `offset` bytes into the slot, and its bytes count towards the signal. With `multicast`, both happen in each workgroup of that mask.
    `streaming` data is the first to leave the L2 cache.

    ```mlir
    sparselt.hopper.load %map[%k, %m] to %ring[%slot] offset %bytes
        signal %full[%step] : !shared
    ```
  }];
  let arguments = (ins SparseLt_TensorMapType:$map, SparseLt_Origin:$origin,
                       SparseLt_SharedType:$buffer, I32:$slot, I32:$offset,
                       SparseLt_SignalsType:$signals, I32:$signal,
                       Optional<I32>:$multicast,
                       Optional<I1>:$streaming);
  let assemblyFormat = [{
    $map `[` $origin `]` `to` $buffer `[` $slot `]` `offset` $offset
    `signal` $signals `[` $signal `]`
    (`multicast` $multicast^)? (`streaming` $streaming^)?
    attr-dict `:` qualified(type($buffer))
  }];
  let hasVerifier = 1;
}

def SparseLt_HopperPrefetchOp : SparseLt_HopperOp<"prefetch"> {
  let summary = "Has the copy engine fetch a map ahead of its first use";
  let description = [{ `sparselt.hopper.prefetch %map` }];
  let arguments = (ins SparseLt_TensorMapType:$map);
  let assemblyFormat = "$map attr-dict";
}

def SparseLt_HopperBorrowOp : SparseLt_HopperOp<"borrow", [Pure]> {
  let summary = "Takes the memory of spent rows of a slot as another buffer";
  let description = [{
    The result starts where `row` does, a multiple of the rows of the atom.

    ```mlir
    %staging = sparselt.hopper.borrow %values[%slot] row %row : !shared -> !other
    ```
  }];
  let arguments = (ins SparseLt_SharedType:$buffer, I32:$slot, I32:$row);
  let results = (outs SparseLt_SharedType:$result);
  let assemblyFormat = [{
    $buffer `[` $slot `]` `row` $row attr-dict
    `:` qualified(type($buffer)) `->` qualified(type($result))
  }];
  let hasVerifier = 1;
}

def SparseLt_HopperStoreOp : SparseLt_HopperOp<"store"> {
  let summary = "Has the copy engine store one box from shared memory";
  let description = [{
    What lies outside the view is dropped.

    ```mlir
    sparselt.hopper.store %staging[%slot] offset %bytes to %map[%m, %n] : !shared
    ```
  }];
  let arguments = (ins SparseLt_SharedType:$buffer, I32:$slot, I32:$offset,
                       SparseLt_TensorMapType:$map, SparseLt_Origin:$origin);
  let assemblyFormat = [{
    $buffer `[` $slot `]` `offset` $offset `to` $map `[` $origin `]` attr-dict
    `:` qualified(type($buffer))
  }];
  let hasVerifier = 1;
}

def SparseLt_HopperMmaOp : SparseLt_HopperOp<"mma", [
    AllTypesMatch<["accumulator", "result"]>]> {
  let summary = "`tile.mma` for a warp group, with both factors in shared memory";
  let description = [{
    Multiplies the values from `row` on by the dense slot, and waits for the
    result. Values and positions may cover several steps, of which this is
    number `step`.

    ```mlir
    %next = sparselt.hopper.mma %values[%i] row %row, %p step 0, %dense[%j], %acc
        : !shared_values, !positions, !shared_dense, !sums
    ```
  }];
  let arguments = (ins SparseLt_SharedType:$values, I32:$values_slot, I32:$row,
                       SparseLt_TileType:$positions, I32Attr:$step,
                       SparseLt_SharedType:$dense, I32:$dense_slot,
                       SparseLt_TileType:$accumulator, UnitAttr:$promote);
  let results = (outs SparseLt_TileType:$result);
  let assemblyFormat = [{
    (`promote` $promote^)? $values `[` $values_slot `]` `row` $row `,`
    $positions `step` $step `,` $dense `[` $dense_slot `]` `,` $accumulator
    attr-dict `:` qualified(type($values)) `,` qualified(type($positions)) `,`
    qualified(type($dense)) `,` qualified(type($accumulator))
  }];
  let hasVerifier = 1;
}

#endif // SPARSELT_DIALECT_HOPPEROPS_TD
