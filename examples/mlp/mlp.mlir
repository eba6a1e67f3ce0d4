// Two layers with 2:4 weights, for any number of tokens, in upstream dialects
// alone:
//
//   y = relu(x * transpose(w1) + b1) * transpose(w2) + b2
//
// Each layer becomes one fused sparse matmul.

#two_of_four = #sparse_tensor.encoding<{
  map = (i, j) -> (i : dense, j floordiv 4 : dense, j mod 4 : structured[2, 4])
}>

#input = affine_map<(token, out, in) -> (token, in)>
#weight = affine_map<(token, out, in) -> (out, in)>
#output = affine_map<(token, out, in) -> (token, out)>
#each = affine_map<(token, out) -> (token, out)>
#bias = affine_map<(token, out) -> (out)>

func.func @mlp(%x: tensor<?x512xf16>,
               %w1: tensor<1024x512xf16, #two_of_four>, %b1: tensor<1024xf32>,
               %w2: tensor<64x1024xf16, #two_of_four>) -> tensor<?x64xf32>
    attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %tokens = tensor.dim %x, %c0 : tensor<?x512xf16>

  %empty1 = tensor.empty(%tokens) : tensor<?x1024xf32>
  %zeros1 = linalg.fill ins(%zero : f32) outs(%empty1 : tensor<?x1024xf32>) -> tensor<?x1024xf32>
  %sums1 = linalg.matmul indexing_maps = [#input, #weight, #output]
      ins(%x, %w1 : tensor<?x512xf16>, tensor<1024x512xf16, #two_of_four>)
      outs(%zeros1 : tensor<?x1024xf32>) -> tensor<?x1024xf32>
  %halves = tensor.empty(%tokens) : tensor<?x1024xf16>
  %hidden = linalg.generic
      {indexing_maps = [#each, #bias, #each], iterator_types = ["parallel", "parallel"]}
      ins(%sums1, %b1 : tensor<?x1024xf32>, tensor<1024xf32>)
      outs(%halves : tensor<?x1024xf16>) {
  ^bb0(%sum: f32, %b: f32, %unused: f16):
    %biased = arith.addf %sum, %b : f32
    %relu = arith.maximumf %biased, %zero : f32
    %half = arith.truncf %relu : f32 to f16
    linalg.yield %half : f16
  } -> tensor<?x1024xf16>

  // b2[i] = (7 * i % 16 - 8) / 8
  %b2 = arith.constant dense<[
      -1.0, -0.125, 0.75, -0.375, 0.5, -0.625, 0.25, -0.875,
      0.0, 0.875, -0.25, 0.625, -0.5, 0.375, -0.75, 0.125,
      -1.0, -0.125, 0.75, -0.375, 0.5, -0.625, 0.25, -0.875,
      0.0, 0.875, -0.25, 0.625, -0.5, 0.375, -0.75, 0.125,
      -1.0, -0.125, 0.75, -0.375, 0.5, -0.625, 0.25, -0.875,
      0.0, 0.875, -0.25, 0.625, -0.5, 0.375, -0.75, 0.125,
      -1.0, -0.125, 0.75, -0.375, 0.5, -0.625, 0.25, -0.875,
      0.0, 0.875, -0.25, 0.625, -0.5, 0.375, -0.75, 0.125]> : tensor<64xf32>
  %empty2 = tensor.empty(%tokens) : tensor<?x64xf32>
  %biases = linalg.broadcast ins(%b2 : tensor<64xf32>) outs(%empty2 : tensor<?x64xf32>) dimensions = [0]
  %y = linalg.matmul indexing_maps = [#input, #weight, #output]
      ins(%hidden, %w2 : tensor<?x1024xf16>, tensor<64x1024xf16, #two_of_four>)
      outs(%biases : tensor<?x64xf32>) -> tensor<?x64xf32>
  return %y : tensor<?x64xf32>
}
