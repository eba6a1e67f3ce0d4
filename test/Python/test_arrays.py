"""Other libraries than PyTorch."""

import numpy
import pytest
import scipy.special
from support import sparse

import sparselt


@pytest.fixture
def xp():
    simulated = sparselt.device_info().simulated
    return numpy if simulated else pytest.importorskip("cupy")


def draw(xp):
    w = sparse(40, 72).half().cpu().numpy()
    x = numpy.random.default_rng(0).normal(size=(5, 72)).astype(numpy.float16)
    return xp.asarray(w), xp.asarray(x), xp.asarray(x.astype(float) @ w.T)


def test_the_whole_path(xp):
    w, x, sums = draw(xp)
    assert (sparselt.prune(w) == w).all()
    p = sparselt.compress(w)
    assert (sparselt.decompress(p) == w).all()
    bias = xp.arange(40, dtype=xp.float32)[::-1]
    y = sparselt.linear(x[::-1], p, bias, lambda y: y * y + 1)
    assert (type(y), y.dtype) == (xp.ndarray, xp.float16)
    assert xp.allclose(y, (sums[::-1] + bias) ** 2 + 1, rtol=1e-3)
    y = sparselt.linear(x, sparselt.compress(w, dtype=xp.int8), dtype=xp.float32)
    assert xp.allclose(y, sums, atol=0.1)
    with pytest.raises(sparselt.NotSparseError, match="row 0, group 0"):
        sparselt.compress(w + 1)


@pytest.mark.simulator
def test_functions_of_numpy_and_scipy():
    w, x, sums = draw(numpy)
    gains = numpy.linspace(1, 2, 40, dtype=numpy.float32)

    def epilogue(y):
        z = numpy.where(y > 0, numpy.tanh(gains * y), numpy.float32(2) * y)
        return numpy.clip(z, -1, 0.9) + scipy.special.expit(numpy.maximum(y, gains))

    y = sparselt.linear(x, sparselt.compress(w), epilogue=epilogue, dtype="float32")
    numpy.testing.assert_allclose(y, epilogue(sums), atol=1e-4)
    with pytest.raises(TypeError, match="cannot call add.reduce"):
        sparselt.linear(x, sparselt.compress(w), epilogue=numpy.add.reduce)


class Foreign:
    def __init__(self, array):
        self.__dlpack__ = array.__dlpack__
        self.__dlpack_device__ = array.__dlpack_device__


@pytest.mark.simulator
def test_any_dlpack_array_on_the_host():
    w, x, sums = draw(numpy)
    y = sparselt.linear(Foreign(x), sparselt.compress(Foreign(w)))
    numpy.testing.assert_allclose(y, sums, atol=0.01)


@pytest.mark.simulator
def test_read_only_arrays_are_only_read():
    w, _, _ = draw(numpy)
    w.flags.writeable = False
    assert (sparselt.prune(w) == w).all()
    with pytest.raises(TypeError, match="out must be a writable"):
        sparselt.prune(w, out=w)


@pytest.mark.simulator
def test_numpy_lacks_fp8():
    with pytest.raises(TypeError, match="NumPy has no float8_e4m3"):
        sparselt.quantize(draw(numpy)[1])
