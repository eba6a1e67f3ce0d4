// RUN: sparselt-opt %s --split-input-file --sparselt-schedule=target=gfx942 --sparselt-tile | FileCheck %s

// CHECK-LABEL: func.func @prune
// CHECK: gpu.func
// CHECK:   %[[DENSE:.*]] = sparselt.tile.load
// CHECK:   %[[PRUNED:.*]] = sparselt.tile.map %[[DENSE]]
// CHECK:   sparselt.tile.store %[[PRUNED]]
func.func @prune(%w: memref<?x128xf16>) {
  sparselt.prune strip ins(%w : memref<?x128xf16>) outs(%w : memref<?x128xf16>)
  return
}

// -----

// Workgroups only ever set the flag, so an earlier launch clears it.

// CHECK-LABEL: func.func @check
// CHECK: gpu.launch_func @{{.*}}::@[[CLEAR:[a-z_]*]]
// CHECK: gpu.launch_func @{{.*}}::@[[SEARCH:[a-z_]*]]
// CHECK: gpu.func @[[CLEAR]]
// CHECK:   %[[ZERO:.*]] = sparselt.tile.zero
// CHECK:   sparselt.tile.store %[[ZERO]]
// CHECK: gpu.func @[[SEARCH]]
// CHECK:   %[[DENSE:.*]] = sparselt.tile.load
// CHECK:   %[[CROWDED:.*]] = sparselt.tile.map %[[DENSE]]
// CHECK:   sparselt.tile.flag %[[CROWDED]]
func.func @check(%w: memref<?x128xf16>, %flag: memref<i32>) {
  sparselt.check ins(%w : memref<?x128xf16>) outs(%flag : memref<i32>)
  return
}

// -----

// CHECK-LABEL: func.func @compress
// CHECK:     gpu.func
// CHECK:       %[[DENSE:.*]] = sparselt.tile.load
// CHECK:       %[[PACKED:.*]]:2 = sparselt.tile.map %[[DENSE]]
// CHECK-DAG:   sparselt.tile.store %[[PACKED]]#0, {{.*}} memref<1x?x64xf16
// CHECK-DAG:   sparselt.tile.store %[[PACKED]]#1, {{.*}} memref<1x?x16xi8
func.func @compress(%w: memref<?x128xf16>, %v: memref<?x64xf16>, %p: memref<?x16xi8>) {
  sparselt.compress ins(%w : memref<?x128xf16>) outs(%v, %p : memref<?x64xf16>, memref<?x16xi8>)
  return
}

// -----

// CHECK-LABEL: func.func @decompress
// CHECK:     gpu.func
// CHECK-DAG:   %[[V:.*]] = sparselt.tile.load {{.*}} memref<1x?x64xf16
// CHECK-DAG:   %[[P:.*]] = sparselt.tile.load {{.*}} memref<1x?x16xi8
// CHECK:       %[[DENSE:.*]] = sparselt.tile.map %[[V]], %[[P]]
// CHECK:       sparselt.tile.store %[[DENSE]]
func.func @decompress(%w: memref<?x128xf16>, %v: memref<?x64xf16>, %p: memref<?x16xi8>) {
  sparselt.decompress ins(%v, %p : memref<?x64xf16>, memref<?x16xi8>) outs(%w : memref<?x128xf16>)
  return
}
