// RUN: sparselt-opt %s --split-input-file --sparselt-tile --canonicalize | FileCheck %s

!values = memref<128x512xf16>
!positions = memref<128x128xi8>
!dense = memref<48x1024xf16>
!result = memref<48x128xf32>

// 4 x 3 tiles of two waves each, and 1024 / 64 steps.

// CHECK-LABEL: func.func @whole_tiles
// CHECK-DAG:   %[[TILES:.*]] = arith.constant 12 : index
// CHECK-DAG:   %[[THREADS:.*]] = arith.constant 128 : index
// CHECK:       gpu.launch_func @{{.*}}::@[[KERNEL:[a-z_]*]] blocks in (%[[TILES]], {{.*}} threads in (%[[THREADS]],
// CHECK:       gpu.func @[[KERNEL]]({{.*}} sparselt.schedule =
// CHECK:       %[[STEPS:.*]] = arith.constant 16 : i32
// CHECK:       %[[ZERO:.*]] = sparselt.tile.zero : !sparselt.tile<32x16xf32,
// CHECK:       %[[SUMS:.*]] = scf.for {{.*}} to %[[STEPS]] {{.*}} iter_args(%[[SO_FAR:.*]] = %[[ZERO]])
// CHECK:         %[[V:.*]] = sparselt.tile.load %{{.*}}[%{{.*}}, %[[M:.*]], %{{.*}}] inside inside {{.*}} !sparselt.tile<32x32xf16,
// CHECK:         %[[P:.*]] = sparselt.tile.load %{{.*}}[%{{.*}}, %[[M]], %{{.*}}] inside inside {{.*}} !sparselt.tile<32x8xi8,
// CHECK:         %[[X:.*]] = sparselt.tile.load %{{.*}}[%{{.*}}, %[[N:.*]], %{{.*}}] inside inside {{.*}} !sparselt.tile<16x64xf16,
// CHECK:         %[[NEXT:.*]] = sparselt.tile.mma "smfmac_16x16x32_b16" %[[V]], %[[P]], %[[X]], %[[SO_FAR]]
// CHECK:         scf.yield %[[NEXT]]
// CHECK:       sparselt.tile.epilogue %[[SUMS]][%{{.*}}, %[[M]], %[[N]]]
// CHECK:         math.absf
module attributes {sparselt.target = "gfx942"} {
  func.func @whole_tiles(%v: !values, %p: !positions, %x: !dense, %y: !result) {
    sparselt.matmul sparse(%v[m, k] : !values, %p[m, k] : !positions) dense(%x[n, k] : !dense)
        outs(%y[n, m] : !result) attributes {schedule = #sparselt.schedule<
            instruction = "smfmac_16x16x32_b16", tile = [32, 16, 64], waves = [2, 1], stages = 2>} {
    ^bb0(%sum: f32):
      %size = math.absf %sum : f32
      sparselt.yield %size : f32
    }
    return
  }
}

// -----

!values = memref<100x36xf16>
!positions = memref<100x9xi8>
!dense = memref<?x72xf16>
!result = memref<?x100xf32>

// Rows past the end reach no output, but a tail of k must be zero in both
// factors, since zero times infinity is not.

// CHECK-LABEL: func.func @ragged
// CHECK: sparselt.tile.load {{.*}} clamp zero {{.*}} !sparselt.tile<32x32xf16,
// CHECK: sparselt.tile.load {{.*}} clamp zero {{.*}} !sparselt.tile<16x64xf16,
module attributes {sparselt.target = "gfx942"} {
  func.func @ragged(%v: !values, %p: !positions, %x: !dense, %y: !result) {
    sparselt.matmul sparse(%v[m, k] : !values, %p[m, k] : !positions) dense(%x[n, k] : !dense)
        outs(%y[n, m] : !result) attributes {schedule = #sparselt.schedule<
            instruction = "smfmac_16x16x32_b16", tile = [32, 16, 64], waves = [2, 1], stages = 2>} {
    ^bb0(%sum: f32):
      %size = math.absf %sum : f32
      sparselt.yield %size : f32
    }
    return
  }
}

// -----

!values = memref<128x512xf16>
!positions = memref<128x128xi8>
!dense = memref<48x1024xf16>
!result = memref<48x128xf32>

// The epilogue runs once, after the parts are added.

// CHECK-LABEL: func.func @split_k
// CHECK:     sparselt.workspace
// CHECK:     gpu.launch_func @{{.*}}::@[[MULTIPLY:[a-z_]*]]
// CHECK:     gpu.launch_func @{{.*}}::@[[FINISH:[a-z_]*]]
// CHECK:     gpu.func @[[MULTIPLY]]
// CHECK:       %[[SUMS:.*]] = scf.for
// CHECK-NOT:   math.absf
// CHECK:       sparselt.tile.store %[[SUMS]]
// CHECK:     gpu.func @[[FINISH]]
// CHECK:       arith.addf
// CHECK:       math.absf
// CHECK:       sparselt.tile.store
module attributes {sparselt.target = "gfx942"} {
  func.func @split_k(%v: !values, %p: !positions, %x: !dense, %y: !result) {
    sparselt.matmul sparse(%v[m, k] : !values, %p[m, k] : !positions) dense(%x[n, k] : !dense)
        outs(%y[n, m] : !result) attributes {schedule = #sparselt.schedule<
            instruction = "smfmac_16x16x32_b16", tile = [32, 16, 64], waves = [2, 1], stages = 2, split_k = 2>} {
    ^bb0(%sum: f32):
      %size = math.absf %sum : f32
      sparselt.yield %size : f32
    }
    return
  }
}

// -----

!values = memref<128x512xf16>
!positions = memref<128x128xi8>
!dense = memref<48x1024xf16>
!result = memref<48x128xf32>

// CHECK-LABEL: func.func @unused_sum
// CHECK:     gpu.func
// CHECK-NOT:   sparselt.tile.{{load|mma}}
// CHECK:       sparselt.tile.store
module attributes {sparselt.target = "gfx942"} {
  func.func @unused_sum(%v: !values, %p: !positions, %x: !dense, %fill: f32, %y: !result) {
    sparselt.matmul sparse(%v[m, k] : !values, %p[m, k] : !positions) dense(%x[n, k] : !dense)
        ins(%fill : f32) outs(%y[n, m] : !result) {
    ^bb0(%sum: f32, %value: f32):
      sparselt.yield %value : f32
    }
    return
  }
}
