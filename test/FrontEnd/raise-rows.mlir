// RUN: sparselt-opt %s --sparselt-raise --verify-diagnostics | FileCheck %s

#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
#csc = #sparse_tensor.encoding<{map = (i, j) -> (j : dense, i : compressed)}>
#loose = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : loose_compressed)}>
#bytes = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed), crdWidth = 8}>
#bsr = #sparse_tensor.encoding<{
  map = (i, j) -> (i floordiv 2 : dense, j floordiv 2 : compressed, j mod 2 : dense, i mod 2 : dense),
  posWidth = 32, crdWidth = 32}>

// An argument becomes its arrays, and a sum from zero needs no input.
// CHECK-LABEL: func.func @argument(
// CHECK-SAME:    %[[OFFSETS:.*]]: tensor<?xindex>, %[[COLUMNS:.*]]: tensor<?xindex>, %[[VALUES:.*]]: tensor<?xf64>, %[[X:.*]]: tensor<8xf64>)
// CHECK-NOT:   linalg
// CHECK:       sparselt.spmm sparse(%[[VALUES]], %[[COLUMNS]] : {{[^)]*}}) offsets(%[[OFFSETS]] : {{[^)]*}}) dense(%[[X]] : {{[^)]*}}) outs(
func.func @argument(%a: tensor<4x8xf64, #csr>, %x: tensor<8xf64>) -> tensor<4xf64> {
  %zero = arith.constant 0.0 : f64
  %empty = tensor.empty() : tensor<4xf64>
  %init = linalg.fill ins(%zero : f64) outs(%empty : tensor<4xf64>) -> tensor<4xf64>
  %y = linalg.matvec ins(%a, %x : tensor<4x8xf64, #csr>, tensor<8xf64>) outs(%init : tensor<4xf64>) -> tensor<4xf64>
  return %y : tensor<4xf64>
}

// x * transpose(w) is the transposed problem. A matrix with another use stays.
// CHECK-LABEL: func.func @on_the_right
// CHECK: sparse_tensor.positions
// CHECK: tensor.expand_shape {{.*}} into tensor<?x2x2xf32>
// CHECK: %[[X:.*]] = linalg.transpose
// CHECK: %[[INIT:.*]] = linalg.transpose
// CHECK: %[[Y:.*]] = sparselt.spmm {{.*}} dense(%[[X]] : tensor<8x?xf32>) ins(%[[INIT]] : {{.*}}{column_major_blocks}
// CHECK:   arith.addf
// CHECK: linalg.transpose ins(%[[Y]]
func.func @on_the_right(%x: tensor<?x8xf32>, %w: tensor<4x8xf32, #bsr>, %init: tensor<?x4xf32>)
    -> (tensor<?x4xf32>, tensor<4x8xf32, #bsr>) {
  %y = linalg.matmul indexing_maps = [affine_map<(n, m, k) -> (n, k)>, affine_map<(n, m, k) -> (m, k)>,
                                      affine_map<(n, m, k) -> (n, m)>]
      ins(%x, %w : tensor<?x8xf32>, tensor<4x8xf32, #bsr>) outs(%init : tensor<?x4xf32>) -> tensor<?x4xf32>
  return %y, %w : tensor<?x4xf32>, tensor<4x8xf32, #bsr>
}

// CHECK-LABEL: func.func @twice(
// CHECK-NOT:     #sparse
// CHECK:         %[[Y:.*]] = sparselt.spmm
// CHECK:         sparselt.spmm {{.*}} dense(%[[Y]] :
func.func @twice(%a: tensor<?x?xf32, #csr>, %x: tensor<?xf32>) -> tensor<?xf32> {
  %y = linalg.matvec ins(%a, %x : tensor<?x?xf32, #csr>, tensor<?xf32>) outs(%x : tensor<?xf32>) -> tensor<?xf32>
  %z = linalg.matvec ins(%a, %y : tensor<?x?xf32, #csr>, tensor<?xf32>) outs(%x : tensor<?xf32>) -> tensor<?xf32>
  return %z : tensor<?xf32>
}

// CHECK-LABEL: func.func @not_raised
// CHECK-NOT: sparselt.spmm
func.func @not_raised(%a: tensor<4x4xf32, #csr>, %b: tensor<4x4xf32, #csc>, %c: tensor<4x4xf32, #bytes>,
                      %x: tensor<4xf32>, %dense: tensor<4x4xf32>, %wide: tensor<4xf64>,
                      %half: tensor<4x4xf16, #csr>, %h: tensor<4xf16>, %loose: tensor<4x4xf32, #loose>) {
  // expected-remark @+1 {{CSR and BSR need f32, f64 or their complex forms, not f16}}
  %5 = linalg.matvec ins(%half, %h : tensor<4x4xf16, #csr>, tensor<4xf16>) outs(%h : tensor<4xf16>) -> tensor<4xf16>
  // expected-remark @+1 {{its encoding is neither CSR, nor BSR with square blocks}}
  %6 = linalg.matvec ins(%loose, %x : tensor<4x4xf32, #loose>, tensor<4xf32>) outs(%x : tensor<4xf32>) -> tensor<4xf32>
  // expected-remark @+1 {{its encoding is neither CSR, nor BSR with square blocks}}
  %0 = linalg.matvec ins(%b, %x : tensor<4x4xf32, #csc>, tensor<4xf32>) outs(%x : tensor<4xf32>) -> tensor<4xf32>
  // expected-remark @+1 {{its indices have 8 bits}}
  %1 = linalg.matvec ins(%c, %x : tensor<4x4xf32, #bytes>, tensor<4xf32>) outs(%x : tensor<4xf32>) -> tensor<4xf32>
  // expected-remark @+1 {{it must sum along the rows of the sparse matrix}}
  %2 = linalg.vecmat ins(%x, %a : tensor<4xf32>, tensor<4x4xf32, #csr>) outs(%x : tensor<4xf32>) -> tensor<4xf32>
  // expected-remark @+1 {{it does more than add up products of one type}}
  %3 = linalg.matvec ins(%a, %x : tensor<4x4xf32, #csr>, tensor<4xf32>) outs(%wide : tensor<4xf64>) -> tensor<4xf64>
  // expected-remark @+1 {{its other factor and its result must be dense tensors}}
  %4 = linalg.matmul ins(%a, %a : tensor<4x4xf32, #csr>, tensor<4x4xf32, #csr>) outs(%dense : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// CHECK-LABEL: func.func @part_of_a_block
// CHECK-NOT: sparselt.spmm
func.func @part_of_a_block(%a: tensor<?x?xf32, #bsr>, %x: tensor<?xf32>, %odd: tensor<5xf32>) {
  // expected-remark @+1 {{its blocks do not divide tensor<5xf32>}}
  %0 = linalg.matvec ins(%a, %odd : tensor<?x?xf32, #bsr>, tensor<5xf32>) outs(%x : tensor<?xf32>) -> tensor<?xf32>
  // expected-remark @+1 {{its blocks do not divide tensor<5xf32>}}
  %1 = linalg.matvec ins(%a, %x : tensor<?x?xf32, #bsr>, tensor<?xf32>) outs(%odd : tensor<5xf32>) -> tensor<5xf32>
  return
}
