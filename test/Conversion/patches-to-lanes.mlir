// RUN: sparselt-opt %s --convert-sparselt-patches-to-lanes | FileCheck %s --implicit-check-not=sparselt.patch

!reals = memref<1x?x?xf32, #gpu.address_space<global>>
!complexes = memref<1x?x?xcomplex<f64>, #gpu.address_space<global>>

module attributes {gpu.container_module, sparselt.target = "gfx942"} {
  gpu.module @kernels {
    // CHECK-LABEL: gpu.func @real
    // CHECK-COUNT-2: sparselt.lane.load {{.*}} : i64] bytes 8 mask
    // CHECK-COUNT-8: math.fma
    // CHECK-COUNT-2: gpu.shuffle xor
    // CHECK-NOT:     gpu.shuffle
    // CHECK:         sparselt.lane.store {{.*}} bytes 8 mask
    gpu.func @real(%x: !reals, %i: i32, %more: i1) kernel {
      %p = sparselt.patch.load %x[%i, %i, %i] clamp inside width 2 if %more : !reals -> tensor<2x2xf32>
      %zero = sparselt.patch.zero : tensor<2x2xf32>
      %square = sparselt.patch.multiply %p, %p, %zero : tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>
      %half = sparselt.patch.exchange %square distance 4 : tensor<2x2xf32> -> tensor<1x2xf32>
      sparselt.patch.store %half, %x[%i, %i, %i] until %i width 2 : tensor<1x2xf32>, !reals
      gpu.return
    }

    // A complex product is four real ones, and its 16 bytes are four words.
    // CHECK-LABEL: gpu.func @complex
    // CHECK:         sparselt.lane.load {{.*}} bytes 16
    // CHECK-COUNT-4: math.fma {{.*}} : f64
    // CHECK-COUNT-4: gpu.shuffle xor
    // CHECK:         complex.add
    gpu.func @complex(%x: !complexes, %i: i32) kernel {
      %z = sparselt.patch.load %x[%i, %i, %i] inside inside width 1 : !complexes -> complex<f64>
      %w = sparselt.patch.multiply %z, %z, %z : complex<f64>, complex<f64>, complex<f64>
      %sum = sparselt.patch.exchange %w distance 1 : complex<f64> -> complex<f64>
      gpu.return
    }
  }
}
