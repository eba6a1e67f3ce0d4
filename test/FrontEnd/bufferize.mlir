// RUN: sparselt-opt %s --split-input-file --sparselt-bufferize --verify-diagnostics \
// RUN:   | FileCheck %s

!values = tensor<8x4xf16>
!positions = tensor<8x1xi8>
!square = tensor<8x8xf16>

// CHECK-LABEL: func private @updates_in_place(
// CHECK-NEXT:    sparselt.matmul
// CHECK:           ins(%arg3[m, n]
// CHECK-NEXT:      outs(%arg3[m, n]
func.func private @updates_in_place(%v: !values, %p: !positions, %x: !square, %c: !square) -> !square {
  %y = sparselt.matmul sparse(%v[m, k] : !values, %p[m, k] : !positions) dense(%x[n, k] : !square)
      ins(%c[m, n] : !square) outs(%c[m, n] : !square) {
  ^bb0(%sum: f32, %old: f16):
    sparselt.yield %old : f16
  } -> !square
  return %y : !square
}

// Neither may be overwritten while it is read, and neither needs a copy.
// CHECK-LABEL: func private @transposed_or_factor(
// CHECK-NEXT:    %[[A:.*]] = memref.alloc
// CHECK-NEXT:    %[[B:.*]] = memref.alloc
// CHECK-NEXT:    sparselt.matmul
// CHECK:           outs(%[[A]][m, n] : {{.*}}, %[[B]][n, m]
// CHECK-NOT:     memref.dealloc
// CHECK:         return %[[A]], %[[B]]
func.func private @transposed_or_factor(%v: !values, %p: !positions, %x: !square, %c: !square)
    -> (!square, !square) {
  %y:2 = sparselt.matmul sparse(%v[m, k] : !values, %p[m, k] : !positions) dense(%x[n, k] : !square)
      ins(%c[n, m] : !square) outs(%c[m, n] : !square, %x[n, m] : !square) {
  ^bb0(%sum: f32, %old: f16):
    sparselt.yield %old, %old : f16, f16
  } -> (!square, !square)
  return %y#0, %y#1 : !square, !square
}

// The inputs of an entry point are left as they were.
// CHECK-LABEL: func @entry(
// CHECK:         %[[COPY:.*]] = memref.alloc
// CHECK-NEXT:    memref.copy %arg3, %[[COPY]]
// CHECK-NEXT:    call @updates_in_place(%arg0, %arg1, %arg2, %[[COPY]])
// The caller frees what a function has allocated for it.
// CHECK-NEXT:    %[[Z:.*]]:2 = call @transposed_or_factor
// CHECK-NEXT:    memref.dealloc %[[Z]]#1
// CHECK-NEXT:    memref.copy %[[Z]]#0, %arg4
// CHECK-DAG:     memref.dealloc %[[Z]]#0
// CHECK-DAG:     memref.dealloc %[[COPY]]
func.func @entry(%v: !values, %p: !positions, %x: !square, %c: !square) -> !square {
  %y = call @updates_in_place(%v, %p, %x, %c) : (!values, !positions, !square, !square) -> !square
  %z:2 = call @transposed_or_factor(%v, %p, %x, %y)
      : (!values, !positions, !square, !square) -> (!square, !square)
  return %z#0 : !square
}

// CHECK-LABEL: func @slices(
// CHECK:         scf.for
// CHECK-NOT:       memref.copy
// CHECK:           scf.yield
func.func @slices(%w: !square, %rows: tensor<32x8xf16>) -> tensor<32x8xf16> {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %c32 = arith.constant 32 : index
  %all:2 = scf.for %i = %c0 to %c32 step %c8 iter_args(%old = %rows, %last = %c0) -> (tensor<32x8xf16>, index) {
    %slice = tensor.extract_slice %old[%i, 0] [8, 8] [1, 1] : tensor<32x8xf16> to !square
    %pruned = sparselt.prune strip ins(%w : !square) outs(%slice : !square) -> !square
    %new = tensor.insert_slice %pruned into %old[%i, 0] [8, 8] [1, 1] : !square into tensor<32x8xf16>
    scf.yield %new, %i : tensor<32x8xf16>, index
  }
  return %all#0 : tensor<32x8xf16>
}

// CHECK-LABEL: func @packing(
// CHECK-SAME:      %arg1: memref<8x4xf16>, %arg2: memref<8x1xi8>, %arg3: memref<8x1xi8>) {
// CHECK:         sparselt.prune strip ins(%arg0 : {{.*}}) outs(%arg0
// CHECK-NEXT:    sparselt.compress ins(%arg0 : {{.*}}) outs(%arg1, %arg2
// CHECK-NEXT:    memref.copy %arg2, %arg3
// CHECK-NEXT:    return
func.func @packing(%w: !square {bufferization.writable = true}) -> (!values, !positions, !positions) {
  %v = tensor.empty() : !values
  %p = tensor.empty() : !positions
  %pruned = sparselt.prune strip ins(%w : !square) outs(%w : !square) -> !square
  %0:2 = sparselt.compress ins(%pruned : !square) outs(%v, %p : !values, !positions) -> !values, !positions
  return %0#0, %0#1, %0#1 : !values, !positions, !positions
}

// -----

#csr = #sparse_tensor.encoding<{map = (m, k) -> (m : dense, k : compressed)}>

// expected-error @+1 {{cannot bufferize a tensor with an encoding}}
func.func @still_encoded(%w: tensor<8x8xf16, #csr>) {
  return
}

// -----

func.func @manages_its_memory(%wanted: i1, %x: tensor<8xf32>, %at: index) -> f32 {
  %own = memref.alloc() : memref<8xf32>
  %y = scf.if %wanted -> tensor<8xf32> {
    // expected-warning @below {{it has to free this value's buffer too}}
    %twice = linalg.add ins(%x, %x : tensor<8xf32>, tensor<8xf32>) outs(%x : tensor<8xf32>) -> tensor<8xf32>
    scf.yield %twice : tensor<8xf32>
  } else {
    scf.yield %x : tensor<8xf32>
  }
  memref.dealloc %own : memref<8xf32>
  %element = tensor.extract %y[%at] : tensor<8xf32>
  return %element : f32
}
