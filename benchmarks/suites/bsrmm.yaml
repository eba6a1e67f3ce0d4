# hipSPARSE's bsrmm on about 100,000 rows, with blocks at random or in a stencil.
function: bsrmm
m: 98304
row_length: 24
matrix:
  - {label: uniform, pattern: uniform}
  - {label: stencil, pattern: stencil27}
block:
  - {label: b2, blockdim: 2}
  - {label: b3, blockdim: 3}
  - {label: b4, blockdim: 4}
  - {label: b8, blockdim: 8}
  - {label: b16, blockdim: 16}
  - {label: b32, blockdim: 32}
type:
  - {label: f32, precision: f32_r}
  - {label: f64, precision: f64_r}
columns:
  - {label: n8, n: 8}
  - {label: n64, n: 64}
  - {label: n512, n: 512}
