// RUN: sparselt-opt %s --canonicalize | FileCheck %s

!values = tensor<4x4xf16>
!positions = tensor<4x1xi8>
!dense = tensor<4x8xf16>
!out = tensor<4x4xf32>

// CHECK-LABEL: func @inputs(
// CHECK-SAME:      %[[C:arg3]]: tensor<4x4xf32>, %[[BETA:arg4]]: f32
// CHECK:         ins(%[[C]][m, n] : {{[^,]*}}, %[[C]][n, m] if %[[BETA]] : {{[^,]*}}, %[[BETA]] : f32)
// CHECK:         ^bb0(%[[SUM:.*]]: f32, %[[PLAIN:.*]]: f32, %[[GUARDED:.*]]: f32, %{{.*}}: f32):
// CHECK-DAG:       %[[ZERO:.*]] = arith.constant 0.0
// CHECK-DAG:       %[[TWO:.*]] = arith.constant 2.0
// CHECK:           %[[A:.*]] = math.fma %[[SUM]], %[[TWO]], %[[PLAIN]]
// CHECK:           %[[B:.*]] = math.fma %[[A]], %[[PLAIN]], %[[ZERO]]
// CHECK:           math.fma %[[B]], %[[TWO]], %[[GUARDED]]
func.func @inputs(%v: !values, %p: !positions, %x: !dense, %c: !out, %beta: f32, %idle: i32) -> !out {
  %zero = arith.constant -0.0 : f32
  %two = arith.constant 2.0 : f32
  %twos = arith.constant dense<2.0> : tensor<4xf32>
  %y = sparselt.matmul sparse(%v[m, k] : !values, %p[m, k] : !positions) dense(%x[n, k] : !dense)
      ins(%idle : i32, %zero : f32, %two : f32, %twos[m] : tensor<4xf32>, %c[m, n] : !out,
          %c[m, n] if %two : !out, %c[m, n] if %zero : !out, %c[n, m] if %beta : !out, %beta : f32)
      outs(%c[m, n] : !out) {
  ^bb0(%sum: f32, %i: i32, %z: f32, %t: f32, %ts: f32, %plain: f32, %always: f32, %never: f32,
       %guarded: f32, %b: f32):
    %0 = math.fma %sum, %t, %plain : f32
    %1 = math.fma %0, %always, %never : f32
    %2 = math.fma %1, %ts, %guarded : f32
    sparselt.yield %2 : f32
  } -> !out
  return %y : !out
}

// CHECK-LABEL: func @unused_result(
// CHECK:         outs(%{{.*}}[n, m] : tensor<4x4xf32>) attributes {fast_accumulation}
// CHECK-NEXT:    ^bb0(%[[SUM:.*]]: f32):
// CHECK-NEXT:      sparselt.yield %[[SUM]] : f32
func.func @unused_result(%v: !values, %p: !positions, %x: !dense, %c: !out) -> !out {
  %y:2 = sparselt.matmul sparse(%v[m, k] : !values, %p[m, k] : !positions) dense(%x[n, k] : !dense)
      ins(%c[m, n] : !out) outs(%c[m, n] : !out, %c[n, m] : !out) attributes {fast_accumulation} {
  ^bb0(%sum: f32, %old: f32):
    %new = arith.addf %sum, %old : f32
    sparselt.yield %new, %sum : f32, f32
  } -> (!out, !out)
  return %y#1 : !out
}

// CHECK-LABEL: func @pruned_is_valid(
// CHECK-NEXT:    %[[VALID:.*]] = arith.constant dense<0>
// CHECK-NEXT:    return %[[VALID]]
func.func @pruned_is_valid(%w: !dense, %flag: tensor<i32>) -> tensor<i32> {
  %pruned = sparselt.prune tile ins(%w : !dense) outs(%w : !dense) -> !dense
  %invalid = sparselt.check ins(%pruned : !dense) outs(%flag : tensor<i32>) -> tensor<i32>
  return %invalid : tensor<i32>
}

// A splat stays one, however large.
// CHECK-LABEL: func @splat(
// CHECK-DAG:     arith.constant dense<0.0{{.*}}> : tensor<1073741824x1024xf16>
// CHECK-DAG:     arith.constant dense<-18> : tensor<1073741824x128xi8>
// CHECK-NEXT:    return
func.func @splat(%v: tensor<1073741824x512xf16>, %p: tensor<1073741824x128xi8>)
    -> (tensor<1073741824x1024xf16>, tensor<1073741824x128xi8>) {
  %w = arith.constant dense<-0.0> : tensor<1073741824x1024xf16>
  %0:2 = sparselt.compress ins(%w : tensor<1073741824x1024xf16>)
      outs(%v, %p : tensor<1073741824x512xf16>, tensor<1073741824x128xi8>)
      -> tensor<1073741824x512xf16>, tensor<1073741824x128xi8>
  %1 = sparselt.decompress ins(%0#0, %p : tensor<1073741824x512xf16>, tensor<1073741824x128xi8>)
      outs(%w : tensor<1073741824x1024xf16>) -> tensor<1073741824x1024xf16>
  return %1, %0#1 : tensor<1073741824x1024xf16>, tensor<1073741824x128xi8>
}

// CHECK-LABEL: func @casts(
// CHECK-NEXT:    sparselt.prune strip ins(%arg0 : memref<4x8xf16>) outs(%arg0 : memref<4x8xf16>)
// CHECK-NEXT:    sparselt.check ins(%arg1 : tensor<4x8xf16>)
func.func @casts(%buffer: memref<4x8xf16>, %w: !dense, %flag: tensor<i32>) -> tensor<i32> {
  %any = memref.cast %buffer : memref<4x8xf16> to memref<?x?xf16>
  sparselt.prune strip ins(%any : memref<?x?xf16>) outs(%any : memref<?x?xf16>)
  %loose = tensor.cast %w : !dense to tensor<?x?xf16>
  %invalid = sparselt.check ins(%loose : tensor<?x?xf16>) outs(%flag : tensor<i32>) -> tensor<i32>
  return %invalid : tensor<i32>
}
