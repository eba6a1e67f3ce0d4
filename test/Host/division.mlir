// An epilogue divides by an input, in a tile that reaches past that input's edge.

// RUN: sparselt-opt %s --sparselt-pipeline=target=gfx942 -o %t.mlir
// RUN: not grep -E 'arith.(div|rem)' %t.mlir
// RUN: mlir-opt %t.mlir --expand-strided-metadata --convert-to-llvm --reconcile-unrealized-casts \
// RUN:   | sparselt-sim --arch=gfx942 -- mlir-runner --entry-point-result=void \
// RUN:       --shared-libs=%{lib}/libsparselt.so,%{runner-utils} | FileCheck %s

!result = memref<3x5xi32>

memref.global constant @values : memref<3x4xi8> = dense<5>
memref.global constant @positions : memref<3x1xi8> = dense<0x44>
memref.global constant @x : memref<5x8xi8> = dense<5>
memref.global constant @divisors : !result =
    dense<[[1, 2, 3, 4, 5], [6, 7, 8, 9, 10], [11, 12, 13, 14, 15]]>

func.func private @printMemrefI32(memref<*xi32>)

func.func @main() {
  %v = memref.get_global @values : memref<3x4xi8>
  %p = memref.get_global @positions : memref<3x1xi8>
  %x = memref.get_global @x : memref<5x8xi8>
  %divisors = memref.get_global @divisors : !result
  %y = memref.alloc() : !result
  %printed = memref.cast %y : !result to memref<*xi32>

  // Each sum is 100.
  // CHECK:      [100, 50, 33, 25, 20]
  // CHECK-NEXT: [16, 14, 12, 11, 10]
  // CHECK-NEXT: [9, 8, 7, 7, 6]
  sparselt.matmul sparse(%v[m, k] : memref<3x4xi8>, %p[m, k] : memref<3x1xi8>) dense(%x[n, k] : memref<5x8xi8>)
      ins(%divisors[m, n] : !result) outs(%y[m, n] : !result) {
  ^bb0(%sum: i32, %divisor: i32):
    %quotient = arith.divsi %sum, %divisor : i32
    sparselt.yield %quotient : i32
  }
  call @printMemrefI32(%printed) : (memref<*xi32>) -> ()

  // CHECK:      [0, 0, 1, 0, 0]
  // CHECK-NEXT: [4, 2, 4, 1, 0]
  // CHECK-NEXT: [1, 4, 9, 2, 10]
  sparselt.matmul sparse(%v[m, k] : memref<3x4xi8>, %p[m, k] : memref<3x1xi8>) dense(%x[n, k] : memref<5x8xi8>)
      ins(%divisors[m, n] : !result) outs(%y[m, n] : !result) {
  ^bb0(%sum: i32, %divisor: i32):
    %rest = arith.remui %sum, %divisor : i32
    sparselt.yield %rest : i32
  }
  call @printMemrefI32(%printed) : (memref<*xi32>) -> ()
  return
}
