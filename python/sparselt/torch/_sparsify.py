"""Converting a whole model."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

import torch
from torch import nn
from tqdm.auto import tqdm

import sparselt
from sparselt._frameworks import DType
from sparselt.torch._inspect import find_gating, find_obstacle, find_reader
from sparselt.torch._modules import (
    HALVES,
    Device,
    SparseGatedMLP,
    SparseLinear,
    can_fuse,
)


@dataclass(repr=False)
class Report:
    """What happened to a model's linear layers, by their names before."""

    converted: list[str] = field(default_factory=list)
    fused: list[str] = field(default_factory=list)
    """The gated MLPs, whose layers are among the converted ones."""
    skipped: dict[str, str] = field(default_factory=dict)
    """The reason for each."""
    dense_bytes: int = 0
    sparse_bytes: int = 0
    """The size of the converted weights, which was `dense_bytes`."""

    def __repr__(self) -> str:
        summary = (
            f"Converted {len(self.converted)} layers from "
            f"{self.dense_bytes / 1e6:.1f} MB to {self.sparse_bytes / 1e6:.1f} MB, "
            f"fused {len(self.fused)} gated MLPs, skipped {len(self.skipped)} layers."
        )
        reasons = (f"  {name}: {reason}" for name, reason in self.skipped.items())
        return "\n".join([summary, *reasons])


def join(*names: str) -> str:
    return ".".join(filter(None, names))


def replace(model: nn.Module, name: str, module: nn.Module) -> None:
    model.set_submodule(name, module.train(model.get_submodule(name).training))


def _find_shared(model: nn.Module) -> set[str]:
    """The names of tensors whose memory the model also has under another."""
    addresses = {
        name: (tensor.device, tensor.data_ptr())
        for name, tensor in model.named_parameters(remove_duplicate=False)
        if type(tensor) is nn.Parameter and tensor.numel()
    }
    uses = Counter(addresses.values())
    return {name for name, address in addresses.items() if uses[address] > 1}


def _find_reason(model: nn.Module, name: str, shared: set[str]) -> str | None:
    """Why a layer cannot be converted, whatever its values are."""
    if not name:
        return "it is the model itself; use SparseLinear.from_dense"
    if obstacle := find_obstacle(model, name):
        return obstacle
    weight = model.get_parameter(f"{name}.weight")
    if weight.is_meta:
        return "its weight is on the meta device"
    if shared & {f"{name}.weight", f"{name}.bias"}:
        return "it is tied to another layer"
    if weight.dtype not in HALVES:
        return f"its weight is {weight.dtype}; cast the model to float16 or bfloat16"
    if weight.shape[1] % 8:
        return f"its {weight.shape[1]} inputs are no multiple of 8"
    return None


def _may_multiply(module: nn.Module) -> bool:
    """Whether it has matrices of its own, as GPT-2's layers and stacked experts do."""
    return not isinstance(module, nn.Embedding) and any(
        parameter.ndim in (2, 3) for parameter in module.parameters(recurse=False)
    )


def _find_unwanted(model: nn.Module, patterns: list[str]) -> set[nn.Module]:
    """The modules whose names end as a pattern says, and all within them."""
    unwanted: set[nn.Module] = set()
    for pattern in patterns:
        matches = [
            module
            for name, module in model.named_modules(remove_duplicate=False)
            if fnmatchcase(name, pattern) or fnmatchcase(name, f"*.{pattern}")
        ]
        if not matches:
            raise ValueError(f"skip has {pattern!r}, which matches no module")
        unwanted.update(*(module.modules() for module in matches))
    return unwanted


def _choose(model: nn.Module, skip: list[str], report: Report) -> dict[str, list[str]]:
    """The children to convert, by their parents' names."""
    shared, unwanted = _find_shared(model), _find_unwanted(model, skip)
    families: dict[str, list[str]] = {}
    for name, module in model.named_modules():
        if not isinstance(module, nn.Linear):
            if _may_multiply(module):
                report.skipped[name] = f"{type(module).__name__} is no nn.Linear"
        elif module in unwanted:
            report.skipped[name] = "it matches `skip`"
        elif reason := _find_reason(model, name, shared):
            report.skipped[name] = reason
        else:
            parent, _, child = name.rpartition(".")
            families.setdefault(parent, []).append(child)
    return families


def install(
    model: nn.Module,
    parent: str,
    layers: dict[str, SparseLinear],
    fuse: bool,
    report: Report,
) -> None:
    """Replaces some children of `parent`, or it too if they make a gated MLP.

    A `parent` that is sparse itself is refilled. Takes the layers out of `layers`.
    """
    module = model.get_submodule(parent)
    for name, layer in layers.items():
        report.converted.append(join(parent, name))
        report.dense_bytes += 2 * layer.in_features * layer.out_features
        report.sparse_bytes += layer.packed.nbytes
    may_fuse = (
        fuse and parent and not any(find_reader(model, parent, n) for n in layers)
    )
    gating = find_gating(module) if may_fuse else None
    if isinstance(module, SparseGatedMLP):
        refilled = SparseGatedMLP(module.gating, layers).train(module.training)
        module.gate_up, module.down = refilled.gate_up, refilled.down
        report.fused.append(parent)
    elif isinstance(module, SparseLinear):
        for name in "values", "positions", "scale", "bias":
            setattr(module, name, getattr(layers[""], name))
    elif gating and len(layers) == len(gating.gate_up) + 1 and can_fuse(gating, layers):
        replace(model, parent, SparseGatedMLP(gating, layers))
        report.fused.append(parent)
    else:
        for name, layer in layers.items():
            replace(module, name, layer)
    layers.clear()


def sparsify(
    model: nn.Module,
    *,
    dtype: DType = None,
    prune: bool = False,
    fuse: bool = True,
    skip: str | Iterable[str] = (),
    device: Device = None,
    progress: bool = True,
) -> Report:
    """Replaces the model's 2:4 linear layers by sparse ones, in place.

    If it fails halfway, each layer is either as it was or converted.

    Args:
        dtype: `torch.int8` or "fp8", to quantise weights and activations.
        prune: prunes by magnitude what is not 2:4, which costs accuracy.
        fuse: makes a `SparseGatedMLP` of each gated MLP.
        skip: modules to leave, by their names or the ends of those, such as
            "lm_head" or "layers.0.*_proj". Each must match one.
        device: where the model ends up. Its dense layers visit it one by one.
        progress: shows a progress bar, and prints the report.
    """
    report = Report()
    families = _choose(model, [skip] if isinstance(skip, str) else list(skip), report)
    total = sum(map(len, families.values()))
    with tqdm(total=total, desc="sparsify", unit="layer", disable=not progress) as bar:
        for parent, children in families.items():
            layers: dict[str, SparseLinear] = {}
            # Only a gated MLP needs all of its layers at once.
            waits = fuse and len(children) <= 3
            for child in children:
                try:
                    layers[child] = SparseLinear.from_dense(
                        getattr(model.get_submodule(parent), child),
                        dtype=dtype,
                        prune=prune,
                        device=device,
                    )
                except sparselt.NotSparseError as error:
                    report.skipped[join(parent, child)] = str(error)
                if not waits:
                    install(model, parent, layers, False, report)
                bar.update()
            install(model, parent, layers, waits, report)
    if device is not None:
        model.to(torch.device(device))
    if progress:
        print(report)
    return report
