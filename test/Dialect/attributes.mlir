// RUN: sparselt-opt %s | sparselt-opt --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @facts
// CHECK-SAME: #sparselt.facts<align = 16, multiples = [1, 128], max_stride = 4096>
// CHECK-SAME: #sparselt.facts<>
func.func private @facts(
  memref<?x?xf16> {sparselt.facts = #sparselt.facts<max_stride = 4096, align = 16, multiples = [1, 128]>},
  memref<?xf16> {sparselt.facts = #sparselt.facts<align = 1, max_stride = 0>})

// CHECK-LABEL: @whole_schedule
// CHECK-SAME: #sparselt.schedule<instruction = "wgmma_64xNx32_b16", tile = [128, 192, 64], waves = [8, 1],
// CHECK-SAME: stages = 4, split_k = 3, cluster = [2, 1], band = 8>
func.func private @whole_schedule() attributes {
  sparselt.schedule = #sparselt.schedule<instruction = "wgmma_64xNx32_b16", tile = [128, 192, 64],
      waves = [8, 1], stages = 4, split_k = 3, cluster = [2, 1], band = 8>}

// CHECK-LABEL: @schedule_with_defaults
// CHECK-SAME: waves = [2, 2], stages = 2>
func.func private @schedule_with_defaults() attributes {
  sparselt.schedule = #sparselt.schedule<instruction = "smfmac_16x16x32_b16", tile = [128, 128, 64],
      waves = [2, 2], stages = 2, split_k = 1, band = 1>}

// CHECK-LABEL: @layouts
// CHECK-SAME: copies = #sparselt.layout<thread = [(0, 1), (0, 0)]>
// CHECK-SAME: dealt = #sparselt.layout<element = [(0, 1)], thread = [(0, 2), (1, 0)]>
// CHECK-SAME: swizzled = #sparselt.layout<element = [(0, 1), (0, 2), (1, 2)]>
func.func private @layouts() attributes {
  copies = #sparselt.layout<thread = [(0, 1), (0, 0)]>,
  dealt = #sparselt.layout<element = [(0, 1)], thread = [(0, 2), (1, 0)]>,
  swizzled = #sparselt.layout<element = [(0, 1), (0, 2), (1, 2)]>}

// CHECK-LABEL: @types
// CHECK-SAME: !sparselt.tile<192x3xbf16, #sparselt.layout<thread = [(1, 0), (2, 0), (4, 0), (8, 0), (16, 0)]>>
// CHECK-SAME: !sparselt.shared<3x5x2xf8E4M3FNUZ, #sparselt.layout<element = [(0, 1)]>>
// CHECK-SAME: !sparselt.tensor_map, !sparselt.signals
func.func private @types(
  !sparselt.tile<192x3xbf16, #sparselt.layout<thread = [(1, 0), (2, 0), (4, 0), (8, 0), (16, 0)]>>,
  !sparselt.shared<3x5x2xf8E4M3FNUZ, #sparselt.layout<element = [(0, 1)]>>,
  !sparselt.tensor_map, !sparselt.signals)

// CHECK: module @marks attributes {sparselt.occupancy = 2 : i32, sparselt.overlaps_previous,
// CHECK-SAME: sparselt.persistent, sparselt.pipelined, sparselt.target = "gfx942"}
module @marks attributes {sparselt.occupancy = 2 : i32, sparselt.overlaps_previous,
    sparselt.persistent, sparselt.pipelined, sparselt.target = "gfx942"} {}
