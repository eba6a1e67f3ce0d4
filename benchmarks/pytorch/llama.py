"""Decoding with a transformers model of Llama 3 8B's shape and random weights."""

import copy
from typing import Any

import torch
from racing import Call, capture, race
from torch import Tensor, nn
from transformers import AutoModelForCausalLM, LlamaConfig, StaticCache

import sparselt
from sparselt.torch import sparsify

CONFIG = {
    "vocab_size": 128256,
    "hidden_size": 4096,
    "intermediate_size": 14336,
    "num_hidden_layers": 32,
    "num_attention_heads": 32,
    "num_key_value_heads": 8,
    # With the usual 0.02, a random model amplifies every rounding.
    "initializer_range": 0.005,
}
PROMPT, CACHE = 128, 256


def capture_step(model: nn.Module, prompt: Tensor) -> Call:
    """The step that follows the prompt, over and over."""
    cache: Any = StaticCache(model.config, max_cache_len=CACHE)  # type: ignore[arg-type]
    model(prompt[:, :-1], past_key_values=cache)
    token = prompt[:, -1:]
    lengths = [layer.get_seq_length() for layer in cache.layers]
    before = [length.clone() for length in lengths]

    def step() -> Tensor:
        torch._foreach_copy_(lengths, before)
        logits: Tensor = model(token, past_key_values=cache).logits
        return logits

    return capture(step)


def decode(batches: list[int]) -> None:
    with torch.device("cuda"):
        dense = AutoModelForCausalLM.from_config(  # type: ignore[no-untyped-call]
            LlamaConfig.from_dict(CONFIG), dtype=torch.bfloat16
        ).eval()
    # Pruned checkpoints leave the head dense.
    for layer in dense.model.modules():
        if isinstance(layer, nn.Linear):
            layer.weight.copy_(sparselt.prune(layer.weight.detach()))

    models = {"dense": dense}
    for name, dtype in ("sparselt bf16", None), ("sparselt fp8", "fp8"):
        model = models[name] = copy.deepcopy(dense)
        held = torch.cuda.memory_allocated()
        report = sparsify(model, dtype=dtype, skip="lm_head", progress=False)
        share = 1 - (held - torch.cuda.memory_allocated()) / report.dense_bytes
        print(f"{name}: converted weights take {share:.4f} of their memory")
    for batch in batches:
        prompt = torch.randint(1000, (batch, PROMPT), device="cuda")
        race(
            f"Llama 3 8B, one step of decoding as a graph, {batch} sequences",
            {name: capture_step(model, prompt) for name, model in models.items()},
            tolerance=0.3,
        )
