"""The compiler by itself, which needs no device."""

from dataclasses import dataclass


class CompileError(ValueError):
    """Carries the compiler's diagnostics."""


@dataclass(frozen=True, repr=False)
class Compiled:
    code: bytes
    """A linked code object for AMD, and PTX for NVIDIA."""
    launch: str
    """The launch description of each function that runs kernels."""
    assembly: str
    rungs: dict[str, str]
    """The IR after each pass that changed it, in order, by the pass's name."""


def compile(ir: str, target: str) -> Compiled:
    """Compiles linalg or the sparselt dialect, for a chip such as "gfx942"."""
    if not isinstance(ir, str):
        raise TypeError(f"ir must be the IR's text, but is a {type(ir).__name__}")
    # Only now is LLVM loaded.
    from sparselt import _compiler

    succeeded, diagnostics, code, launch, assembly, rungs = _compiler.compile(
        ir, target
    )
    if not succeeded:
        raise CompileError(b"\n".join(diagnostics).decode(errors="replace"))
    return Compiled(
        code=code[0],
        launch=launch[0].decode(),
        assembly=assembly[0].decode(),
        rungs=dict(rung.decode().split("\n", 1) for rung in rungs),
    )
