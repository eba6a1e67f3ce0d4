"""What DLPack leaves to each array library: making and moving its arrays."""

import sys
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy

from sparselt import _native

Array: TypeAlias = Any
"""An array of NumPy, PyTorch or CuPy, or any DLPack array in host memory."""
DType: TypeAlias = Any
"""A dtype of the array's library, or its name."""
Shape: TypeAlias = tuple[int, ...]

MAXIMUM = "amax"
"""Stands for the dtype of an output that is one float32."""


def name_of(dtype: DType) -> str:
    if isinstance(dtype, type):
        return dtype.__name__
    return str(dtype).removeprefix("torch.")


class Framework:
    """NumPy. The others override what they do differently."""

    def empty(self, like: Array, shape: Shape, dtype: DType) -> Array:
        name = name_of(dtype)
        if name.startswith(("float8", "bfloat16")):
            raise TypeError(f"NumPy has no {name}; use PyTorch's tensors for it")
        return numpy.empty(shape, name)

    def mark_written(self, arrays: Sequence[Array]) -> None:
        """Tells the library that a kernel overwrites arrays of the caller's."""

    def copy(self, array: Array, shape: Shape, dtype: DType = None) -> Array:
        """A contiguous copy, broadcast to `shape`."""
        result = self.empty(array, shape, array.dtype if dtype is None else dtype)
        result[...] = array
        return result

    def view(self, array: Array, dtype: DType) -> Array:
        return array.view(dtype)

    def to_host(self, array: Array) -> Array:
        """A contiguous copy in host memory."""
        return self.copy(array, array.shape)

    def from_host(self, array: Array, like: Array) -> Array:
        return array

    def resolve(self, array: Array) -> Array:
        """The array as plain memory, for a call that autograd cannot follow."""
        return array

    def prepare_to_write(self, array: Array) -> None:
        """The same for an array that such a call overwrites."""

    def refuse_recording(self, function: str) -> None:
        """Fails if a tracer would record the code around a call, but miss that."""

    def new_outputs(
        self, x: Array, values: Array, flags: int, dtypes: Sequence[DType]
    ) -> list[Array]:
        try:
            *tokens, _ = x.shape
            rows = values.shape[-2]
        except (ValueError, IndexError):
            raise ValueError("x needs an axis, and the weight needs two") from None
        shape = (*tokens, rows // 2 if flags & _native.PAIRED else rows)
        outputs = []
        for dtype in dtypes:
            is_one = dtype is MAXIMUM
            outputs.append(
                self.empty(x, (), "float32") if is_one else self.empty(x, shape, dtype)
            )
        return outputs

    def matmul(
        self, problem: tuple[Any, ...], dtypes: Sequence[DType], out: list[Array] | None
    ) -> list[Array]:
        """`problem` has the arguments of `_native.matmul`, up to the flags."""
        out = out or self.new_outputs(problem[1], problem[2], problem[-1], dtypes)
        _native.matmul(*problem, out)  # type: ignore[call-arg]
        return out

    def new_quantized(self, x: Array, dtype: DType) -> tuple[Array, Array]:
        scale = self.empty(x, (*x.shape[:-1], 1), "float32")
        return self.empty(x, x.shape, dtype), scale

    def quantize(self, x: Array, dtype: DType) -> tuple[Array, Array]:
        result = self.new_quantized(x, dtype)
        _native.quantize(x, *result)
        return result

    def spmm(self, a: Any, x: Array, y: Array, scalars: Sequence[Any]) -> None:
        """`a` is a `RowMatrix`, and a scalar is a complex or an array."""
        _native.spmm(a, x, y, *scalars)
        self.mark_written([y])


class CuPy(Framework):
    def __init__(self) -> None:
        self.cupy = sys.modules["cupy"]

    def empty(self, like: Array, shape: Shape, dtype: DType) -> Array:
        with like.device:
            return self.cupy.empty(shape, dtype)

    def to_host(self, array: Array) -> Array:
        return array.get()

    def from_host(self, array: Array, like: Array) -> Array:
        with like.device:
            return self.cupy.asarray(array)

    def current_stream(self, array: Array) -> int:
        return int(self.cupy.cuda.get_current_stream(array.device.id).ptr)


_BY_TYPE: dict[type, Framework] = {}
"""A short cut for `_find`."""


def register(kind: type, framework: Framework) -> None:
    _BY_TYPE[kind] = framework


def _find(array: Array) -> Framework | None:
    if "torch" in sys.modules and isinstance(array, sys.modules["torch"].Tensor):
        from sparselt.torch._framework import TORCH

        return TORCH
    if "cupy" in sys.modules and isinstance(array, sys.modules["cupy"].ndarray):
        return CuPy()
    return Framework() if isinstance(array, numpy.ndarray) else None


def adopt(array: Array) -> tuple[Framework, Array]:
    """The array's framework. Another library's host array becomes NumPy's."""
    framework = _BY_TYPE.get(type(array)) or _find(array)
    if framework is not None:
        return framework, array
    name = type(array).__name__
    if not hasattr(array, "__dlpack__"):
        raise TypeError(f"expected a DLPack array, but got a {name}")
    host = 1
    if array.__dlpack_device__()[0] != host:
        raise TypeError(
            f"the stream and the allocator of a {name} are unknown; "
            "pass it through torch.from_dlpack or cupy.from_dlpack"
        )
    return adopt(numpy.from_dlpack(array))
