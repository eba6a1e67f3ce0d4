// RUN: %{python} %S/Inputs/cpu.py < %s | FileCheck %s

func.func private @printMemrefF32(memref<*xf32>)
func.func private @printMemrefI32(memref<*xi32>)

memref.global @weight : memref<2x8xi8> = dense<[[1, 5, -2, 7, 0, 0, 0, 9], [3, 3, 3, 3, -128, 1, 2, 0]]>
memref.global @square : memref<4x4xi8> = dense<[[9, 8, 1, 1], [9, 8, 1, 2], [9, 9, 3, 1], [1, 1, 1, 1]]>
memref.global @halves : memref<1x4xf16> = dense<[[5.0, 7.0, 0.0, 9.0]]>
memref.global @singles : memref<1x2xf32> = dense<[[2.0, 3.0]]>
memref.global @nibbles : memref<2x1xi8> = dense<[[0xED], [0x4E]]>
// The infinities are opposite dropped positions.
memref.global @x : memref<8x2xf16> = dense<[[0x7C00, 0.], [1., 2.], [0x7C00, 0.], [10., 20.],
                                            [0., 0.], [0., 0.], [0., 0.], [100., 200.]]>
memref.global @y : memref<1x4xf32> = dense<[[1.0, 10.0, 100.0, 1000.0]]>
memref.global @old : memref<2xf32> = dense<[0x7FC00000, 0.5]>

func.func @show(%matrix: memref<?x?xi8>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %matrix, %c0 : memref<?x?xi8>
  %columns = memref.dim %matrix, %c1 : memref<?x?xi8>
  %words = memref.alloca(%rows, %columns) : memref<?x?xi32>
  linalg.copy ins(%matrix : memref<?x?xi8>) outs(%words : memref<?x?xi32>)
  %all = memref.cast %words : memref<?x?xi32> to memref<*xi32>
  call @printMemrefI32(%all) : (memref<*xi32>) -> ()
  return
}

func.func @check(%matrix: memref<?x?xi8>) {
  %flag = memref.alloca() : memref<i32>
  sparselt.check ins(%matrix : memref<?x?xi8>) outs(%flag : memref<i32>)
  %any = memref.cast %flag : memref<i32> to memref<*xi32>
  call @printMemrefI32(%any) : (memref<*xi32>) -> ()
  return
}

func.func @packing() {
  %0 = memref.get_global @weight : memref<2x8xi8>
  %1 = memref.alloca() : memref<2x4xi8>
  %2 = memref.alloca() : memref<2x1xi8>
  %3 = memref.get_global @square : memref<4x4xi8>
  %w = memref.cast %0 : memref<2x8xi8> to memref<?x?xi8>
  %v = memref.cast %1 : memref<2x4xi8> to memref<?x?xi8>
  %p = memref.cast %2 : memref<2x1xi8> to memref<?x?xi8>
  %square = memref.cast %3 : memref<4x4xi8> to memref<?x?xi8>

  // CHECK: {{^}}[1]
  call @check(%w) : (memref<?x?xi8>) -> ()
  sparselt.prune strip ins(%w : memref<?x?xi8>) outs(%w : memref<?x?xi8>)
  // CHECK: {{^}}[0]
  call @check(%w) : (memref<?x?xi8>) -> ()

  sparselt.compress ins(%w : memref<?x?xi8>) outs(%v, %p : memref<?x?xi8>, memref<?x?xi8>)
  // CHECK:      [5, 7, 0, 9]
  // CHECK-NEXT: [3, 3, -128, 2]
  call @show(%v) : (memref<?x?xi8>) -> ()
  // CHECK:      [-19]
  // CHECK-NEXT: [-124]
  call @show(%p) : (memref<?x?xi8>) -> ()

  %ones = arith.constant 1 : i8
  linalg.fill ins(%ones : i8) outs(%w : memref<?x?xi8>)
  sparselt.decompress ins(%v, %p : memref<?x?xi8>, memref<?x?xi8>) outs(%w : memref<?x?xi8>)
  // CHECK:      [0, 5, 0, 7, 0, 0, 0, 9]
  // CHECK-NEXT: [3, 3, 0, 0, -128, 0, 2, 0]
  call @show(%w) : (memref<?x?xi8>) -> ()

  sparselt.prune tile ins(%square : memref<?x?xi8>) outs(%square : memref<?x?xi8>)
  // CHECK:      [9, 8, 0, 0]
  // CHECK-NEXT: [9, 0, 0, 2]
  // CHECK-NEXT: [0, 9, 3, 0]
  // CHECK-NEXT: [0, 0, 1, 1]
  call @show(%square) : (memref<?x?xi8>) -> ()
  return
}

func.func @guarded(%beta: f32) {
  %v = memref.get_global @halves : memref<1x4xf16>
  %all = memref.get_global @nibbles : memref<2x1xi8>
  %p = memref.subview %all[0, 0] [1, 1] [1, 1] : memref<2x1xi8> to memref<1x1xi8, strided<[1, 1]>>
  %x = memref.get_global @x : memref<8x2xf16>
  %c = memref.get_global @old : memref<2xf32>
  %y = memref.alloca() : memref<1x2xf32>
  sparselt.matmul
      sparse(%v[m, k] : memref<1x4xf16>, %p[m, k] : memref<1x1xi8, strided<[1, 1]>>)
      dense(%x[k, n] : memref<8x2xf16>)
      ins(%beta : f32, %c[n] if %beta : memref<2xf32>) outs(%y[m, n] : memref<1x2xf32>) {
  ^bb0(%sum: f32, %scale: f32, %old: f32):
    %new = math.fma %scale, %old, %sum : f32
    sparselt.yield %new : f32
  }
  %any = memref.cast %y : memref<1x2xf32> to memref<*xf32>
  call @printMemrefF32(%any) : (memref<*xf32>) -> ()
  return
}

func.func @single_precision() {
  %v = memref.get_global @singles : memref<1x2xf32>
  %all = memref.get_global @nibbles : memref<2x1xi8>
  %p = memref.subview %all[1, 0] [1, 1] [1, 1]
      : memref<2x1xi8> to memref<1x1xi8, strided<[1, 1], offset: 1>>
  %x = memref.get_global @y : memref<1x4xf32>
  %y = memref.alloca() : memref<1x1xf32>
  sparselt.matmul
      sparse(%v[m, k] : memref<1x2xf32>, %p[m, k] : memref<1x1xi8, strided<[1, 1], offset: 1>>)
      dense(%x[n, k] : memref<1x4xf32>) outs(%y[m, n] : memref<1x1xf32>) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  }
  %any = memref.cast %y : memref<1x1xf32> to memref<*xf32>
  call @printMemrefF32(%any) : (memref<*xf32>) -> ()
  return
}

func.func @main() {
  call @packing() : () -> ()
  %zero = arith.constant -0.0 : f32
  %two = arith.constant 2.0 : f32
  // CHECK: [975, 1950]
  call @guarded(%zero) : (f32) -> ()
  // CHECK: [nan, 1951]
  call @guarded(%two) : (f32) -> ()
  // CHECK: [320]
  call @single_precision() : () -> ()
  return
}
