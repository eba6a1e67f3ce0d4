// RUN: sparselt-opt %s | sparselt-opt | FileCheck %s
// RUN: sparselt-opt %s --mlir-print-op-generic | sparselt-opt | FileCheck %s

!view = memref<?x?x?xf16>

// CHECK-LABEL: @global
// CHECK-SAME: (%[[X:.*]]: memref<?x?x?xf16>, %[[BASE:.*]]: i64, %[[I:.*]]: i32, %[[IN:.*]]: i1, %[[MORE:.*]]: i1)
func.func @global(%x: !view, %base: i64, %i: i32, %in: i1, %more: i1) {
  // CHECK: %[[W:.*]] = sparselt.lane.load %[[X]][%[[BASE]], %[[I]] : i32] bytes 16 mask %[[IN]] if %[[MORE]] : {{.*}} -> vector<4xi32>
  %w = sparselt.lane.load %x[%base, %i : i32] bytes 16 mask %in if %more : !view -> vector<4xi32>
  // CHECK: sparselt.lane.load %[[X]][%[[BASE]], %[[BASE]] : i64] bytes 2 : {{.*}} -> vector<1xi32>
  %half = sparselt.lane.load %x[%base, %base : i64] bytes 2 : !view -> vector<1xi32>
  // CHECK: sparselt.lane.store %[[W]], %[[X]][%[[BASE]], %[[I]] : i32] bytes 16 mask %[[IN]] :
  sparselt.lane.store %w, %x[%base, %i : i32] bytes 16 mask %in : vector<4xi32>, !view
  // CHECK: sparselt.lane.copy_async %[[X]][%[[BASE]], %[[I]] : i32] bytes 8 if %[[MORE]] to %[[I]] :
  sparselt.lane.copy_async %x[%base, %i : i32] bytes 8 if %more to %i : !view
  return
}

// CHECK-LABEL: @shared
// CHECK-SAME: (%[[RANK:.*]]: i32, %[[MAP:.*]]: !sparselt.tensor_map)
func.func @shared(%rank: i32, %map: !sparselt.tensor_map) {
  // CHECK: %[[AT:.*]] = sparselt.lane.shared_base
  %at = sparselt.lane.shared_base
  // CHECK-NEXT: %[[W:.*]] = sparselt.lane.read %[[AT]] bytes 8 from %[[RANK]] : vector<2xf32>
  %w = sparselt.lane.read %at bytes 8 from %rank : vector<2xf32>
  // CHECK-NEXT: sparselt.lane.write %[[W]], %[[AT]] bytes 8 : vector<2xf32>
  sparselt.lane.write %w, %at bytes 8 : vector<2xf32>
  // CHECK-NEXT: %[[BLOCKS:.*]] = sparselt.lane.read_matrix %[[AT]] : vector<4xi32>
  %blocks = sparselt.lane.read_matrix %at : vector<4xi32>
  // CHECK-NEXT: sparselt.lane.write_matrix transposed %[[BLOCKS]], %[[AT]] : vector<4xi32>
  sparselt.lane.write_matrix transposed %blocks, %at : vector<4xi32>
  // CHECK-NEXT: sparselt.lane.map_address %[[MAP]]
  %address = sparselt.lane.map_address %map
  return
}

// CHECK-LABEL: @compute
// CHECK-SAME: (%[[A:.*]]: vector<2xi32>, %[[B:.*]]: vector<4xi32>, %[[C:.*]]: vector<4xf32>, %[[LOW:.*]]: i32, %[[HIGH:.*]]: i32)
func.func @compute(%a: vector<2xi32>, %b: vector<4xi32>, %c: vector<4xf32>, %low: i32, %high: i32) {
  // CHECK: %[[P:.*]] = sparselt.lane.permute %[[LOW]], %[[HIGH]] [0, 1, 4, 5]
  %p = sparselt.lane.permute %low, %high [0, 1, 4, 5]
  // CHECK-NEXT: sparselt.lane.fence
  sparselt.lane.fence
  // CHECK-NEXT: sparselt.lane.mma "smfmac_16x16x32_b16" bf16 %[[A]], %[[P]] set 3, %[[B]], %[[C]] :
  %d = sparselt.lane.mma "smfmac_16x16x32_b16" bf16 %a, %p set 3, %b, %c : vector<2xi32>, vector<4xi32>, vector<4xf32>
  return
}
