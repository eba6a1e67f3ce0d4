"""From dense weights to compressed ones, and back."""

from dataclasses import dataclass
from numbers import Real
from typing import Literal

from sparselt import _native
from sparselt._device import device_info
from sparselt._frameworks import Array, DType, Shape, adopt, name_of

E4M3 = ("float8_e4m3fn", "float8_e4m3fnuz")


class NotSparseError(ValueError):
    """A group of four has more than two non-zeros."""


@dataclass(frozen=True, eq=False)
class Packed:
    """A weight of rows x k, or a stack of them. See docs/compressed-format.md."""

    values: Array
    """[..., rows, k / 2]"""
    positions: Array
    """[..., rows, k / 8], of uint8."""
    scale: Array | None = None
    """[..., rows], of float32: the factor that each row's values stand to get."""

    @property
    def shape(self) -> Shape:
        return (*self.values.shape[:-1], 2 * self.values.shape[-1])

    @property
    def dtype(self) -> DType:
        return self.values.dtype

    @property
    def nbytes(self) -> int:
        parts = (self.values, self.positions, self.scale)
        return sum(part.nbytes for part in parts if part is not None)

    def rows(self, start: int, stop: int) -> "Packed":
        """A view of some output channels."""
        _check_range(start, stop, self.shape[-2], "rows")
        return Packed(
            self.values[..., start:stop, :],
            self.positions[..., start:stop, :],
            None if self.scale is None else self.scale[..., start:stop],
        )

    def columns(self, start: int, stop: int) -> "Packed":
        """A view of a part of k, between multiples of 8."""
        _check_range(start, stop, self.shape[-1], "columns")
        if start % 8 or stop % 8:
            raise ValueError(f"k splits at multiples of 8, not at {start} and {stop}")
        return Packed(
            self.values[..., start // 2 : stop // 2],
            self.positions[..., start // 8 : stop // 8],
            self.scale,
        )

    def __repr__(self) -> str:
        return f"Packed(shape={self.shape}, dtype={name_of(self.dtype)})"


def _check_range(start: int, stop: int, size: int, what: str) -> None:
    if not 0 <= start <= stop <= size:
        raise ValueError(f"{start} to {stop} is no range of {size} {what}")


def check_packed(p: Packed) -> None:
    if not isinstance(p, Packed):
        raise TypeError(
            f"the weight must come from sparselt.compress, but is a {type(p).__name__}"
        )


def _check_weight(w: Array) -> None:
    if w.dtype.itemsize > 2:
        raise TypeError(
            f"the weight must have 8 or 16 bits, but is {name_of(w.dtype)}; "
            "cast it to float16 or bfloat16"
        )
    if w.ndim < 2 or w.shape[-1] % 8:
        raise ValueError(
            "the weight must be rows x k, with k a multiple of 8, "
            f"but has the shape {tuple(w.shape)}"
        )


def _native_dtype(dtype: DType, like: Array) -> DType:
    """Any name of e4m3 stands for the kind that the device of `like` has."""
    if name_of(dtype) not in ("fp8", *E4M3):
        return dtype
    return E4M3[E4M3[1] in device_info(like).dtypes]


def convert_e4m3(values: Array, scale: Array | None, to: DType) -> tuple[Array, Array]:
    """The same weight in the other kind of e4m3, by way of the host."""
    framework, values = adopt(values)
    converted = framework.view(framework.to_host(values), to)
    factors = framework.empty(converted, values.shape[:-1], "float32")
    factors[...] = 1 if scale is None else framework.to_host(scale)
    _native.convert_e4m3(converted, factors)
    return framework.from_host(converted, values), framework.from_host(factors, values)


def adapt(values: Array, scale: Array | None) -> tuple[Array, Array | None]:
    """Gives an e4m3 weight, dense or compressed, the kind that its device has."""
    wanted = name_of(_native_dtype(values.dtype, values))
    if wanted == name_of(values.dtype):
        return values, scale
    return convert_e4m3(values, scale, wanted)


def scale_for_rows(scale: Array, rows: Shape) -> Array:
    """A float32 for each of `rows`, from one value or as many as that."""
    framework, scale = adopt(scale)
    shape = tuple(scale.shape)
    if shape == (*rows, 1):
        scale = scale[..., 0]
    elif all(size == 1 for size in shape):
        scale = scale.reshape(())
    elif shape != rows:
        raise ValueError(
            f"the scale must have one value, or one for each of {rows} rows, "
            f"but has the shape {shape}"
        )
    return framework.copy(scale, rows, "float32")


def prune(
    w: Array, *, method: Literal["strip", "tile"] = "strip", out: Array | None = None
) -> Array:
    """Zeroes the two smallest magnitudes of every four along the last axis.

    "tile" leaves two in each row and column of 4x4 blocks, so that the transpose
    is 2:4 too. `out` may be `w`.
    """
    if method not in ("strip", "tile"):
        raise ValueError(f'method must be "strip" or "tile", not {method!r}')
    framework, w = adopt(w)
    framework.refuse_recording("prune")
    _check_weight(w)
    if out is None:
        out = framework.empty(w, w.shape, w.dtype)
    _native.prune(w, out, method == "tile")
    framework.mark_written([out])
    return out


def _require_sparse(w: Array) -> None:
    framework, w = adopt(w)
    flag = framework.empty(w, (), "int32")
    _native.check(w, flag)
    if flag.item():
        try:
            _native.check_on_host(framework.to_host(w))
        except ValueError as error:
            raise NotSparseError(f"the weight is not 2:4: {error}") from None


def compress(w: Array, *, dtype: DType = None, scale: Array | None = None) -> Packed:
    """Packs a 2:4 weight of rows x k, or a stack of them. Waits for the device.

    `dtype`, which is int8, "fp8" or a float8, quantises it with a scale for each
    row. A weight that is quantised already brings its `scale`: a number, or an
    array with one value or with one for each row.
    """
    framework, w = adopt(w)
    framework.refuse_recording("compress")
    _check_weight(w)
    if isinstance(scale, Real):
        number, scale = scale, framework.empty(w, (), "float32")
        scale[...] = number
    if scale is not None:
        scale = scale_for_rows(scale, tuple(w.shape[:-1]))
    w, scale = adapt(w, scale)
    _require_sparse(w)
    if dtype is not None and name_of(_native_dtype(dtype, w)) != name_of(w.dtype):
        if scale is not None:
            raise ValueError("a weight with a scale cannot be quantised again")
        w, scale = quantize(w, _native_dtype(dtype, w))
        scale = scale.reshape(w.shape[:-1])
    *rows, k = w.shape
    values = framework.empty(w, (*rows, k // 2), w.dtype)
    positions = framework.empty(w, (*rows, k // 8), "uint8")
    _native.compress(w, values, positions)
    return Packed(values, positions, scale)


def decompress(p: Packed) -> Array:
    """The dense weight, in `p.dtype` and without `p.scale`."""
    check_packed(p)
    framework, values = adopt(p.values)
    framework.refuse_recording("decompress")
    dense = framework.empty(values, p.shape, values.dtype)
    _native.decompress(values, p.positions, dense)
    return dense


def quantize(x: Array, dtype: DType = "fp8") -> tuple[Array, Array]:
    """Rounds to int8 or a float8; "fp8" is the device's kind of e4m3.

    Also returns a float32 for each token, with a last axis of 1, by which to
    multiply the result to get `x` back.
    """
    framework, x = adopt(x)
    return framework.quantize(x, resolve(dtype, x))


def resolve(dtype: DType, like: Array) -> DType:
    """The dtype itself, unless it is "fp8"."""
    is_fp8 = isinstance(dtype, str) and dtype == "fp8"
    return _native_dtype(dtype, like) if is_fp8 else dtype
