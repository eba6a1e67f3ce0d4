// Buffers that leave a branch, or two functions, are freed once.

// RUN: sparselt-opt %s --sparselt-pipeline=target=gfx942 -o %t.mlir
// RUN: not grep linalg.matmul %t.mlir
// RUN: mlir-opt %t.mlir --convert-linalg-to-loops --expand-strided-metadata --lower-affine \
// RUN:     --convert-scf-to-cf --finalize-memref-to-llvm=use-generic-functions --convert-to-llvm \
// RUN:     --reconcile-unrealized-casts \
// RUN:   | sparselt-sim --arch=gfx942 -- mlir-runner --entry-point-result=void \
// RUN:     --shared-libs=%{lib}/libsparselt.so \
// RUN:   | FileCheck %s

!row = tensor<1x8xi8>

llvm.mlir.global private @live(0 : i64) : i64
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.func @putchar(i32) -> i32

llvm.func @print_digit(%digit: i64) {
  %zero = llvm.mlir.constant(48 : i32) : i32
  %narrow = llvm.trunc %digit : i64 to i32
  %character = llvm.add %zero, %narrow : i32
  %written = llvm.call @putchar(%character) : (i32) -> i32
  llvm.return
}

llvm.func @count(%change: i64) -> i64 {
  %live = llvm.mlir.addressof @live : !llvm.ptr
  %old = llvm.atomicrmw add %live, %change monotonic : !llvm.ptr, i64
  llvm.return %old : i64
}

llvm.func @_mlir_memref_to_llvm_alloc(%bytes: i64) -> !llvm.ptr {
  %one = llvm.mlir.constant(1 : i64) : i64
  %old = llvm.call @count(%one) : (i64) -> i64
  %memory = llvm.call @malloc(%bytes) : (i64) -> !llvm.ptr
  llvm.return %memory : !llvm.ptr
}

llvm.func @_mlir_memref_to_llvm_free(%memory: !llvm.ptr) {
  %minus_one = llvm.mlir.constant(-1 : i64) : i64
  %old = llvm.call @count(%minus_one) : (i64) -> i64
  llvm.call @free(%memory) : (!llvm.ptr) -> ()
  llvm.return
}

func.func private @double(%x: !row) -> !row {
  %zeros = arith.constant dense<0> : !row
  %w = arith.constant dense<[
      [2, 0, 0, 0, 0, 0, 0, 0], [0, 2, 0, 0, 0, 0, 0, 0], [0, 0, 2, 0, 0, 0, 0, 0], [0, 0, 0, 2, 0, 0, 0, 0],
      [0, 0, 0, 0, 2, 0, 0, 0], [0, 0, 0, 0, 0, 2, 0, 0], [0, 0, 0, 0, 0, 0, 2, 0], [0, 0, 0, 0, 0, 0, 0, 2]]> : tensor<8x8xi8>
  %y = linalg.matmul ins(%x, %w : !row, tensor<8x8xi8>) outs(%zeros : !row) -> !row
  return %y : !row
}

func.func private @double_if(%wanted: i1, %x: !row) -> !row {
  %y = scf.if %wanted -> !row {
    %twice = func.call @double(%x) : (!row) -> !row
    scf.yield %twice : !row
  } else {
    scf.yield %x : !row
  }
  return %y : !row
}

func.func private @print_fourth(%wanted: i1) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %x = arith.constant dense<[[1, 2, 3, 4, 5, 6, 7, 8]]> : !row
  %y = call @double_if(%wanted, %x) : (i1, !row) -> !row
  %fourth = tensor.extract %y[%c0, %c3] : !row
  %wide = arith.extsi %fourth : i8 to i64
  llvm.call @print_digit(%wide) : (i64) -> ()
  return
}

func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  // The doubled 4, the plain 4, and no buffer left.
  // CHECK: {{^}}840{{$}}
  call @print_fourth(%true) : (i1) -> ()
  call @print_fourth(%false) : (i1) -> ()
  %zero = arith.constant 0 : i64
  %live = llvm.call @count(%zero) : (i64) -> i64
  llvm.call @print_digit(%live) : (i64) -> ()
  return
}
