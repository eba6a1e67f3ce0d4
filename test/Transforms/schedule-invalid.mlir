// RUN: sparselt-opt %s --sparselt-schedule --split-input-file --verify-diagnostics

// expected-error @+1 {{the module has no sparselt.target attribute}}
module {}

// -----

!weight = memref<8x8xf8E4M3FN>
module attributes {sparselt.target = "gfx942"} {
  func.func @ocp_fp8_on_a_fnuz_chip(%w: !weight, %flag: memref<i32>) {
    // expected-error @+1 {{is on 'f8E4M3FN', which gfx942 has no sparse instruction for}}
    sparselt.check ins(%w : !weight) outs(%flag : memref<i32>)
    return
  }
}

// -----

!weight = tensor<8x8xf16>
module attributes {sparselt.target = "gfx942"} {
  func.func @tensors(%w: !weight, %flag: tensor<i32>) {
    // expected-error @+1 {{must work on memrefs to become a kernel}}
    sparselt.check ins(%w : !weight) outs(%flag : tensor<i32>) -> tensor<i32>
    return
  }
}

// -----

!weight = memref<8x8xf16, affine_map<(row, col) -> (row floordiv 2, col)>>
module attributes {sparselt.target = "gfx942"} {
  func.func @no_strides(%w: !weight, %flag: memref<i32>) {
    // expected-error @+1 {{expected operand 0 to have a strided layout}}
    sparselt.check ins(%w : !weight) outs(%flag : memref<i32>)
    return
  }
}

// -----

!weight = memref<8x8xf16, strided<[16, 2]>>
module attributes {sparselt.target = "gfx942"} {
  func.func @no_contiguous_axis(%w: !weight, %flag: memref<i32>) {
    // expected-error @+1 {{expected operand 0 to have a stride of 1 along its rows or its columns}}
    sparselt.check ins(%w : !weight) outs(%flag : memref<i32>)
    return
  }
}

// -----

!weight = memref<2147483648x8xf16>
module attributes {sparselt.target = "gfx942"} {
  func.func @too_many_rows(%w: !weight, %flag: memref<i32>) {
    // expected-error @+1 {{expected operand 0 to have sizes of at most 2^30}}
    sparselt.check ins(%w : !weight) outs(%flag : memref<i32>)
    return
  }
}
