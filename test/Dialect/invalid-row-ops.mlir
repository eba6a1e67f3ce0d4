// RUN: sparselt-opt %s --split-input-file --verify-diagnostics

func.func @two_types(%v: memref<6xf32>, %c: memref<6xi32>, %o: memref<5xi32>, %x: memref<8xf64>, %y: memref<4xf32>) {
  // expected-error @+1 {{expected both factors to have one type}}
  sparselt.spmm sparse(%v, %c : memref<6xf32>, memref<6xi32>) offsets(%o : memref<5xi32>) dense(%x : memref<8xf64>)
      outs(%y : memref<4xf32>) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @oblong_blocks(%v: memref<6x2x4xf32>, %c: memref<6xi32>, %o: memref<5xi32>, %x: memref<8xf32>, %y: memref<4xf32>) {
  // expected-error @+1 {{square blocks of a static size}}
  sparselt.spmm sparse(%v, %c : memref<6x2x4xf32>, memref<6xi32>) offsets(%o : memref<5xi32>) dense(%x : memref<8xf32>)
      outs(%y : memref<4xf32>) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @too_few_columns(%v: memref<6xf32>, %c: memref<5xi32>, %o: memref<5xi32>, %x: memref<8xf32>, %y: memref<4xf32>) {
  // expected-error @+1 {{expected one column for each entry}}
  sparselt.spmm sparse(%v, %c : memref<6xf32>, memref<5xi32>) offsets(%o : memref<5xi32>) dense(%x : memref<8xf32>)
      outs(%y : memref<4xf32>) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @slice_without_offsets(%v: memref<6xf32>, %c: memref<6xi32>, %x: memref<8xf32>, %y: memref<4xf32>) {
  // expected-error @+1 {{or neither offsets nor a slice}}
  sparselt.spmm sparse(%v, %c : memref<6xf32>, memref<6xi32>) dense(%x : memref<8xf32>)
      outs(%y : memref<4xf32>) attributes {slice = 2 : i32} {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @ragged_ell(%v: memref<6xf32>, %c: memref<6xi32>, %x: memref<8xf32>, %y: memref<4xf32>) {
  // expected-error @+1 {{expected the entries to fill 4 rows evenly, but got 6}}
  sparselt.spmm sparse(%v, %c : memref<6xf32>, memref<6xi32>) dense(%x : memref<8xf32>)
      outs(%y : memref<4xf32>) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @in_place(%v: memref<8xf32>, %c: memref<8xi32>, %x: memref<4xf32>) {
  // expected-error @+1 {{cannot overwrite the dense matrix}}
  sparselt.spmm sparse(%v, %c : memref<8xf32>, memref<8xi32>) dense(%x : memref<4xf32>)
      outs(%x : memref<4xf32>) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @vector_into_matrix(%v: memref<6xf32>, %c: memref<6xi32>, %o: memref<5xi32>, %x: memref<8xf32>, %y: memref<4x2xf32>) {
  // expected-error @+1 {{to be vectors, or to have the same columns}}
  sparselt.spmm sparse(%v, %c : memref<6xf32>, memref<6xi32>) offsets(%o : memref<5xi32>) dense(%x : memref<8xf32>)
      outs(%y : memref<4x2xf32>) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @part_of_a_block(%v: memref<6x3x3xf32>, %c: memref<6xi32>, %o: memref<5xi32>, %x: memref<8xf32>, %y: memref<4xf32>) {
  // expected-error @+1 {{expected whole blocks of 3 rows, but got 4}}
  sparselt.spmm sparse(%v, %c : memref<6x3x3xf32>, memref<6xi32>) offsets(%o : memref<5xi32>) dense(%x : memref<8xf32>)
      outs(%y : memref<4xf32>) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @too_many_offsets(%v: memref<6xf32>, %c: memref<6xi32>, %o: memref<5xi32>, %x: memref<8xf32>, %y: memref<4xf32>) {
  // expected-error @+1 {{expected 3 offsets}}
  sparselt.spmm sparse(%v, %c : memref<6xf32>, memref<6xi32>) offsets(%o : memref<5xi32>) dense(%x : memref<8xf32>)
      outs(%y : memref<4xf32>) attributes {slice = 2 : i32} {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @input_of_another_shape(%v: memref<6xf32>, %c: memref<6xi32>, %o: memref<5xi32>, %x: memref<8xf32>, %y: memref<4xf32>) {
  // expected-error @+1 {{expected the shape of the first output}}
  sparselt.spmm sparse(%v, %c : memref<6xf32>, memref<6xi32>) offsets(%o : memref<5xi32>) dense(%x : memref<8xf32>)
      ins(%x : memref<8xf32>) guards [-1] outs(%y : memref<4xf32>) {
  ^bb0(%sum: f32, %in: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @guarded_by_a_matrix(%v: memref<6xf32>, %c: memref<6xi32>, %o: memref<5xi32>, %x: memref<8xf32>, %y: memref<4xf32>) {
  // expected-error @+1 {{and its guard one number}}
  sparselt.spmm sparse(%v, %c : memref<6xf32>, memref<6xi32>) offsets(%o : memref<5xi32>) dense(%x : memref<8xf32>)
      ins(%y : memref<4xf32>) guards [0] outs(%y : memref<4xf32>) {
  ^bb0(%sum: f32, %in: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @complex_exponential(%v: memref<6xcomplex<f32>>, %c: memref<6xi32>, %o: memref<5xi32>, %x: memref<8xcomplex<f32>>, %y: memref<4xcomplex<f32>>) {
  sparselt.spmm sparse(%v, %c : memref<6xcomplex<f32>>, memref<6xi32>) offsets(%o : memref<5xi32>) dense(%x : memref<8xcomplex<f32>>)
      outs(%y : memref<4xcomplex<f32>>) {
  ^bb0(%sum: complex<f32>):
    // expected-error @+1 {{is not a scalar op}}
    %e = complex.exp %sum : complex<f32>
    sparselt.yield %e : complex<f32>
  }
  return
}

// -----

// expected-error @+1 {{expected three numbers each for patch and lanes}}
#short = #sparselt.row_schedule<patch = [1, 1], lanes = [64, 1, 1]>

// -----

func.func @too_wide(%x: memref<1x?x?xf32>, %i: i32) {
  // expected-error @+1 {{that divides the patch's contiguous side}}
  %p = sparselt.patch.load %x[%i, %i, %i] inside clamp width 4 : memref<1x?x?xf32> -> tensor<4x2xf32>
  return
}

// -----

func.func @edge_of_zeros(%x: memref<1x?x?xf32>, %i: i32) {
  // expected-error @+1 {{expected each edge to be clamp or inside}}
  %p = sparselt.patch.load %x[%i, %i, %i] zero clamp width 1 : memref<1x?x?xf32> -> f32
  return
}

// -----

func.func @store_of_another_type(%x: memref<1x?x?xf32>, %i: i32) {
  // expected-error @+1 {{to have the view's elements}}
  sparselt.patch.store %i, %x[%i, %i, %i] until %i width 1 : i32, memref<1x?x?xf32>
  return
}

// -----

func.func @factors_do_not_meet(%a: tensor<2x3xf32>, %c: tensor<2x2xf32>) {
  // expected-error @+1 {{expected m x k, k x n and m x n}}
  %p = sparselt.patch.multiply %a, %c, %c : tensor<2x3xf32>, tensor<2x2xf32>, tensor<2x2xf32>
  return
}

// -----

func.func @quarter(%a: tensor<2x2xf32>) {
  // expected-error @+1 {{to be the patch, or half of it}}
  %p = sparselt.patch.exchange %a distance 1 : tensor<2x2xf32> -> f32
  return
}

// -----

func.func @two_bits(%a: f32) {
  // expected-error @+1 {{expected the distance to be a power of two}}
  %p = sparselt.patch.exchange %a distance 3 : f32 -> f32
  return
}

// -----

func.func @one_of_two(%a: tensor<1x2xf32>) {
  // expected-error @+1 {{expected one result for each element}}
  %p = sparselt.patch.unpack %a : tensor<1x2xf32> -> f32
  return
}

// -----

func.func @map_of_two_shapes(%a: tensor<1x2xf32>) {
  // expected-error @+1 {{expected all patches to have one shape}}
  %p = sparselt.patch.map %a : (tensor<1x2xf32>) -> f32 {
  ^bb0(%e: f32):
    sparselt.yield %e : f32
  }
  return
}
