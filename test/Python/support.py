"""Random operands, and references that use nothing of sparselt."""

from pathlib import Path

import torch
from torch import nn

import sparselt

DEVICE = torch.device("cpu" if sparselt.device_info().simulated else "cuda")
ROOT = Path(__file__).parents[2]
HALVES = [torch.float16, torch.bfloat16]


def fp8():
    has_fnuz = "float8_e4m3fnuz" in sparselt.device_info().dtypes
    return torch.float8_e4m3fnuz if has_fnuz else torch.float8_e4m3fn


def randn(*shape, dtype=torch.bfloat16):
    return torch.randn(shape).to(DEVICE, dtype)


def random_mask(*shape):
    """Two of every four."""
    order = torch.rand(*shape[:-1], shape[-1] // 4, 4).argsort(-1)
    return (order < 2).reshape(shape)


def sparse(*shape, dtype=torch.bfloat16):
    """Has both signs of zero, and groups with fewer than two non-zeros."""
    mask = random_mask(*shape) & (torch.rand(shape) > 0.1)
    return (torch.randn(shape) * mask * (2 / shape[-1]) ** 0.5).to(DEVICE, dtype)


def make_sparse(model, dtype=torch.bfloat16):
    model.to(DEVICE, dtype)
    for layer in model.modules():
        if isinstance(layer, nn.Linear) and layer.in_features % 4 == 0:
            layer.weight.data = sparse(*layer.weight.shape, dtype=dtype)
    return model.eval()


def product(x, w):
    return x.double() @ w.double().mT


def assert_rounds_to(actual, exact):
    """Allows one rounding to the dtype of `actual`, and f32's own errors."""
    torch.testing.assert_close(
        actual.double(),
        exact.double(),
        rtol=max(torch.finfo(actual.dtype).eps, 1e-4),
        atol=1e-4,
    )


def assert_near(actual, expected, tolerance=0.02):
    """For results that were rounded on the way, or quantised."""
    assert actual.shape == expected.shape
    error = (actual.double() - expected.double()).norm() / expected.double().norm()
    assert error < tolerance


class MLP(nn.Module):
    """Its layers have other names than in transformers, and another order."""

    def __init__(self, activation=nn.functional.silu, bias=False, hidden=96):
        super().__init__()
        self.w2 = nn.Linear(hidden, 64, bias)
        self.w3 = nn.Linear(64, hidden, bias)
        self.w1 = nn.Linear(64, hidden, bias)
        self.activation = activation

    def forward(self, x):
        return self.w2(self.w3(x) * self.activation(self.w1(x)))


class JointMLP(nn.Module):
    def __init__(self):
        super().__init__()
        self.both = nn.Linear(64, 192)
        self.down = nn.Linear(96, 64)

    def forward(self, x):
        gate, up = self.both(x).chunk(2, dim=-1)
        return self.down(up * nn.functional.gelu(gate))


def small_model():
    return make_sparse(nn.Sequential(nn.Linear(32, 64), nn.LayerNorm(64), MLP()))


def llama_config(**options):
    import transformers

    return transformers.LlamaConfig(
        vocab_size=64,
        hidden_size=64,
        intermediate_size=96,
        num_hidden_layers=2,
        num_attention_heads=4,
        num_key_value_heads=2,
        **options,
    )
