from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from support import (
    DEVICE,
    HALVES,
    assert_near,
    assert_rounds_to,
    fp8,
    product,
    randn,
    sparse,
)
from torch.nn import functional

import sparselt


@pytest.fixture
def w():
    return sparse(40, 72)


@pytest.fixture
def p(w):
    return sparselt.compress(w)


@pytest.mark.parametrize("dtype", HALVES)
@pytest.mark.parametrize("tokens", [(), (1,), (33,), (2, 1, 3), (0,), (2, 0)])
def test_shapes_and_strides_are_those_of_torch(tokens, dtype):
    w, x = sparse(40, 72, dtype=dtype), randn(*tokens, 72, dtype=dtype)
    bias = randn(40, dtype=dtype)
    y = sparselt.linear(x, sparselt.compress(w), bias)
    assert (y.dtype, y.stride()) == (dtype, functional.linear(x, w).stride())
    assert_rounds_to(y, product(x, w) + bias)


@pytest.mark.parametrize(
    "view",
    [
        lambda: randn(72, 6).T,
        lambda: randn(6, 144)[:, ::2],
        lambda: randn(6, 80)[:, 1:73],
        lambda: randn(3, 4, 72)[:, :2],
        lambda: randn(3, 2, 72).transpose(0, 1),
        lambda: randn(1, 72).expand(6, 72),
        lambda: randn(6, 1).expand(6, 72),
    ],
)
def test_any_strides_of_x(view, w, p):
    x = view()
    assert_rounds_to(sparselt.linear(x, p), product(x, w))


@pytest.mark.parametrize("rows, k", [(1, 8), (16, 8192), (5, 0)])
def test_extreme_weights(rows, k):
    w, x, bias = sparse(rows, max(k, 8))[:, :k], randn(3, k), randn(rows)
    y = sparselt.linear(x, sparselt.compress(w), bias)
    assert_rounds_to(y, product(x, w) + bias)


def test_out(w, p):
    x, wide = randn(6, 72), torch.zeros(6, 50, device=DEVICE)
    out = wide[:, 5:45]
    assert sparselt.linear(x, p, out=out) is out
    assert_rounds_to(wide, functional.pad(product(x, w), (5, 5)))


def test_out_may_overlap_what_is_read():
    w, x = sparse(512, 512), randn(40, 512)
    expected = product(x, w) + x + x[:1]
    sparselt.linear(x, sparselt.compress(w), None, lambda y: y + x + x[:1], out=x)
    assert_rounds_to(x, expected)


def test_integer_sums_are_exact():
    w = (sparse(24, 4096) * 2000).clamp(-127, 127).to(torch.int8).abs()
    x = torch.randint(100, 128, (3, 4096), dtype=torch.int8, device=DEVICE)
    y = sparselt.linear(x, sparselt.compress(w), dtype=torch.int32)
    assert y.double().equal(product(x, w))


@pytest.mark.parametrize("dtype", [torch.int8, "fp8"])
def test_quantised(dtype, w):
    x, bias = randn(7, 72), randn(40)
    p = sparselt.compress(w, dtype=dtype)
    q, scale = sparselt.quantize(x, dtype)
    exact = product(q, sparselt.decompress(p)) * scale * p.scale + bias
    assert_near(sparselt.linear(q, p, bias, x_scale=scale), exact, 0.001)
    y = sparselt.linear(x, p, bias)
    assert y.dtype == x.dtype
    assert_near(y, exact, 0.004)
    assert_near(y, product(x, w) + bias, 0.05)
    assert_near(sparselt.linear(x, p, bias, fast_accumulation=True), exact, 0.01)


def test_fp8_results_saturate(w, p):
    x = randn(7, 72) * 400
    y = sparselt.linear(x, p, dtype="fp8")
    top = torch.finfo(fp8()).max
    assert y.float().abs().max() == top
    assert_rounds_to(y, product(x, w).clamp(-top, top))


def test_gated(w, p):
    x, bias = randn(2, 3, 72), randn(40)
    gate, up = (product(x, w) + bias).chunk(2, -1)
    y = sparselt.linear(x, p, bias, gated=True)
    assert_rounds_to(y, functional.silu(gate) * up)
    y = sparselt.linear(x, p, bias, lambda g, u: sparselt.gelu(g) * u, gated=True)
    assert_rounds_to(y, functional.gelu(gate) * up)


def test_batches():
    w, x, bias = sparse(3, 24, 32), randn(3, 5, 32), randn(3, 24)
    y = sparselt.linear(x, sparselt.compress(w), bias)
    assert_rounds_to(y, product(x, w) + bias[:, None])


@pytest.mark.parametrize("dtype", [None, "fp8"])
@pytest.mark.parametrize("gated", [False, True])
def test_experts(gated, dtype):
    w, x, bias = sparse(4, 48, 64), randn(25, 64), randn(4, 48)
    gains, routing = randn(4, 1, 1), randn(25, 1)
    counts = torch.tensor([3, 0, 21, 1], dtype=torch.int32, device=DEVICE)
    y = sparselt.linear(
        x,
        sparselt.compress(w, dtype=dtype),
        bias,
        (lambda g, u: (g - 2 * u) * gains * routing)
        if gated
        else (lambda y: y * gains * routing),
        gated=gated,
        counts=counts,
    )
    experts = torch.arange(4, device=DEVICE).repeat_interleave(counts)
    sums = product(x[:, None], w[experts])[:, 0] + bias[experts]
    if gated:
        sums = sums[:, :24] - 2 * sums[:, 24:]
    assert_near(y, sums * gains[experts, 0] * routing, 0.05 if dtype else 0.004)


def test_threads_share_arrays(w, p):
    x = randn(16, 72)
    with ThreadPoolExecutor(4) as pool:
        rows = list(pool.map(lambda i: sparselt.linear(x[i:], p)[0], range(16)))
    assert_rounds_to(torch.stack(rows), product(x, w))


def test_counts_and_a_bias_of_64_bits():
    w, x, bias = sparse(3, 8, 72), randn(4, 72), randn(8).double()
    experts = torch.tensor([0, 2, 2, 2], device=DEVICE)
    y = sparselt.linear(x, sparselt.compress(w), bias, counts=experts.bincount())
    assert_rounds_to(y, product(x[:, None], w[experts])[:, 0] + bias)


def test_errors_name_their_cause(w, p):
    x = randn(6, 72)
    counts = torch.tensor([6, 0], device=DEVICE)
    stack = sparselt.compress(sparse(2, 8, 72))

    def refused(error, message, *arguments, **options):
        with pytest.raises(error, match=message):
            sparselt.linear(*arguments, **options)

    refused(TypeError, "must come from sparselt.compress", x, w)
    refused(TypeError, "x must be bfloat16, but is float16", x.half(), p)
    refused(ValueError, r"\(6, 64\), which does not fit .* \(40, 72\)", x[:, :64], p)
    refused(ValueError, "x is no plain array in memory: .*meta$", x.to("meta"), p)
    refused(ValueError, "x needs an axis", x[0, 0], p)
    refused(ValueError, r"bias has the shape \(39,\)", x, p, randn(39))
    refused(ValueError, r"out must have the shape \(6, 40\)", x, p, out=randn(5, 40))
    refused(ValueError, "out must be contiguous", x, p, out=randn(6, 80)[:, ::2])
    refused(ValueError, "as many up rows", x, p.rows(0, 39), gated=True)
    refused(ValueError, "must have 3 axes", x, p, counts=counts.int())
    refused(TypeError, "counts must be int32, but", x, stack, counts=counts.short())
    refused(TypeError, "x must be bfloat16, but is torch.float64", x.double(), p)
    refused(TypeError, "operands must be a tuple", x, p, None, torch.add, randn(1, 40))
    refused(ValueError, r"shape \(2,\)", x, stack, counts=counts.int()[:1])
    refused(ValueError, "last axis of 1", x, p, x_scale=randn(40))
    broken = sparselt.Packed(p.values, p.positions[:, :4])
    refused(ValueError, r"positions must have the shape \(40, 9\)", x, broken)


def test_views_that_pytorch_negates_lazily(w, p):
    x = randn(5, 72)
    one = torch.tensor(2j, device=DEVICE).conj().imag
    assert one.is_neg()
    y = sparselt.linear(x._neg_view(), p, epilogue=lambda y: y + one)
    assert_near(y, -product(x, w) - 2)
    with pytest.raises(ValueError, match="negated"):
        sparselt.linear(x, p, out=y._neg_view())
