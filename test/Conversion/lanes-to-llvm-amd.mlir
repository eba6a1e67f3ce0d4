// RUN: sparselt-opt %s --convert-sparselt-lanes-to-llvm --split-input-file --canonicalize | FileCheck %s

!view = memref<1x?x?xf16, #gpu.address_space<global>>
module attributes {sparselt.target = "gfx942"} {
  gpu.module @kernels {
    // A masked lane points past the end of a buffer, so nothing branches.
    // CHECK-LABEL: llvm.func @narrow_offsets
    // CHECK-SAME:  %[[OFFSET:[^ ]*]]: i32, %[[MASK:[^ ]*]]: i1)
    // CHECK-SAME:  rocdl.flat_work_group_size = "64,64"
    // CHECK-NOT:   llvm.cond_br
    // CHECK:       %[[CHECKED:.*]] = llvm.select %[[MASK]], %[[OFFSET]],
    // CHECK:       %[[WORDS:.*]] = llvm.call_intrinsic "llvm.amdgcn.raw.ptr.buffer.load"(%{{.*}}, %[[CHECKED]], {{.*}} -> vector<4xi32>
    // CHECK:       llvm.call_intrinsic "llvm.amdgcn.raw.ptr.buffer.store"(%[[WORDS]], %{{.*}}, %[[OFFSET]],
    gpu.func @narrow_offsets(%x: !view, %base: i64, %offset: i32, %mask: i1) kernel
        attributes {known_block_size = array<i32: 64, 1, 1>} {
      %w = sparselt.lane.load %x[%base, %offset : i32] bytes 16 mask %mask : !view -> vector<4xi32>
      sparselt.lane.store %w, %x[%base, %offset : i32] bytes 16 : vector<4xi32>, !view
      gpu.return
    }

    // CHECK-LABEL: llvm.func @wide_offsets
    // CHECK-SAME:  %[[MASK:[^ ]*]]: i1)
    // CHECK:       llvm.cond_br %[[MASK]]
    // CHECK:       llvm.load {{.*}} : !llvm.ptr<1> -> i16
    // CHECK:       llvm.store {{.*}} : i16, !llvm.ptr<1>
    gpu.func @wide_offsets(%x: !view, %base: i64, %offset: i64, %mask: i1) kernel
        attributes {known_block_size = array<i32: 64, 1, 1>} {
      %w = sparselt.lane.load %x[%base, %offset : i64] bytes 2 mask %mask : !view -> vector<1xi32>
      sparselt.lane.store %w, %x[%base, %offset : i64] bytes 2 : vector<1xi32>, !view
      gpu.return
    }

    // CHECK-LABEL: llvm.func @shared
    // CHECK:      %[[WORDS:.*]] = llvm.load %{{.*}} {alignment = 8 : i64} : !llvm.ptr<3> -> vector<2xi32>
    // CHECK-NEXT: llvm.fence syncscope("wavefront") release
    // CHECK-NEXT: rocdl.s.waitcnt 49279
    // CHECK-NEXT: llvm.amdgcn.s.barrier
    // CHECK-NEXT: llvm.fence syncscope("wavefront") acquire
    // CHECK-NEXT: llvm.amdgcn.sched.barrier
    // CHECK:      llvm.store %[[WORDS]], {{.*}} !llvm.ptr<3>
    gpu.func @shared(%from: i32, %to: i32) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
      %w = sparselt.lane.read %from bytes 8 : vector<2xi32>
      sparselt.barrier
      sparselt.lane.fence
      sparselt.lane.write %w, %to bytes 8 : vector<2xi32>
      gpu.return
    }

    // The selector is 0x05040100, and the set goes into abid.
    // CHECK-LABEL: llvm.func @smfmac
    // CHECK-SAME:  %[[C:[^ ]*]]: vector<4xf32>, %[[LOW:[^ ]*]]: i32, %[[HIGH:[^ ]*]]: i32)
    // CHECK-DAG:   %[[SELECTOR:.*]] = llvm.mlir.constant(84148480 : i32)
    // CHECK-DAG:   %[[CBSZ:.*]] = llvm.mlir.constant(0 : i32)
    // CHECK-DAG:   %[[ABID:.*]] = llvm.mlir.constant(3 : i32)
    // CHECK:       %[[P:.*]] = llvm.call_intrinsic "llvm.amdgcn.perm"(%[[HIGH]], %[[LOW]], %[[SELECTOR]])
    // CHECK:       "llvm.amdgcn.smfmac.f32.16x16x32.bf16"(%{{.*}}, %{{.*}}, %[[C]], %[[P]], %[[CBSZ]], %[[ABID]])
    // CHECK-SAME:  (vector<4xi16>, vector<8xi16>,
    gpu.func @smfmac(%a: vector<2xi32>, %b: vector<4xi32>, %c: vector<4xf32>, %low: i32, %high: i32) kernel
        attributes {known_block_size = array<i32: 64, 1, 1>} {
      %p = sparselt.lane.permute %low, %high [0, 1, 4, 5]
      %d = sparselt.lane.mma "smfmac_16x16x32_b16" bf16 %a, %p set 3, %b, %c : vector<2xi32>, vector<4xi32>, vector<4xf32>
      sparselt.lane.write %d, %low bytes 16 : vector<4xf32>
      gpu.return
    }

    // CHECK-LABEL: llvm.func @approximations
    // CHECK: llvm.amdgcn.exp2
    // CHECK: llvm.amdgcn.rcp
    // CHECK: llvm.fdiv
    gpu.func @approximations(%x: f32, %at: i32) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
      %power = math.exp2 %x fastmath<afn> : f32
      %rough = arith.divf %x, %power fastmath<afn> : f32
      %exact = arith.divf %x, %rough : f32
      %w = vector.broadcast %exact : f32 to vector<1xf32>
      sparselt.lane.write %w, %at bytes 4 : vector<1xf32>
      gpu.return
    }
  }
}

// -----

module attributes {sparselt.target = "gfx1201"} {
  gpu.module @kernels {
    // Both factors are signed, and the second set is the high half.
    // CHECK-LABEL: llvm.func @swmmac
    // CHECK-SAME:  (%[[A:.*]]: vector<2xi32>, %[[P:.*]]: i32, %[[B:.*]]: vector<4xi32>, %[[C:.*]]: vector<8xi32>)
    // CHECK-DAG:   %[[SIGNED:.*]] = llvm.mlir.constant(true)
    // CHECK-DAG:   %[[SIXTEEN:.*]] = llvm.mlir.constant(16 : i32)
    // CHECK:       %[[HIGH:.*]] = llvm.lshr %[[P]], %[[SIXTEEN]]
    // CHECK:       %[[SET:.*]] = llvm.trunc %[[HIGH]] : i32 to i16
    // CHECK:       "llvm.amdgcn.swmmac.i32.16x16x32.iu8"(%[[SIGNED]], %[[A]], %[[SIGNED]], %[[B]], %[[C]], %[[SET]],
    gpu.func @swmmac(%a: vector<2xi32>, %p: i32, %b: vector<4xi32>, %c: vector<8xi32>) kernel
        attributes {known_block_size = array<i32: 32, 1, 1>} {
      %d = sparselt.lane.mma "swmmac_16x16x32_b8" i8 %a, %p set 1, %b, %c : vector<2xi32>, vector<4xi32>, vector<8xi32>
      %w = vector.shuffle %d, %d [0] : vector<8xi32>, vector<8xi32>
      sparselt.lane.write %w, %p bytes 4 : vector<1xi32>
      gpu.return
    }
  }
}

// -----

!view = memref<1x?x?xf16, #gpu.address_space<global>>
module attributes {sparselt.target = "gfx950"} {
  gpu.module @kernels {
    // A group has two copies, so one pending group is vmcnt(2), or 0xF72. The
    // back end must not add a wait of its own for the read.
    // CHECK-LABEL:   llvm.func @copies
    // CHECK-COUNT-2: rocdl.raw.ptr.buffer.load.lds {{.*}}alias_scopes = [#[[SCOPE:[a-z_0-9]*]]]
    // CHECK-NEXT:    rocdl.s.waitcnt 3954
    // CHECK:         rocdl.ds.read.tr16.b64 {{.*}}noalias_scopes = [#[[SCOPE]]]
    gpu.func @copies(%x: !view, %base: i64, %offset: i32) kernel
        attributes {known_block_size = array<i32: 64, 1, 1>} {
      %to = sparselt.lane.wave_id
      sparselt.lane.copy_async %x[%base, %offset : i32] bytes 16 to %to : !view
      sparselt.lane.copy_async %x[%base, %offset : i32] bytes 4 to %to : !view
      sparselt.commit_copies
      sparselt.await_copies pending 1
      %w = sparselt.lane.read_transposed %offset : vector<2xi32>
      sparselt.lane.store %w, %x[%base, %offset : i32] bytes 8 : vector<2xi32>, !view
      gpu.return
    }
  }
}
