"""The ways in which checkpoints store the 2:4 weight of a layer."""

import torch
from torch import Tensor

import sparselt
from sparselt import _native
from sparselt._packing import Packed, scale_for_rows
from sparselt.torch._checkpoint import Checkpoint, CheckpointError, blaming
from sparselt.torch._modules import HALVES
from sparselt.torch._sparsify import join

_QUANTIZED = (
    torch.int8,
    torch.float8_e4m3fn,
    torch.float8_e4m3fnuz,
    torch.float8_e5m2,
    torch.float8_e5m2fnuz,
)

_UNSUPPORTED = {
    "row_offsets": "sparse-bitmask",
    "weight.row_offsets": "sparse-bitmask",
    "weight.bitmask": "sparse-bitmask",
    "scale_packed": "marlin-24",
    "weight_packed": "pack-quantized",
}


class LayerReader:
    """Reads the tensors of the layer `name`, whose weight is `rows` x `k`."""

    def __init__(self, checkpoint: Checkpoint, name: str, rows: int, k: int) -> None:
        self.checkpoint, self.name, self.rows, self.k = checkpoint, name, rows, k

    def find(self) -> str | None:
        """The tensor with the weight's values, unless it is a plain dense one."""
        for part, kind in _UNSUPPORTED.items():
            if self._has(part):
                raise self._refuse(part, f"the format {kind} is not supported")
        for part in ("values", "compressed"):
            if self._has(part):
                return join(self.name, part)
        return join(self.name, "weight") if self._has("weight_scale") else None

    def read(self, device: torch.device) -> Packed:
        if self._has("values"):
            weight = self._read_ours()
        elif self._has("compressed"):
            weight = self._read_bitmask()
        else:
            return self._read_quantized(device)
        scale = None if weight.scale is None else weight.scale.to(device)
        return Packed(weight.values.to(device), weight.positions.to(device), scale)

    def _read_ours(self) -> Packed:
        if not self.checkpoint.is_ours(join(self.name, "values")):
            raise self._refuse("values", "its file has no format version of sparselt")
        values = self._read_matrix("values", 2, HALVES + _QUANTIZED)
        positions = self._read_matrix("positions", 8, (torch.uint8,))
        with blaming(join(self.name, "positions")):
            _native.check_positions(positions)
        scale = self._read_scale("scale") if self._has("scale") else None
        return Packed(values, positions, scale)

    def _read_bitmask(self) -> Packed:
        """compressed-tensors' sparse-24-bitmask."""
        shape = self._read("shape").flatten().tolist()
        if shape != [self.rows, self.k]:
            raise self._refuse(
                "shape", f"it is {shape}, but the layer is {[self.rows, self.k]}"
            )
        values = self._read_matrix("compressed", 2, HALVES + _QUANTIZED)
        mask = self._read_matrix("bitmask", 8, (torch.uint8,))
        with blaming(join(self.name, "bitmask")):
            _native.convert_bitmask(mask)
        is_quantized = values.dtype in _QUANTIZED
        return Packed(values, mask, self._read_quantization() if is_quantized else None)

    def _read_quantized(self, device: torch.device) -> Packed:
        """compressed-tensors' 8-bit weights that still have their zeros."""
        weight = self._read_matrix("weight", 1, _QUANTIZED).to(device)
        scale = self._read_quantization().to(device)
        try:
            return sparselt.compress(weight, scale=scale)
        except sparselt.NotSparseError as error:
            raise self._refuse("weight", str(error)) from None

    def _read_quantization(self) -> Tensor:
        if self._has("weight_zero_point") and (
            self._read("weight_zero_point").float().any()
        ):
            raise self._refuse("weight_zero_point", "only zeros are supported")
        # Activations get a scale for each token instead of these.
        for part in ("input_scale", "input_zero_point"):
            self.checkpoint.unread.discard(join(self.name, part))
        return self._read_scale("weight_scale")

    def _read_scale(self, part: str) -> Tensor:
        scale = self._read(part)
        with blaming(join(self.name, part)):
            if not scale.is_floating_point() or not scale.float().isfinite().all():
                raise ValueError("it must have finite floats")
            result: Tensor = scale_for_rows(scale, (self.rows,))
        return result

    def _read_matrix(
        self, part: str, ratio: int, dtypes: tuple[torch.dtype, ...]
    ) -> Tensor:
        """Each of its columns stands for `ratio` dense ones."""
        tensor = self._read(part)
        if self.k % 8:
            raise self._refuse(part, f"the {self.k} inputs are no multiple of 8")
        expected = [self.rows, self.k // ratio]
        if list(tensor.shape) != expected:
            raise self._refuse(
                part, f"its shape is {list(tensor.shape)} instead of {expected}"
            )
        if tensor.dtype not in dtypes:
            raise self._refuse(part, f"{tensor.dtype} is not supported here")
        return tensor

    def _has(self, part: str) -> bool:
        return join(self.name, part) in self.checkpoint

    def _read(self, part: str) -> Tensor:
        return self.checkpoint.read(join(self.name, part))

    def _refuse(self, part: str, reason: str) -> CheckpointError:
        return CheckpointError(f"{join(self.name, part)}: {reason}")
