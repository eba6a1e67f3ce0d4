"""sparselt.h on DLPack arrays. Results go into arrays that the caller made."""

from sparselt._frameworks import Array
from sparselt._rows import RowMatrix

VERSION: str
FAST_ACCUMULATION: int
PAIRED: int
MAX_OPERANDS: int

def device_info(array: Array | None, /) -> tuple[str, str, tuple[str, ...], bool]: ...
def prune(weight: Array, out: Array, by_tiles: bool, /) -> None: ...
def check(weight: Array, flag: Array, /) -> None: ...
def compress(weight: Array, values: Array, positions: Array, /) -> None: ...
def decompress(values: Array, positions: Array, out: Array, /) -> None: ...
def quantize(x: Array, out: Array, scale: Array, /) -> None: ...
def matmul(
    formula: str,
    x: Array,
    values: Array,
    positions: Array,
    x_scale: Array | None,
    scale: Array | None,
    bias: Array | None,
    counts: Array | None,
    arrays: tuple[Array, ...],
    numbers: tuple[float, ...],
    flags: int,
    outputs: list[Array],
    /,
) -> None:
    """An empty formula gives the plain sums.

    Its operands are x_scale, scale and bias, for a paired weight also up_scale
    and up_bias, the arrays a00, a01, ... and the numbers n00, n01, ... Its
    outputs are d, o01, o02, ...
    """

def check_indices(a: RowMatrix, /) -> int:
    """Returns the entries of the longest row."""

def spmm(a: RowMatrix, x: Array, y: Array, /, *alpha_beta_shift: Array) -> None:
    """x and y have two axes. A scalar on the host is a `complex`."""

# These take contiguous host arrays. The last two work in place.

def check_on_host(weight: Array, /) -> None: ...
def check_positions(positions: Array, /) -> None: ...
def convert_bitmask(mask: Array, /) -> None: ...
def convert_e4m3(values: Array, scale: Array, /) -> None:
    """`values` have the bits of one kind of e4m3, and the dtype of the other."""
