"""Runs spmms on the CPU and in the simulator, and compares them with Python's sums."""

import itertools
import random
from dataclasses import dataclass

import cpu

SPARSIFIER = "--sparsifier=enable-runtime-library=false"
Matrix = list[list[complex]]


def draw(rows: int, columns: int, element: str) -> Matrix:
    def part() -> int:
        return random.choice([-2, -1, 1, 3])

    has_parts = "complex" in element
    return [
        [complex(part(), part() * has_parts) for _ in range(columns)]
        for _ in range(rows)
    ]


def transpose(matrix: Matrix) -> Matrix:
    return [list(line) for line in zip(*matrix, strict=True)]


def emit_constant(name: str, data: list, element: str) -> tuple[str, str]:
    """The op, and its type."""
    shape = []

    def spell(item, depth: int) -> str:
        if isinstance(item, list):
            shape[depth:] = [len(item)]
            return f"[{', '.join(spell(inner, depth + 1) for inner in item)}]"
        if "complex" in element:
            return f"({item.real}, {item.imag})"
        return str(item.real)

    text = spell(data, 0)
    type_ = cpu.get_tensor(shape, element)
    return f"  {name} = arith.constant dense<{text}> : {type_}\n", type_


@dataclass
class Case:
    element: str
    block: int = 1
    # 0 stands for ELL.
    slice: int = 1
    base: int = 0
    column_major: bool = False
    index: str = "i32"
    n: int = 3

    def __post_init__(self) -> None:
        self.rows, self.m, self.k = 5, 5 * self.block, 4 * self.block
        self.a = draw(self.m, self.k, self.element)
        self.x = draw(self.k, self.n, self.element)
        self.y = draw(self.m, self.n, self.element)
        self.kept = [sorted(random.sample(range(4), n)) for n in (2, 0, 4, 1, 3)]
        for i, j in itertools.product(range(self.m), range(self.k)):
            self.a[i][j] *= j // self.block in self.kept[i // self.block]

    def get_expected(self) -> list[float]:
        """The parts of A x + y."""
        sums = [
            sum(p * q for p, q in zip(line, column, strict=True)) + self.y[i][j]
            for i, line in enumerate(self.a)
            for j, column in enumerate(transpose(self.x))
        ]
        return [part for total in sums for part in (total.real, total.imag)]

    def get_block(self, row: int, column: int) -> Matrix:
        size = self.block
        block = [line[column * size :][:size] for line in self.a[row * size :][:size]]
        return transpose(block) if self.column_major else block

    def store(self) -> tuple[list[int], list[int], list[Matrix]]:
        offsets, columns, values = [self.base], [], []
        height = self.slice or self.rows
        for top in range(0, self.rows, height):
            kept = (self.kept + [[]] * height)[top : top + height]
            for place, row in itertools.product(
                range(max(map(len, kept))), range(height)
            ):
                exists = place < len(kept[row])
                columns.append(kept[row][place] + self.base if exists else -1)
                values.append(
                    self.get_block(top + row, kept[row][place])
                    if exists
                    else draw(self.block, self.block, self.element)
                )
            offsets.append(len(columns) + self.base)
        return offsets, columns, values

    def emit_operands(self, **more: tuple[list, str]) -> tuple[str, dict[str, str]]:
        def get_dense(matrix: Matrix) -> list:
            return matrix if self.n > 1 else transpose(matrix)[0]

        offsets, columns, _ = self.store()
        operands = {
            "offsets": (offsets, self.index),
            "columns": (columns, self.index),
            "x": (get_dense(self.x), self.element),
            "y": (get_dense(self.y), self.element),
            **more,
        }
        code, types = "", {}
        for name, (data, element) in operands.items():
            line, types[name] = emit_constant(f"%{name}", data, element)
            code += line
        return code, types

    def emit_spmm(self) -> str:
        code, types = self.emit_operands(values=(self.store()[2], self.element))
        add = "complex.add" if "complex" in self.element else "arith.addf"
        attributes = [f"slice = {self.slice or 1} : i32", f"base = {self.base} : i32"]
        attributes += ["column_major_blocks"] * self.column_major
        offsets = f"offsets(%offsets : {types['offsets']})" * bool(self.slice)
        return f"""{code}
  %on = arith.constant 1 : i32
  %off = arith.constant dense<0.0> : tensor<f32>
  %room = tensor.empty() : {types["y"]}
  %result = sparselt.spmm
      sparse(%values, %columns : {types["values"]}, {types["columns"]}) {offsets}
      dense(%x : {types["x"]})
      ins(%on, %off, %y, %y : i32, tensor<f32>, {types["y"]}, {types["y"]})
      guards [-1, -1, 0, 1] outs(%room : {types["y"]})
      attributes {{{", ".join(attributes)}}} {{
  ^bb0(%sum: !e, %unused: i32, %zero: f32, %read: !e, %skipped: !e):
    %some = {add} %sum, %read : !e
    %all = {add} %some, %skipped : !e
    sparselt.yield %all : !e
  }} -> {types["y"]}
"""

    def get_encoded_type(self) -> str:
        levels = "i : dense, j : compressed"
        if (size := self.block) > 1:
            inner = [f"{axis} mod {size} : dense" for axis in "ij"]
            levels = ", ".join(
                [f"i floordiv {size} : dense", f"j floordiv {size} : compressed"]
                + (inner[::-1] if self.column_major else inner)
            )
        width = 32 if self.index == "i32" else 0
        return (
            f"tensor<{self.m}x{self.k}x{self.element}, #sparse_tensor.encoding<{{map"
            f" = (i, j) -> ({levels}), posWidth = {width}, crdWidth = {width}}}>>"
        )

    def emit_linalg(self, is_assembled: bool) -> str:
        flat = [
            number for block in self.store()[2] for line in block for number in line
        ]
        code, types = self.emit_operands(
            values=(flat, self.element), dense=(self.a, self.element)
        )
        encoded = self.get_encoded_type()
        source = f"convert %dense : {types['dense']}"
        if is_assembled:
            source = (
                "assemble (%offsets, %columns), %values :"
                f" ({types['offsets']}, {types['columns']}), {types['values']}"
            )
        return f"""{code}
  %a = sparse_tensor.{source} to {encoded}
  %result = linalg.{"matmul" if self.n > 1 else "matvec"}
      ins(%a, %x : {encoded}, {types["x"]}) outs(%y : {types["y"]}) -> {types["y"]}
"""

    def emit_main(self, body: str) -> str:
        """Prints the parts of %result."""
        shape = [self.m, self.n][: 1 + (self.n > 1)]
        part = "f64" if "f64" in self.element else "f32"
        split = "%re = complex.re %e : !e\n %im = complex.im %e : !e"
        if "complex" not in self.element:
            split = "%im = arith.constant 0.0 : !e\n %re = arith.addf %e, %im : !e"
        return f"""!e = {self.element}
func.func @main() {{
{body}
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = arith.constant {self.m} : index
  %n = arith.constant {self.n} : index
  scf.for %i = %c0 to %m step %c1 {{
    scf.for %j = %c0 to %n step %c1 {{
      %e = tensor.extract %result[{", ".join(["%i", "%j"][: len(shape)])}]
          : {cpu.get_tensor(shape, self.element)}
      {split}
      vector.print %re : {part}
      vector.print %im : {part}
    }}
  }}
  return
}}"""

    def check(self, output: str) -> None:
        found = [float(word) for word in output.split()]
        assert found == self.get_expected(), (self, found, self.get_expected())


def main() -> None:
    random.seed(1)
    for case in [
        Case("f32", n=1),
        Case("f64", block=3, base=1, column_major=True, index="i64"),
        Case("complex<f32>", slice=0, base=1),
        Case("complex<f64>", block=2, slice=2, index="index"),
    ]:
        module = case.emit_main(case.emit_spmm())
        case.check(cpu.run(module))
        case.check(cpu.run(module, "gfx1201"))

    for case in [
        Case("f64", n=1, index="index"),
        Case("f32", block=2),
        Case("complex<f32>", block=3, column_major=True),
    ]:
        case.check(cpu.run(case.emit_main(case.emit_linalg(True)), "gfx942"))
        # Upstream's own conversion says how an encoding is stored.
        raised = cpu.transform(
            case.emit_main(case.emit_linalg(False)), "--sparselt-raise"
        )
        assert "sparselt.spmm" in raised
        case.check(cpu.run(raised, lowering=[SPARSIFIER]))


main()
