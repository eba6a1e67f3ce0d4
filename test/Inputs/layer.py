"""Prints a matmul of any size, D = alpha * A B + beta * D + bias, as sparselt IR."""

import argparse
import re
from string import Template

LAYER = Template("""\
func.func @layer(%values: $values $values_facts,
                 %positions: $positions $positions_facts,
                 %dense: $dense $dense_facts,
                 %result: $result $result_facts,
                 %bias: memref<?xf32>, %alpha: f32, %beta: f32) {
  sparselt.matmul
      sparse(%values[m, k] : $values, %positions[m, k] : $positions)
      dense(%dense[n, k] : $dense)
      ins(%alpha : f32, %beta : f32, %result[m, n] if %beta : $result,
          %bias[m] : memref<?xf32>)
      outs(%result[m, n] : $result) attributes {$attributes} {
  ^bb0(%sum: $sum, %a: f32, %b: f32, %old: $output, %offset: f32):
    %product = $widen_sum
    %addend = $widen_old
    %rest = math.fma %b, %addend, %offset : f32
    %new = math.fma %a, %product, %rest : f32
    %rounded = $round
    sparselt.yield %rounded : $output
  }
  return
}""")


def format_conversion(value: str, source: str, target: str) -> str:
    """One of the two types is f32."""
    if source == target:
        op = "bitcast"
    elif target == "f32":
        op = "sitofp" if source.startswith("i") else "extf"
    else:
        op = "fptosi" if target.startswith("i") else "truncf"
    return f"arith.{op} {value} : {source} to {target}"


def format_matrix(element: str, column_major: bool) -> str:
    strides = "1, ?" if column_major else "?, 1"
    return f"memref<?x?x{element}, strided<[{strides}]>>"


def format_schedule(text: str) -> str:
    instruction, numbers = text.split("/", 1)
    return (
        'schedule = #sparselt.schedule<instruction = "{}", tile = [{}, {}, {}], '
        "waves = [{}, {}], stages = {}, split_k = {}, cluster = [{}, {}], band = {}>"
    ).format(instruction, *re.findall(r"\d+", numbers))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", help="the type of A and B")
    parser.add_argument("output", help="the type of D")
    parser.add_argument("schedule", nargs="?", help="in its one-word form")
    parser.add_argument(
        "--column-major",
        default="",
        help="those of a (m x k), b (n x k) and d (m x n) with contiguous columns",
    )
    parser.add_argument("--k-multiple", type=int, default=256)
    parser.add_argument("--no-facts", action="store_true")
    parser.add_argument("--fast-accumulation", action="store_true")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()

    def format_facts(columns: int, align: int = 16) -> str:
        if options.no_facts:
            return ""
        return (
            f"{{sparselt.facts = #sparselt.facts<align = {align}, "
            f"multiples = [16, {columns}], max_stride = 1048576>}}"
        )

    attributes = ["fast_accumulation"] if options.fast_accumulation else []
    if options.schedule:
        attributes.append(format_schedule(options.schedule))
    position_bytes = options.k_multiple // (4 if options.input == "f32" else 8)
    sum_type = "i32" if options.input == "i8" else "f32"
    print(
        LAYER.substitute(
            values=format_matrix(options.input, "a" in options.column_major),
            values_facts=format_facts(options.k_multiple // 2),
            positions=format_matrix("i8", column_major=False),
            positions_facts=format_facts(position_bytes, min(position_bytes, 16)),
            dense=format_matrix(options.input, "b" in options.column_major),
            dense_facts=format_facts(options.k_multiple),
            result=format_matrix(options.output, "d" in options.column_major),
            result_facts=format_facts(16),
            attributes=", ".join(attributes),
            sum=sum_type,
            output=options.output,
            widen_sum=format_conversion("%sum", sum_type, "f32"),
            widen_old=format_conversion("%old", options.output, "f32"),
            round=format_conversion("%new", "f32", options.output),
        )
    )


if __name__ == "__main__":
    main()
