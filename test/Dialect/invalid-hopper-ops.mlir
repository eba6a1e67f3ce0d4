// RUN: sparselt-opt %s --split-input-file --verify-diagnostics

func.func @no_contiguous_axis(%x: memref<?x?x?xf32, strided<[?, ?, ?]>>) {
  // expected-error @+1 {{expected a view with a stride of 1}}
  %map = sparselt.hopper.tensor_map %x box [8, 8] : memref<?x?x?xf32, strided<[?, ?, ?]>>
  return
}

// -----

!view = memref<?x?x?xf32>
func.func @box_too_wide(%x: !view) {
  // expected-error @+1 {{expected a box of at most 256 lines of 16, 32, 64 or 128 bytes}}
  %map = sparselt.hopper.tensor_map %x box [8, 64] : !view
  return
}

// -----

!view = memref<?x?x?xf32>
func.func @box_too_tall(%x: !view) {
  // expected-error @+1 {{expected a box of at most 256 lines of 16, 32, 64 or 128 bytes}}
  %map = sparselt.hopper.tensor_map %x box [512, 8] : !view
  return
}

// -----

func.func @too_many_signals() {
  // expected-error @+1 {{attribute 'count' failed to satisfy constraint}}
  %full = sparselt.hopper.signals 17 arrivals 1
  return
}

// -----

func.func @two_kinds_of_arrival(%full: !sparselt.signals, %i: i32) {
  // expected-error @+1 {{expected at most one of at, expect and after_copies}}
  sparselt.hopper.arrive %full[%i] at %i expect %i
  return
}

// -----

#plain = #sparselt.layout<element = [(0, 1), (0, 2), (0, 4), (0, 8)]>
!shared = !sparselt.shared<2x16x16xf32, #plain>
func.func @load_from_one_coordinate(%map: !sparselt.tensor_map, %ring: !shared, %full: !sparselt.signals, %i: i32) {
  // expected-error @+1 {{expected an origin of two to five coordinates}}
  sparselt.hopper.load %map[%i] to %ring[%i] offset %i signal %full[%i] : !shared
  return
}

// -----

#plain = #sparselt.layout<element = [(0, 1), (0, 2), (0, 4), (0, 8)]>
!shared = !sparselt.shared<2x16x16xf32, #plain>
func.func @store_to_six_coordinates(%map: !sparselt.tensor_map, %ring: !shared, %i: i32) {
  // expected-error @+1 {{expected an origin of two to five coordinates}}
  sparselt.hopper.store %ring[%i] offset %i to %map[%i, %i, %i, %i, %i, %i] : !shared
  return
}

// -----

!shared = !sparselt.shared<2x1x2xf32, #sparselt.layout<element = [(0, 1)]>>
func.func @borrow_more_than_a_slot(%ring: !shared, %i: i32) {
  // expected-error @+1 {{expected the result to fit one slot}}
  %more = sparselt.hopper.borrow %ring[%i] row %i : !shared -> !shared
  return
}

// -----

#plain = #sparselt.layout<element = [(0, 1), (0, 2), (0, 4), (0, 8)]>
#group = #sparselt.layout<element = [(0, 1), (8, 0)], thread = [(0, 2), (0, 4), (1, 0), (2, 0), (4, 0), (16, 0), (32, 0)]>
!v = !sparselt.shared<2x64x32xf16, #plain>
!x = !sparselt.shared<2x16x64xf16, #plain>
!p = !sparselt.tile<64x8xi8, #group>
!s = !sparselt.tile<64x32xf32, #group>
func.func @sums_wider_than_the_dense_slot(%v: !v, %x: !x, %p: !p, %s: !s, %i: i32) {
  // expected-error @+1 {{expected m x k/2 values, n x k dense elements and m x n sums}}
  %next = sparselt.hopper.mma %v[%i] row %i, %p step 0, %x[%i], %s : !v, !p, !x, !s
  return
}

// -----

#rows = #sparselt.layout<element = [(0, 1), (0, 2)], thread = [(0, 4), (0, 8), (1, 0), (2, 0), (4, 0)]>
#plain = #sparselt.layout<element = [(0, 1), (0, 2), (0, 4), (0, 8)]>
#group = #sparselt.layout<element = [(0, 1), (8, 0)], thread = [(0, 2), (0, 4), (1, 0), (2, 0), (4, 0), (16, 0), (32, 0)]>
!v = !sparselt.shared<2x64x32xf16, #plain>
!x = !sparselt.shared<2x16x64xf16, #plain>
!p = !sparselt.tile<64x8xi8, #group>
!s = !sparselt.tile<64x16xf32, #rows>
func.func @sums_in_another_layout(%v: !v, %x: !x, %p: !p, %s: !s, %i: i32) {
  // expected-error @+1 {{expected the layouts of wgmma_64xNx32_b16}}
  %next = sparselt.hopper.mma %v[%i] row %i, %p step 0, %x[%i], %s : !v, !p, !x, !s
  return
}

// -----

#plain = #sparselt.layout<element = [(0, 1), (0, 2), (0, 4), (0, 8)]>
#group = #sparselt.layout<element = [(0, 1), (8, 0)], thread = [(0, 2), (0, 4), (1, 0), (2, 0), (4, 0), (16, 0), (32, 0)]>
!v = !sparselt.shared<2x64x32xf16, #plain>
!x = !sparselt.shared<2x264x64xf16, #plain>
!p = !sparselt.tile<64x8xi8, #group>
!s = !sparselt.tile<64x264xf32, #group>
func.func @too_many_sums(%v: !v, %x: !x, %p: !p, %s: !s, %i: i32) {
  // expected-error @+1 {{expected at most 256 columns of sums, and a sparse factor for the step}}
  %next = sparselt.hopper.mma %v[%i] row %i, %p step 0, %x[%i], %s : !v, !p, !x, !s
  return
}

// -----

#plain = #sparselt.layout<element = [(0, 1), (0, 2), (0, 4), (0, 8)]>
#group = #sparselt.layout<element = [(0, 1), (8, 0)], thread = [(0, 2), (0, 4), (1, 0), (2, 0), (4, 0), (16, 0), (32, 0)]>
!v = !sparselt.shared<2x64x32xf16, #plain>
!x = !sparselt.shared<2x16x64xf16, #plain>
!p = !sparselt.tile<64x8xi8, #group>
!s = !sparselt.tile<64x16xf32, #group>
func.func @step_past_the_positions(%v: !v, %x: !x, %p: !p, %s: !s, %i: i32) {
  // expected-error @+1 {{expected at most 256 columns of sums, and a sparse factor for the step}}
  %next = sparselt.hopper.mma %v[%i] row %i, %p step 1, %x[%i], %s : !v, !p, !x, !s
  return
}
