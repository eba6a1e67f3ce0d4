"""What the simulator's CPU tensors cannot show."""

import pytest
import torch
from support import MLP, assert_near, make_sparse, product, randn, small_model, sparse

import sparselt
from sparselt.torch import SparseGatedMLP, sparsify

pytestmark = pytest.mark.gpu


@pytest.mark.parametrize("dtype", [None, "fp8"])
@torch.no_grad()
def test_graph_capture_without_a_warm_up(dtype):
    model, x = small_model(), randn(11, 32)
    sparsify(model, dtype=dtype)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        y = model(x)
    x.copy_(randn(11, 32))
    graph.replay()
    assert y.equal(model(x))


def test_a_graph_replays_with_other_counts():
    w, x = sparse(2, 64, 64), randn(6, 64)
    p, counts = sparselt.compress(w), torch.tensor([6, 0], dtype=torch.int32).cuda()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        y = sparselt.linear(x, p, counts=counts)
    counts.copy_(torch.tensor([2, 4]))
    graph.replay()
    assert_near(y, torch.cat([product(x[:2], w[0]), product(x[2:], w[1])]))


def test_calls_queue_on_the_current_stream():
    w, x = sparse(64, 8192), randn(4, 8192)
    p, late = sparselt.compress(w), torch.zeros_like(x)
    sparselt.linear(late, p)
    torch.cuda.synchronize()
    with torch.cuda.stream(stream := torch.cuda.Stream()):
        torch.cuda._sleep(500_000_000)
        y = sparselt.linear(late.copy_(x), p)
        assert not stream.query()
    stream.synchronize()
    assert_near(y, product(x, w))


@pytest.mark.parametrize("dtype, kernels", [(None, 2), ("fp8", 4), (torch.int8, 4)])
def test_kernels_of_a_gated_block(dtype, kernels):
    mlp = SparseGatedMLP.from_dense(make_sparse(MLP(hidden=256)), dtype=dtype)
    x = randn(16, 64)
    mlp(x, x)
    cuda = torch.profiler.ProfilerActivity.CUDA
    with torch.profiler.profile(activities=[cuda]) as profile:
        mlp(x, x)
        torch.cuda.synchronize()
    on_device = torch.autograd.DeviceType.CUDA
    assert sum(event.device_type == on_device for event in profile.events()) == kernels


def test_a_model_on_the_host():
    model, x = small_model(), randn(3, 32)
    expected = model(x)
    with pytest.raises(ValueError, match="in host memory; move it to the GPU"):
        sparsify(model.cpu())
    sparsify(model, device="cuda")
    assert_near(model(x), expected)
    with pytest.raises(ValueError, match="bias is in host memory, but x is on device"):
        sparselt.linear(x, model[0].packed, torch.zeros(64))


@pytest.mark.skipif(torch.cuda.device_count() < 2, reason="needs two GPUs")
def test_another_device_than_the_current_one():
    w, x = sparse(64, 64).to("cuda:1"), randn(4, 64).to("cuda:1")
    assert_near(sparselt.linear(x, sparselt.compress(w)), product(x, w))
    assert torch.cuda.current_device() == 0
