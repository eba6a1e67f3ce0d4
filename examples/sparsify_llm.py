"""Prunes a pretrained language model, converts it, and compares it with the same
pruned model run dense. Without a GPU, run it under the simulator:

    build/bin/sparselt-sim --arch=gfx942 -- build/venv/bin/python \\
        examples/sparsify_llm.py
"""

import argparse
import copy
import sys

import torch
import transformers

import sparselt
import sparselt.torch

TEXT = "Paris is the capital of France, and Rome is the capital of Italy."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition(".")[0])
    parser.add_argument(
        "model",
        nargs="?",
        default="HuggingFaceTB/SmolLM2-135M-Instruct",
        help="a name on the Hugging Face Hub, or a folder",
    )
    name = parser.parse_args().model
    device = "cpu" if sparselt.device_info().simulated else "cuda"
    model = transformers.AutoModelForCausalLM.from_pretrained(
        name, dtype=torch.float16
    ).to(device)
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    tokens = tokenizer(TEXT, return_tensors="pt").input_ids.to(device)

    def run(label: str, model: torch.nn.Module) -> torch.Tensor:
        with torch.no_grad():
            output = model(tokens, labels=tokens)
        print(f"{label:<23} perplexity {output.loss.exp():8.1f}")
        logits: torch.Tensor = output.logits.float()
        return logits

    run("original", model)
    for layer in model.base_model.modules():
        if isinstance(layer, torch.nn.Linear):
            weight = layer.weight.detach()
            sparselt.prune(weight, out=weight)
    exact = run("pruned, dense float32", copy.deepcopy(model).float())
    dense = run("pruned, dense float16", model)
    sparselt.torch.sparsify(model)
    sparse = run("pruned, sparse float16", model)

    of_dense, of_sparse = ((y - exact).norm() / exact.norm() for y in (dense, sparse))
    print(f"Error of the logits: {of_dense:.2%} dense, and {of_sparse:.2%} sparse.")
    print("Pruning by magnitude is what ruins the perplexity; see docs/pytorch.md.")
    if not of_sparse < 3 * of_dense:
        sys.exit("The sparse model differs by more than rounding explains.")


if __name__ == "__main__":
    main()
