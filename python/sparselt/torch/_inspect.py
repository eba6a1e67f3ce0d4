"""What a dense module computes, and whether a sparse one can take its place."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType
from typing import Any

import torch
from torch import Tensor, nn

from sparselt._trace import Formula, Tape, Value


def is_hooked(module: nn.Module) -> bool:
    return bool(
        module._forward_hooks
        or module._forward_pre_hooks
        or module._backward_hooks
        or module._backward_pre_hooks
        or "forward" in vars(module)
    )


def _list_names(code: CodeType) -> set[str]:
    """The attributes and globals of a function, and of those within it."""
    inner = (_list_names(c) for c in code.co_consts if isinstance(c, CodeType))
    return set(code.co_names).union(*inner)


def _list_definitions(kind: type, name: str) -> Iterator[CodeType]:
    for base in kind.__mro__:
        member = vars(base).get(name)
        function = member.fget if isinstance(member, property) else member
        if callable(function) and (
            code := getattr(inspect.unwrap(function), "__code__", None)
        ):
            yield code


@lru_cache
def _list_mentions(kind: type) -> list[tuple[str, set[str]]]:
    """The methods that `forward` may reach, each with the names that it has."""
    mentions, methods = [], ["forward"]
    for method in methods:
        for code in _list_definitions(kind, method):
            names = _list_names(code)
            mentions.append((method, names))
            methods.extend(sorted(names.difference(methods)))
    return mentions


def find_reader(model: nn.Module, name: str, attribute: str) -> str | None:
    """A method of a module above `name` that seems to use its `attribute`."""
    path = name.split(".")
    for depth in reversed(range(len(path))):
        kind: type = type(model.get_submodule(".".join(path[:depth])))
        wanted = {attribute, *(step for step in path[depth:] if not step.isdigit())}
        for method, names in _list_mentions(kind):
            if wanted <= names:
                return f"{kind.__name__}.{method}"
    return None


def find_obstacle(model: nn.Module, name: str) -> str | None:
    """Why no other module can stand in for a linear layer of `model`."""
    layer = model.get_submodule(name)
    if type(layer) is not nn.Linear:
        return f"it is a {type(layer).__name__}, which may compute something else"
    if is_hooked(layer):
        return "it has hooks, or a forward of its own"
    if type(layer.weight) is not nn.Parameter:
        return f"its weight is a {type(layer.weight).__name__}"
    if reader := find_reader(model, name, "weight"):
        return f"{reader} seems to read its weight"
    return None


@dataclass(frozen=True)
class Gating:
    """How a module computes down(formula(gate(x), up(x)))."""

    formula: Formula
    gate_up: tuple[str, ...]
    """The names of the two layers, or of one that has both."""
    down: str
    parameter: str
    """The name that its `forward` has for x."""


class _NoGatedMLP(Exception):
    pass


class _Trace(Tape):
    """Follows a module's forward through its linear children."""

    def __init__(self, module: nn.Module) -> None:
        super().__init__()
        self.layers = {
            name: child
            for name, child in module.named_children()
            if isinstance(child, nn.Linear)
        }
        self.gate_up: list[str] = []
        (self.parameter,) = inspect.signature(module.forward).parameters

    def identify(self, weight: Tensor, bias: Tensor | None = None) -> str:
        for name, layer in self.layers.items():
            if layer.weight is weight and layer.bias is bias:
                return name
        raise _NoGatedMLP

    def project(self, *parameters: Any) -> "_Hidden | _Halves":
        self.gate_up.append(self.identify(*parameters))
        if len(self.layers) == 2:
            return _Halves(self)
        return _Hidden(self, "gu"[len(self.gate_up) - 1])

    def record(self, template: str, operands: Any) -> Value:
        return _Hidden(self, super().record(template, operands).name)


class _Input:
    def __init__(self, trace: _Trace) -> None:
        self.trace = trace

    @classmethod
    def __torch_function__(
        cls, function: Any, types: Any, arguments: Any = (), options: Any = None
    ) -> Any:
        if function is not torch.nn.functional.linear or options:
            raise _NoGatedMLP
        return arguments[0].trace.project(*arguments[1:])


class _Halves:
    def __init__(self, trace: _Trace) -> None:
        self.trace = trace

    def chunk(self, chunks: int, dim: int = 0) -> tuple[Value, Value]:
        if (chunks, dim) != (2, -1):
            raise _NoGatedMLP
        return _Hidden(self.trace, "g"), _Hidden(self.trace, "u")


class _Hidden(Value):
    tape: _Trace

    @classmethod
    def __torch_function__(
        cls, function: Any, types: Any, arguments: Any = (), options: Any = None
    ) -> Any:
        if function is not torch.nn.functional.linear or options:
            return super().__torch_function__(function, types, arguments, options)
        hidden, trace = arguments[0], arguments[0].tape
        down = trace.identify(*arguments[1:])
        formula = trace.finish([hidden])
        return Gating(formula, tuple(trace.gate_up), down, trace.parameter)


def _follow(module: nn.Module, training: bool) -> Any:
    modes = {each: each.training for each in module.modules()}
    try:
        for each in modes:
            each.training = training
        forward: Callable[..., Any] = module.forward
        return forward(_Input(_Trace(module)))
    except Exception:
        # Whatever else a module does with its input, the stand-ins cannot.
        return None
    finally:
        for each, mode in modes.items():
            each.training = mode


def find_gating(module: nn.Module) -> Gating | None:
    """Runs a likely module on stand-ins for tensors, to see if it is a gated MLP."""
    layers = {n: c for n, c in module.named_children() if isinstance(c, nn.Linear)}
    if (
        len(layers) not in (2, 3)
        or type(module).__call__ is not nn.Module.__call__
        or len(inspect.signature(module.forward).parameters) != 1
        or any(is_hooked(each) for each in module.modules())
        or any(find_obstacle(module, name) for name in layers)
        or any(key.partition(".")[0] not in layers for key in module.state_dict())
    ):
        return None
    gating = _follow(module, training=False)
    if not isinstance(gating, Gating) or gating.formula.arrays:
        return None
    sizes = {layers[name].weight.shape for name in gating.gate_up}
    rows = sum(layers[name].out_features for name in gating.gate_up)
    if (
        gating != _follow(module, training=True)
        or sorted([*gating.gate_up, gating.down]) != sorted(layers)
        or len(sizes) != 1
        or len({layers[name].bias is None for name in gating.gate_up}) != 1
        or rows != 2 * layers[gating.down].in_features
    ):
        return None
    return gating
