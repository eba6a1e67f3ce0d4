"""Pairs, groups, maxima and quantising: as linalg, and in the simulator.

Both must give what plain Python does. All sums are small integers.
"""

import itertools
import random
import struct

import cpu
from formats import decode, emit_constant, get_module, round_to

M, N, K, UNTOUCHED = 6, 9, 8, 77


def to_bits(values, code):
    return [int.from_bytes(struct.pack(code, value), "little") for value in values]


def to_f32(value):
    return struct.unpack("f", struct.pack("f", value))[0]


def draw_row():
    groups = [
        [random.randint(1, 3), -random.randint(1, 3), 0, 0] for _ in range(K // 4)
    ]
    return [value for group in groups for value in random.sample(group, 4)]


def expect(body, expected):
    for chip in "", "gfx950":
        found = cpu.get_printed(get_module(body), chip)
        assert found == expected, (chip, body, found, expected)


def check_matmul(paired, counts):
    experts, rows = len(counts) or 1, M * (1 + paired)
    w = [[draw_row() for _ in range(rows)] for _ in range(experts)]
    x = [[random.randint(-3, 3) for _ in range(K)] for _ in range(N)]
    bias = [[random.randint(1, 9) for _ in range(M)] for _ in range(experts)]
    owners = [b for b, count in enumerate(counts or [N]) for _ in range(count)][:N]
    y = []
    for b, token in zip(owners, x, strict=False):
        sums = [sum(i * j for i, j in zip(row, token, strict=True)) for row in w[b]]
        y += [sums[m] - paired * 2 * sums[m - M] + bias[b][m] for m in range(M)]
    largest = max(map(abs, y), default=0)
    y += [UNTOUCHED] * (M * N - len(y))

    flat = itertools.chain.from_iterable
    batch, b = ([experts], "b, ") if counts else ([], "")
    dense, values = (cpu.get_tensor([*batch, rows, k], "f16") for k in (K, K // 2))
    positions = cpu.get_tensor([*batch, rows, K // 8], "i8")
    result = cpu.get_tensor([N, M], "f32")
    body = emit_constant("%w", [*batch, rows, K], "f16", to_bits(flat(flat(w)), "e"))
    body += emit_constant("%x", [N, K], "f16", to_bits(flat(x), "e"))
    body += emit_constant("%bias", [*batch, M], "f32", to_bits(flat(bias), "f"))
    body += emit_constant("%counts", [experts], "i32", to_bits(counts or [0], "i"))
    body += f"""
  %v0 = tensor.empty() : {values}
  %p0 = tensor.empty() : {positions}
  %v, %p = sparselt.compress ins(%w : {dense})
      outs(%v0, %p0 : {values}, {positions}) -> {values}, {positions}
  %y0 = arith.constant dense<{UNTOUCHED}.0> : {result}
  %top0 = arith.constant dense<1.0e9> : tensor<f32>
  %y, %top = sparselt.matmul {"paired" * paired} {"grouped by %counts" * bool(counts)}
      sparse(%v[{b}m, k] : {values}, %p[{b}m, k] : {positions})
      dense(%x[n, k] : tensor<{N}x{K}xf16>)
      ins(%bias[{b}m] : {cpu.get_tensor([*batch, M], "f32")}
          {f", %counts[b] : tensor<{experts}xi32>" * bool(counts)})
      outs(%y0[n, m] : {result}, %top0 : tensor<f32>) {{
  ^bb0(%gate: f32, {"%up: f32, " * paired}%b: f32{", %count: i32" * bool(counts)}):
    {"" if paired else "%up = arith.constant 0.0 : f32"}
    %twice = arith.addf %up, %up : f32
    %less = arith.subf %gate, %twice : f32
    %all = arith.addf %less, %b : f32
    sparselt.yield %all, %all : f32, f32
  }} -> ({result}, tensor<f32>)"""
    body += cpu.emit_print("%y", [N, M], "f32") + cpu.emit_print("%top", [], "f32")
    expect(body, [to_bits(y, "f"), to_bits([largest], "f")])


def check_quantize(element, top):
    x = [[to_f32(random.gauss(0, row)) for _ in range(K)] for row in range(6)]
    largest = [max(*map(abs, row), 2**-100) for row in x]
    scaled = [
        to_f32(value * to_f32(top / most))
        for row, most in zip(x, largest, strict=True)
        for value in row
    ]
    shape = [2, 3, K]
    wide, narrow = cpu.get_tensor(shape, "f32"), cpu.get_tensor(shape, element)
    body = emit_constant("%x", shape, "f32", to_bits(itertools.chain(*x), "f"))
    body += f"""
  %q0 = tensor.empty() : {narrow}
  %s0 = tensor.empty() : tensor<2x3xf32>
  %q, %s = sparselt.quantize ins(%x : {wide})
      outs(%q0, %s0 : {narrow}, tensor<2x3xf32>) -> {narrow}, tensor<2x3xf32>"""
    body += cpu.emit_print("%q", shape, element) + cpu.emit_print("%s", [2, 3], "f32")
    if element == "i8":
        codes = [round(value) % 256 for value in scaled]
    else:
        known = {repr(decode(code, element)): code for code in range(256)}
        codes = [known[repr(round_to(value, element))] for value in scaled]
    expect(body, [codes, to_bits([most / top for most in largest], "f")])


if __name__ == "__main__":
    random.seed(1)
    check_matmul(paired=False, counts=[])
    check_matmul(paired=True, counts=[])
    check_matmul(paired=False, counts=[2, 0, -4, 5])
    check_matmul(paired=True, counts=[0, 8, 8, 8])
    check_quantize("i8", 127)
    check_quantize("f8E4M3FN", 448)
