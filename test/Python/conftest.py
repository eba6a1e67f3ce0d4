"""The suite runs under sparselt-sim on CPU tensors, and on a GPU on its own."""

import pytest
import torch

import sparselt

NO_DEVICE = 77


def pytest_configure(config):
    config.addinivalue_line("markers", "gpu: needs a real GPU")
    config.addinivalue_line("markers", "simulator: needs sparselt-sim")


def pytest_sessionstart():
    try:
        sparselt.device_info()
    except RuntimeError as error:
        pytest.exit(str(error), NO_DEVICE)


def pytest_runtest_setup(item):
    absent = "gpu" if sparselt.device_info().simulated else "simulator"
    if item.get_closest_marker(absent):
        pytest.skip(f"needs the {absent}")
    torch.manual_seed(0)
