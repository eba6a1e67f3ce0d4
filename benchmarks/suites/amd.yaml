# The problems of docs/performance-amd.md. The first four are those for which
# hipSPARSELt's tuned kernels are known.
precision: f16_r
transposeA: T
problems:
  - {label: peer, m: 10240, n: 10240, k: 8960}
  - {label: peer, m: 10240, n: 10240, k: 12800, transposeA: N}
  - {label: peer, m: 10240, n: 10240, k: 16640, precision: i8_r, alpha: 0.0002}
  - {label: peer, m: 8, n: 14336, k: 4096, sparse_b: true}
  - label: untuned
    size:
      - {m: 12288, n: 2048, k: 4096}
      - {m: 4608, n: 777, k: 3584}
      - {m: 4096, n: 8192, k: 1376}
      - {m: 8192, n: 48, k: 8192}
      - {m: 3584, n: 1, k: 18944}
      - {m: 6144, n: 4096, k: 4096, transposeB: T}
      - {m: 22016, n: 100, k: 4096, precision: i8_r, alpha: 0.0002}
