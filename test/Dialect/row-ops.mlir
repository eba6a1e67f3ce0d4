// RUN: sparselt-opt %s | sparselt-opt | FileCheck %s
// RUN: sparselt-opt %s --mlir-print-op-generic | sparselt-opt | FileCheck %s

// CHECK: #[[SCHEDULE:.*]] = #sparselt.row_schedule<patch = [3, 1, 1], lanes = [16, 1, 8], piece = 64, repack = true>

// CHECK-LABEL: func.func @bsr
// CHECK: sparselt.spmm sparse({{.*}}) offsets({{.*}}) dense({{.*}}) ins({{.*}}) guards [-1, 0] outs(
// CHECK-SAME: attributes {base = 1 : i32, column_major_blocks, schedule = #[[SCHEDULE]]}
func.func @bsr(%values: memref<?x3x3xf64>, %columns: memref<?xi32>, %offsets: memref<?xi32>,
               %x: memref<?xf64>, %y: memref<?xf64>, %beta: memref<f64>) {
  sparselt.spmm sparse(%values, %columns : memref<?x3x3xf64>, memref<?xi32>)
      offsets(%offsets : memref<?xi32>) dense(%x : memref<?xf64>)
      ins(%beta, %y : memref<f64>, memref<?xf64>) guards [-1, 0] outs(%y : memref<?xf64>)
      attributes {base = 1 : i32, column_major_blocks, schedule =
        #sparselt.row_schedule<patch = [3, 1, 1], lanes = [16, 1, 8], piece = 64, repack = true>} {
  ^bb0(%sum: f64, %scale: f64, %old: f64):
    %new = math.fma %scale, %old, %sum : f64
    sparselt.yield %new : f64
  }
  return
}

// CHECK-LABEL: func.func @ell
// CHECK: sparselt.spmm sparse({{[^)]*}}) dense({{[^)]*}}) outs(
// CHECK: } -> tensor<4x2xf32>
func.func @ell(%values: tensor<8xcomplex<f32>>, %columns: tensor<8xindex>,
               %x: tensor<5x2xcomplex<f32>>, %room: tensor<4x2xf32>) -> tensor<4x2xf32> {
  %y = sparselt.spmm sparse(%values, %columns : tensor<8xcomplex<f32>>, tensor<8xindex>)
      dense(%x : tensor<5x2xcomplex<f32>>) outs(%room : tensor<4x2xf32>) {
  ^bb0(%sum: complex<f32>):
    %real = complex.re %sum : complex<f32>
    sparselt.yield %real : f32
  } -> tensor<4x2xf32>
  return %y : tensor<4x2xf32>
}
