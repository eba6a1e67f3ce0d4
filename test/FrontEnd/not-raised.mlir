// RUN: sparselt-opt %s --sparselt-raise --verify-diagnostics -o %t
// RUN: sparselt-opt %s | diff - %t

#rows = #sparse_tensor.encoding<{
  map = (m, k) -> (m : dense, k floordiv 4 : dense, k mod 4 : structured[2, 4])}>
#columns = #sparse_tensor.encoding<{
  map = (m, k) -> (k : dense, m floordiv 4 : dense, m mod 4 : structured[2, 4])}>
#dense = #sparse_tensor.encoding<{map = (m, k) -> (m : dense, k : dense)}>

func.func @plain(%x: tensor<8x4xf16>, %c: tensor<4x4xf32>, %w: tensor<4x8xf16>) -> tensor<4x4xf32> {
  // expected-remark @+1 {{'linalg.matmul' is not raised: neither factor is a constant or has a sparse encoding}}
  %y = linalg.matmul ins(%w, %x : tensor<4x8xf16>, tensor<8x4xf16>)
      outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}

func.func @three_of_four(%x: tensor<8x4xf16>, %c: tensor<1x4xf32>) -> tensor<1x4xf32> {
  %w = arith.constant dense<[[1., -0., 0., 1., 1., 0., 0x7E00, 1.]]> : tensor<1x8xf16>
  // expected-remark @+1 {{more than two of the four elements from [0, 4] along dimension 1 are not zero}}
  %y = linalg.matmul ins(%w, %x : tensor<1x8xf16>, tensor<8x4xf16>)
      outs(%c : tensor<1x4xf32>) -> tensor<1x4xf32>
  return %y : tensor<1x4xf32>
}

func.func @splat(%x: tensor<8x4xf16>, %c: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %w = arith.constant dense<1.0> : tensor<4x8xf16>
  // expected-remark @+1 {{its weight is not 2:4}}
  %y = linalg.matmul ins(%w, %x : tensor<4x8xf16>, tensor<8x4xf16>)
      outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}

func.func @elided(%x: tensor<8x4xf16>, %c: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %w = arith.constant dense_resource<__elided__> : tensor<4x8xf16>
  // expected-remark @+1 {{the elements of its weight are not at hand}}
  %y = linalg.matmul ins(%w, %x : tensor<4x8xf16>, tensor<8x4xf16>)
      outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}

func.func @across_the_sum(%x: tensor<8x4xf16>, %c: tensor<4x4xf32>, %w: tensor<4x8xf16, #columns>) -> tensor<4x4xf32> {
  // expected-remark @+1 {{its weight is not structured[2, 4] along the sum}}
  %y = linalg.matmul ins(%w, %x : tensor<4x8xf16, #columns>, tensor<8x4xf16>)
      outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}

func.func @other_encoding(%x: tensor<8x4xf16>, %c: tensor<4x4xf32>, %w: tensor<4x8xf16, #dense>) -> tensor<4x4xf32> {
  // expected-remark @+1 {{its weight is not structured[2, 4] along the sum}}
  %y = linalg.matmul ins(%w, %x : tensor<4x8xf16, #dense>, tensor<8x4xf16>)
      outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}

func.func @half_a_byte(%x: tensor<12x4xf16>, %c: tensor<4x4xf32>, %w: tensor<4x12xf16, #rows>) -> tensor<4x4xf32> {
  // expected-remark @+1 {{it sums 12 products, which is not a multiple of 8}}
  %y = linalg.matmul ins(%w, %x : tensor<4x12xf16, #rows>, tensor<12x4xf16>)
      outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}

func.func @both_encoded(%x: tensor<8x4xf16, #dense>, %c: tensor<4x4xf32>, %w: tensor<4x8xf16, #rows>) -> tensor<4x4xf32> {
  // expected-remark @+1 {{its other factor has an encoding too}}
  %y = linalg.matmul ins(%w, %x : tensor<4x8xf16, #rows>, tensor<8x4xf16, #dense>)
      outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}

func.func @single(%x: tensor<8x4xf32>, %c: tensor<4x4xf32>, %w: tensor<4x8xf32, #rows>) -> tensor<4x4xf32> {
  // expected-remark @+1 {{sparse instructions round f32 factors to tf32}}
  %y = linalg.matmul ins(%w, %x : tensor<4x8xf32, #rows>, tensor<8x4xf32>)
      outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}

func.func @double(%x: tensor<8x4xf64>, %c: tensor<4x4xf64>, %w: tensor<4x8xf64, #rows>) -> tensor<4x4xf64> {
  // expected-remark @+1 {{there is no sparse instruction for f64}}
  %y = linalg.matmul ins(%w, %x : tensor<4x8xf64, #rows>, tensor<8x4xf64>)
      outs(%c : tensor<4x4xf64>) -> tensor<4x4xf64>
  return %y : tensor<4x4xf64>
}

func.func @mixed(%x: tensor<8x4xf16>, %c: tensor<4x4xf32>, %w: tensor<4x8xbf16, #rows>) -> tensor<4x4xf32> {
  // expected-remark @+1 {{its factors are bf16 and f16, but must have one type}}
  %y = linalg.matmul ins(%w, %x : tensor<4x8xbf16, #rows>, tensor<8x4xf16>)
      outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}

func.func @unsigned(%x: tensor<8x4xi8>, %c: tensor<4x4xi32>, %w: tensor<4x8xi8, #rows>) -> tensor<4x4xi32> {
  // expected-remark @+1 {{it does more than widen its factors, with their signs}}
  %y = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%w, %x : tensor<4x8xi8, #rows>, tensor<8x4xi8>)
      outs(%c : tensor<4x4xi32>) -> tensor<4x4xi32>
  return %y : tensor<4x4xi32>
}

func.func @wide_result(%x: tensor<8x4xf16>, %c: tensor<4x4xf64>, %w: tensor<4x8xf16, #rows>) -> tensor<4x4xf64> {
  // expected-remark @+1 {{a matmul cannot write tensor<4x4xf64>}}
  %y = linalg.matmul ins(%w, %x : tensor<4x8xf16, #rows>, tensor<8x4xf16>)
      outs(%c : tensor<4x4xf64>) -> tensor<4x4xf64>
  return %y : tensor<4x4xf64>
}

func.func @vector(%x: tensor<8xf16>, %c: tensor<4xf32>, %w: tensor<4x8xf16, #rows>) -> tensor<4xf32> {
  // expected-remark @+1 {{it needs a dimension of each factor in its result}}
  %y = linalg.matvec ins(%w, %x : tensor<4x8xf16, #rows>, tensor<8xf16>)
      outs(%c : tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

func.func @two_sums(%x: tensor<2x8x4xf16>, %c: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %w = arith.constant dense<0.0> : tensor<2x4x8xf16>
  // expected-remark @+1 {{it must sum along exactly one dimension}}
  %y = linalg.batch_reduce_matmul ins(%w, %x : tensor<2x4x8xf16>, tensor<2x8x4xf16>)
      outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}

func.func @batch_last(%x: tensor<2x8x4xf16>, %c: tensor<4x4x2xf32>) -> tensor<4x4x2xf32> {
  %w = arith.constant dense<0.0> : tensor<2x4x8xf16>
  // expected-remark @+1 {{its batch is an innermost dimension}}
  %y = linalg.contract indexing_maps = [affine_map<(b, m, n, k) -> (b, m, k)>,
      affine_map<(b, m, n, k) -> (b, k, n)>, affine_map<(b, m, n, k) -> (m, n, b)>]
      ins(%w, %x : tensor<2x4x8xf16>, tensor<2x8x4xf16>)
      outs(%c : tensor<4x4x2xf32>) -> tensor<4x4x2xf32>
  return %y : tensor<4x4x2xf32>
}
