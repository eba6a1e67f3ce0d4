// RUN: sparselt-opt %s --split-input-file --sparselt-outline=target=gfx942 \
// RUN:   --mlir-print-local-scope | FileCheck %s

// Equal layers share a program, also where they take slices of one buffer. The
// facts need no test, since all numbers are static.

// CHECK-LABEL: func.func @equal_layers
// CHECK-COUNT-2: call @sparselt_matmul0(
// CHECK:         call @sparselt_matmul1(
// CHECK:       func.func private @sparselt_matmul0(
// CHECK-SAME:    memref<64x64xf16> {sparselt.facts = #sparselt.facts<align = 16>}
// CHECK-SAME:    memref<64xf32, strided<[1], offset: ?>> {sparselt.facts = #sparselt.facts<align = 16>}
// CHECK-SAME:    attributes {sparselt.outputs = 1 : i32}
// CHECK:       module @sparselt_programs attributes {sparselt.target = "gfx942"}
// CHECK:         func.func @sparselt_matmul0(
// CHECK:           schedule = #sparselt.schedule<
// CHECK:           arith.addf
// CHECK:         func.func @sparselt_matmul1(
// CHECK:           arith.mulf
// CHECK-NOT:     func.func @sparselt
func.func @equal_layers(%v: memref<64x64xf16>, %p: memref<64x16xi8>, %x: memref<8x128xf16>,
                        %all: memref<192xf32>, %y: memref<8x64xf32>) {
  %first = memref.subview %all[64] [64] [1] : memref<192xf32> to memref<64xf32, strided<[1], offset: 64>>
  %second = memref.subview %all[128] [64] [1] : memref<192xf32> to memref<64xf32, strided<[1], offset: 128>>
  sparselt.matmul sparse(%v[m, k] : memref<64x64xf16>, %p[m, k] : memref<64x16xi8>)
      dense(%x[n, k] : memref<8x128xf16>) ins(%first[m] : memref<64xf32, strided<[1], offset: 64>>)
      outs(%y[n, m] : memref<8x64xf32>) {
  ^bb0(%sum: f32, %b: f32):
    %r = arith.addf %sum, %b : f32
    sparselt.yield %r : f32
  }
  sparselt.matmul sparse(%v[m, k] : memref<64x64xf16>, %p[m, k] : memref<64x16xi8>)
      dense(%x[n, k] : memref<8x128xf16>) ins(%second[m] : memref<64xf32, strided<[1], offset: 128>>)
      outs(%y[n, m] : memref<8x64xf32>) {
  ^bb0(%sum: f32, %b: f32):
    %r = arith.addf %sum, %b : f32
    sparselt.yield %r : f32
  }
  sparselt.matmul sparse(%v[m, k] : memref<64x64xf16>, %p[m, k] : memref<64x16xi8>)
      dense(%x[n, k] : memref<8x128xf16>) ins(%second[m] : memref<64xf32, strided<[1], offset: 128>>)
      outs(%y[n, m] : memref<8x64xf32>) {
  ^bb0(%sum: f32, %b: f32):
    %r = arith.mulf %sum, %b : f32
    sparselt.yield %r : f32
  }
  return
}

// -----

// CHECK-LABEL: func.func @dynamic_tokens
// CHECK:         call @sparselt_matmul0_choose(
// CHECK:       func.func private @sparselt_matmul0_choose(
// CHECK:         %[[TOKENS:.*]] = memref.dim %arg3, %c0
// CHECK:         %[[MANY:.*]] = arith.cmpi sgt, %[[TOKENS]], %c64
// CHECK-NEXT:    scf.if %[[MANY]] {
// CHECK-NEXT:      call @sparselt_matmul0_prefill(
// CHECK-NEXT:    } else {
// CHECK-NEXT:      call @sparselt_matmul0_decode(
// CHECK:       module @sparselt_programs
// CHECK-NOT:     _general
func.func @dynamic_tokens(%v: memref<4096x2048xf16>, %p: memref<4096x512xi8>,
                          %x: memref<?x4096xf16>, %y: memref<?x4096xf32>) {
  sparselt.matmul sparse(%v[m, k] : memref<4096x2048xf16>, %p[m, k] : memref<4096x512xi8>)
      dense(%x[n, k] : memref<?x4096xf16>) outs(%y[n, m] : memref<?x4096xf32>) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

// With the tokens along its lines, x is aligned for some counts only. The
// schedule is written, so there is no decode kernel.

// CHECK-LABEL: func.func @dynamic_stride
// CHECK:       func.func private @sparselt_matmul0(
// CHECK-SAME:    memref<128x?xf16> {sparselt.facts = #sparselt.facts<align = 16, multiples = [1, 8], max_stride = 4194304>}
// CHECK:       func.func private @sparselt_matmul0_choose(
// CHECK:         %{{.*}}, %[[SIZES:.*]]:2, %[[STRIDES:.*]]:2 = memref.extract_strided_metadata %arg2
// CHECK:         arith.remui %[[SIZES]]#1, %c8
// CHECK:         arith.remui %[[STRIDES]]#0, %c8
// CHECK:         arith.cmpi ule, %[[STRIDES]]#0, %c2097152
// CHECK:         scf.if
// CHECK-NEXT:      call @sparselt_matmul0(
// CHECK-NEXT:    } else {
// CHECK-NEXT:      call @sparselt_matmul0_general(
// CHECK:       func.func private @sparselt_matmul0_general(
// CHECK-SAME:    memref<128x?xf16> {sparselt.facts = #sparselt.facts<align = 2>}
// CHECK-COUNT-2: tile = [32, 16, 64], waves = [2, 1]
func.func @dynamic_stride(%v: memref<64x64xf16>, %p: memref<64x16xi8>,
                          %x: memref<128x?xf16>, %y: memref<?x64xf32>) {
  sparselt.matmul sparse(%v[m, k] : memref<64x64xf16>, %p[m, k] : memref<64x16xi8>)
      dense(%x[k, n] : memref<128x?xf16>) outs(%y[n, m] : memref<?x64xf32>)
      attributes {schedule = #sparselt.schedule<instruction = "smfmac_16x16x32_b16",
                                                tile = [32, 16, 64], waves = [2, 1], stages = 1>} {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

// Stated facts replace the default, also for views. A static offset counts, and
// a batch stride that is a multiple of a row needs no test.

// CHECK-LABEL: func.func @other_alignments
// CHECK-NOT:   _choose
// CHECK:       func.func private @sparselt_prune0(
// CHECK-SAME:    memref<?x64xf16> {sparselt.facts = #sparselt.facts<align = 4>}
// CHECK-SAME:    offset: ?>> {sparselt.facts = #sparselt.facts<align = 8>}
// CHECK:       func.func private @sparselt_prune1(
// CHECK-SAME:    memref<2x?x64xf16> {sparselt.facts = #sparselt.facts<align = 16>}
// CHECK-NOT:   _choose
func.func @other_alignments(%w: memref<8x64xf16> {sparselt.facts = #sparselt.facts<align = 4>},
                            %wide: memref<8x128xf16>, %batches: memref<2x?x64xf16>) {
  %view = memref.cast %w : memref<8x64xf16> to memref<?x64xf16>
  %part = memref.subview %wide[0, 4] [8, 64] [1, 1]
      : memref<8x128xf16> to memref<8x64xf16, strided<[128, 1], offset: 4>>
  sparselt.prune strip ins(%view : memref<?x64xf16>) outs(%part : memref<8x64xf16, strided<[128, 1], offset: 4>>)
  sparselt.prune strip ins(%batches : memref<2x?x64xf16>) outs(%batches : memref<2x?x64xf16>)
  return
}
