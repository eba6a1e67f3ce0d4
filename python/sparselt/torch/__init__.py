"""Sparse layers for PyTorch. See docs/pytorch.md."""

from sparselt.torch._checkpoint import CheckpointError
from sparselt.torch._load import load, without_weights
from sparselt.torch._modules import SparseGatedMLP, SparseLinear
from sparselt.torch._save import save
from sparselt.torch._sparsify import Report, sparsify

__all__ = [
    "CheckpointError",
    "Report",
    "SparseGatedMLP",
    "SparseLinear",
    "load",
    "save",
    "sparsify",
    "without_weights",
]
