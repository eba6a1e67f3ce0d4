// RUN: sparselt-opt %s --split-input-file --verify-diagnostics --sparselt-pipeline=target=sm_90a

// A written schedule must serve every token count, and so every alignment of x.
func.func @schedule_breaks_a_rule(%v: memref<64x64xf16>, %p: memref<64x16xi8>,
                                  %x: memref<128x?xf16>, %y: memref<?x64xf32>) {
  // expected-error @+1 {{cannot take its schedule: wgmma needs 16-byte aligned factors}}
  sparselt.matmul sparse(%v[m, k] : memref<64x64xf16>, %p[m, k] : memref<64x16xi8>)
      dense(%x[k, n] : memref<128x?xf16>) outs(%y[n, m] : memref<?x64xf32>)
      attributes {schedule = #sparselt.schedule<instruction = "wgmma_64xNx32_b16",
                                                tile = [64, 64, 64], waves = [4, 1], stages = 2>} {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @no_contiguous_axis(%w: memref<8x64xf16, strided<[?, ?]>>) {
  // expected-error @+1 {{expected operand 0 to have a stride of 1 along its rows or its columns}}
  sparselt.prune strip ins(%w : memref<8x64xf16, strided<[?, ?]>>) outs(%w : memref<8x64xf16, strided<[?, ?]>>)
  return
}

// -----

func.func @type_of_another_chip(%w: memref<8x64xf8E4M3FNUZ>) {
  // expected-error @+1 {{which sm_90a has no sparse instruction for}}
  sparselt.prune strip ins(%w : memref<8x64xf8E4M3FNUZ>) outs(%w : memref<8x64xf8E4M3FNUZ>)
  return
}

// -----

func.func @within_a_kernel(%w: memref<8x64xf16>, %one: index) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one) {
    // expected-error @+1 {{must be in a host function of the top module}}
    sparselt.prune strip ins(%w : memref<8x64xf16>) outs(%w : memref<8x64xf16>)
    gpu.terminator
  }
  return
}

// -----

// expected-error @+1 {{the module has been outlined before}}
module @sparselt_programs {}

func.func @outlined_twice(%w: memref<8x64xf16>) {
  sparselt.prune strip ins(%w : memref<8x64xf16>) outs(%w : memref<8x64xf16>)
  return
}

// -----

module attributes {sparselt.code = ""} {
  // expected-error @+1 {{has a launch description, but is no program}}
  func.func private @no_program(vector<4xf32>) attributes {sparselt.launch = "", sparselt.outputs = 1}
}

// -----

!c = memref<64x64xf32>
func.func @too_many_operands(%v: memref<64x32xf16>, %p: memref<64x8xi8>, %x: memref<64x64xf16>, %y: !c) {
  // expected-error @+1 {{kernel arguments, but the limit is 384}}
  sparselt.matmul sparse(%v[m, k] : memref<64x32xf16>, %p[m, k] : memref<64x8xi8>)
      dense(%x[n, k] : memref<64x64xf16>)
      outs(%y[m, n] : !c, %y[m, n] : !c, %y[m, n] : !c, %y[m, n] : !c, %y[m, n] : !c, %y[m, n] : !c,
           %y[m, n] : !c, %y[m, n] : !c, %y[m, n] : !c, %y[m, n] : !c, %y[m, n] : !c, %y[m, n] : !c,
           %y[m, n] : !c, %y[m, n] : !c, %y[m, n] : !c, %y[m, n] : !c, %y[m, n] : !c, %y[m, n] : !c,
           %y[m, n] : !c, %y[m, n] : !c, %y[m, n] : !c, %y[m, n] : !c, %y[m, n] : !c, %y[m, n] : !c,
           %y[m, n] : !c, %y[m, n] : !c, %y[m, n] : !c, %y[m, n] : !c, %y[m, n] : !c, %y[m, n] : !c,
           %y[m, n] : !c, %y[m, n] : !c, %y[m, n] : !c, %y[m, n] : !c, %y[m, n] : !c, %y[m, n] : !c,
           %y[m, n] : !c, %y[m, n] : !c, %y[m, n] : !c, %y[m, n] : !c, %y[m, n] : !c, %y[m, n] : !c) {
  ^bb0(%s: f32):
    sparselt.yield %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s,
        %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s
      : f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32,
        f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32,
        f32, f32
  }
  return
}
