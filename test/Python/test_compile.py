import pytest
from support import ROOT

import sparselt

IR = (ROOT / "examples/linear.mlir").read_text()
LINALG = (ROOT / "examples/walk.mlir").read_text()


@pytest.mark.parametrize(
    "target, start, instruction, rung",
    [
        ("gfx942", b"\x7fELF", "v_smfmac", "sparselt-pipeline-loops"),
        ("sm_90a", b"//", "wgmma.mma_async.sp", "sparselt-specialize-warps"),
    ],
)
def test_compile(target, start, instruction, rung):
    compiled = sparselt.compile(IR, target)
    assert compiled.code.startswith(start)
    assert instruction in compiled.assembly
    assert f'target "{target}"' in compiled.launch
    assert list(compiled.rungs)[:3] == ["sparselt-schedule", "sparselt-tile", rung]
    assert "#sparselt.schedule" in compiled.rungs["sparselt-schedule"]
    assert "llvm.func" in compiled.rungs["convert-sparselt-lanes-to-llvm"]


@pytest.mark.parametrize("example", ["walk.mlir", "mlp/mlp.mlir"])
def test_linalg(example):
    compiled = sparselt.compile((ROOT / "examples" / example).read_text(), "gfx942")
    assert "v_smfmac" in compiled.assembly
    assert "sparselt.matmul" in compiled.rungs["sparselt-raise"]
    assert "sparselt.tile.mma" in compiled.rungs["sparselt-tile"]
    assert list(compiled.rungs)[-1] == "convert-sparselt-lanes-to-llvm"


@pytest.mark.parametrize(
    "ir, target, message",
    [
        (IR, "gfx900", "gfx900"),
        (IR.replace("4096x512", "4096x256"), "gfx942", r"13:3.*positions"),
        ("nonsense", "gfx942", "1:1.*nonsense"),
        (LINALG.replace(", #two_of_four", ""), "gfx942", "found no matmul"),
    ],
    ids=["target", "verifier", "parser", "dense"],
)
def test_diagnostics(ir, target, message):
    with pytest.raises(sparselt.CompileError, match=message):
        sparselt.compile(ir, target)
