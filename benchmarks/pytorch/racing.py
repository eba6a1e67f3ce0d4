"""Timing contestants against each other, once their results agree."""

import statistics
import time
from collections.abc import Callable, Mapping

import torch
from torch import Tensor

Call = Callable[[], Tensor]

ROUNDS = 9
ROUND_SECONDS = 0.02


def capture(call: Call) -> Call:
    """The same as the replay of a graph."""
    call()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = call()

    # A graph does not keep the tensors alive that it reads.
    def replay(_: Call = call) -> Tensor:
        graph.replay()
        return result

    return replay


def count_kernels(call: Call) -> int:
    activities = [torch.profiler.ProfilerActivity.CUDA]
    with torch.profiler.profile(activities=activities, acc_events=True) as profile:
        call()
        torch.cuda.synchronize()
    return sum(event.device_type.name == "CUDA" for event in profile.events())


def _time(call: Call, count: int) -> float:
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(count):
        call()
    torch.cuda.synchronize()
    return (time.perf_counter() - start) / count


def race(title: str, calls: Mapping[str, Call], tolerance: float = 0.1) -> None:
    """Prints the median wall time of each. The first is the reference."""
    reference, *others = (call().double() for call in calls.values())
    errors = [float((other - reference).norm() / reference.norm()) for other in others]
    if not all(error <= tolerance for error in errors):
        raise ArithmeticError(f"{title}: the relative errors are {errors}")

    counts = {
        name: max(round(ROUND_SECONDS / _time(call, 5)), 5)
        for name, call in calls.items()
    }
    rounds = [
        [_time(call, counts[name]) for name, call in calls.items()]
        for _ in range(ROUNDS)
    ]
    times = [statistics.median(column) for column in zip(*rounds, strict=True)]
    print(title)
    for name, seconds, error in zip(calls, times, [0.0, *errors], strict=True):
        speed = times[0] / seconds
        print(f"  {name:24}{seconds * 1e6:10.1f} us{speed:7.2f}x  error {error:.0e}")
