import pytest
import torch
from support import DEVICE, HALVES, assert_near, fp8, product, randn, sparse

import sparselt


@pytest.mark.parametrize("dtype", HALVES)
def test_prune_keeps_the_two_largest(dtype):
    # Distinct small integers leave no ties.
    magnitudes = torch.rand(2, 9, 10, 4).argsort(-1).reshape(2, 9, 40) + 1
    w = (magnitudes * torch.randn(2, 9, 40).sign()).to(DEVICE, dtype)
    expected = w * (w.abs() > 2)
    assert sparselt.prune(w).equal(expected)
    assert sparselt.prune(w, out=w) is w
    assert w.equal(expected)


def test_tiles_make_the_transpose_sparse_too():
    kept = sparselt.prune(randn(16, 24), method="tile") != 0
    assert (kept.reshape(-1, 4).sum(-1) == 2).all()
    assert (kept.T.reshape(-1, 4).sum(-1) == 2).all()


@pytest.mark.parametrize("dtype", HALVES)
@pytest.mark.parametrize("shape", [(33, 72), (3, 5, 16), (1, 8), (0, 8)])
def test_round_trip(shape, dtype):
    w = sparse(*shape, dtype=dtype)
    p = sparselt.compress(w)
    assert (p.shape, p.dtype, p.nbytes) == (shape, dtype, w.nbytes * 9 // 16)
    assert sparselt.decompress(p).equal(w)


def test_the_documented_bytes():
    w = torch.tensor([[0, 5, 0, 7, 0, 0, 0, 9]], dtype=torch.int8, device=DEVICE)
    p = sparselt.compress(w)
    assert (p.values.tolist(), p.positions.tolist()) == ([[5, 7, 0, 9]], [[0xED]])


def test_any_strides():
    w = sparse(16, 32)
    spread = torch.stack([w, w], -1)[..., 0]
    for view in (w.T.contiguous().T, spread, w.expand(2, 16, 32), w[::2]):
        assert sparselt.decompress(sparselt.compress(view)).equal(view)


def test_compress_names_the_first_dense_group():
    w = sparse(3, 8, 32)
    w[2, 5, 12:15] = w[2, 7, :4] = 1
    w[2, 5, 15] = -0.0
    place = r"row 5, group 3 \(columns 12 to 15\) has 3 non-zeros"
    with pytest.raises(sparselt.NotSparseError, match=f"not 2:4: {place}"):
        sparselt.compress(w[2])
    with pytest.raises(sparselt.NotSparseError, match=f"matrix 2, {place}"):
        sparselt.compress(w)


@pytest.mark.parametrize("function", [sparselt.prune, sparselt.compress])
def test_bad_weights(function):
    with pytest.raises(ValueError, match=r"multiple of 8, but has the shape \(4, 12\)"):
        function(randn(4, 12))
    with pytest.raises(ValueError, match="rows x k"):
        function(randn(8))
    with pytest.raises(TypeError, match="8 or 16 bits, but is float32"):
        function(randn(4, 8, dtype=torch.float32))
    with pytest.raises(TypeError, match="but is torch.int16"):
        function(randn(4, 8, dtype=torch.int16))
    with pytest.raises(TypeError, match="DLPack array, but got a list"):
        function([[0] * 8])


def test_slices_are_views():
    w = sparse(24, 64)
    p = sparselt.compress(w)
    part = p.rows(3, 20).columns(8, 48)
    assert part.values.untyped_storage() is p.values.untyped_storage()
    assert sparselt.decompress(part).equal(w[3:20, 8:48])
    x = randn(5, 40)
    assert_near(sparselt.linear(x, part), product(x, w[3:20, 8:48]), 0.005)
    with pytest.raises(ValueError, match="multiples of 8"):
        p.columns(4, 16)
    with pytest.raises(ValueError, match="no range of 24 rows"):
        p.rows(8, 32)


@pytest.mark.parametrize("name", ["int8", "fp8"])
def test_quantize(name):
    x = randn(2, 3, 72) * torch.logspace(-2, 2, 3, device=DEVICE)[:, None]
    q, scale = sparselt.quantize(x, name)
    dtype = torch.int8 if name == "int8" else fp8()
    top = 127 if name == "int8" else torch.finfo(dtype).max
    assert q.dtype == dtype
    torch.testing.assert_close(scale, x.abs().amax(-1, keepdim=True) / top)
    half_step = 0.5 if name == "int8" else (x / scale).abs() / 16 + 2**-10
    assert ((q.float() - x / scale).abs() <= half_step + 1e-4).all()


@pytest.mark.parametrize("kind", [torch.float8_e4m3fn, torch.float8_e4m3fnuz])
def test_every_e4m3_number_runs_on_every_device(kind):
    w = torch.zeros(256, 8, dtype=torch.uint8)
    w[:, 1] = torch.arange(256)
    w = w.view(kind).to(DEVICE)
    p = sparselt.compress(w, scale=3)
    assert p.dtype == fp8()
    is_lossy = kind == torch.float8_e4m3fnuz and kind != fp8()
    expected = w.float().to(fp8()) if is_lossy else w
    torch.testing.assert_close(
        sparselt.decompress(p).float() * p.scale[:, None],
        3 * expected.float(),
        rtol=0,
        atol=0,
        equal_nan=True,
    )


def test_autograd_learns_of_pruning_in_place():
    w = randn(4, 8).requires_grad_()
    loss = (w * w).sum()
    sparselt.prune(w, out=w)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()
