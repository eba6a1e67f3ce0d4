// Loops carry the results of matmuls, and give what they give on the CPU.

// DEFINE: %{lower} = mlir-opt --convert-linalg-to-loops --expand-strided-metadata \
// DEFINE:   --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// DEFINE: %{run} = mlir-runner --entry-point-result=void \
// DEFINE:   --shared-libs=%{lib}/libsparselt.so,%{runner-utils}
// RUN: mlir-opt %s --one-shot-bufferize="allow-return-allocs-from-loops bufferize-function-boundaries" \
// RUN:   | %{lower} | %{run} | FileCheck %s
// RUN: sparselt-opt %s --sparselt-pipeline=target=gfx942 -o %t.mlir
// RUN: not grep linalg.matmul %t.mlir
// RUN: %{lower} %t.mlir | sparselt-sim --arch=gfx942 -- %{run} | FileCheck %s

!row = tensor<1x8xi8>
!rows = tensor<3x8xi8>

func.func private @printMemrefI32(tensor<*xi32>)

func.func private @print(%rows: tensor<?x8xi8>) {
  %c0 = arith.constant 0 : index
  %count = tensor.dim %rows, %c0 : tensor<?x8xi8>
  %empty = tensor.empty(%count) : tensor<?x8xi32>
  %wide = linalg.copy ins(%rows : tensor<?x8xi8>) outs(%empty : tensor<?x8xi32>) -> tensor<?x8xi32>
  %unranked = tensor.cast %wide : tensor<?x8xi32> to tensor<*xi32>
  call @printMemrefI32(%unranked) : (tensor<*xi32>) -> ()
  return
}

func.func private @step(%state: !row) -> !row {
  %zeros = arith.constant dense<0> : !row
  %w = arith.constant dense<[
      [2, 0, 0, 0, 0, 0, 0, 0], [0, 2, 0, 0, 0, 0, 0, 0], [0, 0, 2, 0, 0, 0, 0, 0], [0, 0, 0, 2, 0, 0, 0, 0],
      [0, 0, 0, 0, 1, 0, 0, 0], [0, 0, 0, 0, 0, 1, 0, 0], [0, 0, 0, 0, 0, 0, 1, 0], [0, 0, 0, 0, 0, 0, 0, 1]]> : tensor<8x8xi8>
  %next = linalg.matmul ins(%state, %w : !row, tensor<8x8xi8>) outs(%zeros : !row) -> !row
  return %next : !row
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zeros = arith.constant dense<0> : !row
  %x = arith.constant dense<[[1, 2, 3, 4, 5, 6, 7, 8]]> : !row
  // A product with it moves each element one place to the left.
  %w = arith.constant dense<[
      [0, 0, 0, 0, 0, 0, 0, 1], [1, 0, 0, 0, 0, 0, 0, 0], [0, 1, 0, 0, 0, 0, 0, 0], [0, 0, 1, 0, 0, 0, 0, 0],
      [0, 0, 0, 1, 0, 0, 0, 0], [0, 0, 0, 0, 1, 0, 0, 0], [0, 0, 0, 0, 0, 1, 0, 0], [0, 0, 0, 0, 0, 0, 1, 0]]> : tensor<8x8xi8>
  %none = tensor.empty() : !rows

  // The state, the one before it, a sum in place, and a row for each turn.
  %r:5 = scf.for %turn = %c0 to %c3 step %c1
      iter_args(%state = %x, %before = %x, %sum = %zeros, %history = %none, %count = %c0)
      -> (!row, !row, !row, !rows, index) {
    %next = linalg.matmul ins(%state, %w : !row, tensor<8x8xi8>) outs(%zeros : !row) -> !row
    %more = linalg.matmul ins(%state, %w : !row, tensor<8x8xi8>) outs(%sum : !row) -> !row
    %longer = tensor.insert_slice %next into %history[%count, 0] [1, 8] [1, 1] : !row into !rows
    %following = arith.addi %count, %c1 : index
    scf.yield %next, %state, %more, %longer, %following : !row, !row, !row, !rows, index
  }
  // CHECK: [4, 5, 6, 7, 8, 1, 2, 3]
  // CHECK: [3, 4, 5, 6, 7, 8, 1, 2]
  // CHECK: [9, 12, 15, 18, 21, 16, 11, 6]
  // CHECK: [2, 3, 4, 5, 6, 7, 8, 1]
  // CHECK: [3, 4, 5, 6, 7, 8, 1, 2]
  // CHECK: [4, 5, 6, 7, 8, 1, 2, 3]
  %0 = tensor.concat dim(0) %r#0, %r#1, %r#2, %r#3 : (!row, !row, !row, !rows) -> tensor<?x8xi8>
  call @print(%0) : (tensor<?x8xi8>) -> ()

  // Nine turns in all.
  %outer = scf.for %i = %c0 to %c3 step %c1 iter_args(%start = %x) -> !row {
    %inner = scf.for %j = %c0 to %c3 step %c1 iter_args(%state = %start) -> !row {
      %next = linalg.matmul ins(%state, %w : !row, tensor<8x8xi8>) outs(%zeros : !row) -> !row
      scf.yield %next : !row
    }
    scf.yield %inner : !row
  }
  // CHECK: [2, 3, 4, 5, 6, 7, 8, 1]
  %1 = tensor.cast %outer : !row to tensor<?x8xi8>
  call @print(%1) : (tensor<?x8xi8>) -> ()

  // The inner loop reads its start too: start + start * w, twice.
  %residual = scf.for %i = %c1 to %c3 step %c1 iter_args(%start = %x) -> !row {
    %inner = scf.for %j = %c0 to %c1 step %c1 iter_args(%state = %start) -> !row {
      %next = linalg.matmul ins(%state, %w : !row, tensor<8x8xi8>) outs(%start : !row) -> !row
      scf.yield %next : !row
    }
    scf.yield %inner : !row
  }
  // CHECK: [8, 12, 16, 20, 24, 28, 24, 12]
  %2 = tensor.cast %residual : !row to tensor<?x8xi8>
  call @print(%2) : (tensor<?x8xi8>) -> ()

  %called = scf.for %i = %c0 to %c3 step %c1 iter_args(%state = %x) -> !row {
    %next = func.call @step(%state) : (!row) -> !row
    scf.yield %next : !row
  }
  // CHECK: [8, 16, 24, 32, 5, 6, 7, 8]
  %3 = tensor.cast %called : !row to tensor<?x8xi8>
  call @print(%3) : (tensor<?x8xi8>) -> ()
  return
}
