// RUN: sparselt-opt %s --split-input-file --sparselt-raise --verify-diagnostics \
// RUN:   | FileCheck %s

// CHECK-LABEL: func @constant_on_the_left(
// CHECK-SAME:      %[[X:.*]]: tensor<8x4xi8>
// CHECK-NEXT:    %[[V:.*]] = arith.constant dense<{{\[\[}}5, 7, 0, 9]]>
// CHECK-NEXT:    %[[P:.*]] = arith.constant dense<-19>
// CHECK-NEXT:    %[[E:.*]] = tensor.empty
// CHECK-NEXT:    sparselt.matmul
// CHECK-NEXT:      sparse(%[[V]][m, k] : tensor<1x4xi8>, %[[P]][m, k] : tensor<1x1xi8>)
// CHECK-NEXT:      dense(%[[X]][k, n]
// CHECK-NEXT:      outs(%[[E]][m, n]
// CHECK-NEXT:    ^bb0(%[[SUM:.*]]: i32):
// CHECK-NEXT:      sparselt.yield %[[SUM]]
func.func @constant_on_the_left(%x: tensor<8x4xi8>) -> tensor<1x4xi32> {
  %w = arith.constant dense<[[0, 5, 0, 7, 0, 0, 0, 9]]> : tensor<1x8xi8>
  %zero = arith.constant dense<0> : tensor<1x4xi32>
  %y = linalg.matmul ins(%w, %x : tensor<1x8xi8>, tensor<8x4xi8>)
                     outs(%zero : tensor<1x4xi32>) -> tensor<1x4xi32>
  return %y : tensor<1x4xi32>
}

// -----

// A shared resource is packed once, and the dense one is gone.
// CHECK-LABEL:   func @resource_on_the_right(
// CHECK-COUNT-2:   dense_resource<w_values> : tensor<2x4xi8>
// CHECK:         builtin: {
// CHECK-NEXT:      w_values: "0x100000000103050702040008"
// CHECK-NEXT:      w_positions: "0x1000000088ED"
// CHECK-NEXT:    }
func.func @resource_on_the_right(%x: tensor<?x8xi8>, %c: tensor<?x2xi32>) -> tensor<?x2xi32> {
  %w = arith.constant dense_resource<w> : tensor<8x2xi8>
  %y = linalg.matmul ins(%x, %w : tensor<?x8xi8>, tensor<8x2xi8>)
                     outs(%c : tensor<?x2xi32>) -> tensor<?x2xi32>
  %z = linalg.matmul ins(%x, %w : tensor<?x8xi8>, tensor<8x2xi8>)
                     outs(%y : tensor<?x2xi32>) -> tensor<?x2xi32>
  return %z : tensor<?x2xi32>
}
{-# dialect_resources: {builtin: {w: "0x0100000001000002030000040500000007000008"}} #-}

// -----

#sparse = #sparse_tensor.encoding<{map = (b, k, m) ->
  (b : dense, m : dense, k floordiv 4 : dense, k mod 4 : structured[2, 4])}>
!weight = tensor<?x?x32xbf16, #sparse>

// CHECK-LABEL: func private @encoded(
// CHECK-SAME:      %[[V:arg0]]: tensor<?x32x?xbf16> {sparselt.facts = #sparselt.facts<align = 16, multiples = [1, 32, 64]>}
// CHECK-SAME:      %[[P:arg1]]: tensor<?x32x?xi8> {sparselt.facts = #sparselt.facts<align = 16, multiples = [1, 32, 16]>}
// CHECK-NEXT:    sparselt.matmul
// CHECK-NEXT:      sparse(%[[V]][b, m, k] : {{.*}}, %[[P]][b, m, k]
// CHECK:           outs({{.*}}[b, n, m] {{.*}} {schedule = #
func.func private @encoded(
    %w: !weight {sparselt.facts = #sparselt.facts<align = 16, multiples = [1, 128, 32]>},
    %x: tensor<?x?x?xbf16>, %c: tensor<?x?x32xf32>) -> tensor<?x?x32xf32> {
  %y = linalg.batch_matmul {sparselt.schedule = #sparselt.schedule<
      instruction = "smfmac_16x16x32_b16", tile = [128, 128, 64], waves = [2, 2], stages = 2>}
      ins(%x, %w : tensor<?x?x?xbf16>, !weight)
      outs(%c : tensor<?x?x32xf32>) -> tensor<?x?x32xf32>
  return %y : tensor<?x?x32xf32>
}

// CHECK-LABEL: func @caller(
// CHECK-SAME:      %arg2: tensor<?x32x?xbf16>, %arg3: tensor<?x32x?xi8>)
// CHECK-NEXT:    call @encoded(%arg2, %arg3, %arg0, %arg1)
func.func @caller(%x: tensor<?x?x?xbf16>, %c: tensor<?x?x32xf32>, %w: !weight) -> tensor<?x?x32xf32> {
  %y = call @encoded(%w, %x, %c)
      : (!weight, tensor<?x?x?xbf16>, tensor<?x?x32xf32>) -> tensor<?x?x32xf32>
  return %y : tensor<?x?x32xf32>
}

// -----

#sparse = #sparse_tensor.encoding<{
  map = (m, k) -> (m : dense, k floordiv 4 : dense, k mod 4 : structured[2, 4])}>

// CHECK-LABEL: func @other_uses(
// CHECK:         %[[DENSE:.*]] = sparselt.decompress ins(%arg0, %arg1
// CHECK:         %[[W:.*]] = sparse_tensor.convert %[[DENSE]]
// CHECK:         sparse(%arg0[m, k]
// CHECK:         return %{{.*}}, %[[W]]
func.func @other_uses(%w: tensor<4x8xf16, #sparse>, %x: tensor<8x4xf16>, %c: tensor<4x4xf16>)
    -> (tensor<4x4xf16>, tensor<4x8xf16, #sparse>) {
  %y = linalg.matmul ins(%w, %x : tensor<4x8xf16, #sparse>, tensor<8x4xf16>)
                     outs(%c : tensor<4x4xf16>) -> tensor<4x4xf16>
  return %y, %w : tensor<4x4xf16>, tensor<4x8xf16, #sparse>
}

// A weight that is broadcast over a batch is not copied.
// CHECK-LABEL: func @shared_by_a_batch(
// CHECK-NEXT:    sparselt.matmul
// CHECK-NEXT:      sparse(%arg0[m, k]
// CHECK-NEXT:      dense(%arg2[b, k, n]
func.func @shared_by_a_batch(%w: tensor<4x8xf16, #sparse>, %x: tensor<2x8x4xf16>,
                             %c: tensor<2x4x4xf16>) -> tensor<2x4x4xf16> {
  %e = tensor.empty() : tensor<2x4x8xf16>
  %all = linalg.broadcast ins(%w : tensor<4x8xf16, #sparse>)
                          outs(%e : tensor<2x4x8xf16>) dimensions = [0]
  %y = linalg.batch_matmul ins(%all, %x : tensor<2x4x8xf16>, tensor<2x8x4xf16>)
                           outs(%c : tensor<2x4x4xf16>) -> tensor<2x4x4xf16>
  return %y : tensor<2x4x4xf16>
}

// -----

#sparse = #sparse_tensor.encoding<{map = (b, m, k) ->
  (b : dense, m : dense, k floordiv 4 : dense, k mod 4 : structured[2, 4])}>
!weight = tensor<2x4x8xf16, #sparse>

func.func private @layer(%w: !weight, %x: tensor<2x8x4xf16>, %c: tensor<2x4x4xf16>) -> tensor<2x4x4xf16> {
  %y = linalg.batch_matmul ins(%w, %x : !weight, tensor<2x8x4xf16>)
                           outs(%c : tensor<2x4x4xf16>) -> tensor<2x4x4xf16>
  return %y : tensor<2x4x4xf16>
}

// CHECK-LABEL: func @packed_at_run_time(
// CHECK:         linalg.broadcast
// CHECK:         %[[PACKED:.*]]:2 = sparselt.compress
// CHECK:         call @layer(%[[PACKED]]#0, %[[PACKED]]#1,
func.func @packed_at_run_time(%one: tensor<4x8xf16>, %e: tensor<2x4x8xf16>, %x: tensor<2x8x4xf16>,
                              %c: tensor<2x4x4xf16>) -> tensor<2x4x4xf16> {
  %all = linalg.broadcast ins(%one : tensor<4x8xf16>) outs(%e : tensor<2x4x8xf16>) dimensions = [0]
  %w = sparse_tensor.convert %all : tensor<2x4x8xf16> to !weight
  %y = call @layer(%w, %x, %c) : (!weight, tensor<2x8x4xf16>, tensor<2x4x4xf16>) -> tensor<2x4x4xf16>
  return %y : tensor<2x4x4xf16>
}
