// RUN: sparselt-opt %s | sparselt-opt | FileCheck %s
// RUN: sparselt-opt %s --mlir-print-op-generic | sparselt-opt | FileCheck %s
// RUN: sparselt-opt %s --canonicalize --sparselt-fuse-epilogue | FileCheck %s --check-prefix=SIMPLE

// CHECK-LABEL: @experts
// CHECK-SAME: %[[COUNTS:[^:]*]]: tensor<8xi32>
// CHECK: sparselt.matmul paired grouped by %[[COUNTS]]
// CHECK: ins(%{{.*}} : f32, %[[COUNTS]][b] : tensor<8xi32>)
// CHECK-NEXT: outs(%{{.*}}[n, m] : tensor<?x64xf32>, %{{.*}} : tensor<f32>) {

// The unused scalar goes. The counts stay, and so does the result that gives
// the sizes.
// SIMPLE-LABEL: @experts
// SIMPLE: sparselt.matmul paired grouped by %[[COUNTS:.*]]
// SIMPLE: ins(%[[COUNTS]][b] : tensor<8xi32>)
// SIMPLE: -> (tensor<?x64xf32>, tensor<f32>)
func.func @experts(%counts: tensor<8xi32>, %v: tensor<8x128x64xf16>, %p: tensor<8x128x16xi8>,
    %x: tensor<?x128xf16>, %y: tensor<?x64xf32>, %top: tensor<f32>, %unused: f32) -> tensor<f32> {
  %results:2 = sparselt.matmul paired grouped by %counts
      sparse(%v[b, m, k] : tensor<8x128x64xf16>, %p[b, m, k] : tensor<8x128x16xi8>)
      dense(%x[n, k] : tensor<?x128xf16>)
      ins(%unused : f32, %counts[b] : tensor<8xi32>)
      outs(%y[n, m] : tensor<?x64xf32>, %top : tensor<f32>) {
  ^bb0(%gate: f32, %up: f32, %scalar: f32, %count: i32):
    %product = arith.mulf %gate, %up : f32
    sparselt.yield %product, %product : f32, f32
  } -> (tensor<?x64xf32>, tensor<f32>)
  return %results#1 : tensor<f32>
}

// A consumer joins a paired matmul, with its input after both sums.
// SIMPLE-LABEL: @residual
// SIMPLE: ^bb0(%[[GATE:.*]]: f32, %[[UP:.*]]: f32, %[[OLD:.*]]: f32):
// SIMPLE-NEXT: %[[PRODUCT:.*]] = arith.mulf %[[GATE]], %[[UP]]
// SIMPLE-NEXT: arith.addf %[[PRODUCT]], %[[OLD]]
// SIMPLE-NOT: linalg
!y = tensor<4x64xf32>
func.func @residual(%v: tensor<128x64xf16>, %p: tensor<128x16xi8>, %x: tensor<4x128xf16>, %r: !y) -> !y {
  %empty = tensor.empty() : !y
  %gated = sparselt.matmul paired
      sparse(%v[m, k] : tensor<128x64xf16>, %p[m, k] : tensor<128x16xi8>)
      dense(%x[n, k] : tensor<4x128xf16>) outs(%empty[n, m] : !y) {
  ^bb0(%gate: f32, %up: f32):
    %product = arith.mulf %gate, %up : f32
    sparselt.yield %product : f32
  } -> !y
  %sum = linalg.add ins(%gated, %r : !y, !y) outs(%empty : !y) -> !y
  return %sum : !y
}

// CHECK-LABEL: @quantize
// CHECK: sparselt.quantize ins(%{{.*}} : memref<?x128xbf16>) outs(%{{.*}}, %{{.*}} : memref<?x128xi8>, memref<?xf32>) {held = 64 : i32}
func.func @quantize(%x: memref<?x128xbf16>, %q: memref<?x128xi8>, %scales: memref<?xf32>) {
  sparselt.quantize ins(%x : memref<?x128xbf16>)
      outs(%q, %scales : memref<?x128xi8>, memref<?xf32>) {held = 64 : i32}
  return
}
