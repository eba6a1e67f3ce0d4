// RUN: sparselt-opt %s --sparselt-schedule=target=gfx942 --mlir-print-local-scope \
// RUN:   | FileCheck %s -DTARGET=gfx942 -DFAMILY=smfmac
// RUN: sparselt-opt %s --sparselt-schedule=target=gfx1201 --mlir-print-local-scope \
// RUN:   | FileCheck %s -DTARGET=gfx1201 -DFAMILY=swmmac
// RUN: sparselt-opt %s --sparselt-schedule=target=sm_90a --mlir-print-local-scope \
// RUN:   | FileCheck %s -DTARGET=sm_90a -DFAMILY=wgmma

// Without the option, the module's own target holds.
// RUN: sparselt-opt %s --sparselt-schedule --mlir-print-local-scope \
// RUN:   | FileCheck %s -DTARGET=sm_80 -DFAMILY=mma_sp

!values = memref<128x512xf16>
!positions = memref<128x128xi8>
!dense = memref<48x1024xf16>
!result = memref<48x128xf32>
#aligned = #sparselt.facts<align = 16>

// CHECK: module attributes {sparselt.target = "[[TARGET]]"}
module attributes {sparselt.target = "sm_80"} {
  // CHECK-LABEL: @product
  // CHECK: schedule = #sparselt.schedule<instruction = "[[FAMILY]]_{{.*}}_b16"
  func.func @product(%v: !values {sparselt.facts = #aligned}, %p: !positions {sparselt.facts = #aligned},
                     %x: !dense {sparselt.facts = #aligned}, %y: !result {sparselt.facts = #aligned}) {
    sparselt.matmul sparse(%v[m, k] : !values, %p[m, k] : !positions) dense(%x[n, k] : !dense)
        outs(%y[n, m] : !result) {
    ^bb0(%sum: f32):
      sparselt.yield %sum : f32
    }
    return
  }

  // CHECK-LABEL: @unused_sum
  // CHECK: sparselt.matmul
  // CHECK-NOT: schedule
  func.func @unused_sum(%v: !values, %p: !positions, %x: !dense, %fill: f32, %y: !result) {
    sparselt.matmul sparse(%v[m, k] : !values, %p[m, k] : !positions) dense(%x[n, k] : !dense)
        ins(%fill : f32) outs(%y[n, m] : !result) {
    ^bb0(%sum: f32, %value: f32):
      sparselt.yield %value : f32
    }
    return
  }
}
