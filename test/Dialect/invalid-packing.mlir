// RUN: sparselt-opt %s --split-input-file --verify-diagnostics

func.func @vector(%w: memref<8xf16>, %out: memref<8xf16>) {
  // expected-error @+1 {{expected [batch x] rows x k, but got 'memref<8xf16>'}}
  sparselt.prune strip ins(%w : memref<8xf16>) outs(%out : memref<8xf16>)
  return
}

// -----

func.func @tensor_into_memref(%w: tensor<4x8xf16>, %out: memref<4x8xf16>) {
  // expected-error @+1 {{expected either tensors or memrefs, not both}}
  sparselt.prune strip ins(%w : tensor<4x8xf16>) outs(%out : memref<4x8xf16>)
  return
}

// -----

func.func @tensor_without_result(%w: tensor<4x8xf16>, %out: tensor<4x8xf16>) {
  // expected-error @+1 {{expected the results ('tensor<4x8xf16>')}}
  sparselt.prune strip ins(%w : tensor<4x8xf16>) outs(%out : tensor<4x8xf16>)
  return
}

// -----

func.func @sparse_i32(%w: memref<4x8xi32>, %out: memref<4x8xi32>) {
  // expected-error @+1 {{cannot have a sparse matrix of i32}}
  sparselt.prune strip ins(%w : memref<4x8xi32>) outs(%out : memref<4x8xi32>)
  return
}

// -----

func.func @k_splits_a_group(%w: memref<4x6xf16>, %out: memref<4x6xf16>) {
  // expected-error @+1 {{expected k to be a multiple of 4, but got 6}}
  sparselt.prune strip ins(%w : memref<4x6xf16>) outs(%out : memref<4x6xf16>)
  return
}

// -----

func.func @k_splits_a_pair_of_f32(%w: memref<4x3xf32>, %out: memref<4x3xf32>) {
  // expected-error @+1 {{expected k to be a multiple of 2, but got 3}}
  sparselt.prune strip ins(%w : memref<4x3xf32>) outs(%out : memref<4x3xf32>)
  return
}

// -----

func.func @output_of_another_type(%w: memref<4x8xf16>, %out: memref<4x8xbf16>) {
  // expected-error @+1 {{expected the output to be like 'tensor<4x8xf16>', but got 'memref<4x8xbf16>'}}
  sparselt.prune strip ins(%w : memref<4x8xf16>) outs(%out : memref<4x8xbf16>)
  return
}

// -----

func.func @rows_split_a_tile(%w: memref<6x8xf16>, %out: memref<6x8xf16>) {
  // expected-error @+1 {{expected the rows to be a multiple of 4, but got 6}}
  sparselt.prune tile ins(%w : memref<6x8xf16>) outs(%out : memref<6x8xf16>)
  return
}

// -----

func.func @flag_is_a_vector(%w: memref<4x8xf16>, %flag: memref<1xi32>) {
  // expected-error @+1 {{expected an output of rank 0}}
  sparselt.check ins(%w : memref<4x8xf16>) outs(%flag : memref<1xi32>)
  return
}

// -----

func.func @k_splits_a_byte_of_positions(%w: memref<4x12xf16>, %v: memref<4x6xf16>, %p: memref<4x?xi8>) {
  // expected-error @+1 {{expected k to be a multiple of 8, but got 12}}
  sparselt.compress ins(%w : memref<4x12xf16>) outs(%v, %p : memref<4x6xf16>, memref<4x?xi8>)
  return
}

// -----

func.func @too_many_values(%w: memref<4x16xf16>, %v: memref<4x16xf16>, %p: memref<4x2xi8>) {
  // expected-error @+1 {{expected the values to be like 'tensor<4x8xf16>'}}
  sparselt.compress ins(%w : memref<4x16xf16>) outs(%v, %p : memref<4x16xf16>, memref<4x2xi8>)
  return
}

// -----

func.func @too_many_positions(%v: memref<4x8xf16>, %p: memref<4x4xi8>, %w: memref<4x16xf16>) {
  // expected-error @+1 {{expected the positions to be like 'tensor<4x2xi8>'}}
  sparselt.decompress ins(%v, %p : memref<4x8xf16>, memref<4x4xi8>) outs(%w : memref<4x16xf16>)
  return
}

// -----

func.func @workspace_lacks_a_size(%n: index) {
  // expected-error @+1 {{expected a plain layout, and a size for each '?'}}
  %sums = sparselt.workspace(%n) : memref<?x?x8xf32>
  return
}

// -----

func.func @workspace_with_strides() {
  // expected-error @+1 {{expected a plain layout, and a size for each '?'}}
  %sums = sparselt.workspace() : memref<1x8x8xf32, strided<[0, 1, 8]>>
  return
}
