// RUN: sparselt-opt %s --convert-sparselt-tiles-to-lanes --split-input-file --verify-diagnostics

gpu.module @kernels attributes {sparselt.target = "gfx942"} {
  // expected-error @+1 {{takes 131072 bytes of shared memory, but gfx942 has 65536}}
  gpu.func @too_much_shared_memory() kernel {
    %ring = sparselt.tile.alloc : !sparselt.shared<2x128x128xf32, #sparselt.layout<element = [(0, 1)]>>
    gpu.return
  }
}

// -----

!sums = !sparselt.tile<32x1xf32, #sparselt.layout<thread = [(1, 0), (2, 0), (4, 0), (8, 0), (16, 0)]>>
gpu.module @kernels attributes {sparselt.target = "sm_80"} {
  gpu.func @epilogue_not_staged(%y: memref<1x32x1xf32>, %i: i32) kernel {
    %sums = sparselt.tile.zero : !sums
    // expected-error @+1 {{must first be expanded by --sparselt-stage-epilogue}}
    sparselt.tile.epilogue %sums[%i, %i, %i] : !sums guards [] outs(%y : memref<1x32x1xf32>) {
    ^bb0(%sum: f32):
      sparselt.yield %sum : f32
    }
    gpu.return
  }
}

// -----

gpu.module @kernels attributes {sparselt.target = "sm_90"} {
  gpu.func @hopper_op_elsewhere() kernel {
    // expected-error @+1 {{needs sm_90a, not sm_90}}
    %full = sparselt.hopper.signals 2 arrivals 1
    gpu.return
  }
}

// -----

gpu.module @kernels attributes {sparselt.target = "gfx942"} {
  gpu.func @copy_elsewhere(%x: memref<1x64x8xf16>, %i: i32) kernel {
    %ring = sparselt.tile.alloc : !sparselt.shared<1x64x8xf16, #sparselt.layout<element = [(0, 1), (0, 2), (0, 4)]>>
    // expected-error @+1 {{is not available on gfx942}}
    sparselt.tile.copy_async %x[%i, %i, %i] inside inside
        by #sparselt.layout<thread = [(1, 0), (2, 0), (4, 0), (8, 0), (16, 0), (32, 0)]> to %ring[%i]
        : memref<1x64x8xf16>, !sparselt.shared<1x64x8xf16, #sparselt.layout<element = [(0, 1), (0, 2), (0, 4)]>>
    gpu.return
  }
}

// -----

gpu.module @kernels attributes {sparselt.target = "gfx950"} {
  gpu.func @copy_of_single_elements(%x: memref<1x64x8xf16>, %i: i32) kernel {
    %ring = sparselt.tile.alloc : !sparselt.shared<1x64x8xf16, #sparselt.layout<element = [(0, 1), (0, 2), (0, 4)]>>
    // expected-error @+1 {{needs a run of 4 or 16 bytes for every thread}}
    sparselt.tile.copy_async %x[%i, %i, %i] inside inside
        by #sparselt.layout<thread = [(1, 0), (2, 0), (4, 0), (8, 0), (16, 0), (32, 0)]> to %ring[%i]
        : memref<1x64x8xf16>, !sparselt.shared<1x64x8xf16, #sparselt.layout<element = [(0, 1), (0, 2), (0, 4)]>>
    gpu.return
  }
}
