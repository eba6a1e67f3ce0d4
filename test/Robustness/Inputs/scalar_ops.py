"""Compiles every arith and math op, on every kind of type, in an epilogue.

An op may be refused with a diagnostic, but must never reach a failure of the
back end. Prints those that are refused. Ops share a kernel, which is split only
to find the culprit of a failure.
"""

import argparse
import itertools
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass

FLOATS = {"f16": 16, "bf16": 16, "f32": 32, "f64": 64}
INTEGERS = {"i1": 1, "i8": 8, "i16": 16, "i32": 32, "i33": 33, "i64": 64}
BYTES = {"f8E4M3FN": 8, "f8E5M2": 8, "f8E4M3FNUZ": 8, "f8E5M2FNUZ": 8}
ODD = {"f4E2M1FN": 4, "f8E8M0FNU": 8, "tf32": 19, "f80": 80, "f128": 128}
WIDTHS = FLOATS | INTEGERS | BYTES | ODD | {"i128": 128}

FLOAT_OPS = {
    1: """arith.negf math.absf math.acos math.acosh math.asin math.asinh math.atan
        math.atanh math.cbrt math.ceil math.cos math.cosh math.erf math.erfc
        math.exp math.exp2 math.expm1 math.floor math.log math.log10 math.log1p
        math.log2 math.round math.roundeven math.rsqrt math.sin math.sinh
        math.sqrt math.tan math.tanh math.trunc""",
    2: """arith.addf arith.subf arith.mulf arith.divf arith.remf arith.maximumf
        arith.minimumf arith.maxnumf arith.minnumf math.atan2 math.copysign
        math.powf""",
    3: "math.fma",
}
INTEGER_OPS = {
    1: "math.absi math.ctlz math.cttz math.ctpop",
    2: """arith.addi arith.subi arith.muli arith.divsi arith.divui arith.remsi
        arith.remui arith.ceildivsi arith.ceildivui arith.floordivsi arith.andi
        arith.ori arith.xori arith.shli arith.shrsi arith.shrui arith.maxsi
        arith.maxui arith.minsi arith.minui math.ipowi""",
}


@dataclass(frozen=True)
class Case:
    """`code` defines %r, of the type `result`, from %a, %b and %c."""

    code: str
    operand: str
    result: str


def get_cases(floats: list[str], integers: list[str], flags: str) -> list[Case]:
    cases = []

    def add(code: str, operand: str, result: str = "") -> None:
        cases.append(Case(code.replace("TYPE", operand), operand, result or operand))

    for table, types, suffix in (FLOAT_OPS, floats, flags), (INTEGER_OPS, integers, ""):
        for (count, names), kind in itertools.product(table.items(), types):
            operands = ", ".join(["%a", "%b", "%c"][:count])
            for name in names.split():
                add(f"%r = {name} {operands}{suffix} : TYPE", kind)
    for kind in floats:
        for name in "isnan", "isinf", "isfinite", "isnormal":
            add(f"%r = math.{name} %a : TYPE", kind, "i1")
        add("%r = arith.cmpf ult, %a, %b : TYPE", kind, "i1")
        add("%r = math.clampf %a to [%b, %c] : TYPE", kind)
        add("%r = math.fpowi %a, %word : TYPE, i32", kind)
        add("%s, %r = math.sincos %a : TYPE", kind)
    for kind in integers:
        add("%s, %r = arith.mulsi_extended %a, %b : TYPE", kind)
        add("%s, %r = arith.mului_extended %a, %b : TYPE", kind)
        add("%s, %r = arith.addui_extended %a, %b : TYPE, i1", kind, "i1")
    for real, whole in itertools.product(floats, integers):
        for sign in "su":
            add(f"%r = arith.fpto{sign}i %a : TYPE to {whole}", real, whole)
            add(f"%r = arith.{sign}itofp %a : TYPE to {real}", whole, real)
    for narrow, wide in itertools.permutations(floats, 2):
        if WIDTHS[narrow] < WIDTHS[wide]:
            add(f"%r = arith.extf %a : TYPE to {wide}", narrow, wide)
            add(f"%r = arith.truncf %a : TYPE to {narrow}", wide, narrow)
    return cases


def resize(name: str, value: str, have: int, want: int) -> str:
    op = "bitcast" if have == want else "trunci" if have > want else "extsi"
    return f"{name} = arith.{op} {value} : i{have} to i{want}"


def get_source(cases: list[Case]) -> str:
    """Each case is on the line of its own number, and feeds the next."""
    lines = []
    for index, case in enumerate(cases):
        steps = []
        width = WIDTHS[case.operand]
        for name, word in ("a", f"%chain{index}"), ("b", "%word"), ("c", "%other"):
            if width > 32:
                steps += [
                    resize(f"%{name}0", word, 32, width),
                    f"%{name}1 = arith.muli %{name}0, %{name}0 : i{width}",
                ]
            else:
                steps.append(resize(f"%{name}1", word, 32, width))
            steps.append(
                f"%{name} = arith.bitcast %{name}1 : i{width} to {case.operand}"
            )
        width = WIDTHS[case.result]
        steps += [
            case.code,
            f"%i = arith.bitcast %r : {case.result} to i{width}",
            resize("%j", "%i", width, 32),
            f"%chain{index + 1} = arith.addi %chain{index}, %j : i32",
        ]
        lines.append(re.sub(r"%[a-s]\d?\b", rf"\g<0>_{index}", " ".join(steps)))
    head = (
        "func.func @f(%v: memref<1x8xf16>, %p: memref<1x2xi8>, "
        "%d: memref<1x16xf16>, %x: memref<1x1xi32>, %y: i32, %z: i32) { "
        "sparselt.matmul sparse(%v[m, k] : memref<1x8xf16>, "
        "%p[m, k] : memref<1x2xi8>) dense(%d[n, k] : memref<1x16xf16>) "
        "ins(%x[m, n] : memref<1x1xi32>, %y : i32, %z : i32) "
        "outs(%x[m, n] : memref<1x1xi32>) { "
        "^bb0(%sum: f32, %chain0: i32, %word: i32, %other: i32): "
    )
    tail = f"\nsparselt.yield %chain{len(cases)} : i32 }} return }}\n"
    return head + "\n".join(lines) + tail


def run(cases: list[Case], target: str, ptxas: bool) -> bool:
    """Returns whether every case compiled or was refused."""
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            ["sparselt-compile", f"--target={target}", "-", "-o", f"{folder}/out"],
            input=get_source(cases),
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode == 0 and ptxas:
            done = subprocess.run(
                ["ptxas", "-O0", f"-arch={target}", "out", "-o", "cubin"],
                cwd=folder,
                capture_output=True,
                text=True,
                check=False,
            )
    if done.returncode == 0:
        return True
    lines = re.findall(r"^\S*?:(\d+):\d+: error: .* not available", done.stderr, re.M)
    if lines and done.returncode == 1:
        refused = {cases[int(line) - 1]: None for line in lines}
        for case in refused:
            print("refused:", case.code)
        rest = [case for case in cases if case not in refused]
        return not rest or run(rest, target, ptxas)
    if len(cases) == 1:
        print("FAILED:", cases[0].code, done.stderr[:200])
        return False
    half = len(cases) // 2
    return run(cases[:half], target, ptxas) & run(cases[half:], target, ptxas)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target")
    parser.add_argument("--ptxas", action="store_true", help="assemble the PTX too")
    parser.add_argument("--fast", action="store_true", help="with fastmath<fast>")
    parser.add_argument("--types", nargs="+", default=list(WIDTHS))
    options = parser.parse_args()
    cases = get_cases(
        [kind for kind in options.types if not kind.startswith("i")],
        [kind for kind in options.types if kind.startswith("i")],
        " fastmath<fast>" if options.fast else "",
    )
    results = [
        run(cases[first : first + 60], options.target, options.ptxas)
        for first in range(0, len(cases), 60)
    ]
    print(f"{len(cases)} cases, {'none' if all(results) else 'some'} failed")
    return not all(results)


if __name__ == "__main__":
    sys.exit(main())
