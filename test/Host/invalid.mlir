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
func.func @too_many_operands(%v: memref<64x32xf16>, %p: memref<64x8xi8>, %x: memref<64x64xf16>, %y: !c,
    %c0: !c, %c1: !c, %c2: !c, %c3: !c, %c4: !c, %c5: !c,
    %c6: !c, %c7: !c, %c8: !c, %c9: !c, %c10: !c, %c11: !c) {
  // expected-error @+1 {{kernel arguments, but the limit is 128}}
  sparselt.matmul sparse(%v[m, k] : memref<64x32xf16>, %p[m, k] : memref<64x8xi8>)
      dense(%x[n, k] : memref<64x64xf16>)
      ins(%c0[m, n] : !c, %c1[m, n] : !c, %c2[m, n] : !c, %c3[m, n] : !c,
          %c4[m, n] : !c, %c5[m, n] : !c, %c6[m, n] : !c, %c7[m, n] : !c,
          %c8[m, n] : !c, %c9[m, n] : !c, %c10[m, n] : !c, %c11[m, n] : !c)
      outs(%y[m, n] : !c) {
  ^bb0(%s0: f32, %e0: f32, %e1: f32, %e2: f32, %e3: f32, %e4: f32, %e5: f32,
       %e6: f32, %e7: f32, %e8: f32, %e9: f32, %e10: f32, %e11: f32):
    %s1 = arith.addf %s0, %e0 : f32
    %s2 = arith.addf %s1, %e1 : f32
    %s3 = arith.addf %s2, %e2 : f32
    %s4 = arith.addf %s3, %e3 : f32
    %s5 = arith.addf %s4, %e4 : f32
    %s6 = arith.addf %s5, %e5 : f32
    %s7 = arith.addf %s6, %e6 : f32
    %s8 = arith.addf %s7, %e7 : f32
    %s9 = arith.addf %s8, %e8 : f32
    %s10 = arith.addf %s9, %e9 : f32
    %s11 = arith.addf %s10, %e10 : f32
    %s12 = arith.addf %s11, %e11 : f32
    sparselt.yield %s12 : f32
  }
  return
}
