// RUN: sparselt-opt %s --split-input-file --sparselt-front-end | FileCheck %s

#sparse = #sparse_tensor.encoding<{
  map = (k, m) -> (m : dense, k floordiv 4 : dense, k mod 4 : structured[2, 4])}>

// CHECK:       memref.global "private" constant @[[BIAS:.*]] : memref<2xf16> = {{.*}} {alignment = 64 : i64}
// CHECK-LABEL: func @mlp(
// CHECK-SAME:      %[[X:arg[0-9]+]]: memref<?x64xf16>
// CHECK-SAME:      %[[V1:arg[0-9]+]]: memref<128x32xf16>{{[^%]*}}%[[P1:arg[0-9]+]]: memref<128x8xi8>
// CHECK-SAME:      %[[B1:arg[0-9]+]]: memref<128xf16>
// CHECK-SAME:      %[[V2:arg[0-9]+]]: memref<2x64xf16>{{[^%]*}}%[[P2:arg[0-9]+]]: memref<2x16xi8>
// CHECK-SAME:      %[[Y:arg[0-9]+]]: memref<?x2xf16>) {
// CHECK-NOT:     linalg
// CHECK:         %[[H:.*]] = memref.alloc
// CHECK-NEXT:    sparselt.matmul
// CHECK-NEXT:      sparse(%[[V1]][m, k] : {{.*}}, %[[P1]][m, k]
// CHECK-NEXT:      dense(%[[X]][n, k]
// CHECK-NEXT:      ins(%[[B1]][m]
// CHECK-NEXT:      outs(%[[H]][n, m]
// CHECK:           arith.maximumf
// CHECK-NOT:     memref.alloc
// CHECK:         sparselt.matmul
// CHECK-NEXT:      sparse(%[[V2]][m, k] : {{.*}}, %[[P2]][m, k]
// CHECK-NEXT:      dense(%[[H]][n, k]
// CHECK:           outs(%[[Y]][n, m]
// CHECK:         }
// CHECK-NEXT:    memref.dealloc %[[H]]
// CHECK-NEXT:    return{{$}}
func.func @mlp(%x: tensor<?x64xf16>, %w1: tensor<64x128xf16, #sparse>,
               %b1: tensor<128xf16>, %w2: tensor<128x2xf16, #sparse>)
    -> tensor<?x2xf16> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f16
  %b2 = arith.constant dense<[1.0, 2.0]> : tensor<2xf16>
  %n = tensor.dim %x, %c0 : tensor<?x64xf16>
  %e1 = tensor.empty(%n) : tensor<?x128xf16>
  %z1 = linalg.fill ins(%zero : f16) outs(%e1 : tensor<?x128xf16>) -> tensor<?x128xf16>
  %s1 = linalg.matmul ins(%x, %w1 : tensor<?x64xf16>, tensor<64x128xf16, #sparse>)
                      outs(%z1 : tensor<?x128xf16>) -> tensor<?x128xf16>
  %wide = linalg.broadcast ins(%b1 : tensor<128xf16>) outs(%e1 : tensor<?x128xf16>) dimensions = [0]
  %a1 = linalg.add ins(%s1, %wide : tensor<?x128xf16>, tensor<?x128xf16>)
                   outs(%e1 : tensor<?x128xf16>) -> tensor<?x128xf16>
  %h = linalg.max ins(%a1, %z1 : tensor<?x128xf16>, tensor<?x128xf16>)
                  outs(%e1 : tensor<?x128xf16>) -> tensor<?x128xf16>
  %n2 = tensor.dim %h, %c0 : tensor<?x128xf16>
  %e2 = tensor.empty(%n2) : tensor<?x2xf16>
  %z2 = linalg.broadcast ins(%b2 : tensor<2xf16>) outs(%e2 : tensor<?x2xf16>) dimensions = [0]
  %y = linalg.matmul ins(%h, %w2 : tensor<?x128xf16>, tensor<128x2xf16, #sparse>)
                     outs(%z2 : tensor<?x2xf16>) -> tensor<?x2xf16>
  return %y : tensor<?x2xf16>
}

// -----

// A weight is pruned on request, and then packed, all at compile time.
// CHECK-DAG:   memref<1x4xf16> = dense<{{\[\[}}3.0{{.*}}, 4.0{{.*}}, -8.0{{.*}}, 7.0{{.*}}]]>
// CHECK-DAG:   memref<1x1xi8> = dense<78>
// CHECK-LABEL: func @pruned(
// CHECK-NEXT:    memref.get_global
// CHECK-NEXT:    memref.get_global
// CHECK-NEXT:    sparselt.matmul
func.func @pruned(%x: tensor<8x4xf16>, %c: tensor<1x4xf32>) -> tensor<1x4xf32> {
  %w = arith.constant dense<[[1., 2., 3., 4., -8., 7., 6., 5.]]> : tensor<1x8xf16>
  %e = tensor.empty() : tensor<1x8xf16>
  %p = sparselt.prune strip ins(%w : tensor<1x8xf16>) outs(%e : tensor<1x8xf16>) -> tensor<1x8xf16>
  %y = linalg.matmul ins(%p, %x : tensor<1x8xf16>, tensor<8x4xf16>)
                     outs(%c : tensor<1x4xf32>) -> tensor<1x4xf32>
  return %y : tensor<1x4xf32>
}

// -----

// CHECK-LABEL: func @without_tensors(
// CHECK-NEXT:    arith.constant 0
// CHECK-NEXT:    arith.addi
// CHECK-NEXT:    memref.alloc
// CHECK-NEXT:    return
func.func @without_tensors(%x: i32) {
  %zero = arith.constant 0 : i32
  %same = arith.addi %x, %zero : i32
  %unused = memref.alloc() : memref<4xf32>
  return
}
