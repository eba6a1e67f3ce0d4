// DEFINE: %{tile} = sparselt-opt %s --split-input-file --verify-diagnostics --sparselt-schedule=target=gfx942 --sparselt-tile
// RUN: %{tile} | FileCheck %s
// RUN: %{tile} | sparselt-opt --split-input-file --sparselt-ladder=target=gfx942 | FileCheck %s --check-prefix=LLVM

// LLVM-COUNT-4: llvm.func @sparselt_

// The rows of ELL have one length, so none is cut.

// CHECK-LABEL: func.func @ell
// CHECK-NOT:   sparselt.workspace
// CHECK:       gpu.launch_func @{{.*}}::@sparselt_spmm blocks
// CHECK-NOT:   gpu.launch_func
// CHECK:       scf.for
// CHECK:         sparselt.patch.multiply
// CHECK:       sparselt.patch.map
// CHECK:       sparselt.patch.store
func.func @ell(%v: memref<?xf32>, %c: memref<?xi32>,
               %x: memref<?xf32>, %y: memref<?xf32>) {
  sparselt.spmm sparse(%v, %c : memref<?xf32>, memref<?xi32>) dense(%x : memref<?xf32>)
      outs(%y : memref<?xf32>) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

!values = memref<?x4x4xf32>
!columns = memref<?x?xf32, strided<[1, ?]>>
#aligned = #sparselt.facts<align = 16, multiples = [4, 1]>

// CHECK-LABEL: func.func @three_launches
// CHECK: sparselt.workspace({{.*}}) : memref<?x?x16xf32>
// CHECK: gpu.launch_func @{{.*}}::@sparselt_repack blocks
// CHECK: gpu.launch_func @{{.*}}::@sparselt_spmm_pieces blocks
// CHECK: gpu.launch_func @{{.*}}::@sparselt_spmm blocks

// CHECK: gpu.func @sparselt_repack
// CHECK:   %[[PATCH:.*]] = sparselt.patch.load {{.*}} clamp clamp width 4
// CHECK:   sparselt.patch.store %[[PATCH]], {{.*}} width 4

// Four lanes share a patch, and each ends with one of its columns.
// CHECK: gpu.func @sparselt_spmm(
// CHECK:   sparselt.patch.multiply {{.*}} : tensor<4x2xf32>, tensor<2x4xf32>, tensor<4x4xf32>
// CHECK:   %[[HALF:.*]] = sparselt.patch.exchange %{{.*}} distance 4 : tensor<4x4xf32> -> tensor<4x2xf32>
// CHECK:   sparselt.patch.exchange %[[HALF]] distance 8 : tensor<4x2xf32> -> tensor<4x1xf32>
// CHECK:   sparselt.patch.store {{.*}} width 4 : tensor<4x1xf32>
func.func @three_launches(%v: !values, %c: memref<?xi32>, %o: memref<?xi32>,
                          %x: !columns {sparselt.facts = #aligned},
                          %y: !columns {sparselt.facts = #aligned}) {
  sparselt.spmm sparse(%v, %c : !values, memref<?xi32>) offsets(%o : memref<?xi32>)
      dense(%x : !columns) outs(%y : !columns) attributes {schedule =
        #sparselt.row_schedule<patch = [4, 4, 2], lanes = [8, 4, 4], piece = 64, repack = true>} {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}

// -----

func.func @part_of_a_wave(%v: memref<?xf32>, %c: memref<?xi32>, %x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @+1 {{cannot take its schedule: a workgroup must be whole waves}}
  sparselt.spmm sparse(%v, %c : memref<?xf32>, memref<?xi32>) dense(%x : memref<?xf32>) outs(%y : memref<?xf32>)
      attributes {schedule = #sparselt.row_schedule<patch = [1, 1, 1], lanes = [32, 1, 1]>} {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  return
}
