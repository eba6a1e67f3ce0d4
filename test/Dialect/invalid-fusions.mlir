// RUN: sparselt-opt %s --split-input-file --verify-diagnostics

func.func @odd_pairs(%v: memref<17x8xf16>, %p: memref<17x2xi8>, %x: memref<4x16xf16>, %y: memref<8x4xf32>) {
  // expected-error @+1 {{expected the values to have two halves, but got 17 rows}}
  sparselt.matmul paired sparse(%v[m, k] : memref<17x8xf16>, %p[m, k] : memref<17x2xi8>)
      dense(%x[n, k] : memref<4x16xf16>)
      outs(%y[m, n] : memref<8x4xf32>) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @pairs_of_the_full_width(%v: memref<8x8xf16>, %p: memref<8x2xi8>, %x: memref<4x16xf16>, %y: memref<8x4xf32>) {
  // expected-error @+1 {{expected m = 4, but an output gives 8}}
  sparselt.matmul paired sparse(%v[m, k] : memref<8x8xf16>, %p[m, k] : memref<8x2xi8>)
      dense(%x[n, k] : memref<4x16xf16>)
      outs(%y[m, n] : memref<8x4xf32>) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @pairs_with_one_sum(%v: memref<16x8xf16>, %p: memref<16x2xi8>, %x: memref<4x16xf16>, %y: memref<8x4xf32>) {
  // expected-error @+1 {{expected the region to take ('f32', 'f32')}}
  sparselt.matmul paired sparse(%v[m, k] : memref<16x8xf16>, %p[m, k] : memref<16x2xi8>)
      dense(%x[n, k] : memref<4x16xf16>)
      outs(%y[m, n] : memref<8x4xf32>) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @counts_from_elsewhere(%v: memref<2x8x8xf16>, %p: memref<2x8x2xi8>, %x: memref<4x16xf16>, %y: memref<8x4xf32>, %c: memref<2xi32>) {
  // expected-error @+1 {{expected the counts to be one of the ins}}
  sparselt.matmul grouped by %c sparse(%v[b, m, k] : memref<2x8x8xf16>, %p[b, m, k] : memref<2x8x2xi8>)
      dense(%x[n, k] : memref<4x16xf16>)
      outs(%y[m, n] : memref<8x4xf32>) {
  ^bb0(%sum: f32, %count: i32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @counts_of_floats(%v: memref<2x8x8xf16>, %p: memref<2x8x2xi8>, %x: memref<4x16xf16>, %y: memref<8x4xf32>, %c: memref<2xf32>) {
  // expected-error @+1 {{expected the counts to be an input of i32}}
  sparselt.matmul grouped by %c sparse(%v[b, m, k] : memref<2x8x8xf16>, %p[b, m, k] : memref<2x8x2xi8>)
      dense(%x[n, k] : memref<4x16xf16>) ins(%c[b] : memref<2xf32>)
      outs(%y[m, n] : memref<8x4xf32>) {
  ^bb0(%sum: f32, %count: i32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @counts_for_rows(%v: memref<2x8x8xf16>, %p: memref<2x8x2xi8>, %x: memref<4x16xf16>, %y: memref<8x4xf32>, %c: memref<8xi32>) {
  // expected-error @+1 {{expected the counts to have the axis b}}
  sparselt.matmul grouped by %c sparse(%v[b, m, k] : memref<2x8x8xf16>, %p[b, m, k] : memref<2x8x2xi8>)
      dense(%x[n, k] : memref<4x16xf16>) ins(%c[m] : memref<8xi32>)
      outs(%y[m, n] : memref<8x4xf32>) {
  ^bb0(%sum: f32, %count: i32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @groups_share_a_weight(%v: memref<8x8xf16>, %p: memref<8x2xi8>, %x: memref<4x16xf16>, %y: memref<8x4xf32>, %c: memref<2xi32>) {
  // expected-error @+1 {{expected the values to have the axis b}}
  sparselt.matmul grouped by %c sparse(%v[m, k] : memref<8x8xf16>, %p[m, k] : memref<8x2xi8>)
      dense(%x[n, k] : memref<4x16xf16>) ins(%c[b] : memref<2xi32>)
      outs(%y[m, n] : memref<8x4xf32>) {
  ^bb0(%sum: f32, %count: i32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @groups_with_batched_tokens(%v: memref<2x8x8xf16>, %p: memref<2x8x2xi8>, %x: memref<2x4x16xf16>, %y: memref<8x4xf32>, %c: memref<2xi32>) {
  // expected-error @+1 {{expected the dense matrix to have no axis b}}
  sparselt.matmul grouped by %c sparse(%v[b, m, k] : memref<2x8x8xf16>, %p[b, m, k] : memref<2x8x2xi8>)
      dense(%x[b, n, k] : memref<2x4x16xf16>) ins(%c[b] : memref<2xi32>)
      outs(%y[m, n] : memref<8x4xf32>) {
  ^bb0(%sum: f32, %count: i32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @maximum_comes_first(%v: memref<8x8xf16>, %p: memref<8x2xi8>, %x: memref<4x16xf16>, %y: memref<8x4xf32>, %top: memref<f32>) {
  // expected-error @+1 {{expected an output to have the axis m}}
  sparselt.matmul sparse(%v[m, k] : memref<8x8xf16>, %p[m, k] : memref<8x2xi8>)
      dense(%x[n, k] : memref<4x16xf16>)
      outs(%top : memref<f32>) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @maximum_of_f16(%v: memref<8x8xf16>, %p: memref<8x2xi8>, %x: memref<4x16xf16>, %y: memref<8x4xf32>, %top: memref<f16>) {
  // expected-error @+1 {{expected an output to have the axis m}}
  sparselt.matmul sparse(%v[m, k] : memref<8x8xf16>, %p[m, k] : memref<8x2xi8>)
      dense(%x[n, k] : memref<4x16xf16>)
      outs(%y[m, n] : memref<8x4xf32>, %top : memref<f16>) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @scales_for_columns(%x: memref<4x16xf16>, %q: memref<4x16xi8>, %s: memref<16xf32>) {
  // expected-error @+1 {{expected a scale for each row of 'memref<4x16xf16>', but got 'memref<16xf32>'}}
  sparselt.quantize ins(%x : memref<4x16xf16>) outs(%q, %s : memref<4x16xi8>, memref<16xf32>)
  return
}

// -----

#rows = #sparselt.layout<element = [(0, 1), (8, 0)], thread = [(0, 2), (0, 4), (1, 0), (2, 0), (4, 0)]>
!tile = !sparselt.tile<16x8xf32, #rows>
func.func @unzip_across_threads(%t: !tile) {
  // expected-error @+1 {{expected a thread to hold rows that are 4 apart}}
  %a, %b = sparselt.tile.unzip %t by 4 : !tile -> !tile
  return
}

// -----

#rows = #sparselt.layout<element = [(0, 1), (8, 0)], thread = [(0, 2), (0, 4), (1, 0), (2, 0), (4, 0)]>
!tile = !sparselt.tile<16x8xf32, #rows>
func.func @unzip_to_the_same(%t: !tile) {
  // expected-error @+1 {{expected results of type}}
  %a, %b = sparselt.tile.unzip %t by 8 : !tile -> !tile
  return
}

// -----

#rows = #sparselt.layout<element = [(0, 1), (8, 0)], thread = [(0, 2), (0, 4), (1, 0), (2, 0), (4, 0)]>
!tile = !sparselt.tile<16x8xf32, #rows>
func.func @interleave_by_three(%x: memref<?x?x?xf32>, %i: i32) {
  // expected-error @+1 {{expected to interleave a power of two of rows}}
  %t = sparselt.tile.load %x[%i, %i, %i] zero zero {interleave = 3 : i32} : memref<?x?x?xf32> -> !tile
  return
}

// -----

#rows = #sparselt.layout<element = [(0, 1), (8, 0)], thread = [(0, 2), (0, 4), (1, 0), (2, 0), (4, 0)]>
!tile = !sparselt.tile<16x8xf32, #rows>
func.func @maximize_integers(%t: !tile, %x: memref<?x?x?xi32>, %i: i32) {
  // expected-error @+1 {{expected a tile and a view of f32}}
  sparselt.tile.maximize %t, %x : !tile, memref<?x?x?xi32>
  return
}
