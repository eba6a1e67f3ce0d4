"""Single layers, a SwiGLU block and experts, in bf16."""

import itertools
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from racing import Call, capture, count_kernels, race
from torch import Tensor, nn
from torch.nn import functional
from torch.sparse import to_sparse_semi_structured

import sparselt
from sparselt.torch import SparseGatedMLP, SparseLinear


def draw(*shape: int) -> Tensor:
    return torch.randn(shape, dtype=torch.bfloat16, device="cuda")


def draw_weight(*shape: int) -> Tensor:
    weight: Tensor = sparselt.prune(draw(*shape) * (2 / shape[-1]) ** 0.5)
    return weight


def make_linear(weight: Tensor) -> nn.Linear:
    layer = nn.Linear(weight.shape[1], weight.shape[0], bias=False, device="meta")
    layer.weight = nn.Parameter(weight, requires_grad=False)
    return layer


def eager(outputs: int, inputs: int, token_counts: list[int]) -> None:
    weight = draw_weight(outputs, inputs)
    theirs = to_sparse_semi_structured(weight)
    dense = make_linear(weight)
    layer = SparseLinear.from_dense(dense)
    for tokens in token_counts:
        x = draw(tokens, inputs)
        race(
            f"Eager {outputs}x{inputs}, {tokens} tokens",
            {
                "dense F.linear": partial(functional.linear, x, weight),
                "dense nn.Linear": partial(dense, x),
                "PyTorch's 2:4": partial(functional.linear, x, theirs),
                "sparselt.linear": partial(sparselt.linear, x, layer.packed),
                "SparseLinear": partial(layer, x),
            },
            tolerance=0.01,
        )


def epilogues(outputs: int, inputs: int, token_counts: list[int]) -> None:
    weight, bias = draw_weight(outputs, inputs), draw(outputs)
    packed = sparselt.compress(weight)

    def dense(x: Tensor, r: Tensor) -> Tensor:
        return functional.gelu(functional.linear(x, weight, bias)) + r

    def ours(x: Tensor, r: Tensor) -> Tensor:
        y: Tensor = sparselt.linear(x, packed, bias, lambda y: functional.gelu(y) + r)
        return y

    for tokens in token_counts:
        x, r = draw(tokens, inputs), draw(tokens, outputs)
        race(
            f"Eager {outputs}x{inputs} with bias, GeLU and residual, {tokens} tokens",
            {"dense": partial(dense, x, r), "sparselt.linear": partial(ours, x, r)},
            tolerance=0.01,
        )


class SwiGlu(nn.Module):
    """With gate and up as one weight, which is the faster way for dense."""

    def __init__(self, gate_up: Tensor, down: Tensor) -> None:
        super().__init__()
        self.gate_up, self.down = make_linear(gate_up), make_linear(down)

    def gated(self, x: Tensor) -> Tensor:
        gate, up = self.gate_up(x).chunk(2, dim=-1)
        hidden: Tensor = functional.silu(gate) * up
        return hidden

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = self.down(self.gated(x))
        return y


def _make_blocks(gate_up: Tensor, down: Tensor, x: Tensor) -> dict[str, Call]:
    dense = SwiGlu(gate_up.clone(), down.clone())
    theirs = SwiGlu(*map(to_sparse_semi_structured, (gate_up, down)))
    return {
        "dense": lambda: torch.addmm(x, dense.gated(x), dense.down.weight.T),
        "PyTorch's 2:4": lambda: theirs(x) + x,
    } | {
        f"sparselt {name}": partial(SparseGatedMLP.from_dense(dense, dtype=dtype), x, x)
        for name, dtype in (("bf16", None), ("fp8", "fp8"), ("int8", torch.int8))
    }


def _in_turn(*calls: Call) -> Call:
    cycle = itertools.cycle(calls)
    return lambda: next(cycle)()


def block(width: int, hidden: int, token_counts: list[int]) -> None:
    """Two copies of the weights take turns, so that the cache holds neither."""
    weights = draw_weight(2 * hidden, width), draw_weight(width, hidden)
    for tokens in token_counts:
        x = draw(tokens, width)
        first, second = (_make_blocks(*weights, x) for _ in range(2))
        race(
            f"SwiGLU {width}x{hidden} with residual, graph replay, {tokens} tokens",
            {n: _in_turn(capture(first[n]), capture(second[n])) for n in first},
        )
    print("  kernels:", {name: count_kernels(call) for name, call in first.items()})


def experts(count: int, outputs: int, inputs: int, tokens: int, even: bool) -> None:
    weight, x = draw_weight(count, outputs, inputs), draw(tokens, inputs)
    routes = torch.arange(tokens) % count if even else torch.randint(count, [tokens])
    counts = routes.bincount(minlength=count).to("cuda", torch.int32)
    ends = counts.cumsum(0, dtype=torch.int32)

    def make() -> dict[str, Call]:
        own, packed = weight.clone().mT, sparselt.compress(weight)
        calls: dict[str, Call] = {
            "dense grouped_mm": partial(functional.grouped_mm, x, own, offs=ends)
        }
        if even:
            calls["dense bmm"] = lambda: (x.view(count, -1, inputs) @ own).flatten(0, 1)
        return calls | {"sparselt": partial(sparselt.linear, x, packed, counts=counts)}

    first, second = make(), make()
    race(
        f"{count} experts of {outputs}x{inputs}, graph replay, {tokens} tokens, "
        + ("evenly shared" if even else "routed at random"),
        {n: _in_turn(capture(first[n]), capture(second[n])) for n in first},
        tolerance=0.01,
    )


def epilogue_costs(outputs: int, inputs: int, tokens: int) -> None:
    packed, x = sparselt.compress(draw_weight(outputs, inputs)), draw(tokens, inputs)
    # These leave the result as it is, so that it can be checked.
    zeros = x.new_zeros(tokens, outputs)
    by_token, by_channel = torch.ones(tokens, 1).cuda(), torch.ones(outputs).cuda()
    choices: dict[str, Callable[[Any], Any]] = {
        "none": lambda y: [y],
        "amax": lambda y: [y, sparselt.amax(y)],
        "two scales": lambda y: [y * by_token * by_channel],
        "a second output": lambda y: [y, sparselt.relu(y)],
        "a residual": lambda y: [y + zeros],
    }

    def run(epilogue: Callable[[Any], Any]) -> Tensor:
        y: Tensor = sparselt.linear(x, packed, epilogue=epilogue)[0]
        return y

    race(
        f"Epilogues on {outputs}x{inputs}, graph replay, {tokens} tokens",
        {name: capture(partial(run, each)) for name, each in choices.items()},
        tolerance=0,
    )
