"""CSR and BSR matrices, against SciPy."""

import numpy
import pytest
import scipy.sparse
import torch
from support import DEVICE
from torch.autograd import forward_ad

import sparselt

DTYPES = ["float32", "float64", "complex64", "complex128"]
rng = numpy.random.default_rng(0)


def draw(*shape, dtype="float64"):
    numbers = rng.normal(size=shape)
    if "complex" in dtype:
        numbers = numbers + 1j * rng.normal(size=shape)
    return numbers.astype(dtype)


def draw_matrix(rows=60, columns=48, block=1, dtype="float64"):
    """Has an empty row of blocks, and a full one."""
    mask = rng.random((rows // block, columns // block)) < 0.2
    mask[1], mask[2] = False, True
    dense = draw(rows, columns, dtype=dtype) * numpy.kron(
        mask, numpy.ones((block, block), bool)
    )
    matrix = scipy.sparse.csr_array(dense)
    return matrix if block == 1 else matrix.tobsr((block, block))


def put(array):
    return torch.from_numpy(array).to(DEVICE)


def assert_equal(found, expected):
    tolerance = 100 * numpy.finfo(expected.dtype).eps
    assert found.shape == expected.shape
    numpy.testing.assert_allclose(found.cpu().numpy(), expected, tolerance, tolerance)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize(("block", "n"), [(1, ()), (3, (5,))])
def test_matrices_of_scipy(dtype, block, n):
    matrix, x = draw_matrix(block=block, dtype=dtype), draw(48, *n, dtype=dtype)
    assert_equal(sparselt.row_matrix(matrix) @ put(x), matrix @ x)


@pytest.mark.filterwarnings("ignore:Sparse")
@pytest.mark.parametrize("block", [1, 4])
def test_matrices_of_pytorch(block):
    matrix, x = draw_matrix(block=block), draw(48, 8)
    dense = put(matrix.toarray())
    tensor = dense.to_sparse_csr() if block == 1 else dense.to_sparse_bsr(block)
    a = sparselt.row_matrix(tensor)
    assert (a.block_size, a.longest_row) == (block, 48 // block)
    assert_equal(a @ put(x), matrix @ x)
    tensor.values().mul_(2)
    assert_equal(a @ put(x), 2 * matrix @ x)
    # Its blocks are then column-major.
    if block > 1:
        flipped = dense.T.to_sparse_bsc(block).mT
        assert_equal(sparselt.spmm(flipped, put(x)), matrix @ x)


def test_the_library_of_x_gives_the_result():
    xp = numpy if sparselt.device_info().simulated else pytest.importorskip("cupy")
    matrix, x = scipy.sparse.csr_matrix(draw_matrix()), draw(48)
    y = sparselt.spmm(matrix, xp.asarray(x))
    assert isinstance(y, xp.ndarray)
    assert xp.allclose(y, xp.asarray(matrix @ x))


def test_scalars_and_the_shift():
    matrix = draw_matrix(48, dtype="complex128")
    x, y = draw(48, 2, dtype="complex128"), draw(48, 2, dtype="complex128")
    expected = 2j * (matrix @ x - (1 - 3j) * x) + 0.5 * y
    for wrap in complex, lambda number: put(numpy.array(complex(number))):
        out = put(y.copy())
        scalars = {"alpha": wrap(2j), "beta": wrap(0.5), "shift": wrap(1 - 3j)}
        assert sparselt.spmm(matrix, put(x), out, **scalars) is out
        assert_equal(out, expected)


def test_any_strides_and_views():
    matrix, x = draw_matrix(48, dtype="complex64"), draw(96, 6, dtype="complex64")
    a, on_device = sparselt.row_matrix(matrix), put(x.copy())
    assert_equal(a @ on_device[::2, 1], matrix @ x[::2, 1])
    assert_equal(a @ on_device[::2, ::2], matrix @ x[::2, ::2])
    assert_equal(a @ on_device[:48].T.contiguous().T, matrix @ x[:48])
    assert_equal(a @ on_device[:48].conj(), matrix @ x[:48].conj())
    in_place = on_device[:48]
    assert_equal(sparselt.spmm(a, in_place, in_place), matrix @ x[:48])


def test_very_uneven_rows():
    lengths = numpy.minimum(rng.zipf(1.7, 400), 5000)
    lengths[200] = 5000
    columns = numpy.concatenate([rng.choice(5000, n, replace=False) for n in lengths])
    offsets = numpy.concatenate([[0], lengths.cumsum()])
    matrix = scipy.sparse.csr_array((draw(len(columns)), columns, offsets), (400, 5000))
    a, x = sparselt.row_matrix(matrix), draw(5000)
    assert_equal(a @ put(x) / 100, matrix @ x / 100)
    assert (a @ put(x)).equal(a @ put(x))


@pytest.mark.parametrize("shape", [(0, 4), (4, 0), (4, 4)])
def test_empty_matrices(shape):
    matrix, x = scipy.sparse.csr_array(shape), draw(shape[1], 3)
    assert_equal(sparselt.spmm(matrix, put(x)), matrix @ x)


def test_indices_are_checked_once_and_then_safe():
    matrix, x = draw_matrix(), draw(48)
    a, expected = sparselt.row_matrix(matrix), matrix @ x
    matrix.indices[7] = 48
    with pytest.raises(ValueError, match=r"columnIndices\[7\] is 48"):
        sparselt.row_matrix(matrix)
    assert_equal(a @ put(x), expected)
    matrix.indices = matrix.indices.astype("int64")
    matrix.indices[7] = 2**32
    with pytest.raises(ValueError, match="32 bits"):
        sparselt.row_matrix(matrix)


def test_a_matrix_that_sorts_itself_later():
    parts = numpy.array([1.0, 2, 3, 4]), [2, 0, 0, 1], [0, 3, 4]
    matrix, x = scipy.sparse.csr_array(parts), put(numpy.array([1.0, 10, 100]))
    a = sparselt.row_matrix(matrix)
    matrix.sum_duplicates()
    assert (a @ x).tolist() == [105, 40]
    a.values[3] = 5
    assert (a @ x).tolist() == [105, 50]


def test_mistakes_are_named():
    matrix, x = draw_matrix(), put(draw(48))
    a = sparselt.row_matrix(matrix)
    with pytest.raises(NotImplementedError, match="CSR or BSR, but is coo"):
        sparselt.row_matrix(matrix.tocoo())
    with pytest.raises(NotImplementedError, match="square, but are 2 x 3"):
        sparselt.row_matrix(matrix.tobsr((2, 3)))
    with pytest.raises(TypeError, match="expected a sparse matrix"):
        sparselt.row_matrix(x)
    with pytest.raises(TypeError, match="expected a sparse matrix, but got a str"):
        sparselt.row_matrix("matrix.npz")
    with pytest.raises(ValueError, match="x must be a vector or a matrix"):
        a @ x[0]
    with pytest.raises(TypeError, match="unsupported operand"):
        draw(60) @ a
    with pytest.raises(TypeError, match="the matrix must be float32, float64"):
        sparselt.row_matrix(matrix.astype("int32"))
    with pytest.raises(TypeError, match="x must have the dtype of the matrix"):
        a @ x.float()
    with pytest.raises(ValueError, match="shapes do not match: A is 60 x 48"):
        a @ x[1:]
    with pytest.raises(ValueError, match="without y, beta"):
        sparselt.spmm(a, x, beta=1)
    with pytest.raises(ValueError, match="square"):
        sparselt.spmm(a, x, shift=1)
    with pytest.raises(ValueError, match="A is real"):
        sparselt.spmm(a, x, alpha=1j)
    with pytest.raises(NotImplementedError, match="no gradients"):
        a @ x.clone().requires_grad_()
    with forward_ad.dual_level(), pytest.raises(NotImplementedError, match="forward"):
        a @ forward_ad.make_dual(x, x)


@pytest.mark.gpu
def test_graph_capture():
    matrix, x = draw_matrix(), draw(48)
    a, on_device = sparselt.row_matrix(matrix), put(0 * x)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        y = a @ on_device
    on_device.copy_(put(x))
    graph.replay()
    assert_equal(y, matrix @ x)
