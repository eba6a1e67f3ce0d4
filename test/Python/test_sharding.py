import pytest
import torch
from support import MLP, JointMLP, assert_near, make_sparse, randn
from torch import distributed, nn

from sparselt.torch import SparseGatedMLP, SparseLinear


@pytest.mark.parametrize("dtype", [None, torch.int8])
def test_uneven_shards_of_a_layer(dtype):
    dense, x = make_sparse(nn.Linear(56, 42)), randn(5, 56)
    layer = SparseLinear.from_dense(dense, dtype=dtype)
    rows = [layer.shard(rank, 3, dim=0) for rank in range(3)]
    assert_near(torch.cat([shard(x) for shard in rows], -1), dense(x))
    columns = [layer.shard(rank, 3, dim=1) for rank in range(3)]
    parts = x.split([shard.in_features for shard in columns], -1)
    assert_near(sum(s(part) for s, part in zip(columns, parts, strict=True)), dense(x))
    for shards in (rows, columns):
        held = sum(shard.values.untyped_storage().nbytes() for shard in shards)
        assert held == layer.values.nbytes


def run_rank(rank, store):
    distributed.init_process_group("gloo", f"file://{store}", rank=rank, world_size=2)
    torch.manual_seed(0)
    for dense in (make_sparse(MLP(bias=True, hidden=88)), make_sparse(JointMLP())):
        x = randn(5, 64)
        shard = SparseGatedMLP.from_dense(dense).shard(rank, 2)
        y = shard(x, x if rank == 0 else None).float()
        distributed.all_reduce(y)
        assert_near(y, dense(x) + x, 0.01)
    distributed.destroy_process_group()


def test_an_mlp_on_two_processes(tmp_path, monkeypatch):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    torch.multiprocessing.spawn(run_rank, (tmp_path / "store",), nprocs=2)
