// RUN: sparselt-opt %s --convert-sparselt-tiles-to-lanes --canonicalize | FileCheck %s

// A lane holds eight neighbours of each 16x16 atom.
#rows = #sparselt.layout<element = [(0, 1), (0, 2), (0, 4)], thread = [(0, 8), (1, 0), (2, 0), (4, 0), (8, 0)]>
#plain = #sparselt.layout<element = [(0, 1), (0, 2), (0, 4), (0, 8), (1, 0), (2, 0), (4, 0), (8, 0)]>
!tile = !sparselt.tile<16x16xf16, #rows>
!shared = !sparselt.shared<2x16x16xf16, #plain>
!view = memref<1x?x?xf16, strided<[0, ?, 1]>>
#whole = #sparselt.facts<align = 16, multiples = [1, 16, 16], max_stride = 4096>

#quads = #sparselt.layout<element = [(0, 1), (8, 0)], thread = [(0, 2), (0, 4), (1, 0), (2, 0), (4, 0)]>
#values = #sparselt.layout<element = [(0, 1), (8, 0), (0, 8), (0, 16)], thread = [(0, 2), (0, 4), (1, 0), (2, 0), (4, 0)]>
#dense = #sparselt.layout<element = [(0, 1), (0, 8), (0, 16), (0, 32)], thread = [(0, 2), (0, 4), (1, 0), (2, 0), (4, 0)]>
!values = !sparselt.tile<16x32xf16, #values>
!positions = !sparselt.tile<16x8xi8, #quads>
!dense = !sparselt.tile<8x64xf16, #dense>
!sums = !sparselt.tile<16x8xf32, #quads>

module attributes {gpu.container_module, sparselt.target = "sm_80"} {
  // CHECK-LABEL: func.func @host
  // CHECK: %[[BYTES:.*]] = arith.constant 2048 : i32
  // CHECK: gpu.launch_func {{.*}} dynamic_shared_memory_size %[[BYTES]]
  func.func @host(%slot: i32) {
    %one = arith.constant 1 : index
    %warp = arith.constant 32 : index
    gpu.launch_func @kernels::@buffers blocks in (%one, %one, %one) threads in (%warp, %one, %one) args(%slot : i32)
    return
  }

  gpu.module @kernels {
    // CHECK-LABEL: gpu.func @aligned
    // CHECK:      sparselt.lane.load %{{.*}} : i32] bytes 16 : {{.*}} -> vector<4xi32>
    // CHECK-NOT:  sparselt.lane.load
    // CHECK:      sparselt.lane.store %{{.*}} : i32] bytes 16
    // CHECK-NEXT: gpu.return
    gpu.func @aligned(%x: !view {sparselt.facts = #whole}, %i: i32) kernel {
      %t = sparselt.tile.load %x[%i, %i, %i] inside inside : !view -> !tile
      sparselt.tile.store %t, %x[%i, %i, %i] : !tile, !view
      gpu.return
    }

    // Without facts each element is checked and moved alone, at a 64-bit offset.
    // CHECK-LABEL:   gpu.func @no_facts
    // CHECK-COUNT-8: sparselt.lane.load %{{.*}} : i64] bytes 2 mask %
    // CHECK-COUNT-8: sparselt.lane.store %{{.*}} : i64] bytes 2 mask %
    gpu.func @no_facts(%x: !view, %i: i32) kernel {
      %t = sparselt.tile.load %x[%i, %i, %i] zero zero : !view -> !tile
      sparselt.tile.store %t, %x[%i, %i, %i] : !tile, !view
      gpu.return
    }

    // CHECK-LABEL:   gpu.func @elementwise
    // CHECK-COUNT-8: math.absf %{{.*}} : f16
    // CHECK-NOT:     math.absf
    gpu.func @elementwise(%x: !view {sparselt.facts = #whole}, %i: i32) kernel {
      %t = sparselt.tile.load %x[%i, %i, %i] inside inside : !view -> !tile
      %sizes = sparselt.tile.map %t grid [16, 16] : (!tile) -> !tile {
      ^bb0(%element: f16):
        %size = math.absf %element : f16
        sparselt.yield %size : f16
      }
      sparselt.tile.store %sizes, %x[%i, %i, %i] : !tile, !view
      gpu.return
    }

    // The third buffer takes the place of the others, so the launch has two.
    // CHECK-LABEL: gpu.func @buffers
    // CHECK:         sparselt.lane.read %{{.*}} bytes 16
    // CHECK-COUNT-2: sparselt.lane.write %{{.*}} bytes 16
    gpu.func @buffers(%slot: i32) kernel {
      %first = sparselt.tile.alloc : !shared
      %second = sparselt.tile.alloc : !shared
      %t = sparselt.tile.read %first[%slot] : !shared -> !tile
      sparselt.tile.write %t, %second[%slot] : !tile, !shared
      sparselt.barrier
      %third = sparselt.tile.alloc : !shared
      sparselt.tile.write %t, %third[%slot] : !tile, !shared
      gpu.return
    }

    // Two instructions share one register of positions.
    // CHECK-LABEL: gpu.func @product
    // CHECK: sparselt.lane.read_matrix %{{.*}} : vector<4xi32>
    // CHECK: %[[HALF:.*]] = sparselt.lane.mma "mma_sp_16x8x32_b16" f16 %{{.*}}, %[[P:.*]] set 0,
    // CHECK: sparselt.lane.mma "mma_sp_16x8x32_b16" f16 %{{.*}}, %[[P]] set 1, %{{.*}}, %[[HALF]] :
    gpu.func @product(%p: memref<1x16x8xi8>, %x: memref<1x8x64xf16>, %y: memref<1x16x8xf32>, %i: i32) kernel {
      %ring = sparselt.tile.alloc : !sparselt.shared<1x16x32xf16, #plain>
      %values = sparselt.tile.read %ring[%i] : !sparselt.shared<1x16x32xf16, #plain> -> !values
      %positions = sparselt.tile.load %p[%i, %i, %i] inside inside : memref<1x16x8xi8> -> !positions
      %dense = sparselt.tile.load %x[%i, %i, %i] inside inside : memref<1x8x64xf16> -> !dense
      %zero = sparselt.tile.zero : !sums
      %sums = sparselt.tile.mma "mma_sp_16x8x32_b16" %values, %positions, %dense, %zero
          : !values, !positions, !dense, !sums
      sparselt.tile.store %sums, %y[%i, %i, %i] : !sums, memref<1x16x8xf32>
      gpu.return
    }
  }
}
