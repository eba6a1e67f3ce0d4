import copy
import io

import pytest
import torch
from support import (
    DEVICE,
    MLP,
    JointMLP,
    assert_near,
    assert_rounds_to,
    make_sparse,
    product,
    randn,
    small_model,
)
from torch import nn

from sparselt.torch import SparseGatedMLP, SparseLinear, sparsify

DTYPES = [None, torch.int8, torch.float8_e4m3fn]


@pytest.fixture
def dense():
    return make_sparse(nn.Linear(72, 40))


def converted(dtype=None):
    model = small_model()
    sparsify(model, dtype=dtype)
    return model


def test_linear(dense):
    layer, x, residual = SparseLinear.from_dense(dense), randn(3, 72), randn(3, 40)
    exact = product(x, dense.weight) + dense.bias
    assert (layer.in_features, layer.out_features) == (72, 40)
    assert_rounds_to(layer(x), exact)
    assert_rounds_to(layer(x, residual), exact + residual)


def test_autocast(dense):
    layer, x = SparseLinear.from_dense(dense), randn(3, 72).float()
    with torch.autocast(DEVICE.type, torch.bfloat16):
        assert layer(x).dtype == torch.bfloat16
        assert_near(layer(x), dense(x))


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("make", [MLP, lambda: MLP(nn.GELU("tanh"), True), JointMLP])
def test_gated_mlp(make, dtype):
    dense, x, residual = make_sparse(make()), randn(2, 3, 64), randn(2, 3, 64)
    mlp = SparseGatedMLP.from_dense(dense, dtype=dtype)
    tolerance = 0.1 if dtype else 0.01
    assert_near(mlp(x), dense(x), tolerance)
    assert_near(mlp(x, residual), dense(x) + residual, tolerance)


@pytest.mark.parametrize("dtype", DTYPES)
def test_copies(dtype):
    model, x = converted(dtype), randn(3, 32)
    expected = model(x)
    file = io.BytesIO()
    torch.save(model, file)
    file.seek(0)
    other = converted(dtype)
    other.load_state_dict(model.state_dict())
    twins = [other, copy.deepcopy(model), torch.load(file, weights_only=False)]
    twins.append(copy.deepcopy(model).cpu().to(DEVICE))
    model[0].values.view(torch.uint8).zero_()
    for twin in twins:
        assert twin(x).equal(expected)


@pytest.mark.parametrize("dtype", DTYPES)
def test_casts_spoil_nothing(dtype, dense):
    layer, x = SparseLinear.from_dense(dense, dtype=dtype), randn(3, 72)
    before, expected = copy.deepcopy(layer), layer(x)
    layer.float().type(torch.float64).half()
    assert layer.positions.equal(before.positions)
    if dtype:
        assert layer.scale.equal(before.scale)
        assert layer.values.view(torch.uint8).equal(before.values.view(torch.uint8))
    assert layer(x.half()).dtype == torch.float16
    assert_near(layer(x.half()), expected, 0.005)


def test_a_state_dict_of_another_type_is_converted_or_refused(dense):
    layer, x = SparseLinear.from_dense(dense, dtype="fp8"), randn(3, 72)
    is_fnuz = layer.values.dtype == torch.float8_e4m3fnuz
    other = torch.float8_e4m3fn if is_fnuz else torch.float8_e4m3fnuz
    state, expected = layer.state_dict(), layer(x)
    stretch = torch.finfo(other).max / torch.finfo(layer.values.dtype).max
    state["values"] = (state["values"].float() * stretch).to(other)
    state["scale"] = state["scale"] / stretch
    layer.load_state_dict(state)
    assert_near(layer(x), expected, 0.05)
    with pytest.raises(RuntimeError, match="values is int8, but the layer has float8"):
        layer.load_state_dict(SparseLinear.from_dense(dense, dtype="int8").state_dict())


def test_gradients_of_a_plain_layer(dense):
    layer = SparseLinear.from_dense(dense).requires_grad_()
    x, incoming = randn(2, 3, 72).requires_grad_(), randn(2, 3, 40)
    ours = torch.autograd.grad(layer(x), (x, layer.bias), incoming)
    theirs = torch.autograd.grad(dense(x), (x, dense.bias), incoming)
    torch.testing.assert_close(ours, theirs)


@pytest.mark.parametrize(
    "run",
    [
        lambda dense, x: SparseLinear.from_dense(dense, dtype=torch.int8)(x),
        lambda dense, x: SparseLinear.from_dense(dense, dtype="fp8")(x),
        lambda dense, x: SparseLinear.from_dense(dense)(x.detach(), x[:, :40]),
        lambda dense, x: SparseGatedMLP.from_dense(make_sparse(MLP()))(x[:, :64]),
    ],
)
def test_other_gradients_are_an_error(run, dense):
    y = run(dense, randn(3, 72).requires_grad_())
    with pytest.raises(NotImplementedError, match="gradients for the input and bias"):
        y.sum().backward()


def test_forward_mode_is_an_error(dense):
    layer, x = SparseLinear.from_dense(dense), randn(3, 72)
    with pytest.raises(NotImplementedError, match="forward-mode"):
        torch.func.jvp(layer, (x,), (x,))
