// The functions that ProgramTest.cpp calls. Each has one 128 x 128 weight w.

#two_of_four = #sparse_tensor.encoding<{
  map = (i, j) -> (i : dense, j floordiv 4 : dense, j mod 4 : structured[2, 4])
}>
!weight = tensor<128x128xf16, #two_of_four>
!rows = tensor<?x128xf16>
!columns = tensor<128x?xf16>

#input = affine_map<(n, m, k) -> (n, k)>
#weight = affine_map<(n, m, k) -> (m, k)>
#output = affine_map<(n, m, k) -> (n, m)>

// x * transpose(w) * transpose(w) + bias, where bias[m] = m % 3. The module has a
// buffer and a constant of its own.
func.func @twice(%w: !weight, %x: !rows) -> !rows attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f16
  %tokens = tensor.dim %x, %c0 : !rows
  %empty = tensor.empty(%tokens) : !rows
  %zeros = linalg.fill ins(%zero : f16) outs(%empty : !rows) -> !rows
  %hidden = linalg.matmul indexing_maps = [#input, #weight, #output]
      ins(%x, %w : !rows, !weight) outs(%zeros : !rows) -> !rows
  %bias = arith.constant dense<[
      0., 1., 2., 0., 1., 2., 0., 1., 2., 0., 1., 2., 0., 1., 2., 0.,
      1., 2., 0., 1., 2., 0., 1., 2., 0., 1., 2., 0., 1., 2., 0., 1.,
      2., 0., 1., 2., 0., 1., 2., 0., 1., 2., 0., 1., 2., 0., 1., 2.,
      0., 1., 2., 0., 1., 2., 0., 1., 2., 0., 1., 2., 0., 1., 2., 0.,
      1., 2., 0., 1., 2., 0., 1., 2., 0., 1., 2., 0., 1., 2., 0., 1.,
      2., 0., 1., 2., 0., 1., 2., 0., 1., 2., 0., 1., 2., 0., 1., 2.,
      0., 1., 2., 0., 1., 2., 0., 1., 2., 0., 1., 2., 0., 1., 2., 0.,
      1., 2., 0., 1., 2., 0., 1., 2., 0., 1., 2., 0., 1., 2., 0., 1.]> : tensor<128xf16>
  %start = linalg.broadcast ins(%bias : tensor<128xf16>) outs(%empty : !rows) dimensions = [0]
  %y = linalg.matmul indexing_maps = [#input, #weight, #output]
      ins(%hidden, %w : !rows, !weight) outs(%start : !rows) -> !rows
  return %y : !rows
}

// w * x, whose lines are aligned for some token counts only.
func.func @columns(%w: !weight, %x: !columns) -> !columns attributes {llvm.emit_c_interface} {
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f16
  %tokens = tensor.dim %x, %c1 : !columns
  %empty = tensor.empty(%tokens) : !columns
  %zeros = linalg.fill ins(%zero : f16) outs(%empty : !columns) -> !columns
  %y = linalg.matmul ins(%w, %x : !weight, !columns) outs(%zeros : !columns) -> !columns
  return %y : !columns
}

// x * transpose(w), with the two halves of each row as rows of their own.
func.func @reshaped(%w: !weight, %x: !rows) -> tensor<?x64xf16> attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f16
  %tokens = tensor.dim %x, %c0 : !rows
  %empty = tensor.empty(%tokens) : !rows
  %zeros = linalg.fill ins(%zero : f16) outs(%empty : !rows) -> !rows
  %y = linalg.matmul indexing_maps = [#input, #weight, #output]
      ins(%x, %w : !rows, !weight) outs(%zeros : !rows) -> !rows
  %halves = tensor.expand_shape %y [[0], [1, 2]] output_shape [%tokens, 2, 64] : !rows into tensor<?x2x64xf16>
  %rows = tensor.collapse_shape %halves [[0, 1], [2]] : tensor<?x2x64xf16> into tensor<?x64xf16>
  return %rows : tensor<?x64xf16>
}

// x * transpose(w) * transpose(w), as two turns of a loop.
func.func @looped(%w: !weight, %x: !rows) -> !rows attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0.0 : f16
  %y = scf.for %turn = %c0 to %c2 step %c1 iter_args(%state = %x) -> !rows {
    %tokens = tensor.dim %state, %c0 : !rows
    %empty = tensor.empty(%tokens) : !rows
    %zeros = linalg.fill ins(%zero : f16) outs(%empty : !rows) -> !rows
    %next = linalg.matmul indexing_maps = [#input, #weight, #output]
        ins(%state, %w : !rows, !weight) outs(%zeros : !rows) -> !rows
    scf.yield %next : !rows
  }
  return %y : !rows
}
