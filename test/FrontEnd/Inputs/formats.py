"""Every number format on the CPU.

Folding the packing ops must give the bits that running them does, and 8-bit
floats must convert as their definitions say.
"""

import itertools
import math
import random
import struct

import cpu

# The bits of the fraction, the bias, and the code of the largest number.
BYTES = {
    "f8E4M3FN": (3, 7, 0x7E),
    "f8E5M2": (2, 15, 0x7B),
    "f8E4M3FNUZ": (3, 8, 0x7F),
    "f8E5M2FNUZ": (2, 16, 0x7F),
}


def emit_constant(name: str, shape: list[int], element: str, bits: list[int]) -> str:
    size = cpu.get_width(element) // 8
    data = b"".join(word.to_bytes(size, "little") for word in bits).hex()
    kind = cpu.get_tensor(shape, element)
    return f'{name} = arith.constant dense<"0x{data}"> : {kind}\n'


def get_module(body: str) -> str:
    return f"{cpu.PRINTER}func.func @main() {{\n{body}return\n}}"


def emit_packing(element: str) -> str:
    """On a matrix full of zeros, ties and NaNs, and on its pruned form."""
    width = cpu.get_width(element)
    sign = 1 << width - 1
    pool = [0, 0, 0, sign, 1, sign + 1, sign - 1, sign // 2]
    bits = [random.choice([*pool, random.getrandbits(width)]) for _ in range(1024)]
    shapes = [2, 16, 32], [2, 16, 16], [2, 16, 8 if width == 32 else 4]
    dense, values, positions = map(cpu.get_tensor, shapes, [element, element, "i8"])
    code = emit_constant("%@raw", shapes[0], element, bits)
    code += f"""
  %@v = tensor.empty() : {values}
  %@p = tensor.empty() : {positions}
  %@f = tensor.empty() : tensor<i32>
  %@pruned = sparselt.prune strip ins(%@raw : {dense}) outs(%@raw : {dense}) -> {dense}
""" + cpu.emit_print("%@pruned", shapes[0], element)
    for name in "%@raw", "%@pruned":
        code += f"""
  {name}V, {name}P = sparselt.compress ins({name} : {dense})
      outs(%@v, %@p : {values}, {positions}) -> {values}, {positions}
  {name}F = sparselt.check ins({name} : {dense}) outs(%@f : tensor<i32>) -> tensor<i32>
"""
        code += cpu.emit_print(f"{name}V", shapes[1], element)
        code += cpu.emit_print(f"{name}P", shapes[2], "i8")
        code += cpu.emit_print(f"{name}F", [], "i32")
    return code.replace("%@", f"%{element}_")


def check_folders() -> None:
    module = get_module(
        "".join(map(emit_packing, ["f16", "bf16", "f32", "i8", *BYTES]))
    )
    folded = cpu.transform(module, "--canonicalize")
    assert "sparselt." not in folded
    assert cpu.get_printed(folded) == cpu.get_printed(module)


def check_large_constant() -> None:
    """A weight of several tiles packs alike in either orientation."""
    rows, columns = 520, 264
    bits = [
        random.randrange(1, 256) * (place in pair)
        for pair in (random.sample(range(4), 2) for _ in range(rows * columns // 4))
        for place in range(4)
    ]
    x, y = f"tensor<{columns}x2xi8>", f"tensor<{rows}x2xi32>"
    packed = []
    for axes, shape, data in [
        ("m, k", [rows, columns], bits),
        (
            "k, m",
            [columns, rows],
            [b for k in range(columns) for b in bits[k::columns]],
        ),
    ]:
        maps = [f"affine_map<(m, n, k) -> ({one})>" for one in (axes, "k, n", "m, n")]
        module = f"""func.func @f(%x: {x}, %c: {y}) -> {y} {{
  {emit_constant("%w", shape, "i8", data)}
  %y = linalg.contract indexing_maps = [{", ".join(maps)}]
      ins(%w, %x : {cpu.get_tensor(shape, "i8")}, {x}) outs(%c : {y}) -> {y}
  return %y : {y}
}}"""
        packed.append(cpu.transform(module, "--sparselt-raise"))
    assert packed[0] == packed[1]
    assert bytes(filter(None, bits)).hex().upper() in packed[0]


def get_size(code: int, element: str) -> float:
    fraction, bias, _ = BYTES[element]
    exponent, digits = divmod(code, 1 << fraction)
    digits += (exponent > 0) << fraction
    return math.ldexp(digits, max(exponent, 1) - bias - fraction)


def decode(code: int, element: str) -> float:
    if code == 0x80 and element.endswith("UZ"):
        return math.nan
    size = get_size(code % 0x80, element)
    if code % 0x80 > BYTES[element][2]:
        size = math.inf if element == "f8E5M2" and code % 0x80 == 0x7C else math.nan
    return -size if code >= 0x80 else size


def round_to(value: float, element: str) -> float:
    if math.isnan(value):
        return value
    codes = range(BYTES[element][2] + 2)
    size = min(abs(value), 1e6)
    code = min(codes, key=lambda c: (abs(get_size(c, element) - size), c % 2))
    if math.copysign(1, value) < 0 and (code or not element.endswith("UZ")):
        code |= 0x80
    return decode(code, element)


def check_conversions(element: str) -> None:
    """Rounds each number, each tie, and the neighbours of both; then widens."""
    sizes = [get_size(code, element) for code in range(0x81)]
    sizes += [(low + high) / 2 for low, high in itertools.pairwise(sizes)] + [math.inf]
    bits = [
        (struct.unpack("I", struct.pack("f", size))[0] + step) % 2**31 | sign
        for size in sizes
        for step in (-1, 0, 1)
        for sign in (0, 2**31)
    ]
    count, row = len(bits), cpu.get_tensor([1, len(bits)], "f32")
    body = emit_constant("%in", [1, count], "f32", bits)
    body += f"""
  %v = tensor.empty() : tensor<1x4xf16>
  %p = tensor.empty() : tensor<1x1xi8>
  %x = tensor.empty() : tensor<{count}x8xf16>
  %out = sparselt.matmul sparse(%v[m, k] : tensor<1x4xf16>, %p[m, k] : tensor<1x1xi8>)
      dense(%x[n, k] : tensor<{count}x8xf16>)
      ins(%in[m, n] : {row}) outs(%in[m, n] : {row}) {{
  ^bb0(%sum: f32, %value: f32):
    %narrow = arith.truncf %value : f32 to {element}
    %wide = arith.extf %narrow : {element} to f32
    sparselt.yield %wide : f32
  }} -> {row}"""
    body += cpu.emit_print("%out", [1, count], "f32")
    for pair in zip(bits, cpu.get_printed(get_module(body))[0], strict=True):
        value, found = struct.unpack("2f", struct.pack("2I", *pair))
        assert repr(found) == repr(round_to(value, element)), (element, value, found)


if __name__ == "__main__":
    random.seed(1)
    check_folders()
    check_large_constant()
    for name in BYTES:
        check_conversions(name)
