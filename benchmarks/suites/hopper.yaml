# The headline suite: 3 types x 5 weights x 5 token counts. The weight is m x k,
# both operands are contiguous along k, and D is contiguous along m.
transposeA: T
type:
  - {label: bf16, precision: bf16_r}
  - {label: fp8 8-bit, precision: f8_r, d_type: bf16_r}
  # This alpha keeps the results from saturating, which would hide mistakes.
  - {label: int8 8-bit, precision: i8_r, alpha: 0.0002}
weight:
  - {m: 4096, k: 4096}
  - {m: 6144, k: 4096}
  - {m: 28672, k: 4096}
  - {m: 4096, k: 14336}
  - {m: 8192, k: 28672}
tokens:
  - {label: decode, n: [16, 64]}
  - {label: mid, n: 256}
  - {label: prefill, n: [1024, 8192]}
