import re
import runpy
import sys

import tokenizers
import transformers
from support import ROOT, llama_config


def test_example_on_a_tiny_model(tmp_path, monkeypatch, capsys):
    transformers.LlamaForCausalLM(llama_config()).save_pretrained(tmp_path)
    words = tokenizers.Tokenizer(tokenizers.models.WordLevel({"?": 0, "a": 1}, "?"))
    words.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=words)
    tokenizer.save_pretrained(tmp_path)

    monkeypatch.setattr(sys, "argv", ["example", str(tmp_path)])
    runpy.run_path(f"{ROOT}/examples/sparsify_llm.py", run_name="__main__")
    printed = capsys.readouterr().out
    assert "fused 2 gated MLPs" in printed
    assert float(re.search(r"([\d.]+)% sparse", printed)[1]) < 1
