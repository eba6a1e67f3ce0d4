"""Runs the `sh` blocks of a page, and finds the block after each in its output."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

STEP = re.compile(r"```sh\n(.*?)```\n```\w+\n(.*?)```", re.DOTALL)


def normalise(line: str) -> str:
    """Drops what a page may choose freely: spaces, and names of values and layouts."""
    line = re.sub(r"%\w+(#\d+|:\d+)?", "%", line)
    return "".join(re.sub(r"#layout\d+", "#layout", line).split())


def find_missing(excerpt: str, output: str) -> str | None:
    """The first line of the excerpt that does not follow the ones before it."""
    rest = map(normalise, output.splitlines())
    for line in excerpt.splitlines():
        parts = normalise(line).split("...")
        pattern = re.compile(".*".join(map(re.escape, parts)))
        if any(parts) and not any(map(pattern.match, rest)):
            return line
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    page = parser.parse_args().page
    steps = STEP.findall(page.read_text())
    for command, excerpt in steps:
        output = subprocess.check_output(
            ["bash", "-o", "pipefail", "-c", command], text=True
        )
        if line := find_missing(excerpt, output):
            sys.exit(f"{output}\n{page}: the output of\n{command}lacks\n{line}")
    print(f"{len(steps)} excerpts found")


if __name__ == "__main__":
    main()
