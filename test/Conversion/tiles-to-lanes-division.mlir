// An epilogue also runs on the zeros past an input's edge, so no division may
// see them. test/Host/division.mlir checks the results.

// RUN: sparselt-opt %s --sparselt-schedule=target=sm_80 --sparselt-tile --sparselt-stage-epilogue \
// RUN:   --convert-sparselt-tiles-to-lanes --cse | FileCheck %s

// CHECK:      %[[IS_ZERO:.*]] = arith.cmpi eq, %[[DIVISOR:.*]], %c0_i8 : i8
// CHECK:      %[[SAFE:.*]] = arith.select %[[IS_ZERO]], %c1_i8, %[[DIVISOR]] : i8
// CHECK-NEXT: arith.divsi %{{.*}}, %[[SAFE]] : i8
// CHECK-NEXT: arith.divui %{{.*}}, %[[SAFE]] : i8
// CHECK-NEXT: arith.remsi %{{.*}}, %[[SAFE]] : i8
// CHECK-NEXT: arith.remui %{{.*}}, %[[SAFE]] : i8
// CHECK-NEXT: arith.ceildivsi %{{.*}}, %[[SAFE]] : i8
// CHECK-NEXT: arith.ceildivui %{{.*}}, %[[SAFE]] : i8
// CHECK-NEXT: arith.floordivsi %{{.*}}, %[[SAFE]] : i8
func.func @divide(%v: memref<3x4xi8>, %p: memref<3x1xi8>, %x: memref<5x8xi8>, %d: memref<3xi8>, %y: memref<3x5xi8>) {
  sparselt.matmul sparse(%v[m, k] : memref<3x4xi8>, %p[m, k] : memref<3x1xi8>) dense(%x[n, k] : memref<5x8xi8>)
      ins(%d[m] : memref<3xi8>) outs(%y[m, n] : memref<3x5xi8>) {
  ^bb0(%sum: i32, %divisor: i8):
    %0 = arith.trunci %sum : i32 to i8
    %1 = arith.divsi %0, %divisor : i8
    %2 = arith.divui %1, %divisor : i8
    %3 = arith.remsi %2, %divisor : i8
    %4 = arith.remui %3, %divisor : i8
    %5 = arith.ceildivsi %4, %divisor : i8
    %6 = arith.ceildivui %5, %divisor : i8
    %7 = arith.floordivsi %6, %divisor : i8
    sparselt.yield %7 : i8
  }
  return
}
