"""2:4 sparse matrix multiplication with fused epilogues. See docs/python.md."""

from sparselt._compile import Compiled, CompileError, compile
from sparselt._device import DeviceInfo, device_info
from sparselt._linear import linear
from sparselt._native import VERSION
from sparselt._packing import (
    NotSparseError,
    Packed,
    compress,
    decompress,
    prune,
    quantize,
)
from sparselt._rows import RowMatrix, row_matrix, spmm
from sparselt._trace import Value, amax, erf, gelu, relu, rsqrt, sigmoid, silu, where

__version__ = VERSION
__all__ = [
    "CompileError",
    "Compiled",
    "DeviceInfo",
    "NotSparseError",
    "Packed",
    "RowMatrix",
    "Value",
    "amax",
    "compile",
    "compress",
    "decompress",
    "device_info",
    "erf",
    "gelu",
    "linear",
    "prune",
    "quantize",
    "relu",
    "row_matrix",
    "rsqrt",
    "sigmoid",
    "silu",
    "spmm",
    "where",
]
