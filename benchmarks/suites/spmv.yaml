# CSR times one vector, with 13 to 17 million entries.
function: spmv
matrix:
  - {label: stencil, pattern: stencil7, m: 2097152}
  - {label: stencil, pattern: stencil27, m: 512000}
  - {label: uniform, pattern: uniform, m: 1000000}
  - {label: powerlaw, pattern: powerlaw, m: 1000000}
precision: [f32_r, f64_r]
