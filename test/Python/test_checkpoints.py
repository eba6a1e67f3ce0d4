import json
import struct

import numpy
import pytest
import safetensors.torch
import torch
import transformers
from support import (
    DEVICE,
    ROOT,
    assert_near,
    assert_rounds_to,
    llama_config,
    make_sparse,
    product,
    randn,
    random_mask,
    small_model,
)
from torch import nn

import sparselt
from sparselt.torch import (
    CheckpointError,
    SparseLinear,
    load,
    save,
    sparsify,
    without_weights,
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.safetensors"


def assert_refused(path, message):
    model = small_model()
    before = dict(model.named_modules()), model.state_dict(keep_vars=True)
    with pytest.raises(CheckpointError, match=message):
        load(model, path)
    assert dict(model.named_modules()) == before[0]
    for name, tensor in model.state_dict(keep_vars=True).items():
        assert tensor is before[1][name]


@pytest.mark.parametrize("dtype", [None, torch.int8, "fp8"])
def test_round_trip(dtype, path):
    model, x = small_model(), randn(3, 32)
    sparsify(model, dtype=dtype)
    save(model, path)
    fresh, unfused, converted = small_model(), small_model(), small_model()
    sparsify(converted)
    assert load(fresh, path).fused == load(converted, path).fused == ["2"]
    assert load(unfused, path, fuse=False).fused == []
    assert fresh(x).equal(model(x)) and converted(x).equal(model(x))
    assert_near(unfused(x), model(x), 0.05)


@torch.no_grad()
def test_a_llama_loads_without_dense_weights(path):
    config = llama_config(tie_word_embeddings=True)
    build = transformers.AutoModelForCausalLM.from_config
    model = make_sparse(build(config, dtype=torch.bfloat16))
    sparsify(model)
    save(model, path)
    with without_weights():
        fresh = build(config).eval()
    assert all(parameter.is_meta for parameter in fresh.parameters())
    load(fresh, path.parent, device=DEVICE)
    assert fresh.lm_head.weight is fresh.model.embed_tokens.weight
    tokens = torch.randint(64, (1, 5), device=DEVICE)
    assert_near(fresh(tokens).logits, model(tokens).logits)

    with torch.device("meta"):
        hollow = build(config)
    with pytest.raises(CheckpointError, match="inv_freq.*without_weights"):
        load(hollow, path, device=DEVICE)


def new_layer(dtype=None):
    return SparseLinear.from_dense(make_sparse(nn.Linear(32, 32)), dtype=dtype)


def test_a_layer_by_itself(path):
    layer, other, x = new_layer(torch.int8), new_layer(), randn(3, 32)
    save(layer, path)
    load(other, path)
    assert other(x).equal(layer(x))


def test_a_layer_that_is_used_twice(path):
    model, other = (nn.Sequential(*[new_layer()] * 2) for _ in range(2))
    save(model, path)
    load(other, path)
    x = randn(3, 32)
    assert other(x).equal(model(x))


class Stateful(nn.Module):
    def __init__(self, state):
        super().__init__()
        self.state = state

    def get_extra_state(self):
        return self.state

    def set_extra_state(self, state):
        self.state = state


def test_extra_state(path):
    save(Stateful(torch.tensor(5)), path)
    other = Stateful(torch.tensor(1))
    load(other, path)
    assert other.state == 5
    with pytest.raises(TypeError, match="_extra_state is a dict"):
        save(Stateful({}), path)


def test_a_name_that_a_hook_made_up_is_refused(path):
    def rename(module, state, *_):
        state["gain"] = state.pop("weight")

    model = nn.LayerNorm(8)
    model.register_state_dict_post_hook(rename)
    save(model, path)
    with pytest.raises(CheckpointError, match="gain: it is no parameter"):
        load(model, path)


def test_version_1_still_loads():
    model = nn.Sequential(nn.Linear(8, 2), nn.Linear(8, 1, bias=False)).to(DEVICE)
    load(model, ROOT / "test/Python/version-1.safetensors")
    weights = [sparselt.decompress(layer.packed).tolist() for layer in model]
    assert weights == [
        [[0, 5, 0, 7, 0, 0, 0, 9], [1, -2, 0, 0, 0, 3, 4, 0]],
        [[0, 0, -127, 6, 8, 0, 0, 0]],
    ]
    assert (model[0].bias.tolist(), model[1].scale.tolist()) == ([0.5, -1], [0.25])


def test_a_failed_save_keeps_the_old_file(path, monkeypatch):
    def fill_the_disk(tensors, file, metadata):
        file.write_bytes(b"half")
        raise OSError("no space")

    path.write_bytes(b"old")
    monkeypatch.setattr(safetensors.torch, "save_file", fill_the_disk)
    with pytest.raises(OSError, match="no space"):
        save(small_model(), path)
    assert list(path.parent.iterdir()) == [path] and path.read_bytes() == b"old"


def test_damage_to_our_files(path):
    model = small_model()
    sparsify(model)
    save(model, path)
    good = path.read_bytes()
    (size,) = struct.unpack("<Q", good[:8])
    start = 8 + size + json.loads(good[8 : 8 + size])["2.w1.values"]["data_offsets"][0]
    for content, message in [
        (good[:start] + bytes([good[start] ^ 1]) + good[start + 1 :], "2.w1.values: "),
        (good[:-1], "model.safetensors: "),
        (good.replace(b'version":"1"', b'version":"2"'), "format version 2"),
        (good.replace(b"sparselt.version", b"somebody.version"), "0.values: "),
    ]:
        path.write_bytes(content)
        assert_refused(path, message)


def test_illegal_positions(path):
    model = small_model()
    sparsify(model)
    model[0].positions[3, 1] = 0x54
    save(model, path)
    assert_refused(path, "0.positions: row 3, group 3 .* do not rise")


def as_bitmask(model, dtype=torch.bfloat16):
    """The tensors of compressed-tensors. The model gets the weights they stand for."""
    tensors = {name: tensor.cpu() for name, tensor in model.state_dict().items()}
    for name, layer in model.named_modules():
        if not isinstance(layer, nn.Linear):
            continue
        rows, k = tensors.pop(f"{name}.weight").shape
        mask, w, scale = random_mask(rows, k), torch.randn(rows, k) / 4, 1
        if dtype.itemsize == 1:
            top = 127 if dtype == torch.int8 else 448
            scale = (torch.rand((rows, 1) if rows == 96 else (1,)) + 1) / top / 2
            w = (w * top).clamp(-top, top)
            tensors[f"{name}.weight_scale"] = scale
            tensors[f"{name}.input_scale"] = torch.ones(1)
        w = w.to(dtype).float()
        bits = numpy.packbits(mask.numpy(), axis=-1, bitorder="little")
        tensors[f"{name}.compressed"] = w[mask].reshape(rows, k // 2).to(dtype)
        tensors[f"{name}.bitmask"] = torch.from_numpy(bits)
        tensors[f"{name}.shape"] = torch.tensor([[rows], [k]])
        layer.weight.data.copy_(w * mask * scale)
    return tensors


def write_shards(folder, tensors):
    """The tensors of one layer end up in different files."""
    places = {name: f"{i % 3}.safetensors" for i, name in enumerate(tensors)}
    for place in set(places.values()):
        shard = {name: tensors[name] for name in tensors if places[name] == place}
        safetensors.torch.save_file(shard, folder / place)
    index = folder / "model.safetensors.index.json"
    index.write_text(json.dumps({"weight_map": places}))
    return index


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.int8, torch.float8_e4m3fn])
def test_sharded_bitmasks(dtype, tmp_path):
    dense, model, x = small_model(), small_model(), randn(3, 32)
    write_shards(tmp_path, as_bitmask(dense, dtype))
    assert load(model, tmp_path).fused == ["2"]
    for name, layer in [("0", model[0]), ("2.w1", model[2].layers()["w1"])]:
        scale = 1 if layer.scale is None else layer.scale[:, None]
        weight = sparselt.decompress(layer.packed).float() * scale
        assert_rounds_to(dense.get_submodule(name).weight, weight)
    assert_near(model(x), dense(x), 0.1)


def test_quantised_weights_with_their_zeros(path):
    w = (torch.randn(16, 32) * 99).clamp(-448, 448) * random_mask(16, 32)
    w, x = w.to(torch.float8_e4m3fn), randn(3, 32)
    tensors = {"0.weight": w, "0.weight_scale": torch.tensor([0.01])}
    safetensors.torch.save_file(tensors, path)
    model = nn.Sequential(nn.Linear(32, 16, bias=False))
    load(model, path, device=DEVICE)
    assert_near(model(x), product(x, w.to(DEVICE)) * 0.01, 0.05)


@pytest.mark.parametrize(
    "name, change, message",
    [
        ("2.w1.bitmask", lambda t: t.fill_(0x73), "row 0, group 1 .* marks 3 columns"),
        ("2.w1.bitmask", lambda t: None, "the checkpoint lacks it"),
        ("2.w1.bitmask", lambda t: t.to(torch.int8), "torch.int8 is not supported"),
        ("2.w1.shape", lambda t: t * 2, r"it is \[192, 128\]"),
        ("2.w2.compressed", lambda t: t[:8], r"its shape is \[8, 48\]"),
        ("2.w2.compressed", lambda t: t.float(), "torch.float32 is not supported"),
        ("2.w1.weight_scale", lambda t: None, "the checkpoint lacks it"),
        ("2.w1.weight_scale", lambda t: t.repeat(1, 2), "the scale must have"),
        ("2.w1.weight_scale", lambda t: t / 0, "it must have finite"),
        ("2.w1.weight_zero_point", lambda t: torch.ones(1), "only zeros"),
        ("2.w1.weight.bitmask", lambda t: torch.ones(1), "the format sparse-bitmask"),
        ("2.w1.scale_packed", lambda t: torch.ones(1), "the format marlin-24"),
        ("2.w1.weight_g_idx", lambda t: torch.ones(1), "the model has no use"),
        ("1.weight", lambda t: None, "the checkpoint lacks it"),
        ("1.weight", lambda t: t.to(torch.int8), "it is torch.int8"),
        ("0.bias", lambda t: t[:3], r"its shape is \[3\]"),
    ],
)
def test_bad_tensors_are_named(name, change, message, path):
    tensors = as_bitmask(small_model(), torch.int8)
    if (changed := change(tensors.pop(name, None))) is not None:
        tensors[name] = changed
    safetensors.torch.save_file(tensors, path)
    assert_refused(path, f"{name}: {message}")


def test_bad_indices(tmp_path):
    folder = tmp_path / "model"
    folder.mkdir()
    tensors = as_bitmask(small_model())
    safetensors.torch.save_file(tensors, tmp_path / "outside.safetensors")
    index = write_shards(folder, tensors)
    places = json.loads(index.read_text())["weight_map"]
    for place, message in [
        ("../outside.safetensors", "no file beside the index"),
        (str(tmp_path / "outside.safetensors"), "no file beside the index"),
        ("absent.safetensors", "is missing"),
        (places["0.shape"], "does not contain"),
    ]:
        index.write_text(json.dumps({"weight_map": places | {"0.bitmask": place}}))
        assert_refused(folder, f"0.bitmask: .*{message}")
    index.write_text("[]")
    assert_refused(folder, "index.json: expected a table")
