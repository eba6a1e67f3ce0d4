// y = relu(w * x), small enough to read on every rung; see docs/ladder.md.

#two_of_four = #sparse_tensor.encoding<{
  map = (i, j) -> (i : dense, j floordiv 4 : dense, j mod 4 : structured[2, 4])
}>
#schedule = #sparselt.schedule<instruction = "smfmac_16x16x32_b16",
                               tile = [32, 16, 64], waves = [2, 1], stages = 2>

func.func @layer(%w: tensor<64x256xf16, #two_of_four>, %x: tensor<256x16xf16>) -> tensor<64x16xf32> {
  %zeros = arith.constant dense<0.0> : tensor<64x16xf32>
  %sums = linalg.matmul {sparselt.schedule = #schedule}
      ins(%w, %x : tensor<64x256xf16, #two_of_four>, tensor<256x16xf16>)
      outs(%zeros : tensor<64x16xf32>) -> tensor<64x16xf32>
  %empty = tensor.empty() : tensor<64x16xf32>
  %y = linalg.max ins(%sums, %zeros : tensor<64x16xf32>, tensor<64x16xf32>)
      outs(%empty : tensor<64x16xf32>) -> tensor<64x16xf32>
  return %y : tensor<64x16xf32>
}
