// RUN: sparselt-opt %s --split-input-file --verify-diagnostics

#rows = #sparselt.layout<element = [(0, 1), (0, 2)], thread = [(0, 4), (0, 8), (1, 0), (2, 0), (4, 0)]>
!tile = !sparselt.tile<16x16xf32, #rows>
!view = memref<?x?x?xf32>
func.func @origin_without_a_batch(%x: !view, %i: i32) {
  // expected-error @+1 {{expected an origin of batch, row and column}}
  %t = sparselt.tile.load %x[%i, %i] zero zero : !view -> !tile
  return
}

// -----

#rows = #sparselt.layout<element = [(0, 1), (0, 2)], thread = [(0, 4), (0, 8), (1, 0), (2, 0), (4, 0)]>
!tile = !sparselt.tile<16x16xf32, #rows>
func.func @view_without_strides(%x: memref<4x4x4xf32, affine_map<(b, r, c) -> (b, r floordiv 2, c)>>, %i: i32) {
  // expected-error @+1 {{expected a strided view}}
  %t = sparselt.tile.load %x[%i, %i, %i] zero zero : memref<4x4x4xf32, affine_map<(b, r, c) -> (b, r floordiv 2, c)>> -> !tile
  return
}

// -----

#rows = #sparselt.layout<element = [(0, 1), (0, 2)], thread = [(0, 4), (0, 8), (1, 0), (2, 0), (4, 0)]>
!tile = !sparselt.tile<16x16xf32, #rows>
func.func @load_converts(%x: memref<?x?x?xf16>, %i: i32) {
  // expected-error @+1 {{expected a view of 'f32'}}
  %t = sparselt.tile.load %x[%i, %i, %i] zero zero : memref<?x?x?xf16> -> !tile
  return
}

// -----

#rows = #sparselt.layout<element = [(0, 1), (0, 2)], thread = [(0, 4), (0, 8), (1, 0), (2, 0), (4, 0)]>
!tile = !sparselt.tile<16x16xf32, #rows>
func.func @store_converts(%t: !tile, %y: memref<?x?x?xf16>, %i: i32) {
  // expected-error @+1 {{expected a view of 'f32'}}
  sparselt.tile.store %t, %y[%i, %i, %i] : !tile, memref<?x?x?xf16>
  return
}

// -----

#rows = #sparselt.layout<element = [(0, 1), (0, 2)], thread = [(0, 4), (0, 8), (1, 0), (2, 0), (4, 0)]>
!tile = !sparselt.tile<16x16xf32, #rows>
func.func @flag_of_floats(%t: !tile, %flag: memref<1x1x1xi32>) {
  // expected-error @+1 {{expected a tile and a view of i32}}
  sparselt.tile.flag %t, %flag : !tile, memref<1x1x1xi32>
  return
}

// -----

#rows = #sparselt.layout<element = [(0, 1), (0, 2)], thread = [(0, 4), (0, 8), (1, 0), (2, 0), (4, 0)]>
#plain = #sparselt.layout<element = [(0, 1), (0, 2), (0, 4), (0, 8)]>
!shared = !sparselt.shared<2x16x16xf32, #plain>
func.func @read_converts(%ring: !shared, %slot: i32) {
  // expected-error @+1 {{expected the tile to have the slot's type and columns, and to fit it}}
  %t = sparselt.tile.read %ring[%slot] : !shared -> !sparselt.tile<16x16xf16, #rows>
  return
}

// -----

#rows = #sparselt.layout<element = [(0, 1), (0, 2)], thread = [(0, 4), (0, 8), (1, 0), (2, 0), (4, 0)]>
#plain = #sparselt.layout<element = [(0, 1), (0, 2), (0, 4), (0, 8)]>
!shared = !sparselt.shared<2x16x16xf32, #plain>
func.func @read_too_many_columns(%ring: !shared, %slot: i32) {
  // expected-error @+1 {{expected the tile to have the slot's type and columns, and to fit it}}
  %t = sparselt.tile.read %ring[%slot] : !shared -> !sparselt.tile<16x32xf32, #rows>
  return
}

// -----

#rows = #sparselt.layout<element = [(0, 1), (0, 2)], thread = [(0, 4), (0, 8), (1, 0), (2, 0), (4, 0)]>
#plain = #sparselt.layout<element = [(0, 1), (0, 2), (0, 4), (0, 8)]>
!shared = !sparselt.shared<2x16x16xf32, #plain>
func.func @write_too_many_rows(%t: !sparselt.tile<32x16xf32, #rows>, %ring: !shared, %slot: i32) {
  // expected-error @+1 {{expected the tile to have the slot's type and columns, and to fit it}}
  sparselt.tile.write %t, %ring[%slot] : !sparselt.tile<32x16xf32, #rows>, !shared
  return
}

// -----

#rows = #sparselt.layout<element = [(0, 1), (0, 2)], thread = [(0, 4), (0, 8), (1, 0), (2, 0), (4, 0)]>
#plain = #sparselt.layout<element = [(0, 1), (0, 2), (0, 4), (0, 8)]>
!shared = !sparselt.shared<2x16x16xf32, #plain>
func.func @copy_converts(%x: memref<?x?x?xf16>, %ring: !shared, %i: i32) {
  // expected-error @+1 {{expected a view of 'f32'}}
  sparselt.tile.copy_async %x[%i, %i, %i] zero zero by #rows to %ring[%i] : memref<?x?x?xf16>, !shared
  return
}

// -----

#plain = #sparselt.layout<element = [(0, 1), (0, 2), (0, 4), (0, 8)]>
!shared = !sparselt.shared<2x16x16xf32, #plain>
!view = memref<?x?x?xf32>
func.func @copy_without_threads(%x: !view, %ring: !shared, %i: i32) {
  // expected-error @+1 {{expected a layout over at least 32 threads}}
  sparselt.tile.copy_async %x[%i, %i, %i] zero zero by #plain to %ring[%i] : !view, !shared
  return
}

// -----

func.func @barrier_without_threads(%id: i32) {
  // expected-error @+1 {{expected both an id and threads, or neither}}
  "sparselt.barrier"(%id) : (i32) -> ()
  return
}

// -----

func.func @await_the_future() {
  // expected-error @+1 {{attribute 'pending' failed to satisfy constraint}}
  sparselt.await_copies pending -1
  return
}

// -----

#rows = #sparselt.layout<element = [(0, 1), (0, 2)], thread = [(0, 4), (0, 8), (1, 0), (2, 0), (4, 0)]>
!tile = !sparselt.tile<16x16xf32, #rows>
func.func @slice_splits_an_atom(%t: !tile) {
  // expected-error @+1 {{expected whole atoms of the source, in its layout}}
  %part = sparselt.tile.slice %t[4, 0] : !tile -> !sparselt.tile<8x16xf32, #rows>
  return
}

// -----

#rows = #sparselt.layout<element = [(0, 1), (0, 2)], thread = [(0, 4), (0, 8), (1, 0), (2, 0), (4, 0)]>
!tile = !sparselt.tile<16x16xf32, #rows>
func.func @slice_past_the_end(%t: !tile) {
  // expected-error @+1 {{expected whole atoms of the source, in its layout}}
  %part = sparselt.tile.slice %t[16, 0] : !tile -> !sparselt.tile<8x16xf32, #rows>
  return
}

// -----

#rows = #sparselt.layout<element = [(0, 1), (0, 2)], thread = [(0, 4), (0, 8), (1, 0), (2, 0), (4, 0)]>
#columns = #sparselt.layout<element = [(0, 1), (0, 2)], thread = [(1, 0), (2, 0), (4, 0), (0, 4), (0, 8)]>
!tile = !sparselt.tile<16x16xf32, #rows>
func.func @slice_changes_the_layout(%t: !tile) {
  // expected-error @+1 {{expected whole atoms of the source, in its layout}}
  %part = sparselt.tile.slice %t[0, 0] : !tile -> !sparselt.tile<8x16xf32, #columns>
  return
}

// -----

#quads = #sparselt.layout<element = [(0, 1), (8, 0)], thread = [(0, 2), (0, 4), (1, 0), (2, 0), (4, 0)]>
#values = #sparselt.layout<element = [(0, 1), (8, 0), (0, 8), (0, 16)], thread = [(0, 2), (0, 4), (1, 0), (2, 0), (4, 0)]>
#dense = #sparselt.layout<element = [(0, 1), (0, 8), (0, 16), (0, 32)], thread = [(0, 2), (0, 4), (1, 0), (2, 0), (4, 0)]>
!v = !sparselt.tile<16x32xf16, #values>
!p = !sparselt.tile<16x8xi8, #quads>
!x = !sparselt.tile<8x64xf16, #dense>
!s = !sparselt.tile<16x8xi32, #quads>
func.func @floats_summed_in_i32(%v: !v, %p: !p, %x: !x, %s: !s) {
  // expected-error @+1 {{expected factors of one type, i8 positions, and f32 or i32 sums}}
  %next = sparselt.tile.mma "mma_sp_16x8x32_b16" %v, %p, %x, %s : !v, !p, !x, !s
  return
}

// -----

#quads = #sparselt.layout<element = [(0, 1), (8, 0)], thread = [(0, 2), (0, 4), (1, 0), (2, 0), (4, 0)]>
#values = #sparselt.layout<element = [(0, 1), (8, 0), (0, 8), (0, 16)], thread = [(0, 2), (0, 4), (1, 0), (2, 0), (4, 0)]>
#dense = #sparselt.layout<element = [(0, 1), (0, 8), (0, 16), (0, 32)], thread = [(0, 2), (0, 4), (1, 0), (2, 0), (4, 0)]>
!v = !sparselt.tile<16x32xf16, #values>
!p = !sparselt.tile<16x8xi8, #quads>
!x = !sparselt.tile<8x128xf16, #dense>
!s = !sparselt.tile<16x8xf32, #quads>
func.func @factors_disagree_on_k(%v: !v, %p: !p, %x: !x, %s: !s) {
  // expected-error @+1 {{expected m x k/2 values, n x k dense elements and m x n sums}}
  %next = sparselt.tile.mma "mma_sp_16x8x32_b16" %v, %p, %x, %s : !v, !p, !x, !s
  return
}

// -----

#quads = #sparselt.layout<element = [(0, 1), (8, 0)], thread = [(0, 2), (0, 4), (1, 0), (2, 0), (4, 0)]>
#values = #sparselt.layout<element = [(0, 1), (8, 0), (0, 8), (0, 16)], thread = [(0, 2), (0, 4), (1, 0), (2, 0), (4, 0)]>
#dense = #sparselt.layout<element = [(0, 1), (0, 8), (0, 16), (0, 32)], thread = [(0, 2), (0, 4), (1, 0), (2, 0), (4, 0)]>
!v = !sparselt.tile<16x32xf16, #values>
!p = !sparselt.tile<16x8xi8, #quads>
!x = !sparselt.tile<8x64xf16, #dense>
!s = !sparselt.tile<16x8xf32, #quads>
func.func @instruction_for_bytes(%v: !v, %p: !p, %x: !x, %s: !s) {
  // expected-error @+1 {{cannot multiply 'f16' by "mma_sp_16x8x64_b8"}}
  %next = sparselt.tile.mma "mma_sp_16x8x64_b8" %v, %p, %x, %s : !v, !p, !x, !s
  return
}

// -----

#quads = #sparselt.layout<element = [(0, 1), (8, 0)], thread = [(0, 2), (0, 4), (1, 0), (2, 0), (4, 0)]>
#values = #sparselt.layout<element = [(0, 1), (8, 0), (0, 8), (0, 16)], thread = [(0, 2), (0, 4), (1, 0), (2, 0), (4, 0)]>
#dense = #sparselt.layout<element = [(0, 1), (0, 8), (0, 16), (0, 32)], thread = [(0, 2), (0, 4), (1, 0), (2, 0), (4, 0)]>
!v = !sparselt.tile<16x32xf16, #values>
!p = !sparselt.tile<16x8xi8, #quads>
!x = !sparselt.tile<8x64xf16, #dense>
!s = !sparselt.tile<16x8xf32, #quads>
func.func @instruction_wider_than_the_tile(%v: !v, %p: !p, %x: !x, %s: !s) {
  // expected-error @+1 {{expected tiles of whole instructions}}
  %next = sparselt.tile.mma "swmmac_16x16x32_b16" %v, %p, %x, %s : !v, !p, !x, !s
  return
}

// -----

#quads = #sparselt.layout<element = [(0, 1), (8, 0)], thread = [(0, 2), (0, 4), (1, 0), (2, 0), (4, 0)]>
#dense = #sparselt.layout<element = [(0, 1), (0, 8), (0, 16), (0, 32)], thread = [(0, 2), (0, 4), (1, 0), (2, 0), (4, 0)]>
!v = !sparselt.tile<16x32xf16, #quads>
!p = !sparselt.tile<16x8xi8, #quads>
!x = !sparselt.tile<8x64xf16, #dense>
!s = !sparselt.tile<16x8xf32, #quads>
func.func @values_in_another_layout(%v: !v, %p: !p, %x: !x, %s: !s) {
  // expected-error @+1 {{expected the layouts of mma_sp_16x8x32_b16}}
  %next = sparselt.tile.mma "mma_sp_16x8x32_b16" %v, %p, %x, %s : !v, !p, !x, !s
  return
}

// -----

#rows = #sparselt.layout<element = [(0, 1), (0, 2)], thread = [(0, 4), (0, 8), (1, 0), (2, 0), (4, 0)]>
!tile = !sparselt.tile<16x16xf32, #rows>
func.func @empty_grid(%t: !tile) {
  // expected-error @+1 {{expected results, and a grid of at least one block}}
  %u = sparselt.tile.map %t grid [0, 16] : (!tile) -> !tile {
  ^bb0(%x: f32):
    sparselt.yield %x : f32
  }
  return
}

// -----

#rows = #sparselt.layout<element = [(0, 1), (0, 2)], thread = [(0, 4), (0, 8), (1, 0), (2, 0), (4, 0)]>
!tile = !sparselt.tile<16x16xf32, #rows>
func.func @block_across_threads(%t: !tile) {
  // expected-error @+1 {{expected whole blocks, each within one thread}}
  %u = sparselt.tile.map %t grid [8, 16] : (!tile) -> !tile {
  ^bb0(%x: f32):
    sparselt.yield %x : f32
  }
  return
}

// -----

#rows = #sparselt.layout<element = [(0, 1), (0, 2)], thread = [(0, 4), (0, 8), (1, 0), (2, 0), (4, 0)]>
#columns = #sparselt.layout<element = [(0, 1), (0, 2)], thread = [(1, 0), (2, 0), (4, 0), (0, 4), (0, 8)]>
!tile = !sparselt.tile<16x16xf32, #rows>
func.func @map_moves_elements(%t: !tile) {
  // expected-error @+1 {{expected a thread to hold the same blocks of all tiles}}
  %u = sparselt.tile.map %t grid [16, 16] : (!tile) -> !sparselt.tile<16x16xf32, #columns> {
  ^bb0(%x: f32):
    sparselt.yield %x : f32
  }
  return
}

// -----

#rows = #sparselt.layout<element = [(0, 1), (0, 2)], thread = [(0, 4), (0, 8), (1, 0), (2, 0), (4, 0)]>
!tile = !sparselt.tile<16x16xf32, #rows>
func.func @region_takes_half_a_block(%t: !tile) {
  // expected-error @+1 {{expected the region to take ('f32', 'f32'), but it takes ('f32')}}
  %u = sparselt.tile.map %t grid [16, 8] : (!tile) -> !tile {
  ^bb0(%x: f32):
    sparselt.yield %x : f32
  }
  return
}

// -----

#rows = #sparselt.layout<element = [(0, 1), (0, 2)], thread = [(0, 4), (0, 8), (1, 0), (2, 0), (4, 0)]>
!tile = !sparselt.tile<16x16xf32, #rows>
!view = memref<?x?x?xf32>
func.func @epilogue_without_a_batch(%t: !tile, %y: !view, %i: i32) {
  // expected-error @+1 {{expected an origin of batch, row and column}}
  sparselt.tile.epilogue %t[%i, %i] : !tile guards [] outs(%y : !view) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

#rows = #sparselt.layout<element = [(0, 1), (0, 2)], thread = [(0, 4), (0, 8), (1, 0), (2, 0), (4, 0)]>
!tile = !sparselt.tile<16x16xf32, #rows>
func.func @epilogue_without_outputs(%t: !tile, %i: i32) {
  // expected-error @+1 {{expected at least one output}}
  "sparselt.tile.epilogue"(%t, %i, %i, %i) <{
      guards = array<i32>, operandSegmentSizes = array<i32: 1, 3, 0, 0>}> ({
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }) : (!tile, i32, i32, i32) -> ()
  return
}
