"""Random layers in linalg, run on the CPU before and after each pass.

Raising must agree with the source within a tolerance, or exactly where every
sum is exact. Fusing and bufferizing must keep every bit.
"""

import argparse
import math
import random
import struct
import sys
from dataclasses import dataclass

import cpu

SIZES = {"b": 2, "m": 3, "n": 5, "k": 16}


@dataclass(frozen=True)
class Tensor:
    name: str
    # One letter for each dimension; "1" is a dimension of size 1.
    axes: str
    element: str

    @property
    def shape(self) -> list[int]:
        return [SIZES.get(axis, 1) for axis in self.axes]


def get_map(loops: str, axes: str) -> str:
    results = ", ".join(axes).replace("1", "0")
    return f"affine_map<({', '.join(loops)}) -> ({results})>"


def encode(value: float, element: str) -> bytes:
    if element == "bf16":
        return struct.pack("<f", value)[2:]
    if element.startswith("i"):
        return struct.pack("<b" if element == "i8" else "<i", round(value))
    return struct.pack("<e" if element == "f16" else "<f", value)


def decode(bits: int, element: str) -> float:
    if element == "f16":
        return float(struct.unpack("<e", struct.pack("<H", bits))[0])
    bits <<= 16 * (element == "bf16")
    return float(struct.unpack("<f", struct.pack("<I", bits))[0])


class Layer:
    """A function, and the code that calls it and prints its results."""

    def __init__(self, seed: int, with_encodings: bool) -> None:
        self.random = random.Random(seed)
        self.prefix = f"%s{seed}_"
        self.with_encodings = with_encodings
        self.is_dynamic = self.random.random() < 0.5
        self.count = 0
        self.body = self.caller = self.resources = ""
        self.arguments: list[tuple[str, str]] = []

        element = self.random.choice(["f16", "f16", "bf16", "i8"])
        # Rough numbers make the order of the sum matter.
        self.is_rough = element != "i8" and self.random.random() < 0.2
        values = [self.contract(element)]
        for _ in range(0 if self.is_rough else self.random.randint(1, 5)):
            values.append(self.consume(values))
        self.results = [
            value
            for value in values
            if value is values[-1] or self.random.random() < 0.15
        ]
        self.finish(f"@layer{seed}")

    def new(self, axes: str, element: str) -> Tensor:
        self.count += 1
        return Tensor(f"{self.prefix}{self.count}", axes, element)

    def shuffle(self, axes: str) -> str:
        """In any order, but a batch is never last."""
        while (order := "".join(self.random.sample(axes, len(axes))))[-1:] == "b":
            if len(axes) == 1:
                break
        return order

    def type(self, tensor: Tensor) -> str:
        sizes = [
            "?" if axis == "n" and self.is_dynamic else str(size)
            for axis, size in zip(tensor.axes, tensor.shape, strict=True)
        ]
        return cpu.get_tensor(sizes, tensor.element)

    def draw(self, tensor: Tensor, is_rough: bool, is_sparse: bool = False) -> str:
        """The elements, in hexadecimal."""
        data = b""
        kept: dict[tuple[int, ...], list[int]] = {}
        for number in range(math.prod(tensor.shape)):
            value = self.random.uniform(-2, 2)
            if is_sparse:
                stride = math.prod(tensor.shape[tensor.axes.index("k") + 1 :])
                place = number // stride % 4
                pair = self.random.sample(range(4), 2)
                value *= place in kept.setdefault((number - place * stride,), pair)
            data += encode(value if is_rough else round(value), tensor.element)
        return data.hex()

    def argument(self, tensor: Tensor, data: str, encoded: str = "") -> Tensor:
        static = cpu.get_tensor(tensor.shape, tensor.element)
        kind = encoded or self.type(tensor)
        cast = "sparse_tensor.convert" if encoded else "tensor.cast"
        self.caller += f"""
  {tensor.name}.data = arith.constant dense<"0x{data}"> : {static}
  {tensor.name} = {cast} {tensor.name}.data : {static} to {kind}"""
        self.arguments.append((tensor.name, kind))
        return tensor

    def input(self, axes: str, element: str, is_rough: bool) -> Tensor:
        tensor = self.new(axes, element)
        return self.argument(tensor, self.draw(tensor, is_rough))

    def empty(self, axes: str, element: str, like: Tensor) -> Tensor:
        tensor = self.new(axes, element)
        size = ""
        if self.is_dynamic and "n" in axes:
            size = f"{tensor.name}.n"
            self.body += f"""
  {size}.at = arith.constant {like.axes.index("n")} : index
  {size} = tensor.dim {like.name}, {size}.at : {self.type(like)}"""
        self.body += f"\n  {tensor.name} = tensor.empty({size}) : {self.type(tensor)}"
        return tensor

    def operands(self, inputs: list[Tensor], init: Tensor) -> str:
        names = ", ".join(tensor.name for tensor in inputs)
        types = ", ".join(self.type(tensor) for tensor in inputs)
        return f"ins({names} : {types}) outs({init.name} : {self.type(init)})"

    def generic(self, inputs: list[Tensor], init: Tensor, code: str) -> Tensor:
        """`code` defines %r from %a, %b and %c, which end with the init."""
        result = self.new(init.axes, init.element)
        summed = "k" if "k" in inputs[0].axes and "k" not in init.axes else ""
        loops = self.shuffle(init.axes + summed)
        kinds = ['"reduction"' if loop == summed else '"parallel"' for loop in loops]
        tensors = [*inputs, init]
        block = ", ".join(
            f"%{name}: {t.element}" for name, t in zip("abcd", tensors, strict=False)
        )
        self.body += f"""
  {result.name} = linalg.generic {{
      indexing_maps = [{", ".join(get_map(loops, t.axes) for t in tensors)}],
      iterator_types = [{", ".join(kinds)}]}} {self.operands(inputs, init)} {{
  ^bb0({block}):
    {code}
    linalg.yield {"%r" if code else "%a"} : {init.element}
  }} -> {self.type(init)}"""
        return result

    def weight(self, axes: str, element: str) -> tuple[Tensor, str]:
        """Also returns its type, which may have an encoding."""
        tensor = self.new(axes, element)
        data = self.draw(tensor, self.is_rough, is_sparse=True)
        kind = self.type(tensor)
        form = self.random.choice(["dense", "resource", "encoded", "transposed"])
        if form == "encoded":
            levels = [f"{axis} : dense" for axis in self.shuffle(axes.replace("k", ""))]
            encoded = (
                f"{kind[:-1]}, #sparse_tensor.encoding<{{map = ({', '.join(axes)}) -> "
                f"({', '.join(levels)}, k floordiv 4 : dense, "
                "k mod 4 : structured[2, 4])}>>"
            ) * self.with_encodings
            return self.argument(tensor, data, encoded), encoded or kind
        value = f'dense<"0x{data}">'
        if form == "resource":
            value = f"dense_resource<{tensor.name[1:]}>"
            self.resources = f'{tensor.name[1:]}: "0x04000000{data}"'
        self.body += f"\n  {tensor.name} = arith.constant {value} : {kind}"
        if form == "transposed":
            init = self.empty(self.shuffle(axes), element, tensor)
            tensor = self.generic([tensor], init, "")
        return tensor, self.type(tensor)

    def contract(self, element: str) -> Tensor:
        batches = self.random.choice(
            [("", ""), ("", ""), ("b", "b"), ("", "b"), ("b", "")]
        )
        weight, kind = self.weight(self.shuffle(batches[0] + "mk"), element)
        dense = self.input(self.shuffle(batches[1] + "nk"), element, self.is_rough)
        axes = self.shuffle(max(batches) + "mn")
        wide = "i32" if element == "i8" else self.random.choice([element, "f32"])
        start = self.random.choice(["", "m", "n", axes, axes])
        init = self.input(start, wide, self.is_rough)
        if start != axes:
            init = self.generic([init], self.empty(axes, wide, dense), "")

        factors = self.random.sample([weight, dense], 2)
        before = len(self.body)
        if self.random.random() < 0.5:
            suffix, extend = ("i", "extsi") if element == "i8" else ("f", "extf")
            cast = f"arith.{'bitcast' if wide == element else extend}"
            code = (
                f"%x = {cast} %a : {element} to {wide}"
                f" %y = {cast} %b : {element} to {wide}"
                f" %p = arith.mul{suffix} %y, %x"
                if wide != element
                else "%p = arith.mulf %a, %b"
            )
            code += f" : {wide} %r = arith.add{suffix} %p, %c : {wide}"
            result = self.generic(factors, init, code)
        else:
            result = self.new(axes, wide)
            loops = self.shuffle(axes + "k")
            maps = ", ".join(get_map(loops, t.axes) for t in [*factors, init])
            self.body += f"""
  {result.name} = linalg.contract indexing_maps = [{maps}]
      {self.operands(factors, init)} -> {self.type(init)}"""
        plain = self.operands(factors, init)
        types = ", ".join(kind if t is weight else self.type(t) for t in factors)
        exact = f"{plain.split(' : ')[0]} : {types}) {plain[plain.index('outs') :]}"
        self.body = self.body[:before] + self.body[before:].replace(plain, exact)
        return result

    def consume(self, values: list[Tensor]) -> Tensor:
        value = self.random.choice(values[-2:])
        element, axes = value.element, value.axes
        form = self.random.choice(["cast", "named", "mix", "mask", "twice", "update"])
        if element == "i32" or form == "cast":
            other = "f16" if element == "f32" else "f32"
            op = {"i32": "sitofp", "f32": "truncf"}.get(element, "extf")
            init = self.empty(self.shuffle(axes), other, value)
            return self.generic(
                [value], init, f"%r = arith.{op} %a : {element} to {other}"
            )

        some = "".join(a if self.random.random() < 0.5 else "1" for a in axes)
        if self.random.random() < 0.7:
            some = self.shuffle(some.replace("1", ""))
        extra = self.input(some, element, is_rough=True)
        init = self.empty(axes, element, value)
        if form == "named":
            extra = self.generic(
                [extra],
                init,
                self.random.choice(["", f"%r = arith.negf %a : {element}"]),
            )
            result = self.new(axes, element)
            op = self.random.choice(["add", "sub", "mul", "max"])
            self.body += f"""
  {result.name} = linalg.{op}
      {self.operands([extra, value], init)} -> {self.type(init)}"""
            return result
        if form == "mask":
            flags = self.empty(self.shuffle(axes), "i1", value)
            mask = self.generic(
                [value, extra], flags, f"%r = arith.cmpf ogt, %a, %b : {element}"
            )
            return self.generic(
                [mask, value, extra], init, f"%r = arith.select %a, %b, %c : {element}"
            )
        if form == "twice":
            extra = self.random.choice([v for v in values if v.element == element])
        if form == "update":
            return self.generic([extra], value, f"%r = arith.subf %b, %a : {element}")
        code = f"%p = arith.mulf %a, %b : {element} %r = arith.addf %p, %b : {element}"
        return self.generic([value, extra], init, code)

    def finish(self, name: str) -> None:
        names = ", ".join(result.name for result in self.results)
        types = ", ".join(self.type(result) for result in self.results)
        parameters = ", ".join(f"{value}: {kind}" for value, kind in self.arguments)
        self.body = f"""
func.func private {name}({parameters}) -> ({types}) {{{self.body}
  return {names} : {types}
}}"""
        values, kinds = (", ".join(part) for part in zip(*self.arguments, strict=True))
        outs = ", ".join(f"{result.name}.out" for result in self.results)
        self.caller += f"\n  {outs} = call {name}({values}) : ({kinds}) -> ({types})"
        for result in self.results:
            static = cpu.get_tensor(result.shape, result.element)
            self.caller += f"""
  {result.name} = tensor.cast {result.name}.out : {self.type(result)} to {static}"""
            self.caller += cpu.emit_print(result.name, result.shape, result.element)


def get_module(layers: list[Layer]) -> str:
    resources = ", ".join(layer.resources for layer in layers if layer.resources)
    return (
        cpu.PRINTER
        + "".join(layer.body for layer in layers)
        + f"\nfunc.func @main() {{{''.join(layer.caller for layer in layers)}return\n}}"
        + f"\n{{-# dialect_resources: {{builtin: {{{resources}}}}} #-}}\n"
    )


def is_close(found: list[int], expected: list[int], element: str) -> bool:
    # Sums of eight products of at most 4, rounded at every step.
    tolerance = 8 * 16 * 2.0 ** -{"f16": 11, "bf16": 8, "f32": 24}[element]
    return all(
        abs(decode(one, element) - decode(other, element)) <= tolerance
        for one, other in zip(found, expected, strict=True)
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--layers", type=int, default=30)
    parser.add_argument("--simulate", help="a chip to run the whole pipeline for")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.layers)
    layers = [Layer(seed, with_encodings=True) for seed in seeds]

    source = get_module(layers)
    raised = cpu.transform(source, "--sparselt-raise")
    fused = cpu.transform(raised, "--sparselt-fuse-epilogue")
    print("raised:", raised.count("sparselt.matmul"))
    for name, module in ("before", raised), ("after", fused):
        print(f"linalg ops {name} fusing:", module.count("= linalg."))

    expected = cpu.get_printed(get_module([Layer(seed, False) for seed in seeds]))
    found = [
        cpu.get_printed(module)
        for module in (raised, fused, cpu.transform(source, "--sparselt-front-end"))
    ]
    results = [(layer, result) for layer in layers for result in layer.results]
    simulated = (
        cpu.get_printed(source, options.simulate) if options.simulate else expected
    )
    wrong = 0
    for (layer, result), want, device, got, *later in zip(
        results, expected, simulated, *found, strict=True
    ):
        agrees = all(
            is_close(bits, want, result.element) if layer.is_rough else bits == want
            for bits in (got, device)
        )
        if not agrees or any(bits != got for bits in later):
            print(f"{result.name} differs in{layer.body}")
            print(want, device, got, *later, sep="\n")
            wrong += 1
    print("wrong:", wrong)
    return wrong > 0


if __name__ == "__main__":
    sys.exit(main())
