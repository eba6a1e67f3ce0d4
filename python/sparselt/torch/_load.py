"""Filling a model from a checkpoint: first all is read, then the model changes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from sparselt.torch._checkpoint import Checkpoint, CheckpointError
from sparselt.torch._formats import LayerReader
from sparselt.torch._inspect import find_obstacle
from sparselt.torch._modules import Device, SparseGatedMLP, SparseLinear, can_fuse
from sparselt.torch._save import unfused_state
from sparselt.torch._sparsify import Report, install, join

_EXTRA_STATE = "_extra_state"

Families = dict[str, dict[str, SparseLinear]]
"""Layers, by their parents' names and their own."""


@contextmanager
def without_weights() -> Iterator[None]:
    """Modules that any thread makes meanwhile get parameters without memory.

    Unlike under `torch.device("meta")`, their buffers are real, since checkpoints
    leave some of those out.
    """

    def to_meta(module: nn.Module, name: str, parameter: nn.Parameter) -> Any:
        if parameter.is_meta:
            return parameter
        return nn.Parameter(parameter.to("meta"), parameter.requires_grad)

    with nn.modules.module.register_module_parameter_registration_hook(to_meta):
        yield


def _list_layers(
    module: nn.Module, parent: str = ""
) -> Iterator[tuple[str, str, nn.Linear | SparseLinear]]:
    """Each linear layer, after its parent's name and its own."""
    if isinstance(module, SparseLinear):
        yield parent, "", module
    children = (
        module.layers() if isinstance(module, SparseGatedMLP) else module._modules
    )
    for name, child in children.items():
        if isinstance(child, (nn.Linear, SparseLinear)):
            yield parent, name, child
        elif child is not None:
            yield from _list_layers(child, join(parent, name))


class _Loader:
    def __init__(self, model: nn.Module, path: Path, device: Device) -> None:
        self.model = model
        self.checkpoint = Checkpoint(path)
        self.device = device
        self.unfilled = unfused_state(model)

    def place(self, old: Tensor) -> torch.device:
        if self.device is not None:
            return torch.device(self.device)
        return torch.device("cpu") if old.is_meta else old.device

    def read_like(self, name: str, old: Tensor) -> Tensor:
        tensor = self.checkpoint.read(name)
        if tensor.shape != old.shape:
            raise CheckpointError(
                f"{name}: its shape is {list(tensor.shape)} "
                f"instead of {list(old.shape)}"
            )
        is_wide_float = [
            t.is_floating_point() and t.itemsize > 1 for t in (tensor, old)
        ]
        if tensor.dtype != old.dtype and not all(is_wide_float):
            raise CheckpointError(
                f"{name}: it is {tensor.dtype} instead of {old.dtype}"
            )
        return tensor.to(self.place(old))

    def read_layer(
        self, parent: str, child: str, old: nn.Linear | SparseLinear
    ) -> SparseLinear | None:
        """None if the layer is dense, in the model and in the checkpoint."""
        name = join(parent, child)
        reader = LayerReader(self.checkpoint, name, old.out_features, old.in_features)
        found = reader.find()
        if found is None:
            if isinstance(old, SparseLinear):
                raise CheckpointError(
                    f"{join(name, 'values')}: the checkpoint lacks it"
                )
            return None
        if isinstance(old, nn.Linear) and (obstacle := find_obstacle(self.model, name)):
            raise CheckpointError(f"{found}: its layer cannot be sparse: {obstacle}")
        weight = reader.read(
            self.place(old.weight if isinstance(old, nn.Linear) else old.values)
        )
        bias = (
            None if old.bias is None else self.read_like(join(name, "bias"), old.bias)
        )
        for key in old.state_dict():
            del self.unfilled[join(name, key)]
        return SparseLinear(weight, bias)

    def read_layers(self) -> Families:
        families: Families = {}
        for parent, child, old in _list_layers(self.model):
            if layer := self.read_layer(parent, child, old):
                families.setdefault(parent, {})[child] = layer
        for parent, layers in families.items():
            module = self.model.get_submodule(parent)
            if isinstance(module, SparseGatedMLP) and not can_fuse(
                module.gating, layers
            ):
                names = " and ".join(join(parent, n) for n in module.gating.gate_up)
                raise CheckpointError(f"{names}: they differ in type, but are fused")
        return families

    def check_names(self) -> None:
        """Hooks may put anything in a state dict."""
        held: dict[str, Tensor] = dict(
            self.model.named_parameters(remove_duplicate=False)
        )
        held.update(self.model.named_buffers(remove_duplicate=False))
        for name in self.unfilled:
            if name not in held and name.rpartition(".")[2] != _EXTRA_STATE:
                raise CheckpointError(f"{name}: it is no parameter or buffer")

    def read_rest(self) -> dict[str, Tensor]:
        """Tied tensors stay tied, unless the checkpoint tells them apart."""
        state: dict[str, Tensor] = {}
        first: dict[int, Tensor] = {}
        for name, old in self.unfilled.items():
            if name in self.checkpoint:
                new = self.read_like(name, old)
                if isinstance(old, nn.Parameter):
                    new = nn.Parameter(new, old.requires_grad)
                twin = first.setdefault(id(old), new)
                state[name] = twin if twin is new or twin.equal(new) else new
        for name, old in self.unfilled.items():
            if id(old) not in first:
                raise CheckpointError(f"{name}: the checkpoint lacks it")
            state.setdefault(name, first[id(old)])
        return state

    def check_leftovers(self) -> None:
        if self.checkpoint.unread:
            raise CheckpointError(
                f"{min(self.checkpoint.unread)}: the model has no use for it"
            )
        expected = self.model.state_dict()
        for name, buffer in self.model.named_buffers():
            if buffer.is_meta and name not in expected:
                raise CheckpointError(
                    f"{name}: it is on the meta device, and in no checkpoint; "
                    "make the model under sparselt.torch.without_weights()"
                )


def load(
    model: nn.Module,
    path: str | os.PathLike[str],
    *,
    device: Device = None,
    fuse: bool = True,
) -> Report:
    """Fills `model` from a checkpoint, whose sparse layers replace the model's.

    Tensors keep the checkpoint's dtypes. A `CheckpointError` leaves the model as
    it was.

    Args:
        model: dense or converted. Make it under `without_weights` to save memory.
        path: a file of `save` or of compressed-tensors, the index of sharded
            files, or a folder with either.
        device: where the model ends up. By default each tensor stays where it is.
        fuse: makes a `SparseGatedMLP` of each gated MLP.
    """
    if isinstance(model, nn.Linear):
        raise TypeError("an nn.Linear cannot replace itself; load into a SparseLinear")
    loader = _Loader(model, Path(path), device)
    families = loader.read_layers()
    loader.check_names()
    rest = loader.read_rest()
    loader.check_leftovers()

    for name, tensor in rest.items():
        parent, _, attribute = name.rpartition(".")
        if attribute == _EXTRA_STATE:
            model.get_submodule(parent).set_extra_state(tensor)
        else:
            setattr(model.get_submodule(parent), attribute, tensor)
    report = Report()
    for parent, layers in families.items():
        install(model, parent, layers, fuse, report)
    if device is not None:
        model.to(torch.device(device))
    return report
