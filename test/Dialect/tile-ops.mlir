// RUN: sparselt-opt %s | sparselt-opt | FileCheck %s
// RUN: sparselt-opt %s --mlir-print-op-generic | sparselt-opt | FileCheck %s

#rows = #sparselt.layout<element = [(0, 1), (0, 2)], thread = [(0, 4), (0, 8), (1, 0), (2, 0), (4, 0)]>
#plain = #sparselt.layout<element = [(0, 1), (0, 2), (0, 4), (0, 8)]>
!tile = !sparselt.tile<16x16xf32, #rows>
!shared = !sparselt.shared<2x16x16xf32, #plain>
!view = memref<?x?x?xf32>

// CHECK-LABEL: @global
// CHECK-SAME: (%[[X:.*]]: memref<?x?x?xf32>, %[[B:.*]]: i32, %[[R:.*]]: i32, %[[C:.*]]: i32, %[[MORE:.*]]: i1)
func.func @global(%x: !view, %b: i32, %r: i32, %c: i32, %more: i1) {
  // CHECK: %[[T:.*]] = sparselt.tile.load %[[X]][%[[B]], %[[R]], %[[C]]] clamp zero if %[[MORE]] : memref<?x?x?xf32> -> !sparselt.tile<16x16xf32,
  %t = sparselt.tile.load %x[%b, %r, %c] clamp zero if %more : !view -> !tile
  // CHECK: sparselt.tile.load %[[X]][{{.*}}] inside clamp :
  %u = sparselt.tile.load %x[%b, %r, %c] inside clamp : !view -> !tile
  // CHECK: sparselt.tile.store %[[T]], %[[X]][%[[B]], %[[C]], %[[R]]] :
  sparselt.tile.store %t, %x[%b, %c, %r] : !tile, !view
  return
}

// CHECK-LABEL: @flag
// CHECK-SAME: (%[[FLAG:.*]]: memref<1x1x1xi32>)
func.func @flag(%flag: memref<1x1x1xi32>) {
  // CHECK: %[[ZERO:.*]] = sparselt.tile.zero : !sparselt.tile<8x16xi32,
  %zero = sparselt.tile.zero : !sparselt.tile<8x16xi32, #rows>
  // CHECK: sparselt.tile.flag %[[ZERO]], %[[FLAG]] :
  sparselt.tile.flag %zero, %flag : !sparselt.tile<8x16xi32, #rows>, memref<1x1x1xi32>
  return
}

// CHECK-LABEL: @shared
// CHECK-SAME: (%[[X:.*]]: memref<?x?x?xf32>, %[[SLOT:.*]]: i32, %[[I:.*]]: i32, %[[MORE:.*]]: i1)
func.func @shared(%x: !view, %slot: i32, %i: i32, %more: i1) {
  // CHECK: %[[RING:.*]] = sparselt.tile.alloc : !sparselt.shared<2x16x16xf32,
  %ring = sparselt.tile.alloc : !shared
  // CHECK: sparselt.tile.copy_async %[[X]][%[[I]], %[[I]], %[[I]]] clamp zero if %[[MORE]] by #{{.*}} to %[[RING]][%[[SLOT]]] :
  sparselt.tile.copy_async %x[%i, %i, %i] clamp zero if %more by #rows to %ring[%slot] : !view, !shared
  // CHECK-NEXT: sparselt.commit_copies
  sparselt.commit_copies
  // CHECK-NEXT: sparselt.await_copies pending 1
  sparselt.await_copies pending 1
  // CHECK-NEXT: sparselt.barrier{{$}}
  sparselt.barrier
  // CHECK-NEXT: %[[T:.*]] = sparselt.tile.read %[[RING]][%[[SLOT]]] :
  %t = sparselt.tile.read %ring[%slot] : !shared -> !tile
  // CHECK-NEXT: sparselt.tile.read %[[RING]][%[[SLOT]]] row %[[I]] from %[[SLOT]] :
  %u = sparselt.tile.read %ring[%slot] row %i from %slot : !shared -> !sparselt.tile<8x16xf32, #rows>
  // CHECK-NEXT: sparselt.barrier id %[[I]] threads 128
  sparselt.barrier id %i threads 128
  // CHECK-NEXT: sparselt.tile.write %[[T]], %[[RING]][%[[I]]] :
  sparselt.tile.write %t, %ring[%i] : !tile, !shared
  return
}

// CHECK-LABEL: @compute
// CHECK-SAME: (%[[T:.*]]: !sparselt.tile<{{.*}}>, %[[S:.*]]: f32, %[[Y:.*]]: memref<?x?x?xf32>, %[[I:.*]]: i32)
func.func @compute(%t: !tile, %s: f32, %y: !view, %i: i32) {
  // CHECK: sparselt.tile.slice %[[T]][8, 0] : {{.*}} -> !sparselt.tile<8x16xf32,
  %half = sparselt.tile.slice %t[8, 0] : !tile -> !sparselt.tile<8x16xf32, #rows>
  // CHECK:      sparselt.tile.map %[[T]], %[[S]] grid [16, 8] :
  // CHECK-NEXT: ^bb0(%[[LEFT:.*]]: f32, %{{.*}}: f32, %[[SCALAR:.*]]: f32):
  // CHECK-NEXT: sparselt.yield %[[SCALAR]], %[[LEFT]] : f32, f32
  %shifted = sparselt.tile.map %t, %s grid [16, 8] : (!tile, f32) -> !tile {
  ^bb0(%left: f32, %right: f32, %scalar: f32):
    sparselt.yield %scalar, %left : f32, f32
  }
  // CHECK:      sparselt.tile.epilogue %[[T]][%[[I]], %[[I]], %[[I]]] :
  // CHECK-SAME: ins(%[[S]], %[[Y]] : f32, memref<?x?x?xf32>) guards [-1, 0] outs(%[[Y]] : memref<?x?x?xf32>) {
  sparselt.tile.epilogue %t[%i, %i, %i] : !tile ins(%s, %y : f32, !view) guards [-1, 0] outs(%y : !view) {
  ^bb0(%sum: f32, %scale: f32, %old: f32):
    sparselt.yield %old : f32
  }
  return
}

#quads = #sparselt.layout<element = [(0, 1), (8, 0)], thread = [(0, 2), (0, 4), (1, 0), (2, 0), (4, 0)]>
#values = #sparselt.layout<element = [(0, 1), (8, 0), (0, 8), (0, 16)], thread = [(0, 2), (0, 4), (1, 0), (2, 0), (4, 0)]>
#dense = #sparselt.layout<element = [(0, 1), (0, 8), (0, 16), (0, 32)], thread = [(0, 2), (0, 4), (1, 0), (2, 0), (4, 0)]>
!values = !sparselt.tile<16x32xf16, #values>
!positions = !sparselt.tile<16x8xi8, #quads>
!dense = !sparselt.tile<8x64xf16, #dense>
!sums = !sparselt.tile<16x8xf32, #quads>

// CHECK-LABEL: @mma
func.func @mma(%v: !values, %p: !positions, %x: !dense, %sums: !sums) {
  // CHECK: %[[NEXT:.*]] = sparselt.tile.mma "mma_sp_16x8x32_b16" %[[FACTORS:[^:]*]], %{{[^ ]*}} :
  %next = sparselt.tile.mma "mma_sp_16x8x32_b16" %v, %p, %x, %sums : !values, !positions, !dense, !sums
  // CHECK: sparselt.tile.mma "mma_sp_16x8x32_b16" promote %[[FACTORS]], %[[NEXT]] :
  %last = sparselt.tile.mma "mma_sp_16x8x32_b16" promote %v, %p, %x, %next : !values, !positions, !dense, !sums
  return
}
