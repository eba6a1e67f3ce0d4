// RUN: sparselt-opt %s --split-input-file --verify-diagnostics

func.func @unknown_axis(%v: memref<8x8xf16>, %p: memref<8x2xi8>, %x: memref<4x16xf16>, %y: memref<8x4xf32>) {
  sparselt.matmul sparse(%v[m, k] : memref<8x8xf16>, %p[m, k] : memref<8x2xi8>)
      // expected-error @+1 {{expected one of the axes b, m, n and k}}
      dense(%x[j, k] : memref<4x16xf16>)
      outs(%y[m, n] : memref<8x4xf32>) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @no_positions(%v: memref<8x8xf16>, %p: memref<8x2xi8>, %x: memref<4x16xf16>, %y: memref<8x4xf32>) {
  // expected-error @+1 {{expected sparse(values, positions) and dense(matrix)}}
  sparselt.matmul sparse(%v[m, k] : memref<8x8xf16>)
      dense(%x[n, k] : memref<4x16xf16>)
      outs(%y[m, n] : memref<8x4xf32>) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @guard_from_elsewhere(%v: memref<8x8xf16>, %p: memref<8x2xi8>, %x: memref<4x16xf16>, %y: memref<8x4xf32>, %beta: f32) {
  sparselt.matmul sparse(%v[m, k] : memref<8x8xf16>, %p[m, k] : memref<8x2xi8>)
      dense(%x[n, k] : memref<4x16xf16>)
      // expected-error @+1 {{expected the guard to be one of the ins}}
      ins(%y[m, n] if %beta : memref<8x4xf32>)
      outs(%y[m, n] : memref<8x4xf32>) {
  ^bb0(%sum: f32, %old: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @factors_of_two_types(%v: memref<8x8xf16>, %p: memref<8x2xi8>, %x: memref<4x16xbf16>, %y: memref<8x4xf32>) {
  // expected-error @+1 {{expected both factors to have one type, but got 'f16' and 'bf16'}}
  sparselt.matmul sparse(%v[m, k] : memref<8x8xf16>, %p[m, k] : memref<8x2xi8>)
      dense(%x[n, k] : memref<4x16xbf16>)
      outs(%y[m, n] : memref<8x4xf32>) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @sparse_i32(%v: memref<8x8xi32>, %p: memref<8x4xi8>, %x: memref<4x16xi32>, %y: memref<8x4xf32>) {
  // expected-error @+1 {{cannot have a sparse matrix of i32}}
  sparselt.matmul sparse(%v[m, k] : memref<8x8xi32>, %p[m, k] : memref<8x4xi8>)
      dense(%x[n, k] : memref<4x16xi32>)
      outs(%y[m, n] : memref<8x4xf32>) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @no_output(%v: memref<8x8xf16>, %p: memref<8x2xi8>, %x: memref<4x16xf16>, %y: memref<8x4xf32>) {
  // expected-error @+1 {{expected at least one output}}
  sparselt.matmul sparse(%v[m, k] : memref<8x8xf16>, %p[m, k] : memref<8x2xi8>)
      dense(%x[n, k] : memref<4x16xf16>)
      outs() {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @tensor_among_memrefs(%v: memref<8x8xf16>, %p: memref<8x2xi8>, %x: tensor<4x16xf16>, %y: memref<8x4xf32>) {
  // expected-error @+1 {{expected either tensors or memrefs, not both}}
  sparselt.matmul sparse(%v[m, k] : memref<8x8xf16>, %p[m, k] : memref<8x2xi8>)
      dense(%x[n, k] : tensor<4x16xf16>)
      outs(%y[m, n] : memref<8x4xf32>) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @too_few_maps(%v: memref<8x8xf16>, %p: memref<8x2xi8>, %x: memref<4x16xf16>, %y: memref<8x4xf32>) {
  // expected-error @+1 {{expected one indexing map for each operand}}
  "sparselt.matmul"(%v, %p, %x, %y) <{
      indexing_maps = [affine_map<(b, m, n, k) -> (m, k)>],
      guards = array<i32>, operandSegmentSizes = array<i32: 1, 1, 1, 0, 1>}> ({
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }) : (memref<8x8xf16>, memref<8x2xi8>, memref<4x16xf16>, memref<8x4xf32>) -> ()
  return
}

// -----

func.func @repeated_axis(%v: memref<8x8xf16>, %p: memref<8x2xi8>, %x: memref<4x16xf16>, %y: memref<8x4xf32>) {
  // expected-error @+1 {{expected operand 2 to name a different axis for each of its dimensions}}
  sparselt.matmul sparse(%v[m, k] : memref<8x8xf16>, %p[m, k] : memref<8x2xi8>)
      dense(%x[k, k] : memref<4x16xf16>)
      outs(%y[m, n] : memref<8x4xf32>) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @too_few_axes(%v: memref<8x8xf16>, %p: memref<8x2xi8>, %x: memref<4x16xf16>, %y: memref<8x4xf32>) {
  // expected-error @+1 {{expected operand 2 to name a different axis for each of its dimensions}}
  sparselt.matmul sparse(%v[m, k] : memref<8x8xf16>, %p[m, k] : memref<8x2xi8>)
      dense(%x[k] : memref<4x16xf16>)
      outs(%y[m, n] : memref<8x4xf32>) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @dense_along_m(%v: memref<8x8xf16>, %p: memref<8x2xi8>, %x: memref<4x16xf16>, %y: memref<8x4xf32>) {
  // expected-error @+1 {{expected the dense matrix to have no axis m}}
  sparselt.matmul sparse(%v[m, k] : memref<8x8xf16>, %p[m, k] : memref<8x2xi8>)
      dense(%x[m, k] : memref<4x16xf16>)
      outs(%y[m, n] : memref<8x4xf32>) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @input_along_k(%v: memref<8x8xf16>, %p: memref<8x2xi8>, %x: memref<4x16xf16>, %y: memref<8x4xf32>, %s: memref<16xf32>) {
  // expected-error @+1 {{expected an input to have no axis k}}
  sparselt.matmul sparse(%v[m, k] : memref<8x8xf16>, %p[m, k] : memref<8x2xi8>)
      dense(%x[n, k] : memref<4x16xf16>)
      ins(%s[k] : memref<16xf32>)
      outs(%y[m, n] : memref<8x4xf32>) {
  ^bb0(%sum: f32, %scale: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @output_without_the_batch(%v: memref<8x8xf16>, %p: memref<8x2xi8>, %x: memref<2x4x16xf16>, %y: memref<8x4xf32>) {
  // expected-error @+1 {{expected an output to have the axis b}}
  sparselt.matmul sparse(%v[m, k] : memref<8x8xf16>, %p[m, k] : memref<8x2xi8>)
      dense(%x[b, n, k] : memref<2x4x16xf16>)
      outs(%y[m, n] : memref<8x4xf32>) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @factors_disagree_on_k(%v: memref<8x8xf16>, %p: memref<8x2xi8>, %x: memref<4x32xf16>, %y: memref<8x4xf32>) {
  // expected-error @+1 {{expected k = 16, but the dense matrix gives 32}}
  sparselt.matmul sparse(%v[m, k] : memref<8x8xf16>, %p[m, k] : memref<8x2xi8>)
      dense(%x[n, k] : memref<4x32xf16>)
      outs(%y[m, n] : memref<8x4xf32>) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @output_disagrees_on_n(%v: memref<8x8xf16>, %p: memref<8x2xi8>, %x: memref<4x16xf16>, %y: memref<8x5xf32>) {
  // expected-error @+1 {{expected n = 4, but an output gives 5}}
  sparselt.matmul sparse(%v[m, k] : memref<8x8xf16>, %p[m, k] : memref<8x2xi8>)
      dense(%x[n, k] : memref<4x16xf16>)
      outs(%y[m, n] : memref<8x5xf32>) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @k_overflows(%v: memref<8x4611686018427387904xf16>, %p: memref<8x2xi8>, %x: memref<4x16xf16>, %y: memref<8x4xf32>) {
  // expected-error @+1 {{has too large a k}}
  sparselt.matmul sparse(%v[m, k] : memref<8x4611686018427387904xf16>, %p[m, k] : memref<8x2xi8>)
      dense(%x[n, k] : memref<4x16xf16>)
      outs(%y[m, n] : memref<8x4xf32>) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @k_splits_a_byte_of_positions(%v: memref<8x6xf16>, %p: memref<8x?xi8>, %x: memref<4x12xf16>, %y: memref<8x4xf32>) {
  // expected-error @+1 {{expected k to be a multiple of 8, but got 12}}
  sparselt.matmul sparse(%v[m, k] : memref<8x6xf16>, %p[m, k] : memref<8x?xi8>)
      dense(%x[n, k] : memref<4x12xf16>)
      outs(%y[m, n] : memref<8x4xf32>) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @guard_without_an_input(%v: memref<8x8xf16>, %p: memref<8x2xi8>, %x: memref<4x16xf16>, %y: memref<8x4xf32>) {
  // expected-error @+1 {{expected one entry of guards for each input}}
  "sparselt.matmul"(%v, %p, %x, %y) <{
      indexing_maps = [affine_map<(b, m, n, k) -> (m, k)>, affine_map<(b, m, n, k) -> (m, k)>, affine_map<(b, m, n, k) -> (n, k)>, affine_map<(b, m, n, k) -> (m, n)>],
      guards = array<i32: -1>, operandSegmentSizes = array<i32: 1, 1, 1, 0, 1>}> ({
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }) : (memref<8x8xf16>, memref<8x2xi8>, memref<4x16xf16>, memref<8x4xf32>) -> ()
  return
}

// -----

func.func @guarded_scalar(%v: memref<8x8xf16>, %p: memref<8x2xi8>, %x: memref<4x16xf16>, %y: memref<8x4xf32>, %beta: f32) {
  // expected-error @+1 {{expected input 0 to be shaped, and its guard to be a scalar input}}
  sparselt.matmul sparse(%v[m, k] : memref<8x8xf16>, %p[m, k] : memref<8x2xi8>)
      dense(%x[n, k] : memref<4x16xf16>)
      ins(%beta if %beta : f32)
      outs(%y[m, n] : memref<8x4xf32>) {
  ^bb0(%sum: f32, %scale: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @guard_is_a_matrix(%v: memref<8x8xf16>, %p: memref<8x2xi8>, %x: memref<4x16xf16>, %y: memref<8x4xf32>) {
  // expected-error @+1 {{expected input 0 to be shaped, and its guard to be a scalar input}}
  sparselt.matmul sparse(%v[m, k] : memref<8x8xf16>, %p[m, k] : memref<8x2xi8>)
      dense(%x[n, k] : memref<4x16xf16>)
      ins(%y[m, n] if %y : memref<8x4xf32>)
      outs(%y[m, n] : memref<8x4xf32>) {
  ^bb0(%sum: f32, %old: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @sum_in_f16(%v: memref<8x8xf16>, %p: memref<8x2xi8>, %x: memref<4x16xf16>, %y: memref<8x4xf32>) {
  // expected-error @+1 {{expected the region to take ('f32'), but it takes ('f16')}}
  sparselt.matmul sparse(%v[m, k] : memref<8x8xf16>, %p[m, k] : memref<8x2xi8>)
      dense(%x[n, k] : memref<4x16xf16>)
      outs(%y[m, n] : memref<8x4xf32>) {
  ^bb0(%sum: f16):
    sparselt.yield %sum : f16
  }
  return
}

// -----

func.func @foreign_terminator(%v: memref<8x8xf16>, %p: memref<8x2xi8>, %x: memref<4x16xf16>, %y: memref<8x4xf32>) {
  // expected-error @+1 {{expected the region to end in sparselt.yield}}
  sparselt.matmul sparse(%v[m, k] : memref<8x8xf16>, %p[m, k] : memref<8x2xi8>)
      dense(%x[n, k] : memref<4x16xf16>)
      outs(%y[m, n] : memref<8x4xf32>) {
  ^bb0(%sum: f32):
    llvm.unreachable
  }
  return
}

// -----

func.func @yield_without_rounding(%v: memref<8x8xf16>, %p: memref<8x2xi8>, %x: memref<4x16xf16>, %y: memref<8x4xf16>) {
  sparselt.matmul sparse(%v[m, k] : memref<8x8xf16>, %p[m, k] : memref<8x2xi8>)
      dense(%x[n, k] : memref<4x16xf16>)
      outs(%y[m, n] : memref<8x4xf16>) {
  ^bb0(%sum: f32):
    // expected-error @+1 {{expected to yield ('f16'), but got ('f32')}}
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @foreign_op_in_the_epilogue(%v: memref<8x8xf16>, %p: memref<8x2xi8>, %x: memref<4x16xf16>, %y: memref<8x4xf32>) {
  sparselt.matmul sparse(%v[m, k] : memref<8x8xf16>, %p[m, k] : memref<8x2xi8>)
      dense(%x[n, k] : memref<4x16xf16>)
      outs(%y[m, n] : memref<8x4xf32>) {
  ^bb0(%sum: f32):
    // expected-error @+1 {{is not a scalar op of the arith or math dialect}}
    %negated = llvm.fneg %sum : f32
    sparselt.yield %negated : f32
  }
  return
}

// -----

func.func @vector_in_the_epilogue(%v: memref<8x8xf16>, %p: memref<8x2xi8>, %x: memref<4x16xf16>, %y: memref<8x4xf32>) {
  sparselt.matmul sparse(%v[m, k] : memref<8x8xf16>, %p[m, k] : memref<8x2xi8>)
      dense(%x[n, k] : memref<4x16xf16>)
      outs(%y[m, n] : memref<8x4xf32>) {
  ^bb0(%sum: f32):
    // expected-error @+1 {{is not a scalar op of the arith or math dialect}}
    %ones = arith.constant dense<1.0> : vector<2xf32>
    sparselt.yield %sum : f32
  }
  return
}
