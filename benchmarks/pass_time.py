#!/usr/bin/env python3
"""Times the passes on modules of many layers, and on one large constant.

Times are CPU seconds, the least of several runs, less those of a run without
passes.
"""

import argparse
import os
import random
import subprocess
import tempfile
from pathlib import Path

ENCODING = """#sparse = #sparse_tensor.encoding<{map = (k, m) ->
  (m : dense, k floordiv 4 : dense, k mod 4 : structured[2, 4])}>
"""


def draw_weight(rows: int, columns: int, along_rows: bool, seed: int) -> str:
    """The f16 elements of a 2:4 matrix in hexadecimal, from a few random lines."""
    draw = random.Random(seed)

    def draw_group() -> list[str]:
        kept = draw.sample(range(4), 2)
        return [
            f"{draw.randrange(256):02X}3C" if i in kept else "0000" for i in range(4)
        ]

    if along_rows:
        lines = [
            "".join("".join(draw_group()) for _ in range(columns // 4))
            for _ in range(16)
        ]
        return "".join(draw.choices(lines, k=rows))
    bands = []
    for _ in range(4):
        groups = [draw_group() for _ in range(columns)]
        bands.append("".join(group[row] for row in range(4) for group in groups))
    return "".join(draw.choices(bands, k=rows // 4))


def get_layers(count: int, constant: bool) -> str:
    """Each is relu(x * w + bias) + x, with weights of its own."""
    arguments = body = ""
    weight = "tensor<64x64xf16>" if constant else "tensor<64x64xf16, #sparse>"
    for i in range(count):
        if constant:
            data = draw_weight(64, 64, along_rows=False, seed=i)
            body += f'%w{i} = arith.constant dense<"0x{data}"> : {weight}\n'
            body += f'%b{i} = arith.constant dense<"0x{data[:256]}"> : !bias\n'
        else:
            arguments += f", %w{i}: {weight}, %b{i}: !bias"
        body += f"""
  %n{i} = tensor.dim %x{i}, %c0 : !t
  %e{i} = tensor.empty(%n{i}) : !t
  %z{i} = linalg.fill ins(%zero : f16) outs(%e{i} : !t) -> !t
  %s{i} = linalg.matmul ins(%x{i}, %w{i} : !t, {weight}) outs(%z{i} : !t) -> !t
  %c{i}_ = linalg.broadcast ins(%b{i} : !bias) outs(%e{i} : !t) dimensions = [0]
  %a{i} = linalg.add ins(%s{i}, %c{i}_ : !t, !t) outs(%e{i} : !t) -> !t
  %r{i} = linalg.max ins(%a{i}, %z{i} : !t, !t) outs(%e{i} : !t) -> !t
  %x{i + 1} = linalg.add ins(%r{i}, %x{i} : !t, !t) outs(%e{i} : !t) -> !t
"""
    return f"""{ENCODING}!t = tensor<?x64xf16>
!bias = tensor<64xf16>
func.func @layers(%x0: !t{arguments}) -> !t {{
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f16
{body}  return %x{count} : !t
}}"""


def get_large_constant(along_rows: bool, resource: bool) -> str:
    rows, columns = (28672, 4096) if along_rows else (4096, 28672)
    data = draw_weight(rows, columns, along_rows, seed=0)
    maps = ", ".join(
        f"affine_map<(n, m, k) -> ({axes})>"
        for axes in ("n, k", "m, k" if along_rows else "k, m", "n, m")
    )
    value = "dense_resource<w>" if resource else f'dense<"0x{data}">'
    blobs = f'{{-# dialect_resources: {{builtin: {{w: "0x10000000{data}"}}}} #-}}'
    return f"""!w = tensor<{rows}x{columns}xf16>
!x = tensor<?x4096xf16>
!y = tensor<?x28672xf32>
func.func @layer(%x: !x, %c: !y) -> !y {{
  %w = arith.constant {value} : !w
  %y = linalg.matmul indexing_maps = [{maps}] ins(%x, %w : !x, !w) outs(%c : !y) -> !y
  return %y : !y
}}
{blobs if resource else ""}"""


def measure(command: list[str | Path], runs: int) -> float:
    def once() -> float:
        before = os.times()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        after = os.times()
        return sum(after[2:4]) - sum(before[2:4])

    return min(once() for _ in range(runs))


def report(name: str, tool: Path, source: str, flag: str, runs: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "in.mlir")
        path.write_text(source)
        command: list[str | Path] = [
            tool,
            path,
            "--emit-bytecode",
            "--mlir-disable-threading",
        ]
        whole, idle = measure([*command, flag], runs), measure(command, runs)
    print(
        f"{name}: {whole - idle:.2f} s, beyond {idle:.2f} s to read and write",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", type=Path, default=Path("build/bin/sparselt-opt"))
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", choices=["layers", "constant"])
    options = parser.parse_args()
    if options.only != "constant":
        for constant in False, True:
            for count in 100, 1000:
                name = f"{count} layers, {'constants' if constant else 'arguments'}"
                source, flag = (
                    get_layers(count, constant),
                    "--sparselt-pipeline=target=gfx942",
                )
                report(name, options.tool, source, flag, options.runs)
    if options.only != "layers":
        for along_rows in True, False:
            for resource in False, True:
                name = "28672x4096" if along_rows else "4096x28672"
                name += " dense_resource" if resource else " dense"
                source = get_large_constant(along_rows, resource)
                report(name, options.tool, source, "--sparselt-raise", options.runs)


if __name__ == "__main__":
    main()
