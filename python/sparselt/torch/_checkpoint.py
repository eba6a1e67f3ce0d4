"""The tensors of one safetensors file, or of several with an index."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import safetensors
from torch import Tensor

from sparselt.torch._save import CHECKSUMS_KEY, VERSION, VERSION_KEY, checksum


class CheckpointError(ValueError):
    """A checkpoint is damaged, unsupported, or not that of the model."""


@contextmanager
def blaming(name: object) -> Iterator[None]:
    """Makes what goes wrong inside the fault of a tensor or a file."""
    try:
        yield
    except CheckpointError:
        raise
    except (ValueError, TypeError, safetensors.SafetensorError) as error:
        raise CheckpointError(f"{name}: {error}") from None


def _parse_table(text: str, key: str | None = None) -> dict[str, Any]:
    table = json.loads(text)
    if key and isinstance(table, dict):
        table = table.get(key)
    if not isinstance(table, dict):
        raise ValueError(f"expected a table as {key or CHECKSUMS_KEY}")
    return table


class _File:
    def __init__(self, path: Path) -> None:
        self.checksums: dict[str, Any] | None = None
        with blaming(path):
            self.tensors = safetensors.safe_open(path, "pt")
            metadata = self.tensors.metadata() or {}
            if version := metadata.get(VERSION_KEY):
                if version != VERSION:
                    raise ValueError(
                        f"it has format version {version}, and this release of "
                        f"sparselt reads version {VERSION}"
                    )
                self.checksums = _parse_table(metadata.get(CHECKSUMS_KEY, ""))


def _read_index(index: Path) -> dict[str, _File]:
    with blaming(index):
        places = _parse_table(index.read_text(), "weight_map")
    files: dict[str, _File] = {}
    for name, place in places.items():
        if not isinstance(place, str) or Path(place).name != place:
            raise CheckpointError(f"{name}: {place!r} is no file beside the index")
        if place not in files:
            if not (index.parent / place).is_file():
                raise CheckpointError(f"{name}: its file {place} is missing")
            try:
                files[place] = _File(index.parent / place)
            except CheckpointError as error:
                raise CheckpointError(f"{name}: {error}") from None
    return {name: files[place] for name, place in places.items()}


class Checkpoint:
    def __init__(self, path: Path) -> None:
        """`path` is a file, an index, or a folder with either."""
        if path.is_dir():
            index = path / "model.safetensors.index.json"
            path = index if index.exists() else path / "model.safetensors"
        if path.suffix == ".json":
            self._files = _read_index(path)
        else:
            file = _File(path)
            self._files = dict.fromkeys(file.tensors.keys(), file)
        self.unread = set(self._files)

    def __contains__(self, name: str) -> bool:
        return name in self._files

    def is_ours(self, name: str) -> bool:
        return self._files[name].checksums is not None

    def read(self, name: str) -> Tensor:
        """A copy in host memory."""
        with blaming(name):
            if name not in self:
                raise ValueError("the checkpoint lacks it")
            file = self._files[name]
            tensor: Tensor = file.tensors.get_tensor(name).clone()
            if file.checksums is not None and (
                file.checksums.get(name) != checksum(tensor)
            ):
                raise ValueError("it is damaged: its checksum does not match")
        self.unread.discard(name)
        return tensor
