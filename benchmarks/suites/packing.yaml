# Prune, check and compress of one large weight that is contiguous along k.
transposeA: T
m: 28672
k: 4096
type:
  - {label: bf16, precision: bf16_r}
  - {label: fp8, precision: f8_r}
  - {label: int8, precision: i8_r}
step:
  - {label: strip, function: prune}
  - {label: check, function: check}
  - {label: compress, function: compress}
  - {label: tile, function: prune, prune_algo: 0}
