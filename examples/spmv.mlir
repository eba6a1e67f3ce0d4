// y = A x + init, for a BSR matrix with 3x3 blocks. See docs/spmm.md.

#bsr = #sparse_tensor.encoding<{
  map = (i, j) -> (i floordiv 3 : dense, j floordiv 3 : compressed,
                   i mod 3 : dense, j mod 3 : dense),
  posWidth = 32, crdWidth = 32}>

func.func @spmv(%a: tensor<?x?xf64, #bsr>, %x: tensor<?xf64>,
                %init: tensor<?xf64>) -> tensor<?xf64> {
  %y = linalg.matvec ins(%a, %x : tensor<?x?xf64, #bsr>, tensor<?xf64>)
                     outs(%init : tensor<?xf64>) -> tensor<?xf64>
  return %y : tensor<?xf64>
}
