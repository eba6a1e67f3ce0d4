// LLVM aborts on what it cannot select, so these must be refused before it.

// RUN: sparselt-opt %s --convert-sparselt-lanes-to-llvm --split-input-file --verify-diagnostics

gpu.module @kernels attributes {sparselt.target = "gfx942"} {
  // expected-error @+1 {{must have a known_block_size}}
  gpu.func @any_block_size() kernel {
    gpu.return
  }
}

// -----

gpu.module @kernels attributes {sparselt.target = "gfx942"} {
  gpu.func @instruction_of_another_chip(%a: vector<2xi32>, %p: i32, %b: vector<4xi32>, %c: vector<8xi32>) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    // expected-error @+1 {{is not available on gfx942}}
    %d = sparselt.lane.mma "swmmac_16x16x32_b8" i8 %a, %p set 0, %b, %c : vector<2xi32>, vector<4xi32>, vector<8xi32>
    gpu.return
  }
}

// -----

gpu.module @kernels attributes {sparselt.target = "gfx942"} {
  gpu.func @named_barrier(%id: i32) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    // expected-error @+1 {{is not available on gfx942}}
    sparselt.barrier id %id threads 64
    gpu.return
  }
}

// -----

gpu.module @kernels attributes {sparselt.target = "sm_80"} {
  gpu.func @cluster_before_hopper(%i: i32) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    // expected-error @+1 {{is not available on sm_80}}
    %w = sparselt.lane.read %i bytes 4 from %i : vector<1xi32>
    gpu.return
  }
}

// -----

gpu.module @kernels attributes {sparselt.target = "gfx942"} {
  gpu.func @fp8_of_another_chip(%x: f32) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    // expected-error @+1 {{from ('f32') to ('f8E4M3FN') is not available on gfx942}}
    %byte = arith.truncf %x : f32 to f8E4M3FN
    gpu.return
  }
}

// -----

gpu.module @kernels attributes {sparselt.target = "sm_80"} {
  gpu.func @quad_precision(%x: f32) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    // expected-error @+1 {{from ('f32') to ('f128') is not available on sm_80}}
    %wide = arith.extf %x : f32 to f128
    gpu.return
  }
}
