# Other sizes, types and layouts than those of bsrmm.yaml and spmv.yaml.
- label: bsrmm
  function: bsrmm
  cases:
    - {m: 30000, pattern: banded, row_length: 10, blockdim: [2, 4, 16], n: [8, 100], precision: [f32_r, f64_r], beta: 0.5}
    - {m: 250000, row_length: 6, blockdim: [3, 8, 32], n: [8, 64], precision: [f32_r, f64_r]}
    - {m: 8192, row_length: 100, blockdim: [2, 8, 32], n: [8, 512], precision: [f32_r, f64_r]}
    - {m: 60000, row_length: 20, blockdim: [5, 7, 12, 37, 64], n: [1, 33]}
    - {m: 60000, transposeB: T, blockdim: [2, 4, 16], n: [8, 128], precision: [f32_r, f64_r]}
    - {m: 60000, blockdim: [2, 4, 16], n: [8, 64], precision: [f32_c, f64_c]}
    - {m: 100000, pattern: powerlaw, blockdim: [4, 16], n: [8, 64]}
    - {m: 2000, blockdim: [2, 16], n: 16}
- label: spmv
  function: spmv
  cases:
    - {pattern: stencil7, m: 8000000, precision: [f32_r, f64_r], beta: 0.5}
    - {pattern: stencil27, m: 1000000, precision: [f64_r, f32_c, f64_c]}
    - {pattern: stencil27, m: 1000000, format: sell, precision: [f32_r, f64_r]}
    - {pattern: stencil27, m: 300000, blockdim: [3, 4], precision: f64_r}
    - {pattern: [uniform, powerlaw], m: 4000000, row_length: 4, precision: [f32_r, f64_r]}
    - {pattern: [uniform, powerlaw], m: 200000, row_length: 100, precision: [f32_r, f64_r]}
    - {pattern: banded, m: 1000000, row_length: 12, precision: [f32_r, f64_r]}
    - {pattern: uniform, m: 20000, row_length: 1000}
- label: csrmm
  function: spmv
  pattern: [stencil27, powerlaw]
  m: 250000
  order: [C, R]
  n: [4, 32]
