// A plain linalg program prints the same on the CPU and with its matmuls on the
// device. All its buffers are host memory, and a foreign op lies between the
// layers.

// DEFINE: %{lower} = mlir-opt --convert-linalg-to-loops --expand-strided-metadata \
// DEFINE:   --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// DEFINE: %{run} = mlir-runner --entry-point-result=void \
// DEFINE:   --shared-libs=%{lib}/libsparselt.so,%{runner-utils}
// RUN: mlir-opt %s --one-shot-bufferize | %{lower} | %{run} | tail -n 3 > %t.cpu
// RUN: sparselt-opt %s --sparselt-pipeline=target=gfx1201 -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: %{lower} %t.mlir | sparselt-sim --arch=gfx1201 -- %{run} | tail -n 3 | diff %t.cpu -
// RUN: FileCheck %s --check-prefix=RESULT < %t.cpu

// Nobody takes a status here, so a failure is printed.
// RUN: %{lower} %t.mlir | sparselt-sim --arch=gfx942 -- %{run} 2>&1 | FileCheck %s --check-prefix=CHIP

// CHECK-NOT: linalg.matmul
// CHECK:     call @sparselt_matmul0
// CHECK:     linalg.generic
// CHECK:     call @sparselt_matmul1
// RESULT-COUNT-3: [{{-?[0-9]+}}, {{.*[1-9]}}
// CHIP: sparselt: error: code for gfx1201 cannot run on gfx942

#input = affine_map<(n, m, k) -> (n, k)>
#weight = affine_map<(n, m, k) -> (m, k)>
#output = affine_map<(n, m, k) -> (n, m)>
#each = affine_map<(n, m) -> (n, m)>

func.func private @printMemrefI32(memref<*xi32>)

func.func @main() {
  %w1 = arith.constant dense<[
      [ 0, -1,  1,  0,  0,  0, -2, -2,  0, -1,  0, -1,  0,  0,  2,  2],
      [-1,  2,  0,  0, -2,  0, -1,  0, -2,  1,  0,  0,  0,  0,  2,  2],
      [ 0,  0,  2, -1, -2,  0, -1,  0,  1,  0,  0,  2,  0,  2,  1,  0],
      [ 0,  0, -1,  1, -1,  1,  0,  0, -1,  0,  1,  0, -2,  0,  2,  0],
      [ 1,  0,  0, -2, -2,  0,  0,  1,  0, -2,  0, -2,  1,  1,  0,  0],
      [ 1, -2,  0,  0, -2,  0,  0, -1,  0,  1,  0, -1,  1,  1,  0,  0],
      [ 0,  2,  0,  2,  0,  0, -2,  1,  0,  0, -1,  1,  0,  1,  0,  1],
      [ 1, -2,  0,  0,  0,  0, -1, -2,  0,  1,  1,  0,  0,  0,  2, -2]]> : tensor<8x16xi8>
  %w2 = arith.constant dense<[
      [-2,  0,  1,  0,  0,  0,  2,  1],
      [ 1,  0, -1,  0,  0,  1,  1,  0],
      [-2,  0,  0, -1,  0,  0, -1,  1],
      [ 0, -1,  0,  2,  1,  0,  0,  1]]> : tensor<4x8xi8>
  %zero = arith.constant 0 : i32

  %emptyX = tensor.empty() : tensor<3x16xi8>
  %x = linalg.generic {indexing_maps = [#each], iterator_types = ["parallel", "parallel"]}
      outs(%emptyX : tensor<3x16xi8>) {
  ^bb0(%unused: i8):
    %n = linalg.index 0 : index
    %k = linalg.index 1 : index
    %mixed = arith.xori %n, %k : index
    %element = arith.index_cast %mixed : index to i8
    linalg.yield %element : i8
  } -> tensor<3x16xi8>

  %empty1 = tensor.empty() : tensor<3x8xi32>
  %zeros1 = linalg.fill ins(%zero : i32) outs(%empty1 : tensor<3x8xi32>) -> tensor<3x8xi32>
  %sums = linalg.matmul indexing_maps = [#input, #weight, #output]
      ins(%x, %w1 : tensor<3x16xi8>, tensor<8x16xi8>) outs(%zeros1 : tensor<3x8xi32>) -> tensor<3x8xi32>

  %emptyHidden = tensor.empty() : tensor<3x8xi8>
  %mirrored = linalg.generic
      {indexing_maps = [affine_map<(n, m) -> (n, 7 - m)>, #each], iterator_types = ["parallel", "parallel"]}
      ins(%sums : tensor<3x8xi32>) outs(%emptyHidden : tensor<3x8xi8>) {
  ^bb0(%sum: i32, %unused: i8):
    %byte = arith.trunci %sum : i32 to i8
    linalg.yield %byte : i8
  } -> tensor<3x8xi8>

  %empty2 = tensor.empty() : tensor<3x4xi32>
  %zeros2 = linalg.fill ins(%zero : i32) outs(%empty2 : tensor<3x4xi32>) -> tensor<3x4xi32>
  %y = linalg.matmul indexing_maps = [#input, #weight, #output]
      ins(%mirrored, %w2 : tensor<3x8xi8>, tensor<4x8xi8>) outs(%zeros2 : tensor<3x4xi32>) -> tensor<3x4xi32>

  %buffer = bufferization.to_buffer %y read_only : tensor<3x4xi32> to memref<3x4xi32>
  %unranked = memref.cast %buffer : memref<3x4xi32> to memref<*xi32>
  call @printMemrefI32(%unranked) : (memref<*xi32>) -> ()
  return
}
