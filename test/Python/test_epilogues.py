import math

import pytest
import torch
from support import assert_rounds_to, product, randn, sparse
from torch.nn import functional

import sparselt
from sparselt._trace import trace


@pytest.fixture
def layer():
    """Runs an epilogue in f32, and has the exact sums."""
    w, x = sparse(40, 72), randn(2, 3, 72)
    p = sparselt.compress(w)

    def run(epilogue, *operands, **options):
        options.setdefault("dtype", torch.float32)
        return sparselt.linear(x, p, None, epilogue, operands, **options)

    run.sums = product(x, w)
    return run


def in_place(y):
    twin = y = y * 1
    y += 2
    functional.relu(y, inplace=True).mul_(3)
    return twin


FUNCTIONS = {
    "operators": lambda y: (y * y + 1, 2 - y / 3, 1 / (abs(y) + 1), -(+y), 2**y),
    "powers": lambda y: [
        (abs(y) + 1) ** e for e in (-2, -1, -0.5, 0.5, 1, 2, 3, 4, 1.7)
    ],
    "comparisons": lambda y: (
        torch.where((y > 0.5) | (y <= -1), y, 7.0),
        y * ((y >= 0) & ~(y < 1)),
        y * (y == y) + (y != y),
    ),
    "booleans": lambda y: (
        y * ((y > 0) + (y > 1)),
        y * sum([y > 0, y > 1]),
        y * ((y > 0) ^ (y > 1)),
        y * ~((y > -1) * (y < 1)),
        y.masked_fill((y / (y > 0)).isinf(), 3) * y.log().isfinite(),
    ),
    "activations": lambda y: (
        functional.gelu(y),
        functional.gelu(y, approximate="tanh"),
        functional.silu(y),
        torch.nn.ReLU()(y),
        functional.leaky_relu(y, 0.2),
        functional.sigmoid(y),
    ),
    "more activations": lambda y: (
        functional.elu(y, 0.5),
        functional.softplus(y, beta=2),
        functional.mish(y),
        functional.hardswish(y * 4),
        functional.hardsigmoid(y * 4),
        functional.relu6(y * 4),
        functional.hardtanh(y),
    ),
    "exponentials": lambda y: (
        y.exp() + y.exp2() + y.expm1(),
        y.abs().log() + y.abs().log2() + y.abs().log10() + y.abs().log1p(),
        y.tanh() + torch.special.erf(y),
    ),
    "others": lambda y: (
        y.sin() - y.cos(),
        y.floor() + y.ceil() + torch.round(y) + y.sign(),
        y.clamp(-1, 0.5) + y.clamp(min=0) + y.clip(max=0),
        torch.maximum(y, y.square()) + torch.minimum(y, y.reciprocal()),
        y.abs().sqrt() + (y.abs() + 1).rsqrt(),
    ),
    "yet others": lambda y: (
        y.sinh() + 2 * y.cosh() + functional.logsigmoid(y),
        (y * 3).trunc().to(torch.float32),
        torch.max(y, torch.zeros_like(y)) + y.min(torch.ones_like(y)),
    ),
    "in place": lambda y: (in_place(y),),
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_functions_mean_what_they_do_on_tensors(name, layer):
    function = FUNCTIONS[name]
    sums = layer(lambda y: y).double()
    for actual, exact in zip(layer(function), function(sums), strict=True):
        assert_rounds_to(actual, exact)


def test_our_own_functions(layer):
    def ours(y):
        smooth = sparselt.erf(y) + sparselt.sigmoid(y) * sparselt.rsqrt(y * y + 1)
        return sparselt.where(y > 0, sparselt.silu(y), smooth + sparselt.relu(-y))

    y = layer.sums
    smooth = y.erf() + y.sigmoid() * (y * y + 1).rsqrt()
    assert_rounds_to(layer(ours), torch.where(y > 0, y * y.sigmoid(), smooth - y))


@pytest.mark.parametrize(
    "shape", [(), (40,), (3, 1), (2, 3, 1), (2, 1, 40), (3, 40), (2, 3, 40)]
)
def test_operands_broadcast(shape, layer):
    a = randn(*shape)
    assert_rounds_to(layer(lambda y: a - y * a), a - layer.sums * a)
    assert_rounds_to(layer(lambda y, b: b.exp() * y, a), a.double().exp() * layer.sums)


def test_operands_of_other_types(layer):
    mask, gains = randn(3, 40) > 0, randn(40).double()
    y = layer(lambda y: torch.where(mask, y.float(), gains))
    assert_rounds_to(y, torch.where(mask, layer.sums, gains))
    y = layer(lambda y, other: y * (~other + (mask & (y > 0))), mask)
    assert_rounds_to(y, layer.sums * (~mask | (layer.sums > 0)))


def test_operands_may_go_unused(layer):
    assert_rounds_to(layer(lambda y, *_: y, randn(40), 2), layer.sums)


def test_integers_have_no_bitwise_operators(layer):
    with pytest.raises(TypeError, match="bitwise_and takes only booleans"):
        layer(lambda y, bits: y * (bits & 2), randn(40).int())


def test_a_changing_number_is_neither_stale_nor_in_the_text(layer):
    def epilogue(y):
        return y * gain + 2

    texts = set()
    for gain in (2, -0.25, 0):
        assert_rounds_to(layer(epilogue), layer.sums * gain + 2)
        texts.add(trace(epilogue, False, ())[0].text)
    assert len(texts) == 1


def test_more_numbers_than_operands(layer):
    def epilogue(y):
        for step in range(30):
            y = y * 0.9 + step
        return y.clamp(-math.inf, math.inf) * -1e-3

    assert_rounds_to(layer(epilogue), epilogue(layer.sums))


def test_shared_values_are_computed_once(layer):
    def epilogue(y):
        for _ in range(40):
            y = y + y - y
        return y

    assert_rounds_to(layer(epilogue), layer.sums)


def test_several_results(layer):
    dtypes = (torch.bfloat16, torch.float16, None)
    y, before, largest = layer(
        lambda y: (sparselt.relu(y), y, sparselt.amax(y - 1)), dtype=dtypes
    )
    assert (y.dtype, before.dtype, largest.dtype) == (*dtypes[:2], torch.float32)
    assert_rounds_to(y, layer.sums.relu())
    assert_rounds_to(before, layer.sums)
    assert_rounds_to(largest, (layer.sums - 1).abs().max())

    layer(lambda y: (y, sparselt.amax(y / 8)), dtype=None, out=(before, largest))
    assert_rounds_to(largest, layer.sums.abs().max() / 8)


@pytest.mark.parametrize(
    "epilogue, error, message",
    [
        (lambda y: y if y > 0 else 0, TypeError, "use sparselt.where"),
        (lambda y: max(y, 0), TypeError, "use sparselt.where"),
        (lambda y: math.exp(y), TypeError, "not those of `math`"),
        (lambda y: torch.softmax(y, -1), TypeError, "cannot call softmax"),
        (lambda y: torch.add(y, 1, alpha=2), TypeError, "no options"),
        (lambda y: torch.max(y, -1), TypeError, "reduces none"),
        (lambda y: y.to(torch.int8), TypeError, "cannot cast to int8"),
        (lambda y: y.sum(), AttributeError, "no 'sum'"),
        (lambda y: None, TypeError, "not with a NoneType"),
        (lambda y: sparselt.amax(y), TypeError, "first result must be elementwise"),
        (lambda y: y / sparselt.amax(y), TypeError, "not with a Maximum"),
        (lambda y: y + randn(7), ValueError, r"\(7,\), which does not broadcast"),
        (lambda y: y + randn(40).cfloat(), TypeError, "but is torch.complex64"),
        (lambda y: sum((randn(40) for _ in range(40)), y), ValueError, "at most 32"),
    ],
)
def test_errors_name_their_cause(epilogue, error, message, layer):
    with pytest.raises(error, match=message):
        layer(epilogue)
