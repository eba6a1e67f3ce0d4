"""What the GPU is."""

from typing import NamedTuple

from sparselt import _native
from sparselt._frameworks import Array


class DeviceInfo(NamedTuple):
    name: str
    target: str
    """Such as "gfx942" or "sm_90a"."""
    dtypes: tuple[str, ...]
    """The names of those that it multiplies."""
    simulated: bool
    """Whether it is sparselt-sim, which takes host arrays."""


def device_info(array: Array | None = None) -> DeviceInfo:
    """Describes the device that runs calls on `array`, or else the current one."""
    return DeviceInfo(*_native.device_info(array))
