// RUN: sparselt-opt %s --convert-sparselt-lanes-to-llvm --canonicalize | FileCheck %s

!view = memref<1x?x?xf16, #gpu.address_space<global>>
module attributes {sparselt.target = "sm_90a"} {
  gpu.module @kernels {
    // Masks become predicates, so nothing branches.
    // CHECK-LABEL: llvm.func @global
    // CHECK-NOT:   llvm.cond_br
    // CHECK:       llvm.inline_asm has_side_effects {{.*}}@{{.*}} ld.global.v4.b32
    // CHECK:       llvm.inline_asm has_side_effects {{.*}}"st.global.v4.b32
    gpu.func @global(%x: !view, %base: i64, %offset: i32, %mask: i1) kernel
        attributes {known_block_size = array<i32: 32, 1, 1>} {
      %w = sparselt.lane.load %x[%base, %offset : i32] bytes 16 mask %mask : !view -> vector<4xi32>
      sparselt.lane.store %w, %x[%base, %offset : i32] bytes 16 : vector<4xi32>, !view
      gpu.return
    }

    // A masked copy reads no bytes, which fills its destination with zeros.
    // CHECK-LABEL: llvm.func @copies
    // CHECK-SAME:  %[[MASK:[^ ]*]]: i1)
    // CHECK-DAG:   %[[ALL:.*]] = llvm.mlir.constant(16 : i32)
    // CHECK-DAG:   %[[NONE:.*]] = llvm.mlir.constant(0 : i32)
    // CHECK:       %[[READ:.*]] = llvm.select %[[MASK]], %[[ALL]], %[[NONE]]
    // CHECK:       cp.async.cg.shared.global{{.*}}, %[[READ]] :
    // CHECK:       nvvm.cp.async.commit.group
    // CHECK:       nvvm.cp.async.wait.group 2
    // CHECK:       nvvm.barrier
    gpu.func @copies(%x: !view, %base: i64, %at: i32, %mask: i1) kernel
        attributes {known_block_size = array<i32: 32, 1, 1>} {
      sparselt.lane.copy_async %x[%base, %base : i64] bytes 16 mask %mask to %at : !view
      sparselt.commit_copies
      sparselt.await_copies pending 2
      sparselt.barrier
      gpu.return
    }

    // CHECK-LABEL: llvm.func @shared
    // CHECK: llvm.mlir.addressof
    // CHECK: ldmatrix.sync.aligned.m8n8.x2.shared.b16
    // CHECK: nvvm.barrier id = %{{.*}} number_of_threads =
    // CHECK: stmatrix.sync.aligned.m8n8.x2.trans.shared.b16
    // CHECK: ld.shared::cluster.u32
    // CHECK: st.shared.u8
    gpu.func @shared(%i: i32) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
      %at = sparselt.lane.shared_base
      %blocks = sparselt.lane.read_matrix %at : vector<2xi32>
      sparselt.barrier id %i threads 128
      sparselt.lane.write_matrix transposed %blocks, %at : vector<2xi32>
      %w = sparselt.lane.read %at bytes 4 from %i : vector<1xi32>
      sparselt.lane.write %w, %at bytes 1 : vector<1xi32>
      gpu.return
    }

    // The selector is 0x5410, and the set is the instruction's last operand.
    // CHECK-LABEL: llvm.func @mma
    // CHECK-SAME:  %[[LOW:[^ ]*]]: i32, %[[HIGH:[^ ]*]]: i32)
    // CHECK:       %[[SELECTOR:.*]] = llvm.mlir.constant(21520 : i32)
    // CHECK:       %[[P:.*]] = llvm.call_intrinsic "llvm.nvvm.prmt"(%[[LOW]], %[[HIGH]], %[[SELECTOR]])
    // CHECK:       mma.sp::ordered_metadata.sync.aligned.m16n8k32.row.col.f32.f16.f16.f32 {{.*}}, 1;{{.*}}, %[[P]] :
    gpu.func @mma(%a: vector<4xi32>, %b: vector<4xi32>, %c: vector<4xf32>, %low: i32, %high: i32) kernel
        attributes {known_block_size = array<i32: 32, 1, 1>} {
      %p = sparselt.lane.permute %low, %high [0, 1, 4, 5]
      %d = sparselt.lane.mma "mma_sp_16x8x32_b16" f16 %a, %p set 1, %b, %c : vector<4xi32>, vector<4xi32>, vector<4xf32>
      sparselt.lane.write %d, %low bytes 16 : vector<4xf32>
      gpu.return
    }

    // CHECK-LABEL: llvm.func @signature
    // CHECK-SAME:  !llvm.ptr {llvm.align = 64 : i64, llvm.byval = !llvm.array<128 x i8>, nvvm.grid_constant}
    // CHECK-SAME:  nvvm.minctasm = 2
    gpu.func @signature(%map: !sparselt.tensor_map) kernel
        attributes {known_block_size = array<i32: 32, 1, 1>, sparselt.occupancy = 2 : i32} {
      gpu.return
    }
  }
}
