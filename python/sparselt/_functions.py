"""The functions of NumPy and PyTorch that an epilogue may call, by name.

Each gives a template in the language of docs/epilogues.md, and its arguments.
"""

from collections.abc import Callable
from functools import partial
from numbers import Real
from typing import Any, TypeAlias

from sparselt._frameworks import DType, name_of

Spelling: TypeAlias = tuple[str, tuple[Any, ...]]

_BUILT_IN = (
    "abs ceil cos erf exp exp2 expm1 floor log log1p log2 round rsqrt sigmoid sin "
    "sqrt tanh relu silu"
)

_TEMPLATES = {
    **{name: name + "({0})" for name in _BUILT_IN.split()},
    "absolute fabs": "abs({0})",
    "rint": "round({0})",
    "expit": "sigmoid({0})",
    "neg negative": "-{0}",
    "pos positive float clone copy": "{0}",
    "trunc": "where({0} < 0, ceil({0}), floor({0}))",
    "square": "{0} * {0}",
    "reciprocal": "1 / {0}",
    "sign": "({0} > 0) - ({0} < 0)",
    "log10": "log2({0}) * 0.30103",
    "sinh": "(expm1({0}) - expm1(-{0})) / 2",
    "cosh": "(exp({0}) + exp(-{0})) / 2",
    "logsigmoid log_sigmoid": "min({0}, 0) - log1p(exp(-abs({0})))",
    "relu6": "min(relu({0}), 6)",
    "hardsigmoid": "min(relu({0} + 3), 6) / 6",
    "hardswish": "{0} * min(relu({0} + 3), 6) / 6",
    "mish": "{0} * tanh(log1p(exp({0})))",
    "add": "{0} + {1}",
    "sub subtract": "{0} - {1}",
    "mul multiply": "{0} * {1}",
    "div divide truediv true_divide": "{0} / {1}",
    "minimum clamp_max": "min({0}, {1})",
    "maximum clamp_min": "max({0}, {1})",
    "where": "where({0}, {1}, {2})",
    "masked_fill": "where({1}, {2}, {0})",
}

_CONDITIONS = {
    "isnan": "{0} != {0}",
    "isinf": "abs({0}) == 1 / 0",
    "isfinite": "abs({0}) < 1 / 0",
    "lt less": "{0} < {1}",
    "le less_equal": "{0} <= {1}",
    "gt greater": "{0} > {1}",
    "ge greater_equal": "{0} >= {1}",
    "eq equal": "{0} == {1}",
    "ne not_equal": "{0} != {1}",
    "logical_and": "({0} != 0) * ({1} != 0)",
    "logical_or": "max({0} != 0, {1} != 0)",
    "logical_xor": "({0} != 0) != ({1} != 0)",
    "logical_not": "{0} == 0",
}

_ON_CONDITIONS = {
    "bitwise_and mul multiply minimum": "logical_and",
    "bitwise_or add maximum": "logical_or",
    "bitwise_xor": "logical_xor",
    "bitwise_not invert": "logical_not",
}

# These are faster than `pow`, and as exact as what NumPy does for them.
_POWERS = {
    -2: "1 / ({0} * {0})",
    -1: "1 / {0}",
    -0.5: "rsqrt({0})",
    0.5: "sqrt({0})",
    1: "{0}",
    2: "{0} * {0}",
    3: "{0} * {0} * {0}",
    4: "({0} * {0}) * ({0} * {0})",
}


def _pow(x: Any, exponent: Any) -> Spelling:
    if isinstance(exponent, Real) and exponent in _POWERS:
        return _POWERS[float(exponent)], (x,)
    return "pow({0}, {1})", (x, exponent)


def _gelu(x: Any, approximate: str = "none") -> Spelling:
    if approximate not in ("none", "tanh"):
        raise ValueError(f'approximate must be "none" or "tanh", not {approximate!r}')
    return "gelu_tanh({0})" if approximate == "tanh" else "gelu({0})", (x,)


def _clamp(x: Any, min: Any = None, max: Any = None) -> Spelling:
    if min is None:
        return "min({0}, {1})", (x, max)
    if max is None:
        return "max({0}, {1})", (x, min)
    return "min(max({0}, {1}), {2})", (x, min, max)


def _clip(x: Any, a_min: Any = None, a_max: Any = None, **bounds: Any) -> Spelling:
    return _clamp(x, **({"min": a_min, "max": a_max} | bounds))


def _extremum(function: str, x: Any, other: Any = 0, **options: Any) -> Spelling:
    # A number in second place is an axis.
    if options or isinstance(other, (Real, tuple)):
        raise TypeError(
            f"in an epilogue, {function} compares two arrays and reduces none; "
            "use clip for a bound, or sparselt.amax"
        )
    return function + "({0}, {1})", (x, other)


def _cast(x: Any, dtype: DType) -> Spelling:
    if name_of(dtype) != "float32":
        raise TypeError(
            f"an epilogue computes in float32, and cannot cast to {name_of(dtype)}; "
            "give the result's dtype to sparselt.linear"
        )
    return "{0}", (x,)


def _hardtanh(x: Any, min_val: float = -1, max_val: float = 1) -> Spelling:
    return _clamp(x, min_val, max_val)


def _leaky_relu(x: Any, negative_slope: float = 0.01) -> Spelling:
    return "where({0} > 0, {0}, {0} * {1})", (x, negative_slope)


def _elu(x: Any, alpha: float = 1) -> Spelling:
    return "where({0} > 0, {0}, {1} * expm1({0}))", (x, alpha)


def _softplus(x: Any, beta: float = 1, threshold: float = 20) -> Spelling:
    template = "where({0} * {1} > {2}, {0}, log1p(exp({0} * {1})) / {1})"
    return template, (x, beta, threshold)


_WITH_OPTIONS: dict[str, Callable[..., Spelling]] = {
    "pow": _pow,
    "power": _pow,
    "gelu": _gelu,
    "clamp": _clamp,
    "clip": _clip,
    "min": partial(_extremum, "min"),
    "max": partial(_extremum, "max"),
    "to": _cast,
    "astype": _cast,
    "zeros_like": lambda x: ("0", (x,)),
    "ones_like": lambda x: ("1", (x,)),
    "hardtanh": _hardtanh,
    "leaky_relu": _leaky_relu,
    "elu": _elu,
    "softplus": _softplus,
}


def _by_name(table: dict[str, str]) -> dict[str, str]:
    return {name: entry for names, entry in table.items() for name in names.split()}


_PLAIN = _by_name(_TEMPLATES | _CONDITIONS)

CONDITIONS = set(_by_name(_CONDITIONS))
"""The functions that give booleans."""
ON_CONDITIONS = _by_name(_ON_CONDITIONS)
"""What NumPy and PyTorch mean by a function if all its arguments are booleans."""
NAMES = _PLAIN.keys() | _WITH_OPTIONS.keys() | ON_CONDITIONS.keys()


def spell(name: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> Spelling:
    if name in _WITH_OPTIONS:
        return _WITH_OPTIONS[name](*arguments, **options)
    if name not in _PLAIN:
        if name in ON_CONDITIONS:
            raise TypeError(f"in an epilogue, {name} takes only booleans, like y != 0")
        raise TypeError(
            f"an epilogue cannot call {name}; it has the elementwise functions "
            f"in {__name__}, and sparselt.amax"
        )
    template = _PLAIN[name]
    count = 1 + ("{1}" in template) + ("{2}" in template)
    if options or len(arguments) != count:
        raise TypeError(f"in an epilogue, {name} takes {count} operands and no options")
    return template, arguments
