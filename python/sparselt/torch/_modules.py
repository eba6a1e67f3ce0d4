"""The sparse modules."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

import torch
from torch import Tensor, nn

import sparselt
from sparselt import _native
from sparselt._frameworks import DType, name_of
from sparselt._linear import IDENTITY, multiply
from sparselt._packing import E4M3, Packed, adapt, convert_e4m3
from sparselt._trace import Formula
from sparselt.torch._inspect import Gating, find_gating

Device = torch.device | str | int | None
HALVES = (torch.float16, torch.bfloat16)


def _can_run(tensor: Tensor) -> bool:
    try:
        sparselt.device_info(tensor)
    except (ValueError, RuntimeError):
        return False
    return True


def _share(size: int, rank: int, world_size: int) -> tuple[int, int]:
    """Whole runs of 8, so that the rows of one layer split like the k of the next."""
    if not 0 <= rank < world_size:
        raise ValueError(f"there is no rank {rank} among {world_size}")
    runs = -(-size // 8)
    start, stop = (8 * (runs * each // world_size) for each in (rank, rank + 1))
    return min(start, size), min(stop, size)


class SparseLinear(nn.Module):
    """An `nn.Linear` with a frozen 2:4 weight. Calling it may add a residual."""

    values: Tensor
    positions: Tensor
    scale: Tensor | None
    bias: nn.Parameter | None

    def __init__(self, weight: Packed, bias: Tensor | None = None) -> None:
        super().__init__()
        if not isinstance(weight, Packed) or len(weight.shape) != 2:
            raise TypeError("the weight must be one matrix from sparselt.compress")
        self.out_features, self.in_features = weight.shape
        self.register_buffer("values", weight.values)
        self.register_buffer("positions", weight.positions)
        self.register_buffer("scale", weight.scale)
        self.register_parameter(
            "bias", None if bias is None else nn.Parameter(bias, requires_grad=False)
        )
        self._adapt()

    @classmethod
    def from_dense(
        cls,
        layer: nn.Linear,
        *,
        dtype: DType = None,
        prune: bool = False,
        device: Device = None,
    ) -> Self:
        """Converts a layer, which stays as it is. `sparsify` has the same options."""
        weight = layer.weight.detach().to(device)
        if prune:
            weight = sparselt.prune(weight)
        bias = None if layer.bias is None else layer.bias.detach().to(device, copy=True)
        return cls(sparselt.compress(weight, dtype=dtype), bias)

    @property
    def packed(self) -> Packed:
        """The weight, for `sparselt.linear`."""
        return Packed(self.values, self.positions, self.scale)

    def forward(self, input: Tensor, residual: Tensor | None = None) -> Tensor:
        if residual is None:
            return self._multiply(input, IDENTITY)
        return self._multiply(input, Formula("y + a00", (residual,)))

    def _multiply(self, x: Tensor, formula: Formula, flags: int = 0) -> Tensor:
        # As attributes, these would take a fifth of the call's host time.
        buffers: dict[str, Any] = self._buffers
        values = buffers["values"]
        if x.dtype is not values.dtype and torch.is_autocast_enabled(x.device.type):
            is_half = values.dtype in HALVES
            x = x.to(
                values.dtype if is_half else torch.get_autocast_dtype(x.device.type)
            )
        y: Tensor = multiply(
            x,
            values,
            buffers["positions"],
            buffers["scale"],
            self._parameters["bias"],
            formula,
            flags,
        )[0]
        return y

    def shard(self, rank: int, world_size: int, dim: int) -> "SparseLinear":
        """A copy of one rank's rows (dim 0), or of its part of k (dim 1).

        The ranks' results are to be joined in the first case, and summed in the
        second, where only rank 0 has the bias.
        """
        if dim not in (0, 1):
            raise ValueError(f"dim must be 0 or 1, not {dim}")
        start, stop = _share(self.packed.shape[dim], rank, world_size)
        if dim == 0:
            return _concatenate([self._rows(start, stop)])
        bias = self.bias if rank == 0 else None
        return _concatenate([SparseLinear(self.packed.columns(start, stop), bias)])

    def _rows(self, start: int, stop: int) -> "SparseLinear":
        bias = None if self.bias is None else self.bias[start:stop]
        return SparseLinear(self.packed.rows(start, stop), bias)

    def _adapt(self) -> None:
        if name_of(self.values.dtype) in E4M3 and _can_run(self.values):
            self.values, self.scale = adapt(self.values, self.scale)

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> Self:
        """Of a cast, the weight follows only one between the 16-bit floats."""

        def move(tensor: Tensor) -> Tensor:
            result = fn(tensor)
            is_weight = any(tensor is buffer for buffer in self._buffers.values())
            may_change = tensor.dtype in HALVES and result.dtype in HALVES
            if is_weight and result.dtype != tensor.dtype and not may_change:
                return tensor.to(result.device)
            return result

        super()._apply(move, recurse)  # type: ignore[no-untyped-call]
        self._adapt()
        return self

    def _load_from_state_dict(
        self, state: dict[str, Any], prefix: str, *rest: Any
    ) -> None:
        """Keeps `copy_` from casting quantised values as if they had no scale."""
        key, scale = f"{prefix}values", f"{prefix}scale"
        ours = name_of(self.values.dtype)
        theirs = name_of(state[key].dtype) if key in state else ours
        if {ours, theirs} == set(E4M3) and scale in state:
            state[key], state[scale] = convert_e4m3(state[key], state[scale], ours)
        elif ours != theirs and {ours, theirs} != set(map(name_of, HALVES)):
            errors = rest[-1]
            errors.append(f"{key} is {theirs}, but the layer has {ours}")
            return
        super()._load_from_state_dict(state, prefix, *rest)

    def extra_repr(self) -> str:
        return (
            f"in_features={self.in_features}, out_features={self.out_features}, "
            f"bias={self.bias is not None}, dtype={self.values.dtype}"
        )


def _concatenate(layers: Sequence[SparseLinear]) -> SparseLinear:
    """One layer with the rows of all, in memory of its own."""

    def join(name: str) -> Any:
        parts = [getattr(layer, name) for layer in layers]
        return None if parts[0] is None else torch.cat(parts).detach()

    weight = Packed(join("values"), join("positions"), join("scale"))
    return SparseLinear(weight, join("bias"))


def can_fuse(gating: Gating, layers: Mapping[str, SparseLinear]) -> bool:
    """Whether the gate and the up projection can be one weight."""
    parts = [layers[name] for name in gating.gate_up]
    kinds = {(p.values.dtype, p.values.device, p.scale is None) for p in parts}
    return len(kinds) == 1 and sum(p.values.nbytes for p in parts) < 2**31


class SparseGatedMLP(nn.Module):
    """down(activation(gate(x)) * up(x)) + residual, as two matmuls.

    It comes from `from_dense`, `sparsify` or `load`.
    """

    def __init__(self, gating: Gating, layers: Mapping[str, SparseLinear]) -> None:
        super().__init__()
        self.gating = gating
        self.gate_up = _concatenate([layers[name] for name in gating.gate_up])
        self.down = layers[gating.down]

    @classmethod
    def from_dense(
        cls,
        mlp: nn.Module,
        *,
        dtype: DType = None,
        prune: bool = False,
        device: Device = None,
    ) -> Self:
        """Converts a module, which stays as it is. `sparsify` has the same options."""
        gating = find_gating(mlp)
        if gating is None:
            raise ValueError(
                f"this {type(mlp).__name__} does not compute down(f(gate(x), up(x))) "
                "with plain nn.Linear layers and an elementwise f"
            )
        layers = {
            name: SparseLinear.from_dense(
                layer, dtype=dtype, prune=prune, device=device
            )
            for name, layer in mlp.named_children()
            if isinstance(layer, nn.Linear)
        }
        return cls(gating, layers)

    def forward(
        self,
        x: Tensor | None = None,
        /,
        residual: Tensor | None = None,
        **named: Tensor,
    ) -> Tensor:
        """`x` may also come by the name that the dense module had for it."""
        if x is None:
            x = named.pop(self.gating.parameter, None)
        if x is None or named:
            raise TypeError(f"expected {self.gating.parameter}, and at most a residual")
        hidden = self.gate_up._multiply(x, self.gating.formula, _native.PAIRED)
        y: Tensor = self.down(hidden, residual)
        return y

    def layers(self) -> dict[str, SparseLinear]:
        """Views of the layers, under the names that the dense module had."""
        rows = self.gate_up.out_features // len(self.gating.gate_up)
        return {
            name: self.gate_up._rows(index * rows, (index + 1) * rows)
            for index, name in enumerate(self.gating.gate_up)
        } | {self.gating.down: self.down}

    def shard(self, rank: int, world_size: int) -> "SparseGatedMLP":
        """A copy of one rank's hidden channels. Sum the ranks' results."""
        hidden = self.down.in_features
        halves = [
            self.gate_up._rows(start, start + hidden).shard(rank, world_size, dim=0)
            for start in (0, hidden)
        ]
        if len(self.gating.gate_up) == 1:
            halves = [_concatenate(halves)]
        layers = dict(zip(self.gating.gate_up, halves, strict=True))
        layers[self.gating.down] = self.down.shard(rank, world_size, dim=1)
        return SparseGatedMLP(self.gating, layers)

    def extra_repr(self) -> str:
        return f"formula={self.gating.formula.text!r}"
