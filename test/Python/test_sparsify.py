import copy
import gc
import weakref

import pytest
import torch
import transformers
from support import (
    DEVICE,
    MLP,
    assert_near,
    llama_config,
    make_sparse,
    randn,
    small_model,
)
from torch import nn

import sparselt
from sparselt.torch import SparseGatedMLP, SparseLinear, sparsify


@torch.no_grad()
def test_llama(capsys):
    config = llama_config(tie_word_embeddings=True)
    model = make_sparse(transformers.LlamaForCausalLM(config))
    tokens = torch.randint(64, (2, 5), device=DEVICE)
    expected = model(tokens).logits
    dense = weakref.ref(model.model.layers[0].mlp.up_proj.weight)

    gc.disable()
    try:
        report = sparsify(model)
        assert dense() is None
    finally:
        gc.enable()
    assert len(report.converted) == 14
    assert report.fused == ["model.layers.0.mlp", "model.layers.1.mlp"]
    assert report.skipped == {"lm_head": "it is tied to another layer"}
    held = sum(b.untyped_storage().nbytes() for b in model.model.layers.buffers())
    assert held == report.sparse_bytes == report.dense_bytes * 9 // 16
    assert not any(module.training for module in model.modules())
    assert_near(model(tokens).logits, expected, 0.03)
    assert model.generate(tokens, max_new_tokens=2, min_new_tokens=2).shape == (2, 7)
    printed = capsys.readouterr()
    assert "14/14" in printed.err and "lm_head: it is tied" in printed.out


def test_it_prunes_only_when_asked():
    model = nn.Sequential(nn.Linear(32, 16)).to(DEVICE, torch.float16)
    dense, weight = model[0], model[0].weight.clone()
    assert "not 2:4: row 0, group 0" in sparsify(model).skipped["0"]
    assert model[0] is dense
    assert sparsify(model, prune=True).converted == ["0"]
    assert sparselt.decompress(model[0].packed).equal(sparselt.prune(weight))
    assert dense.weight.equal(weight)


def test_what_it_skips():
    class Subclass(nn.Linear):
        pass

    names = ["hooked", "tied", "twin", "meta", "f32", "unwanted", "fine"]
    model = nn.ModuleDict({name: nn.Linear(16, 8) for name in names})
    model.update({"subclass": Subclass(16, 8), "odd": nn.Linear(12, 8)})
    model["encoder"] = nn.TransformerEncoderLayer(16, 2, 16)
    make_sparse(model)
    model["hooked"].register_forward_hook(lambda *_: None)
    model["twin"].weight = model["tied"].weight
    model["meta"].to("meta")
    model["f32"].float()

    report = sparsify(model, skip="unw*")
    assert report.converted == ["fine"]
    for name, reason in {
        "hooked": "hooks",
        "tied": "tied",
        "twin": "tied",
        "meta": "meta device",
        "f32": "torch.float32",
        "unwanted": "`skip`",
        "subclass": "a Subclass",
        "odd": "no multiple of 8",
        "encoder.self_attn": "MultiheadAttention is no nn.Linear",
        "encoder.linear1": "read its weight",
    }.items():
        assert reason in report.skipped[name]
        assert not isinstance(model.get_submodule(name), SparseLinear)


class Doubled(MLP):
    def forward(self, x):
        return 2 * super().forward(x)


class Residual(MLP):
    def forward(self, x):
        return x + super().forward(x)


class ScaledInTraining(MLP):
    def forward(self, x):
        hidden = self.w1(x) * self.w3(x)
        return self.w2(hidden / 2 if self.training else hidden)


class Wrapped(MLP):
    def __call__(self, x):
        return -super().__call__(x)


class Unused(MLP):
    def forward(self, x):
        return self.w2(self.w1(x) * self.w1(x))


def hooked():
    mlp = MLP(nn.SiLU())
    mlp.activation.register_forward_hook(lambda module, inputs, y: y + 1)
    return mlp


@pytest.mark.parametrize(
    "make",
    [
        Doubled,
        Residual,
        ScaledInTraining,
        Wrapped,
        Unused,
        hooked,
        lambda: MLP(nn.Softmax(-1)),
        lambda: MLP(nn.PReLU()),
        lambda: MLP(nn.Dropout()),
    ],
)
def test_lookalikes_become_plain_layers(make):
    model, x = make_sparse(nn.Sequential(make())), randn(3, 64)
    expected = model(x)
    report = sparsify(model)
    assert (len(report.converted), report.fused) == (3, [])
    assert_near(model(x), expected)


@pytest.mark.parametrize("name", ["gelu", "gelu_new", "gelu_pytorch_tanh", "relu2"])
def test_activations_of_transformers_fuse(name):
    model = make_sparse(nn.Sequential(MLP(transformers.activations.ACT2FN[name])))
    x = randn(3, 64)
    expected = model(x)
    sparsify(model)
    assert isinstance(model[0], SparseGatedMLP)
    assert_near(model(x), expected)


def test_an_mlp_with_a_dense_layer_keeps_it():
    model, x = small_model(), randn(3, 32)
    model[2].w1.weight.data += 0.01
    expected = model(x)
    assert list(sparsify(model).skipped) == ["2.w1"]
    assert isinstance(model[2].w3, SparseLinear)
    assert_near(model(x), expected)


def test_a_failure_leaves_the_model_usable():
    model, x = small_model(), randn(3, 32)
    expected = copy.deepcopy(model)(x)
    with pytest.raises((ValueError, NotImplementedError), match="I8|i8|int8"):
        sparsify(model, dtype=torch.int32)
    assert model(x).equal(expected)


class Above(nn.Module):
    def __init__(self, mlp=MLP):
        super().__init__()
        self.blocks = nn.ModuleList([mlp()])
        self.head = nn.Linear(64, 8)


class ReadsInAHelper(Above):
    def cast(self, x):
        return x.to(self.head.weight.dtype)

    def forward(self, x):
        return self.head(self.cast(self.blocks[0](x)))


class InheritsAReader(ReadsInAHelper):
    def forward(self, x):
        return -super().forward(x)


class ReadsFromAfar(Above):
    def forward(self, x):
        return sum(block(x) @ block.w1.weight.T for block in self.blocks)


class CallsIntoTheMLP(Above):
    def forward(self, x):
        return self.blocks[0].w1(self.blocks[0](x))


class CallsByKeyword(Above):
    class Renamed(MLP):
        def forward(self, states):
            return super().forward(states)

    def __init__(self):
        super().__init__(self.Renamed)

    def forward(self, x):
        return self.head(input=self.blocks[0](states=x))


@pytest.mark.parametrize(
    "make, skipped, fused",
    [
        (ReadsInAHelper, ["head"], ["blocks.0"]),
        (InheritsAReader, ["head"], ["blocks.0"]),
        (ReadsFromAfar, ["blocks.0.w1"], []),
        (CallsIntoTheMLP, [], []),
        (CallsByKeyword, [], ["blocks.0"]),
    ],
)
def test_the_modules_above_keep_working(make, skipped, fused):
    model, x = make_sparse(make()), randn(3, 64)
    expected = model(x)
    report = sparsify(model)
    assert (list(report.skipped), report.fused) == (skipped, fused)
    assert_near(model(x), expected)


@pytest.mark.parametrize(
    "skip, skipped",
    [
        ("head", ["head"]),
        ("w2", ["blocks.0.w2"]),
        (["0.w[12]", "head"], ["blocks.0.w2", "blocks.0.w1", "head"]),
        ("blocks", ["blocks.0.w2", "blocks.0.w3", "blocks.0.w1"]),
    ],
)
def test_skip_takes_ends_of_names_and_whole_modules(skip, skipped):
    assert list(sparsify(make_sparse(Above()), skip=skip).skipped) == skipped


def test_a_misspelt_skip_costs_no_weights():
    model = Above().to(DEVICE, torch.bfloat16)
    with pytest.raises(ValueError, match="'ead', which matches no module"):
        sparsify(model, prune=True, skip="ead")
    assert not any(isinstance(module, SparseLinear) for module in model.modules())
