// RUN: sparselt-opt %s | sparselt-opt | FileCheck %s
// RUN: sparselt-opt %s --mlir-print-op-generic | sparselt-opt | FileCheck %s

// CHECK-LABEL: @packing
// CHECK-SAME: (%[[W:.*]]: memref<64x128xf16>, %[[V:.*]]: memref<64x64xf16>, %[[P:.*]]: memref<64x16xi8>, %[[FLAG:.*]]: memref<i32>)
func.func @packing(%w: memref<64x128xf16>, %v: memref<64x64xf16>, %p: memref<64x16xi8>, %flag: memref<i32>) {
  // CHECK: sparselt.prune strip ins(%[[W]] : memref<64x128xf16>) outs(%[[W]] : memref<64x128xf16>)
  sparselt.prune strip ins(%w : memref<64x128xf16>) outs(%w : memref<64x128xf16>)
  // CHECK: sparselt.prune tile ins(%[[W]]
  sparselt.prune tile ins(%w : memref<64x128xf16>) outs(%w : memref<64x128xf16>)
  // CHECK: sparselt.check ins(%[[W]] : memref<64x128xf16>) outs(%[[FLAG]] : memref<i32>)
  sparselt.check ins(%w : memref<64x128xf16>) outs(%flag : memref<i32>)
  // CHECK: sparselt.compress ins(%[[W]] : {{.*}}) outs(%[[V]], %[[P]] : memref<64x64xf16>, memref<64x16xi8>)
  sparselt.compress ins(%w : memref<64x128xf16>) outs(%v, %p : memref<64x64xf16>, memref<64x16xi8>)
  // CHECK: sparselt.decompress ins(%[[V]], %[[P]] : {{.*}}) outs(%[[W]] : memref<64x128xf16>)
  sparselt.decompress ins(%v, %p : memref<64x64xf16>, memref<64x16xi8>) outs(%w : memref<64x128xf16>)
  return
}

// One byte of positions covers four columns of f32.
// CHECK-LABEL: @batches_of_f32_tensors
func.func @batches_of_f32_tensors(%w: tensor<2x?x12xf32>, %v: tensor<2x?x6xf32>, %p: tensor<2x?x3xi8>) -> tensor<2x?x3xi8> {
  // CHECK: %[[PACKED:.*]]:2 = sparselt.compress {{.*}} -> tensor<2x?x6xf32>, tensor<2x?x3xi8>
  %values, %positions = sparselt.compress ins(%w : tensor<2x?x12xf32>)
      outs(%v, %p : tensor<2x?x6xf32>, tensor<2x?x3xi8>) -> tensor<2x?x6xf32>, tensor<2x?x3xi8>
  // CHECK: return %[[PACKED]]#1
  return %positions : tensor<2x?x3xi8>
}

// CHECK-LABEL: @matmul
// CHECK-SAME: (%[[V:.*]]: memref<64x64xf16>, %[[P:.*]]: memref<64x16xi8>, %[[X:.*]]: memref<2x128x?xf16>,
// CHECK-SAME: %[[BETA:.*]]: f32, %[[BIAS:.*]]: memref<64xf32>, %[[Y:.*]]: memref<2x?x64xf32>)
func.func @matmul(%v: memref<64x64xf16>, %p: memref<64x16xi8>, %x: memref<2x128x?xf16>,
                  %beta: f32, %bias: memref<64xf32>, %y: memref<2x?x64xf32>) {
  // CHECK:      sparselt.matmul
  // CHECK-NEXT: sparse(%[[V]][m, k] : memref<64x64xf16>, %[[P]][m, k] : memref<64x16xi8>)
  // CHECK-NEXT: dense(%[[X]][b, k, n] : memref<2x128x?xf16>)
  // CHECK-NEXT: ins(%[[BIAS]][m] if %[[BETA]] : memref<64xf32>, %[[BETA]] : f32)
  // CHECK-NEXT: outs(%[[Y]][b, n, m] : memref<2x?x64xf32>) attributes {fast_accumulation, schedule = #schedule} {
  // CHECK-NEXT: ^bb0(%[[SUM:.*]]: f32, %[[B:.*]]: f32, %[[SCALE:.*]]: f32):
  // CHECK-NEXT: %[[NEW:.*]] = math.fma %[[SCALE]], %[[B]], %[[SUM]]
  // CHECK-NEXT: sparselt.yield %[[NEW]] : f32
  sparselt.matmul sparse(%v[m, k] : memref<64x64xf16>, %p[m, k] : memref<64x16xi8>)
      dense(%x[b, k, n] : memref<2x128x?xf16>)
      ins(%bias[m] if %beta : memref<64xf32>, %beta : f32)
      outs(%y[b, n, m] : memref<2x?x64xf32>)
      attributes {fast_accumulation, schedule = #sparselt.schedule<
          instruction = "smfmac_16x16x32_b16", tile = [64, 64, 64], waves = [2, 2], stages = 2>} {
  ^bb0(%sum: f32, %b: f32, %scale: f32):
    %new = math.fma %scale, %b, %sum : f32
    sparselt.yield %new : f32
  }
  return
}

// CHECK-LABEL: @matmul_with_two_results
func.func @matmul_with_two_results(%v: tensor<8x8xi8>, %p: tensor<8x2xi8>, %x: tensor<4x16xi8>,
                                   %wide: tensor<8x4xi32>, %narrow: tensor<4x8xi8>) -> tensor<4x8xi8> {
  // CHECK:      %[[RESULTS:.*]]:2 = sparselt.matmul
  // CHECK-NOT:  ins(
  // CHECK:      outs(%{{.*}}[m, n] : tensor<8x4xi32>, %{{.*}}[n, m] : tensor<4x8xi8>) {
  // CHECK:      } -> (tensor<8x4xi32>, tensor<4x8xi8>)
  // CHECK-NEXT: return %[[RESULTS]]#1
  %a, %b = sparselt.matmul sparse(%v[m, k] : tensor<8x8xi8>, %p[m, k] : tensor<8x2xi8>)
      dense(%x[n, k] : tensor<4x16xi8>)
      outs(%wide[m, n] : tensor<8x4xi32>, %narrow[n, m] : tensor<4x8xi8>) {
  ^bb0(%sum: i32):
    %low = arith.trunci %sum : i32 to i8
    sparselt.yield %sum, %low : i32, i8
  } -> (tensor<8x4xi32>, tensor<4x8xi8>)
  return %b : tensor<4x8xi8>
}

// CHECK-LABEL: @workspace
// CHECK-SAME: (%[[N:.*]]: index)
func.func @workspace(%n: index) {
  // CHECK: sparselt.workspace(%[[N]]) : memref<4x?x64xf32>
  %sums = sparselt.workspace(%n) : memref<4x?x64xf32>
  return
}
