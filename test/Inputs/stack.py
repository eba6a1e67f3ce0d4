"""Prints a stack of equal linear layers in linalg, each with a weight of its own."""

import argparse

HEADER = """\
#two_of_four = #sparse_tensor.encoding<{
  map = (i, j) -> (i : dense, j floordiv 4 : dense, j mod 4 : structured[2, 4])
}>
!weight = tensor<4096x4096xf16, #two_of_four>
!rows = tensor<?x4096xf16>
#input = affine_map<(n, m, k) -> (n, k)>
#weight = affine_map<(n, m, k) -> (m, k)>
#output = affine_map<(n, m, k) -> (n, m)>
"""

START = """\
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f16
  %tokens = tensor.dim %x0, %c0 : !rows
  %empty = tensor.empty(%tokens) : !rows
  %zeros = linalg.fill ins(%zero : f16) outs(%empty : !rows) -> !rows"""

LAYER = """\
  %sums{i} = linalg.matmul indexing_maps = [#input, #weight, #output]
      ins(%x{i}, %w{i} : !rows, !weight) outs(%zeros : !rows) -> !rows
  %empty{i} = tensor.empty(%tokens) : !rows
  %x{next} = linalg.max ins(%sums{i}, %zeros : !rows, !rows)
      outs(%empty{i} : !rows) -> !rows"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("layers", type=int)
    count = parser.parse_args().layers
    weights = "".join(f", %w{i}: !weight" for i in range(count))
    print(f"{HEADER}\nfunc.func @stack(%x0: !rows{weights}) -> !rows {{\n{START}")
    for i in range(count):
        print(LAYER.format(i=i, next=i + 1))
    print(f"  return %x{count} : !rows\n}}")


if __name__ == "__main__":
    main()
