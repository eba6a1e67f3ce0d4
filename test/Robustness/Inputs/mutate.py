"""Feeds seeded mutations of the test files to sparselt-opt.

Each goes through the verifiers, and then through the passes of its own test or
through the whole pipeline. Any diagnostic is fine; a crash or a hang is not.
"""

import argparse
import random
import re
import resource
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

SEPARATOR = "\n// -----\n"
TARGETS = ["gfx942", "gfx950", "gfx1201", "sm_80", "sm_90a"]
NUMBERS = [
    "0",
    "1",
    "2",
    "3",
    "4",
    "7",
    "8",
    "16",
    "24",
    "64",
    "100",
    "256",
    "4096",
    "-1",
    "1073741824",
    "4294967296",
]
TYPES = [
    "f16",
    "bf16",
    "f32",
    "f64",
    "i1",
    "i8",
    "i16",
    "i32",
    "i64",
    "index",
    "f8E4M3FN",
    "f8E5M2FNUZ",
]
NUMBER = r"(?:(?<![\w%#.])|(?<=[\d?]x))\d+"
TYPE = r"(?:(?<![\w.%])|(?<=[\d?]x))(?:" + "|".join(TYPES) + r")\b"

# What to look for, and what may replace it; by default, other matches.
SWAPS: list[tuple[str, list[str]]] = [
    (NUMBER, NUMBERS),
    (NUMBER, []),
    (r"\d+(?=x)", [*NUMBERS, "?"]),
    (r"(?<=<)[\d?x]+x", []),
    (TYPE, TYPES),
    (r"%\w+", []),
    (r"(?<=[\[( ])[bmnkij](?=[\],)])", [*"bmnkij0"]),
    (r"\b(?:tensor|memref)(?=<)", ["tensor", "memref", "vector"]),
    (r"\b(?:arith|math|linalg|sparselt)\.[\w.]+", []),
    (r"[#!]\w+(?![\w.]| =)", []),
    (r'"\w+"', []),
    (r", [^,()<>\[\]{}\n]+(?=[,)>\]}])", [""]),
    (r"(?m)^.+\n", [""]),
    (r"(?m)^.+\n", []),
]


@dataclass(frozen=True)
class Seed:
    text: str
    # The passes of each RUN line.
    runs: list[list[str]]


def split_functions(text: str) -> list[str]:
    """One mutation spoils a whole module, so functions go on their own."""
    head, *functions = re.split(r"(?m)^(?=func\.func )", text)
    if len(functions) < 2 or "call @" in text or "gpu." in text:
        return [text]
    return [head + function for function in functions]


def read_seeds(paths: list[Path]) -> list[list[Seed]]:
    """The seeds of each file."""
    files = []
    for path in paths:
        text = path.read_text().replace("\\\n// RUN:", "")
        runs = [
            [
                flag
                for flag in shlex.split(line)
                if re.match(r"--(convert-)?sparselt|--canonicalize", flag)
            ]
            for line in re.findall(r"sparselt-opt ([^|\n]*)", text)
        ]
        parts = [re.sub(r"//.*\n", "\n", part) for part in text.split(SEPARATOR)]
        files.append(
            [Seed(one, runs or [[]]) for part in parts for one in split_functions(part)]
        )
    return files


def mutate(text: str, draw: random.Random) -> str:
    for _ in range(draw.choice([1, 1, 2, 3])):
        pattern, choices = draw.choice(SWAPS)
        matches = list(re.finditer(pattern, text))
        if not matches:
            continue
        old = draw.choice(matches)
        new = draw.choice(choices) if choices else draw.choice(matches)[0]
        # Changing all alike tends to keep the IR valid, and so reaches further.
        share = draw.choice([0, 1])
        for match in reversed(matches):
            if match is old or (share and match[0] == old[0]):
                text = text[: match.start()] + new + text[match.end() :]
    return text


def limit_resources() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
    resource.setrlimit(resource.RLIMIT_AS, (2**33, 2**33))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def find_upstream_parser(report: str) -> str | None:
    """What MLIR was parsing, if it crashed with none of our code but main active."""
    frames = re.findall(r"(?m)^ *#?\d+ .*?(libMLIR|sparselt-opt)", report)
    inner = (
        frames[: len(frames) - frames[::-1].index("libMLIR")]
        if "libMLIR" in frames
        else frames
    )
    parsers = re.findall("MLIR Parser: (.*)", report)
    if not parsers and "parseAsmSourceFile" in report:
        parsers = ["an alias"]
    if not parsers or "sparselt" in parsers[-1] or "sparselt-opt" in inner:
        return None
    return parsers[-1]


def run(mutants: list[str], flags: list[str], keep: Path) -> tuple[int, int]:
    """Returns how many came through, and how many crashed the tool."""
    done = subprocess.run(
        ["sparselt-opt", "--split-input-file", "--mlir-disable-threading", *flags],
        input=SEPARATOR.join(mutants),
        capture_output=True,
        text=True,
        errors="replace",
        preexec_fn=limit_resources,
        check=False,
    )
    if done.returncode in (0, 1) and "LLVM ERROR" not in done.stderr:
        return len(re.findall(r"(?m)^(?:module|\"builtin.module)", done.stdout)), 0
    if len(mutants) > 1:
        alone = [run([mutant], flags, keep) for mutant in mutants]
        return sum(passed for passed, _ in alone), sum(crashed for _, crashed in alone)
    if parser := find_upstream_parser(done.stderr):
        print("MLIR's own parser crashed:", parser)
        return 0, 0
    keep.mkdir(parents=True, exist_ok=True)
    path = keep / f"{len(list(keep.iterdir()))}.mlir"
    path.write_text(mutants[0])
    print("crash: sparselt-opt", shlex.join(flags), path, flush=True)
    return 0, 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--batches", type=int, default=100, help="of 20 mutants")
    parser.add_argument("--keep", type=Path, required=True, help="folder for crashes")
    options = parser.parse_args()
    files = read_seeds(
        sorted(path for folder in options.folders for path in folder.rglob("*.mlir"))
    )
    draw = random.Random(options.seed)
    accepted = crashes = 0
    for _ in range(options.batches):
        seeds = draw.choice(files)
        whole = [f"--sparselt-pipeline=target={draw.choice(TARGETS)}"]
        portable = ["--sparselt-front-end", "--convert-sparselt-to-linalg"]
        own = draw.choice(seeds[0].runs)
        flags = draw.choice([own, own, whole, portable])
        mutants = [mutate(draw.choice(seeds).text, draw) for _ in range(20)]
        passed, crashed = run(mutants, flags, options.keep)
        accepted += passed
        crashes += crashed
    print(f"{20 * options.batches} mutants, {accepted} accepted, {crashes} crashes")
    return crashes > 0


if __name__ == "__main__":
    sys.exit(main())
