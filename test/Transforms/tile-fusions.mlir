// RUN: sparselt-opt %s --sparselt-schedule=target=sm_90a --sparselt-tile | sparselt-opt | FileCheck %s
// RUN: sparselt-opt %s --sparselt-schedule=target=sm_90a --sparselt-tile --sparselt-specialize-warps \
// RUN:   | sparselt-opt | FileCheck %s --check-prefix=HOPPER
// RUN: sparselt-opt %s --sparselt-ladder=target=sm_90a --verify-each | FileCheck %s --check-prefix=LLVM

// The maximum is cleared first. A tile of 64 rows gives 32 of the result.
// CHECK: gpu.func @sparselt_clear
// CHECK: gpu.func @sparselt_matmul
// CHECK: %[[BATCH:[^,]*]], {{.*}} = sparselt.tile.find_group {{.*}} width 16
// CHECK: scf.for
// CHECK-COUNT-2: sparselt.tile.load %{{[^[]*}}[%[[BATCH]], {{.*}} {interleave = 8 : i32}
// CHECK: sparselt.tile.load %{{.*}} clamp inside :
// CHECK: sparselt.tile.epilogue %{{[^[]*}}[%[[BATCH]], %{{[^,]*}}, %{{[^,]*}}, %{{[^,]*}}] {{.*}} attributes {interleave = 8 : i32}

// Producer and consumer each find the group. A tile that the group fills goes
// by the copy engine.
// HOPPER: sparselt.hopper.tensor_map %{{.*}} box [64, 64] {interleave = 8 : i32}
// HOPPER-COUNT-2: sparselt.tile.find_group
// HOPPER: sparselt.tile.unzip %{{.*}} by 8 : !sparselt.tile<64x16xf32, {{.*}} -> !sparselt.tile<32x16xf32
// HOPPER: sparselt.tile.store
// HOPPER: sparselt.tile.keep_largest
// HOPPER: sparselt.tile.maximize
// HOPPER: } else {
// HOPPER: sparselt.hopper.store
// HOPPER: sparselt.tile.keep_largest
// HOPPER: sparselt.tile.maximize

// LLVM: cp.async.bulk.tensor.5d
// LLVM: llvm.atomicrmw umax
#facts = #sparselt.facts<align = 16>
func.func @experts(%v: memref<8x128x64xf16> {sparselt.facts = #facts},
    %p: memref<8x128x16xi8> {sparselt.facts = #facts}, %x: memref<32x128xf16> {sparselt.facts = #facts},
    %y: memref<32x64xf32> {sparselt.facts = #facts}, %counts: memref<8xi32>, %top: memref<f32>) {
  sparselt.matmul paired grouped by %counts
      sparse(%v[b, m, k] : memref<8x128x64xf16>, %p[b, m, k] : memref<8x128x16xi8>)
      dense(%x[n, k] : memref<32x128xf16>) ins(%counts[b] : memref<8xi32>)
      outs(%y[n, m] : memref<32x64xf32>, %top : memref<f32>)
      attributes {schedule = #sparselt.schedule<instruction = "wgmma_64xNx32_b16",
                                                tile = [64, 16, 128], waves = [4, 1], stages = 4>} {
  ^bb0(%gate: f32, %up: f32, %count: i32):
    %product = arith.mulf %gate, %up : f32
    sparselt.yield %product, %product : f32, f32
  }
  return
}

// Two tiles hold the start of a row, and loops take what is left.
// CHECK: gpu.func @sparselt_quantize
// CHECK: nvvm.griddepcontrol wait
// CHECK-COUNT-2: sparselt.tile.load {{.*}} -> !sparselt.tile<1x2048xbf16
// CHECK: scf.for
// CHECK: sparselt.tile.largest
// CHECK-COUNT-2: sparselt.tile.store {{.*}} : !sparselt.tile<1x2048xi8
// CHECK: scf.for
// CHECK: sparselt.tile.store {{.*}} : !sparselt.tile<1x1xf32
func.func @quantize(%x: memref<?x?xbf16>, %q: memref<?x?xi8>, %scales: memref<?xf32>) {
  sparselt.quantize ins(%x : memref<?x?xbf16>) outs(%q, %scales : memref<?x?xi8>, memref<?xf32>)
  return
}

// Of nothing, only the maximum remains.
// CHECK: gpu.func @sparselt_clear
// CHECK-NOT: gpu.func
func.func @no_tokens(%v: memref<?x?xf16>, %p: memref<?x?xi8>, %x: memref<0x?xf16>,
    %y: memref<0x?xf32>, %top: memref<f32>, %q: memref<0x?xi8>, %scales: memref<0xf32>) {
  sparselt.matmul sparse(%v[m, k] : memref<?x?xf16>, %p[m, k] : memref<?x?xi8>)
      dense(%x[n, k] : memref<0x?xf16>) outs(%y[n, m] : memref<0x?xf32>, %top : memref<f32>) {
  ^bb0(%sum: f32):
    sparselt.yield %sum, %sum : f32, f32
  }
  sparselt.quantize ins(%x : memref<0x?xf16>) outs(%q, %scales : memref<0x?xi8>, memref<0xf32>)
  sparselt.prune strip ins(%x : memref<0x?xf16>) outs(%x : memref<0x?xf16>)
  return
}
