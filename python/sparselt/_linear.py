"""The sparse matmul."""

from collections.abc import Callable, Sequence
from typing import Any

from sparselt import _native
from sparselt._frameworks import MAXIMUM, Array, DType, adopt, name_of
from sparselt._packing import Packed, check_packed, resolve
from sparselt._trace import Formula, trace

IDENTITY = Formula("y")
SWIGLU = Formula("silu(g) * u")


def linear(
    x: Array,
    p: Packed,
    bias: Array | None = None,
    epilogue: Callable[..., Any] | None = None,
    operands: Sequence[Array | float] = (),
    *,
    gated: bool = False,
    counts: Array | None = None,
    x_scale: Array | None = None,
    dtype: DType | Sequence[DType] = None,
    out: Array | Sequence[Array] | None = None,
    fast_accumulation: bool = False,
) -> Any:
    """Computes `epilogue(x @ w.T + bias, *operands)` in one kernel.

    Args:
        x: [..., k]. For an 8-bit weight, wider floats are first quantised per token.
        p: the weight. A stack takes `counts`, or else an `x` with its first axis.
        bias: a value for each row of the weight.
        epilogue: any elementwise function. It may return several results, of which
            all but the first may be a `sparselt.amax`.
        operands: numbers, or arrays that broadcast to the result. With `counts`, an
            array with three axes has the experts first.
        gated: the weight's halves are a gate and an up projection, whose results
            the epilogue gets as two arguments. By default it is SwiGLU.
        counts: int32 on the device: how many of the tokens, which are sorted by
            expert, each weight of the stack takes. int64 is copied first.
        x_scale: the scale of an `x` that is quantised already.
        dtype: of the result, or of each. By default that of `x`, or float32 if `x`
            has 8 bits.
        out: where the result goes, or each.
        fast_accumulation: lets NVIDIA's fp8 instructions sum inexactly.
    """
    check_packed(p)
    if not isinstance(operands, (tuple, list)):
        raise TypeError(f"operands must be a tuple, not a {type(operands).__name__}")
    formula, is_sequence = SWIGLU if gated else IDENTITY, False
    if epilogue is not None:
        formula, is_sequence = trace(epilogue, gated, operands)
    elif operands:
        raise ValueError("operands need an epilogue")
    if counts is not None and name_of(getattr(counts, "dtype", None)) == "int64":
        framework, counts = adopt(counts)
        counts = framework.copy(counts, counts.shape, "int32")
    flags = _native.PAIRED if gated else 0
    if fast_accumulation:
        flags |= _native.FAST_ACCUMULATION
    if out is not None:
        if dtype is not None:
            raise ValueError("give either dtype or out")
        out = _for_each_result(
            out if isinstance(out, (tuple, list)) else [out], formula
        )
    results = multiply(
        x,
        p.values,
        p.positions,
        p.scale,
        bias,
        formula,
        flags,
        counts,
        x_scale,
        dtype,
        out,
    )
    return tuple(results) if is_sequence else results[0]


def _for_each_result(given: Sequence[Any], formula: Formula) -> list[Any]:
    if len(given) != len(formula.is_maximum):
        raise ValueError(
            f"dtype or out is for {len(given)} results, "
            f"but the epilogue has {len(formula.is_maximum)}"
        )
    return list(given)


def _choose_dtypes(
    x: Array, dtype: DType | Sequence[DType], formula: Formula
) -> list[DType]:
    default = "float32" if x.dtype.itemsize == 1 else x.dtype
    if not isinstance(dtype, (tuple, list)):
        dtype = [dtype] * len(formula.is_maximum)
    return [
        MAXIMUM if is_maximum else default if each is None else resolve(each, x)
        for each, is_maximum in zip(
            _for_each_result(dtype, formula), formula.is_maximum, strict=True
        )
    ]


def multiply(
    x: Array,
    values: Array,
    positions: Array,
    scale: Array | None,
    bias: Array | None,
    formula: Formula,
    flags: int = 0,
    counts: Array | None = None,
    x_scale: Array | None = None,
    dtype: DType | Sequence[DType] = None,
    out: list[Array] | None = None,
) -> list[Array]:
    """`linear` with an epilogue that is traced. Every microsecond here counts."""
    framework, x = adopt(x)
    x_dtype = x.dtype
    is_wide = x_dtype.itemsize > 1
    if is_wide and dtype is None and len(formula.is_maximum) == 1:
        dtypes = [x_dtype]
    else:
        dtypes = _choose_dtypes(x, dtype, formula)
    if is_wide and values.dtype.itemsize == 1:
        if x_scale is not None:
            raise ValueError("x_scale is for an x that is quantised already")
        x, x_scale = framework.quantize(x, values.dtype)

    terms = "" if x_scale is None else " * x_scale"
    if scale is not None:
        terms += " * @scale"
    if bias is not None:
        terms += " + @bias"
    own = terms.replace("@", "")
    if flags & _native.PAIRED:
        text = f"g = gate{own}; u = up{terms.replace('@', 'up_')}; {formula.text}"
    elif formula is IDENTITY:
        text = f"sum{own}" if own else ""
    else:
        text = f"y = sum{own}; {formula.text}"

    return framework.matmul(
        (
            text,
            x,
            values,
            positions,
            x_scale,
            scale,
            bias,
            counts,
            formula.arrays,
            formula.numbers,
            flags,
        ),
        dtypes,
        out,
    )
