// RUN: sparselt-opt %s --convert-sparselt-lanes-to-llvm --canonicalize | FileCheck %s

!view = memref<1x?x?xf32, #gpu.address_space<global>>
module attributes {sparselt.target = "sm_90a"} {
  gpu.module @kernels {
    // The hardware's tanh is coarse, so it has to be asked for.
    // CHECK-LABEL: llvm.func @approximate
    // CHECK:       tanh.approx.f32
    gpu.func @approximate(%view: !view, %x: f32, %at: index) kernel
        attributes {known_block_size = array<i32: 32, 1, 1>} {
      %y = math.tanh %x fastmath<afn> : f32
      memref.store %y, %view[%at, %at, %at] : !view
      gpu.return
    }

    // CHECK-LABEL: llvm.func @precise
    // CHECK-NOT:   tanh
    // CHECK:       llvm.store
    gpu.func @precise(%view: !view, %x: f32, %at: index) kernel
        attributes {known_block_size = array<i32: 32, 1, 1>} {
      %y = math.tanh %x : f32
      memref.store %y, %view[%at, %at, %at] : !view
      gpu.return
    }
  }
}
