"""Our own checkpoints. docs/pytorch.md describes the format."""

import json
import os
import tempfile
import zlib
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor, nn

from sparselt.torch._framework import TORCH
from sparselt.torch._modules import SparseGatedMLP, SparseLinear
from sparselt.torch._sparsify import join

VERSION = "1"
VERSION_KEY = "sparselt.version"
CHECKSUMS_KEY = "sparselt.crc32"


def checksum(tensor: Tensor) -> int:
    return zlib.crc32(tensor.reshape(-1).view(torch.uint8).numpy().data)


def unfused_state(model: nn.Module) -> dict[str, Tensor]:
    """The state dict that the model would have without fused MLPs."""
    state = model.state_dict(keep_vars=True)
    for name, value in state.items():
        if not isinstance(value, Tensor):
            raise TypeError(f"{name} is a {type(value).__name__}, not a tensor")
    # Children come first. Their tensors are detached, so that none counts as tied.
    for parent, module in reversed(list(model.named_modules(remove_duplicate=False))):
        if isinstance(module, SparseLinear):
            state |= {join(parent, key): t for key, t in module.state_dict().items()}
        elif isinstance(module, SparseGatedMLP):
            for key in module.state_dict():
                del state[join(parent, key)]
            for name, layer in module.layers().items():
                state |= layer.state_dict(prefix=f"{join(parent, name)}.")
    return state


def save(model: nn.Module, path: str | os.PathLike[str]) -> None:
    """Writes the model's state as a safetensors file. A failure leaves `path` alone."""
    # Of tied tensors, the first name is enough.
    names: dict[int, str] = {}
    state = unfused_state(model)
    for name, tensor in state.items():
        names.setdefault(id(tensor), name)
    tensors = {name: TORCH.to_host(state[name]) for name in names.values()}
    checksums = {name: checksum(tensor) for name, tensor in tensors.items()}
    metadata = {VERSION_KEY: VERSION, CHECKSUMS_KEY: json.dumps(checksums)}

    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise ValueError(f"{path} must be a regular file")
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".sparselt") as folder:
        draft = Path(folder, target.name)
        # safetensors would make the file private.
        draft.touch()
        mode = (target if target.exists() else draft).stat().st_mode
        safetensors.torch.save_file(tensors, draft, metadata)
        with draft.open("rb") as file:
            os.fsync(file.fileno())
        draft.chmod(mode)
        draft.replace(target)
