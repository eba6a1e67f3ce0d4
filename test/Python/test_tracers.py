"""torch.compile, and the other ways of recording a model."""

import pytest
import torch
from support import assert_near, assert_rounds_to, product, randn, small_model, sparse
from torch.fx.experimental.proxy_tensor import make_fx

import sparselt
from sparselt.torch import sparsify

# On the CPU, Inductor would spend most of the suite's time in the C++ compiler.
BACKEND = "aot_eager" if sparselt.device_info().simulated else "inductor"


def compiled(function):
    torch.compiler.reset()
    return torch.compile(function, fullgraph=True, dynamic=True, backend=BACKEND)


@pytest.mark.parametrize("dtype", [None, "fp8"])
@pytest.mark.parametrize("with_grad", [False, True])
def test_one_graph_serves_all_token_counts(dtype, with_grad):
    model = small_model()
    sparsify(model, dtype=dtype)
    fast = compiled(model)
    with torch.set_grad_enabled(with_grad):
        fast(randn(5, 32))
        with torch.compiler.set_stance("fail_on_recompile"):
            for x in (randn(3, 32), randn(17, 32)):
                assert_near(fast(x), model(x), 0.05 if dtype else 0.01)


def test_compiled_gradients():
    model, x = small_model(), randn(5, 32).requires_grad_()
    (expected,) = torch.autograd.grad(model(x).sum(), x)
    sparsify(model, fuse=False)
    assert_near(torch.autograd.grad(compiled(model)(x).sum(), x)[0], expected)


def test_an_epilogue_compiles():
    w, x, residual = sparse(40, 72), randn(5, 72), randn(5, 40)
    p = sparselt.compress(w)

    def epilogue(y):
        return torch.nn.functional.gelu(y) ** 2 * 0.5 + residual, sparselt.amax(y)

    y, largest = compiled(lambda x: sparselt.linear(x, p, epilogue=epilogue))(x)
    sums = product(x, w)
    assert_rounds_to(y, torch.nn.functional.gelu(sums) ** 2 * 0.5 + residual)
    assert_rounds_to(largest, sums.abs().max())


@pytest.mark.parametrize(
    "record",
    [
        lambda model, x: torch.export.export(model, (x,)).module(),
        lambda model, x: make_fx(model)(x),
        pytest.param(
            lambda model, x: torch.jit.trace(model, x),
            marks=pytest.mark.skipif(
                not hasattr(torch.jit, "trace"), reason="this PyTorch has none"
            ),
        ),
    ],
    ids=["export", "make_fx", "jit"],
)
@pytest.mark.filterwarnings("ignore")
@torch.no_grad()
def test_recordings_have_the_matmuls(record):
    model, x = small_model(), randn(5, 32)
    sparsify(model)
    assert record(model, randn(5, 32))(x).equal(model(x))


@pytest.mark.parametrize("dtype", [torch.float64, torch.complex64])
@pytest.mark.parametrize("record", [make_fx, lambda f: lambda *_: compiled(f)])
def test_recordings_have_the_row_products(record, dtype):
    dense = randn(6, 6).to(dtype).tril()
    a, beta = sparselt.row_matrix(dense.to_sparse_csr()), dense[1, 0].clone()

    def step(x, y):
        return a @ sparselt.spmm(a, x, y, alpha=2, beta=beta)

    recorded = record(step)(randn(6).to(dtype), randn(6).to(dtype))
    x, y = randn(6).to(dtype), randn(6).to(dtype)
    expected = 2 * dense @ x + beta * y
    torch.testing.assert_close(recorded(x, y), dense @ expected)
    torch.testing.assert_close(y, expected)


def test_packing_is_not_recorded_as_nothing():
    w = sparse(16, 32)
    p = sparselt.compress(w)

    def record(call):
        make_fx(lambda w: call(w))(w)

    for call in (sparselt.prune, sparselt.compress, lambda _: sparselt.decompress(p)):
        with pytest.raises(NotImplementedError, match="cannot be traced"):
            record(call)
