def compile(
    source: str, target: str, /
) -> tuple[bool, list[bytes], list[bytes], list[bytes], list[bytes], list[bytes]]:
    """Success, and the diagnostics, code, launches, assembly and rungs."""
