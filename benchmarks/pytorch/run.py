"""Times sparselt beside dense PyTorch and PyTorch's own 2:4, on a GPU."""

import argparse
from collections.abc import Callable

import layers
import llama
import torch

# The eager ones come first: once the profiler has counted a block's kernels, it
# slows every later call to the driver.
SECTIONS: dict[str, Callable[[], None]] = {
    "eager": lambda: layers.eager(4096, 4096, [1, 16]),
    "other-eager": lambda: layers.eager(4608, 3584, [33, 100, 3000]),
    "other-epilogues": lambda: layers.epilogues(3072, 768, [8, 16384]),
    "block": lambda: layers.block(4096, 14336, [1, 16, 4096]),
    "experts": lambda: layers.experts(32, 1536, 2048, 32 * 8, even=True),
    "llama": lambda: llama.decode([1, 16]),
    "other-costs": lambda: layers.epilogue_costs(4096, 4096, 4096),
    "other-block": lambda: layers.block(3584, 18944, [3, 100, 1000]),
    "other-small-block": lambda: layers.block(2048, 5632, [1, 300]),
    "other-experts-decode": lambda: layers.experts(128, 2048, 768, 64, even=False),
    "other-experts-prefill": lambda: layers.experts(64, 2816, 2048, 24576, even=False),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefixes", nargs="*", help=f"of {', '.join(SECTIONS)}")
    prefixes = tuple(parser.parse_args().prefixes or [""])
    chosen = [run for name, run in SECTIONS.items() if name.startswith(prefixes)]
    if not chosen or not torch.cuda.is_available():
        parser.error("needs a GPU, and the start of a section's name")
    print(torch.cuda.get_device_name(), "with PyTorch", torch.__version__)
    torch.manual_seed(1)
    with torch.no_grad():
        for run in chosen:
            run()


if __name__ == "__main__":
    main()
