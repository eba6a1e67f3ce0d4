"""Runs @main of a module on the CPU; as a program, that on standard input."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

LOWERING = [
    "--one-shot-bufferize=bufferize-function-boundaries",
    "--convert-linalg-to-loops",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]
PRINTER = "func.func private @printMemrefI32(tensor<*xi32>)\n"


def pipe(command: list[str], text: str) -> str:
    return subprocess.run(
        command, input=text, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def transform(module: str, *passes: str) -> str:
    return pipe(["sparselt-opt", *passes], module)


def find_library(tool: str, name: str) -> str:
    root = Path(shutil.which(tool) or tool).resolve().parents[1]
    return f"--shared-libs={root}/lib/lib{name}.so"


def run(module: str, chip: str = "", lowering: list[str] = LOWERING) -> str:
    """Given a chip, the sparselt ops run in the simulator instead."""
    command = ["mlir-runner", "--entry-point-result=void"]
    for name in "mlir_runner_utils", "mlir_c_runner_utils":
        command.append(find_library("mlir-runner", name))
    if chip:
        module = transform(module, f"--sparselt-pipeline=target={chip}")
        command = ["sparselt-sim", f"--arch={chip}", "--", *command]
        command.append(find_library("sparselt-opt", "sparselt"))
    else:
        module = transform(module, "--convert-sparselt-to-linalg")
    return pipe(command, pipe(["mlir-opt", *lowering], module))


def get_width(element: str) -> int:
    return int(re.findall(r"\d+", element)[0])


def get_tensor(shape: list[int] | list[str], element: str) -> str:
    return f"tensor<{''.join(f'{size}x' for size in shape)}{element}>"


def emit_print(value: str, shape: list[int], element: str) -> str:
    """Code that prints the bits of a tensor's elements."""
    width = get_width(element)
    words = get_tensor(shape, "i32")
    return f"""
  {value}.empty = tensor.empty() : {words}
  {value}.bits = linalg.map ins({value} : {get_tensor(shape, element)})
      outs({value}.empty : {words}) (%element: {element}, %unused: i32) {{
    %bits = arith.bitcast %element : {element} to i{width}
    %word = arith.{"bitcast" if width == 32 else "extui"} %bits : i{width} to i32
    linalg.yield %word : i32
  }}
  {value}.any = tensor.cast {value}.bits : {words} to tensor<*xi32>
  call @printMemrefI32({value}.any) : (tensor<*xi32>) -> ()
"""


def get_printed(module: str, chip: str = "") -> list[list[int]]:
    """Runs the module, and returns the bits of each tensor that it prints."""
    return [
        [int(word) % 2**32 for word in re.findall(r"-?\d+", part.split("data =")[1])]
        for part in run(module, chip).split("Unranked Memref")[1:]
    ]


if __name__ == "__main__":
    print(run(sys.stdin.read()))
