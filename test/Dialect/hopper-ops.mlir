// RUN: sparselt-opt %s | sparselt-opt | FileCheck %s
// RUN: sparselt-opt %s --mlir-print-op-generic | sparselt-opt | FileCheck %s

#plain = #sparselt.layout<element = [(0, 1), (0, 2), (0, 4), (0, 8)]>
#group = #sparselt.layout<element = [(0, 1), (8, 0)], thread = [(0, 2), (0, 4), (1, 0), (2, 0), (4, 0), (16, 0), (32, 0)]>
!values = !sparselt.shared<2x64x64xf16, #plain>
!dense = !sparselt.shared<2x16x64xf16, #plain>
!positions = !sparselt.tile<64x16xi8, #group>
!sums = !sparselt.tile<64x16xf32, #group>

// CHECK-LABEL: @signals
// CHECK-SAME: (%[[SLOT:.*]]: i32, %[[I:.*]]: i32)
func.func @signals(%slot: i32, %i: i32) {
  // CHECK: %[[FULL:.*]] = sparselt.hopper.signals 4 arrivals 1
  %full = sparselt.hopper.signals 4 arrivals 1
  // CHECK-NEXT: sparselt.hopper.arrive %[[FULL]][%[[SLOT]]]{{ *$}}
  sparselt.hopper.arrive %full[%slot]
  // CHECK-NEXT: sparselt.hopper.arrive %[[FULL]][%[[SLOT]]] at %[[I]]
  sparselt.hopper.arrive %full[%slot] at %i
  // CHECK-NEXT: sparselt.hopper.arrive %[[FULL]][%[[SLOT]]] expect %[[SLOT]]
  sparselt.hopper.arrive %full[%slot] expect %slot
  // CHECK-NEXT: sparselt.hopper.arrive %[[FULL]][%[[SLOT]]] after_copies
  sparselt.hopper.arrive %full[%slot] after_copies
  // CHECK-NEXT: sparselt.hopper.wait %[[FULL]][%[[SLOT]]], %[[I]]
  sparselt.hopper.wait %full[%slot], %i
  return
}

// CHECK-LABEL: @copies
// CHECK-SAME: (%[[X:.*]]: memref<?x?x?xf16>, %[[RING:.*]]: !sparselt.shared<{{.*}}>, %[[FULL:.*]]: !sparselt.signals,
// CHECK-SAME: %[[SLOT:.*]]: i32, %[[I:.*]]: i32, %[[ONCE:.*]]: i1)
func.func @copies(%x: memref<?x?x?xf16>, %ring: !dense, %full: !sparselt.signals, %slot: i32, %i: i32, %once: i1) {
  // CHECK: %[[MAP:.*]] = sparselt.hopper.tensor_map %[[X]] box [16, 64] : memref<?x?x?xf16>
  %map = sparselt.hopper.tensor_map %x box [16, 64] : memref<?x?x?xf16>
  // CHECK-NEXT: sparselt.hopper.prefetch %[[MAP]]{{$}}
  sparselt.hopper.prefetch %map
  // CHECK-NEXT: sparselt.hopper.tensor_map %[[X]] box [16, 64] last :
  %last = sparselt.hopper.tensor_map %x box [16, 64] last : memref<?x?x?xf16>
  // CHECK-NEXT: sparselt.hopper.borrow %[[RING]][%[[SLOT]]] row %[[I]] :
  %spent = sparselt.hopper.borrow %ring[%slot] row %i : !dense -> !sparselt.shared<1x1x2xf32, #sparselt.layout<element = [(0, 1)]>>
  // CHECK-NEXT: sparselt.hopper.load %[[MAP]][%[[I]], %[[I]]] to %[[RING]][%[[SLOT]]] offset %[[I]] signal %[[FULL]][%[[SLOT]]] :
  sparselt.hopper.load %map[%i, %i] to %ring[%slot] offset %i signal %full[%slot] : !dense
  // CHECK-NEXT: signal %[[FULL]][%[[SLOT]]] multicast %[[I]] streaming %[[ONCE]] :
  sparselt.hopper.load %map[%i, %i, %i] to %ring[%slot] offset %i signal %full[%slot] multicast %i streaming %once : !dense
  // CHECK-NEXT: sparselt.hopper.store %[[RING]][%[[SLOT]]] offset %[[I]] to %[[MAP]][%[[I]], %[[I]]] :
  sparselt.hopper.store %ring[%slot] offset %i to %map[%i, %i] : !dense
  return
}

// CHECK-LABEL: @mma
// CHECK-SAME: %[[SLOT:[a-z0-9]*]]: i32, %[[ROW:.*]]: i32)
func.func @mma(%v: !values, %x: !dense, %p: !positions, %sums: !sums, %slot: i32, %row: i32) {
  // CHECK: %[[NEXT:.*]] = sparselt.hopper.mma %[[V:.*]][%[[SLOT]]] row %[[ROW]], %[[P:.*]] step 0, %[[X:.*]][%[[SLOT]]],
  %next = sparselt.hopper.mma %v[%slot] row %row, %p step 0, %x[%slot], %sums : !values, !positions, !dense, !sums
  // CHECK: sparselt.hopper.mma promote %[[V]][%[[SLOT]]] row %[[ROW]], %[[P]] step 1, %[[X]][%[[SLOT]]], %[[NEXT]] :
  %last = sparselt.hopper.mma promote %v[%slot] row %row, %p step 1, %x[%slot], %next : !values, !positions, !dense, !sums
  return
}
