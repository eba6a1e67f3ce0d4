"""Products with CSR and BSR matrices. See docs/spmm.md."""

import importlib.util
from dataclasses import dataclass, replace
from numbers import Complex
from typing import Any

import numpy

from sparselt import _native
from sparselt._device import device_info
from sparselt._frameworks import Array, DType, adopt, name_of


@dataclass(frozen=True, eq=False, repr=False)
class RowMatrix:
    """A matrix on the device whose indices are checked. `row_matrix` makes one."""

    values: Array
    """Block after block, each row by row. They may be changed in place."""
    columns: Array
    offsets: Array
    shape: tuple[int, int]
    block_size: int
    longest_row: int = 0

    # Keeps NumPy from taking the matrix in `x @ a` for a scalar.
    __array_ufunc__ = None

    @property
    def dtype(self) -> DType:
        return self.values.dtype

    def __matmul__(self, x: Array) -> Array:
        return spmm(self, x)

    def __repr__(self) -> str:
        return (
            f"RowMatrix(shape={self.shape}, dtype={name_of(self.dtype)}, "
            f"block_size={self.block_size}, entries={len(self.columns)})"
        )


def _take_apart(matrix: Any) -> tuple[Array, Array, Array]:
    """The values, the columns and the offsets."""
    kind = getattr(matrix, "format", None) or getattr(matrix, "layout", None)
    if kind is None or callable(kind) or str(kind) == "torch.strided":
        raise TypeError(f"expected a sparse matrix, but got a {type(matrix).__name__}")
    if str(kind) in ("csr", "bsr"):
        # SciPy's arrays may have room to spare.
        count = int(matrix.indptr[-1])
        # Even `max` sorts a row in place, which would part values from columns.
        return matrix.data[:count].copy(), matrix.indices[:count], matrix.indptr
    if str(kind) in ("torch.sparse_csr", "torch.sparse_bsr"):
        framework, values = adopt(matrix.values())
        # torch.compile cannot take a view of a sparse tensor.
        values = framework.resolve(values).detach()
        return values, matrix.col_indices(), matrix.crow_indices()
    raise NotImplementedError(f"the format must be CSR or BSR, but is {kind}")


def _find_device_array() -> Array:
    """One on the current device, of whichever library can make it."""
    if device_info().simulated:
        return numpy.empty(0)
    if importlib.util.find_spec("cupy"):
        return importlib.import_module("cupy").empty(0)
    return importlib.import_module("torch").empty(0, device="cuda")


def _narrow(indices: Array) -> Array:
    """A copy, which nobody can change after it has been checked."""
    if len(indices) and max(-int(indices.min()), int(indices.max())) >= 2**31:
        raise ValueError("the indices must fit 32 bits")
    return adopt(indices)[0].copy(indices, indices.shape, "int32")


def row_matrix(matrix: Any, like: Array | None = None) -> RowMatrix:
    """Takes a CSR or BSR matrix of SciPy, CuPy or PyTorch, and checks its indices.

    SciPy's goes to the device of `like`, or else to the current one. Only
    PyTorch's shares its values with the result.
    """
    values, columns, offsets = _take_apart(matrix)
    if len(matrix.shape) != 2:
        raise ValueError(f"expected two axes, but the shape is {tuple(matrix.shape)}")
    height, width = values.shape[1:] or (1, 1)
    if height != width:
        raise NotImplementedError(f"blocks must be square, but are {height} x {width}")
    values = values.reshape(-1)
    columns, offsets = _narrow(columns), _narrow(offsets)
    if isinstance(values, numpy.ndarray):
        framework, like = adopt(_find_device_array() if like is None else like)
        values, columns, offsets = (
            framework.from_host(array, like) for array in (values, columns, offsets)
        )
    taken = RowMatrix(values, columns, offsets, tuple(matrix.shape), height)
    return replace(taken, longest_row=_native.check_indices(taken))


def spmm(
    a: Any,
    x: Array,
    y: Array | None = None,
    *,
    alpha: complex | Array = 1,
    beta: complex | Array = 0,
    shift: complex | Array = 0,
) -> Array:
    """Computes alpha * (a - shift * I) @ x + beta * y, in `y` if that is given.

    `a` is a `RowMatrix`, or else is made one on each call. A scalar is a number,
    or an array of one element on the device.
    """
    framework, x = adopt(x)
    if x.ndim not in (1, 2):
        raise ValueError(f"x must be a vector or a matrix, but has {x.ndim} axes")
    if not isinstance(a, RowMatrix):
        a = row_matrix(a, like=x)
    scalars = [
        complex(s) if isinstance(s, Complex) else adopt(s)[0].resolve(s)
        for s in (alpha, beta, shift)
    ]
    if y is not None:
        adopt(y)[0].prepare_to_write(y)
    elif not isinstance(beta, Complex) or beta != 0:
        raise ValueError("without y, beta must be the number 0")
    else:
        y = framework.empty(x, (a.shape[0], *x.shape[1:]), x.dtype)
    if x.ndim != y.ndim:
        raise ValueError(f"x has {x.ndim} axes, but y has {y.ndim}")
    vectors = [v[:, None] if v.ndim == 1 else v for v in (framework.resolve(x), y)]
    framework.spmm(a, vectors[0], vectors[1], scalars)
    return y
