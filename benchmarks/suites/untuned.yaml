# Problems beyond the headline suite. They are bf16 and contiguous along k unless
# they say otherwise. The cost model was fitted to several of these weights, at
# other token counts, but to none of those labelled "held-out".
precision: bf16_r
transposeA: T
problems:
  - label: layers
    layer:
      - {m: 12288, k: 4096, n: [1, 33, 2048]} # Llama-2-7B qkv
      - {m: 4096, k: 11008, n: [8, 100, 16384]} # Llama-2-7B down
      - {m: 4608, k: 3584, n: [1, 64, 777]} # Qwen2.5-7B qkv
      - {m: 37888, k: 3584, n: [7, 512]} # Qwen2.5-7B gate and up
      - {m: 3584, k: 18944, n: [32, 2048]} # Qwen2.5-7B down
      - {m: 10240, k: 8192, n: [128, 4097]} # Llama-2-70B qkv
      - {m: 8192, k: 8192, n: [2, 48, 300]} # Llama-2-70B o
      - {m: 57344, k: 8192, n: [1, 192]} # Llama-2-70B gate and up
      - {m: 1536, k: 2048, n: [4, 384]} # Qwen3-30B-A3B, one expert
      - {m: 2048, k: 768, n: [4, 384]}
  - label: 8-bit-layers
    type:
      - {precision: f8_r, d_type: bf16_r}
      - {precision: i8_r, alpha: 0.0002}
    layer:
      - {m: 22016, k: 4096, n: [1, 100]} # Llama-2-7B gate and up
      - {m: 3584, k: 18944, n: 2048}
      - {m: 4096, k: 1376, n: 512}
  - label: held-out
    type: [{precision: bf16_r}, {precision: f8_r, d_type: bf16_r}]
    layer:
      - {m: 3584, k: 3584, n: [3, 160, 3000]} # Qwen2.5-7B o
      - {m: 27648, k: 5120, n: [24, 640]} # Llama-2-13B gate and up
      - {m: 5120, k: 13824, n: [1, 80, 1500]} # Llama-2-13B down
      - {m: 7168, k: 2048, n: [12, 6000]}
  # Llama-2-7B's down projection over eight devices.
  - {label: shard, m: 4096, k: 1376, n: [1, 64, 512, 8192]}
  - label: square
    type: [{precision: f16_r}, {precision: f8_r, d_type: bf16_r}]
    size: [{m: 1024, n: 1024, k: 1024}, {m: 2048, n: 2048, k: 2048}]
  - label: batch
    size:
      - {batch_count: 8, m: 1536, k: 2048, n: [16, 512]}
      - {batch_count: 32, m: 512, k: 512, n: 512}
  - {label: sparse-b, sparse_b: 1, n: 14336, k: 4096, m: [8, 256, 4096]}
  # These are all eight ways to lay out A, B and D, since a row-major operand is
  # a transposed column-major one.
  - label: layout
    m: 4096
    k: 4096
    n: 2048
    order: [C, R]
    transposeA: [N, T]
    transposeB: [N, T]
  - {label: layout, m: 4096, k: 4096, n: 16, transposeA: [N, T], transposeB: T}
  - {label: layout, m: 4096, k: 4096, n: [16, 2048], order_d: R}
  - label: epilogue
    m: 6144
    k: 4096
    n: 4096
    alpha: 0.02
    bias_vector: 1
    activation:
      - activation_type: [none, relu, gelu, abs, sigmoid, tanh]
      - {activation_type: clippedrelu, activation_arg2: 2}
      - {activation_type: leakyrelu, activation_arg1: 0.1}
  - {label: beta, m: 4096, k: 4096, n: [16, 4096], beta: 1}
  - {label: f32, precision: f32_r, m: 4096, k: 4096, n: [16, 2048]}
  - label: epilogue
    m: 6144
    k: 4096
    n: [16, 4096]
    precision: i8_r
    alpha: 0.0002
    bias_vector: 1
    activation_type: gelu
